"""How strongly the votes speak against each key.

It is the share of the votes that dispute the key, with the three changes that beat that plain count in
benchmarks/suspect_ranking.py: abler voters weigh more, agreement on one rival breaks ties, and a category whose
disputes are far more often one-sided than the others' comes forward.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Places = NDArray[np.intp]

# Times the median voter. A model that has learnt the keys by heart must not drown the rest.
_HEAVIEST = 3
# With this share of the votes for one rival, a dispute is one-sided.
_ONE_SIDED = 0.75
# The chance that any category of an even dataset stands out. Lifting those that differ by luck costs real faults.
_FALSE_ALARM = 0.01


class Ballots(NamedTuple):
    """One row for each item, and one column for each voter, with 0 where the voter did not vote that way."""

    cast: Floats
    for_key: Floats
    # For the other answer that has the most votes.
    for_rival: Floats
    categories: Places


class Doubt(NamedTuple):
    # The items that any voter disputes, the most doubtful first.
    ranked: Places
    scores: Floats
    one_sided: NDArray[np.bool_]
    # Each voter's log-odds of agreeing with a key.
    abilities: Floats


def weigh(ballots: Ballots) -> Doubt:
    agreement = (ballots.for_key.sum(axis=0) + 1) / (ballots.cast.sum(axis=0) + 2)
    # A voter that is wrong half as often says twice as much by dissenting.
    weights = 1 / (1 - agreement)
    weights = np.minimum(weights, _HEAVIEST * np.median(weights))
    weights /= weights.mean()
    for_key, for_rival = ballots.for_key @ weights, ballots.for_rival @ weights
    against = (ballots.cast - ballots.for_key) @ weights
    disputed = against > 0
    one_sided = disputed & (for_rival >= _ONE_SIDED * (for_key + against))
    # The key is a vote for itself, so that ten models against it outrank two.
    odds = against / (for_key + 1) * _lifts(ballots.categories, disputed, one_sided)[ballots.categories]
    order = np.lexsort((-for_rival, -odds.round(9)))
    return Doubt(order[disputed[order]], odds / (1 + odds), one_sided, np.log(agreement / (1 - agreement)))


def _lifts(categories: Places, disputed: NDArray[np.bool_], one_sided: NDArray[np.bool_]) -> Floats:
    """How many times as often each category's disputes are one-sided as the others', or 1 if luck explains that."""
    own, disputes = (np.bincount(categories, each).astype(int) for each in (one_sided, disputed))
    if np.count_nonzero(disputes) < 2:
        return np.ones(len(own))
    from scipy.special import bdtrc

    elsewhere = (own.sum() - own + 1) / (disputes.sum() - disputes + 2)
    stands_out = bdtrc(own - 1, disputes, elsewhere) < _FALSE_ALARM / len(own)
    return np.where(stands_out, own / np.maximum(disputes, 1) / elsewhere, 1.0)
