"""`label-leak`: whether the label can be guessed without looking at the subject.

Each feature predicts every row from the other rows (naive Bayes, leaving out the row's pair). Its accuracy is set
against the best that any feature reaches on shuffled labels, so trying many features raises no more false alarms.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from auditor.core.findings import Finding
from auditor.core.rows import Row
from auditor.datasets.fields import cell_text
from auditor.quality.leak_features import LENGTH, ORDER, WORDS, Feature, features
from auditor.rules.builtin import finding

# One row per fact and one column per labelling; the first column is the real one.
Labels = Any

SEED = 0
SHUFFLES = 199
SIGNIFICANCE = 0.02
MOST_ROWS = 2000
# A large set makes trivial gains significant. A leak must remove this share of the constant answer's errors.
_SMALLEST_GAIN = 0.1
_SMOOTHING = 0.5
_EXAMPLES = 3


def label_leaks(
    facts: Sequence[Row], exempt: Collection[str] = (), significance: float = SIGNIFICANCE
) -> list[Finding]:
    groups = sampled(paired([fact for fact in facts if fact.label is not None]))
    rows = [fact for group in groups for fact in group]
    if len(groups) < 2 or len({fact.label for fact in rows}) < 2:
        return []
    group_of = [number for number, group in enumerate(groups) for _ in group]
    labels = labellings(groups)
    scored = [(_accuracy(feature, labels, group_of), feature) for feature in features(rows, exempt)]
    by_chance = np.max([accuracy[1:] for accuracy, _ in scored], axis=0, initial=0)
    base_rate = max(Counter(fact.label for fact in rows).values()) / len(rows)
    leaks: dict[tuple[str, bool], Finding] = {}
    for accuracy, feature in sorted(scored, key=lambda pair: -pair[0][0]):
        p_value = (1 + int((by_chance >= accuracy[0]).sum())) / (1 + SHUFFLES)
        if p_value <= significance and accuracy[0] - base_rate >= _SMALLEST_GAIN * (1 - base_rate):
            key = (feature.field, feature.signal == LENGTH)
            leaks[key] = leaks.get(key) or _report(feature, rows, float(accuracy[0]), base_rate, p_value)
    return list(leaks.values())


def paired(facts: Sequence[Row]) -> list[list[Row]]:
    """Rows about one thing, such as a claim in two tenses. They would predict each other, so they stay together."""
    groups: dict[object, list[Row]] = defaultdict(list)
    for fact in facts:
        claim = fact.claim
        about = (claim.relation, claim.subject, claim.value) if claim.value and claim.subject else fact.position
        groups[(claim.extra and cell_text(claim.extra.get("pair_id"))) or about].append(fact)
    # A big group is no pair: it is one question asked at many commits, or a column that only shares the name.
    return [part for group in groups.values() for part in ([group] if len(group) <= 4 else ([row] for row in group))]


def sampled(groups: list[list[Row]]) -> list[list[Row]]:
    wanted = MOST_ROWS * len(groups) // max(sum(map(len, groups)), 1)
    return groups if wanted >= len(groups) else random.Random(SEED).sample(groups, wanted)


def labellings(groups: Sequence[Sequence[Row]]) -> Labels:
    """The real labels, then shuffles in which groups of one size trade theirs, and deal them out anew within.

    Were a pair's labels to keep their order, pairs that all go true and then false would look the same in each shuffle.
    """
    real = np.array([fact.label for group in groups for fact in group], dtype=np.float32)
    labels = np.repeat(real[:, None], 1 + SHUFFLES, axis=1)
    sizes = np.array([len(group) for group in groups])
    starts, shuffler = np.cumsum(sizes) - sizes, np.random.RandomState(SEED)
    dealer = np.random.default_rng(SEED)
    for size in sorted(set(sizes)):  # np.unique would import numpy.ma.
        block = starts[sizes == size][:, None] + np.arange(size)
        for column in range(1, 1 + SHUFFLES):
            traded = real[block[shuffler.permutation(len(block))]]
            labels[block, column] = dealer.permuted(traded, axis=1) if size > 1 else traded
    return labels


def _accuracy(feature: Feature, labels: Labels, group_of: Sequence[int]) -> Any:
    """The feature's cross-validated accuracy under each labelling."""
    shown = Counter(token for tokens in feature.tokens for token in tokens)
    numbers = {token: number for number, token in enumerate(shown) if 1 < shown[token] < len(labels)}
    pairs = [(row, numbers[token]) for row, tokens in enumerate(feature.tokens) for token in tokens if token in numbers]
    share = float(labels[:, 0].mean())
    prior = np.float32(np.log(share / (1 - share)))
    # A tie goes the same way in every labelling, whatever the rounding.
    score = np.full(labels.shape, prior - 1e-4, dtype=np.float32)
    if pairs:
        row, token = np.array(pairs).T
        own = token * len(labels) + np.array(group_of)[row]
        (true_all, seen_all), (true_own, seen_own) = (_totals(key, labels[row]) for key in (token, own))
        true, seen = true_all - true_own, seen_all - seen_own
        votes = np.log((true + _SMOOTHING * share) / (seen - true + _SMOOTHING * (1 - share))) - prior
        voters, first = np.unique(row, return_index=True)
        score[voters] += votes if len(voters) == len(row) else np.add.reduceat(votes, first)
    return ((score > 0) == (labels > 0)).mean(axis=0)


def _totals(keys: Any, labels: Labels) -> tuple[Any, Any]:
    """For each row, the true labels and the rows among those with its key."""
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    if len(counts) == len(keys):
        return labels, 1
    sums = np.add.reduceat(labels[np.argsort(keys, kind="stable")], np.cumsum(counts) - counts)
    return sums[inverse], counts[inverse, None].astype(np.float32)


def _report(feature: Feature, rows: Sequence[Row], accuracy: float, base_rate: float, p_value: float) -> Finding:
    holders = defaultdict(list)
    for fact, tokens in zip(rows, feature.tokens, strict=True):
        for token in tokens:
            holders[token].append(fact)
    share = sum(bool(fact.label) for fact in rows) / len(rows)
    counts = {token: (sum(bool(fact.label) for fact in held), len(held)) for token, held in holders.items()}
    telling = sorted(counts, key=lambda token: -((counts[token][0] - share * counts[token][1]) ** 2) / counts[token][1])
    examples = [
        {"value": token, "true": true, "false": seen - true, "ids": [fact.id for fact in holders[token][:_EXAMPLES]]}
        for token in telling[:_EXAMPLES]
        for true, seen in [counts[token]]
    ]
    names = {ORDER: "the row order", LENGTH: "the claim's length", WORDS: f"the wording of '{feature.field}'"}
    shown = "; ".join(f"{each['value']!s:.60}: {each['true']} true, {each['false']} false" for each in examples)
    return finding(
        "label-leak",
        f"{names.get(feature.signal, f'the field {feature.field!r}')} predicts the label {accuracy:.0%} of the time, "
        f"against a base rate of {base_rate:.0%} ({shown})",
        field=feature.field,
        signal=feature.signal,
        accuracy=round(accuracy, 4),
        base_rate=round(base_rate, 4),
        p_value=p_value,
        rows=len(rows),
        examples=examples,
    )
