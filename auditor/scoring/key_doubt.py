"""How likely each key is to be wrong, from the votes alone.

A voter is right with a chance that rises with its ability and falls with the item's difficulty, which is spread about
its category's mean. Wrong answers cluster, since a tempting one tempts everybody. The key is one more voter, wrong at
its category's own rate. All of this is fitted by expectation-maximisation, so nobody's corrections play a part.

Votes cannot tell a wrong key from a mistake that all models share, and such mistakes occur in every category. They are
taken to be as common as wrong keys are in the whole dataset, so a category gains only by standing out from that.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Places = NDArray[np.intp]

_DIFFICULTIES = np.linspace(-6, 6, 13)
_ROUNDS = 20
# A category's rate and difficulty start from the whole dataset's, which counts as this many of its items.
_PRIOR_ITEMS = 20
_PRIOR_RATE = 0.05
# Few votes cannot tell hard items from wrong keys, so what they suggest is held within these.
_SPREADS = (1.0, 2.5)
_MOST_WRONG_KEYS = 0.45
# The lower, the more wrong answers cluster.
_CONCENTRATIONS = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0)


@dataclass(frozen=True)
class Ballots:
    """One row for each item, and one column for each voter. A voter's weight is 0 where it gave no answer."""

    weights: Floats
    for_key: Floats
    for_rival: Floats
    categories: Places
    # How many answers an item admits.
    options: Floats
    # The votes for answers that are neither the key nor its rival: each one's row, and its weight.
    stray_rows: Places
    stray_weights: Floats


class Doubt(NamedTuple):
    # That the votes point away from the key, and that the key is wrong.
    outweighed: Floats
    scores: Floats
    abilities: Floats
    rates: Floats


def weigh(ballots: Ballots) -> Doubt:
    fit = _Fit(ballots)
    for number in range(_ROUNDS):
        fit.step(refit_clustering=number % 5 == 1)
    outweighed, rates = _probability(fit.log_odds), fit.rates[ballots.categories]
    return Doubt(outweighed, outweighed * rates / (rates + rates.mean()), fit.abilities, fit.rates)


class _Fit:
    def __init__(self, ballots: Ballots) -> None:
        self._ballots = ballots
        self._sizes = np.bincount(ballots.categories)
        # An item that nobody disputes keeps its key, so only these need the second hypothesis.
        self._disputed = np.flatnonzero(ballots.for_rival.any(axis=1))
        self._for_rival = ballots.for_rival[self._disputed]
        self._wrong_votes = _WrongVotes(ballots, self._disputed)
        self._clustering = self._wrong_votes.log_likelihoods(_CONCENTRATIONS[2])
        right = (ballots.for_key.sum(axis=0) + 1) / (ballots.weights.sum(axis=0) + 2)
        self.abilities: Floats = np.log(right / (1 - right))
        self.rates: Floats = np.full(len(self._sizes), _PRIOR_RATE)
        self.log_odds: Floats = np.full(len(ballots.weights), -np.inf)
        self._means, self._spread = np.zeros(len(self._sizes)), _SPREADS[1]

    def step(self, refit_clustering: bool) -> None:
        ballots, disputed = self._ballots, self._disputed
        margins = self.abilities[:, None] - _DIFFICULTIES
        priors = np.exp(-((_DIFFICULTIES - self._means[:, None]) ** 2) / (2 * self._spread**2))
        # The log-likelihood of each difficulty if every vote were wrong; a right vote adds its margin.
        base = np.log(priors / priors.sum(axis=1, keepdims=True))[ballots.categories]
        base -= ballots.weights @ np.logaddexp(0, margins)
        if_key, key_fit = _normalised(base + ballots.for_key @ margins)
        if_rival, rival_fit = _normalised(base[disputed] + self._for_rival @ margins)
        prior_odds = np.log(self.rates / (1 - self.rates))[ballots.categories[disputed]]
        self.log_odds[disputed] = prior_odds + rival_fit - key_fit[disputed] + self._clustering[1] - self._clustering[0]
        wrong = _probability(self.log_odds[disputed])
        if_key[disputed] *= (1 - wrong)[:, None]
        if_rival *= wrong[:, None]
        right = ballots.for_key.T @ if_key + self._for_rival.T @ if_rival
        if_key[disputed] += if_rival
        self._fit_abilities(right, ballots.weights.T @ if_key, _probability(margins))
        self._fit_categories(if_key, wrong)
        if refit_clustering:
            tried = map(self._wrong_votes.log_likelihoods, _CONCENTRATIONS)
            self._clustering = max(tried, key=lambda pair: float((1 - wrong) @ pair[0] + wrong @ pair[1]))

    def _fit_abilities(self, right: Floats, asked: Floats, chances: Floats) -> None:
        """One Newton step, with a weak pull to 0 that keeps a faultless voter's ability finite."""
        slope = (right - asked * chances).sum(axis=1) - self.abilities / 9
        self.abilities += np.clip(slope / ((asked * chances * (1 - chances)).sum(axis=1) + 1 / 9), -1, 1)

    def _fit_categories(self, difficulties: Floats, wrong: Floats) -> None:
        categories, sizes = self._ballots.categories, self._sizes
        expected = difficulties @ _DIFFICULTIES
        self._means = np.bincount(categories, expected) / (sizes + _PRIOR_ITEMS / 4)
        means = self._means[categories]
        variance = np.mean(difficulties @ _DIFFICULTIES**2 - 2 * expected * means + means**2)
        self._spread = float(np.clip(np.sqrt(variance), *_SPREADS))
        overall = (wrong.sum() + _PRIOR_ITEMS * _PRIOR_RATE) / (sizes.sum() + _PRIOR_ITEMS)
        own = np.bincount(categories[self._disputed], wrong, len(sizes))
        self.rates = np.minimum((own + _PRIOR_ITEMS * overall) / (sizes + _PRIOR_ITEMS), _MOST_WRONG_KEYS)


class _WrongVotes:
    """How the wrong votes of each disputed item fall among its wrong answers: a Dirichlet-multinomial."""

    def __init__(self, ballots: Ballots, rows: Places) -> None:
        self._rival = ballots.for_rival[rows].sum(axis=1)
        self._key = ballots.for_key[rows].sum(axis=1) + 1
        self._others = ballots.options[rows] - 1
        self._stray_rows, self._strays = np.searchsorted(rows, ballots.stray_rows), ballots.stray_weights

    def log_likelihoods(self, concentration: float) -> tuple[Floats, Floats]:
        """If the key is right, and if its rival is."""
        from scipy.special import gammaln

        each, size = concentration / self._others, len(self._others)
        own = each[self._stray_rows]
        strays = np.bincount(self._stray_rows, gammaln(own + self._strays) - gammaln(own), size)
        stray_total = np.bincount(self._stray_rows, self._strays, size)
        shared = strays + gammaln(concentration) - gammaln(each)
        if_key, if_rival = (
            shared + gammaln(each + loser) - gammaln(concentration + loser + stray_total)
            for loser in (self._rival, self._key)
        )
        return if_key, if_rival


def _probability(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


def _normalised(logs: Floats) -> tuple[Floats, Floats]:
    """Each row as shares of its sum, and the logarithm of that sum."""
    most = logs.max(axis=1, keepdims=True)
    shares = np.exp(logs - most)
    totals = shares.sum(axis=1, keepdims=True)
    return shares / totals, (np.log(totals) + most)[:, 0]
