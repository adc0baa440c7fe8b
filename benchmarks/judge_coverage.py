"""How often the corrected rate's 95% interval holds the true rate, in a seeded simulation.

Run it as `python benchmarks/judge_coverage.py`. The graders here are simulated, and say nothing about any model.
"""

from typing import NamedTuple

import numpy as np

from auditor.judging.measures.correction import corrected_rate
from auditor.results.rates import Rate

ROWS = 2000
SEED = 0


class Setting(NamedTuple):
    name: str
    true_rate: float
    false_positive_rate: float
    miss_rate: float
    labelled: int


SETTINGS = [
    Setting("good grader", 0.30, 0.03, 0.05, 100),
    Setting("good grader, few labels", 0.30, 0.03, 0.05, 20),
    Setting("over-reports", 0.15, 0.35, 0.05, 100),
    Setting("rare class", 0.02, 0.02, 0.20, 100),
    Setting("coin toss", 0.30, 0.50, 0.50, 100),
]


def simulate(setting: Setting, runs: int) -> dict[str, float]:
    """Coverage of the corrected interval and of the grader's own, and the mean widths."""
    _, rate, false_positives, misses, size = setting
    cells = {
        (False, False): (1 - rate) * (1 - false_positives),
        (False, True): (1 - rate) * false_positives,
        (True, False): rate * misses,
        (True, True): rate * (1 - misses),
    }
    generator = np.random.default_rng(SEED)
    samples = generator.multinomial(size, list(cells.values()), runs).tolist()
    others = generator.binomial(ROWS - size, cells[False, True] + cells[True, True], runs).tolist()
    results = []
    for counts, flagged in zip(samples, others, strict=True):
        sample = dict(zip(cells, counts, strict=True))
        corrected = corrected_rate(sample, Rate(flagged, ROWS - size))
        grader = Rate(flagged + sample[False, True] + sample[True, True], ROWS)
        alone = Rate(sample[True, False] + sample[True, True], size)
        covered = (corrected.low <= rate <= corrected.high, grader.low <= rate <= grader.high)
        results.append((*covered, corrected.high - corrected.low, alone.high - alone.low))
    names = ("coverage", "grader_coverage", "width", "sample_width")
    return dict(zip(names, np.mean(results, axis=0).tolist(), strict=True))


if __name__ == "__main__":
    for one in SETTINGS:
        print(*one, *(f"{name}={value:.3f}" for name, value in simulate(one, 10_000).items()), sep="  ")
