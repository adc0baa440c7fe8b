"""Two equally good models on clustered items, through the code that reports run. Seeded."""

from itertools import product
from types import SimpleNamespace

import numpy as np

from auditor.results.rates import Rate
from auditor.scoring.clusters import independent_samples
from auditor.scoring.comparisons import compare
from auditor.scoring.item_marks import Counting

SIZES = {
    "no clusters": [1] * 60,
    "pairs": [2] * 40,
    "four passages": [25] * 4,
    "eight passages": [10] * 8,
    "many passages": [5] * 60,
    "uneven": [1, 1, 2, 2, 3, 4, 6, 9, 14, 22, 35, 60],
    "four giants": [40] * 4 + [1] * 120,
}


def draw(chance, clusters, accuracy, likeness, repeats=1):
    """Each item's mean mark. `likeness` is the correlation within a cluster."""
    weight = 1 / likeness - 1
    skill = chance.beta(accuracy * weight, (1 - accuracy) * weight, clusters.max() + 1)
    return chance.binomial(repeats, skill[clusters]) / repeats


def false_alarms(sizes, accuracy, likeness, repeats, rounds):
    chance, clusters = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)

    def side(model, repeats):
        cell = type("Cell", (), {"model": model, "arm": "a", "index": SimpleNamespace(clusters=clusters)})
        every = np.ones(len(clusters), bool)
        right = draw(chance, clusters, accuracy, likeness, repeats)
        return SimpleNamespace(
            cell=cell, right=right, scored=every, unread=~every, trials=every * repeats, counting=Counting()
        )

    return np.mean([compare(list(map(side, "ab", repeats)))[0].significant for _ in range(rounds)])


def coverage(sizes, accuracy, likeness, rounds):
    chance, clusters, covered = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes), 0
    for _ in range(rounds):
        right = draw(chance, clusters, accuracy, likeness)
        rate = Rate(right.sum(), len(right), independent=independent_samples(right, np.ones(len(right)), clusters))
        covered += rate.low <= accuracy <= rate.high
    return covered / rounds


if __name__ == "__main__":
    print("design, accuracy, correlation: false alarms with equal repeats, with 9 against 1; coverage")
    for (name, sizes), accuracy, likeness in product(SIZES.items(), (0.7, 0.95), (0.05, 0.5)):
        equal, unequal = (false_alarms(sizes, accuracy, likeness, repeats, 2000) for repeats in ((1, 1), (9, 1)))
        covered = coverage(sizes, accuracy, likeness, 2000)
        print(f"{name}, {accuracy}, {likeness}: {equal:.1%}, {unequal:.1%}; {covered:.1%}", flush=True)
