"""How often each 95% interval of `audit judge` holds the truth, in seeded simulations.

Run it as `python benchmarks/judge_coverage.py`. The graders here are simulated, and say nothing about any model.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from auditor.datasets.table import Table
from auditor.judging.measures import ratings
from auditor.judging.measures.among_raters import judge_among_raters
from auditor.judging.measures.correction import Graded, correct_rows, correct_strata, corrected_rate
from auditor.judging.measures.intervals import Values, coefficient_with_interval, mean_with_interval
from auditor.judging.measures.joining import join
from auditor.judging.measures.kappa import cohen_kappa, kappa_over
from auditor.judging.measures.panel import Coding, Panel, read_panel
from auditor.judging.measures.reliability import Reliability
from auditor.judging.measures.repeats import rate_over
from auditor.judging.measures.swaps import Contest, measure_swap
from auditor.judging.sides import Side
from auditor.results.agreement import Scale
from auditor.results.rates import Rate

ROWS = 2000
SEED = 0
# So many items that a figure measured on them stands for the truth. Past ROWS items, every row is labelled.
POPULATION = 40_000

Random = np.random.Generator
# Each figure's value, low end and high end, on one simulated sample of so many items.
Figures = dict[str, tuple[float, float, float]]
Study = Callable[[Random, int], Figures]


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


def _ends(figure: object) -> tuple[float, float, float]:
    """An undefined figure claims nothing."""
    if figure is None:
        return 0.0, -1.0, 1.0
    value = getattr(figure, "value", None)
    return figure.rate if value is None else value, figure.low, figure.high


def _repeated(random: Random, items: int, repeats: int, alike: float) -> Values:
    """Uniform draws for each item and repeat. A repeat is a copy of its item's draw with the chance `alike`."""
    return np.where(
        random.random((items, repeats)) < alike, random.random((items, 1)), random.random((items, repeats))
    ).ravel()


def labels(random: Random, items: int, repeats: int, alike: float, errors: float = 0.2) -> Figures:
    real = np.repeat(random.random(items) < 0.35, repeats)
    called = real ^ (_repeated(random, items, repeats, alike) < errors)
    item = np.repeat(range(items), repeats).tolist()
    rows = [(str(one), str(other)) for one, other in zip(real.tolist(), called.tolist(), strict=True)]
    kappa = kappa_over(rows, item) if items <= ROWS else cohen_kappa(Counter(rows))
    return {"kappa": _ends(kappa), "agreement": _ends(rate_over(zip((real == called).tolist(), item, strict=True)))}


def estimate(random: Random, items: int, repeats: int, alike: float, errors: float = 0.1) -> Figures:
    """People label 100 random rows."""
    real = _repeated(random, items, repeats, alike) < 0.3
    called = real ^ (_repeated(random, items, repeats, alike) < errors)
    labelled = random.permutation(len(real)) < (100 if items <= ROWS else len(real))
    rows = zip(real.tolist(), called.tolist(), labelled.tolist(), strict=True)
    return {
        "corrected rate": _ends(
            correct_rows(
                [Graded(one if seen else None, other, row // repeats) for row, (one, other, seen) in enumerate(rows)]
            )
        )
    }


def stratified(random: Random, items: int, shares: list[float], rates: list[float], each: int) -> Figures:
    """People label `each` rows of every stratum."""
    strata, start = [], 0
    for share, rate in zip(shares, rates, strict=True):
        size = round(share * items)
        real = random.random(size) < rate
        called = real ^ (random.random(size) < 0.1)
        rows = enumerate(zip(real.tolist(), called.tolist(), strict=True))
        strata.append(
            [Graded(one if row < each or items > ROWS else None, other, start + row) for row, (one, other) in rows]
        )
        start += size
    return {"corrected rate": _ends(correct_strata(strata))}


def _stars(quality: Values, random: Random, noise: float) -> Values:
    return np.asarray(np.clip(np.round(3 + quality + random.normal(0, noise, quality.shape)), 1, 5), float)


def rated(random: Random, items: int, repeats: int, noise: float) -> Figures:
    quality = random.normal(size=items)
    reference = np.repeat(_stars(quality, random, noise), repeats)
    judge = _stars(np.repeat(quality + random.normal(0, noise, items), repeats), random, noise / 2)
    item = np.repeat(range(items), repeats).tolist()
    figures = {"mean error": _ends(mean_with_interval(np.abs(judge - reference), item, (0, 2)))}
    for statistic in (ratings.spearman, ratings.kendall, ratings.weighted_kappa):
        found = coefficient_with_interval(lambda rows, of=statistic: of(reference[rows], judge[rows]), item)
        figures[statistic.__name__] = _ends(found)
    return figures


def _panel(random: Random, quality: Values, scale: Scale) -> Panel:
    """Three people, who each miss one item in five."""
    given = _stars(np.repeat(quality[:, None], 3, axis=1), random, 0.7)
    cells = np.where(random.random(given.shape) < 0.2, None, given).tolist()
    return read_panel(
        join(Table(None, [{"all": row} for row in cells]), None), ["all"], Coding(scale, ["1", "2", "3", "4", "5"], {})
    )


def panel(random: Random, items: int, scale: Scale) -> Figures:
    quality = random.normal(size=items)
    people = _panel(random, quality, scale)
    reliability = Reliability(people)
    grades = np.array(
        [people.coding.of_judge(each) for each in _stars(quality[people.rows], random, 1).tolist()], float
    )
    return {
        "alpha": _ends(coefficient_with_interval(reliability.alpha, people.items)),
        "Fleiss's kappa": _ends(coefficient_with_interval(reliability.fleiss_kappa, people.items)),
        "gap": _ends(judge_among_raters(people, "judge", grades).gap),
    }


def pairs(random: Random, items: int, repeats: int) -> Figures:
    """The first answer is the better. On a third of the pairs the judge picks whichever it sees first."""
    lazy, wrong = (_repeated(random, items, repeats, 0.8) < share for share in (1 / 3, 0.2))
    contests = []
    for row, (by_position, errs) in enumerate(zip(lazy, wrong, strict=True)):
        verdicts = (Side.FIRST, Side.SECOND) if by_position else (Side.SECOND if errs else Side.FIRST,) * 2
        contests.append(Contest(row // repeats, *verdicts, Side.FIRST))
    swap = measure_swap(contests)
    return {"flips": _ends(swap.flips), "first shown": _ends(swap.first_shown), "accuracy": _ends(swap.accuracy)}


STUDIES: dict[str, tuple[Study, int]] = {
    "20 items, 10 identical repeats": (partial(labels, repeats=10, alike=1), 20),
    "20 items, 10 similar repeats": (partial(labels, repeats=10, alike=0.7), 20),
    "60 items, 3 repeats, good grader": (partial(labels, repeats=3, alike=0.8, errors=0.05), 60),
    "100 labels, 40 items, 10 identical repeats": (partial(estimate, repeats=10, alike=1), 40),
    "100 labels, 40 items, 10 similar repeats": (partial(estimate, repeats=10, alike=0.7), 40),
    "2 strata, 50 labels each": (partial(stratified, shares=[0.95, 0.05], rates=[0.04, 0.9], each=50), 1000),
    "20 strata, 5 labels each": (partial(stratified, shares=[0.03, 0.07] * 10, rates=[0.6, 0.1] * 10, each=5), 1000),
    "20 strata, 10 labels each, rare class": (
        partial(stratified, shares=[0.05] * 20, rates=[0.03] * 20, each=10),
        1000,
    ),
    "30 ratings": (partial(rated, repeats=1, noise=0.6), 30),
    "20 rated items, 5 repeats": (partial(rated, repeats=5, noise=0.6), 20),
    "40 items, 3 raters, classes": (partial(panel, scale=Scale.NOMINAL), 40),
    "40 items, 3 raters, ordinal": (partial(panel, scale=Scale.ORDINAL), 40),
    "40 pairs, 3 repeats": (partial(pairs, repeats=3), 40),
}


def full_runs(name: str) -> int:
    return 500 if getattr(STUDIES[name][0], "func", None) in (rated, panel, pairs) else 1000


def coverage(name: str, runs: int, population: int = POPULATION) -> Iterator[tuple[str, float]]:
    study, items = STUDIES[name]
    random = np.random.default_rng(SEED)
    truths = study(random, population)
    samples = [study(random, items) for _ in range(runs)]
    for figure, (truth, _, _) in truths.items():
        yield figure, sum(each[figure][1] <= truth <= each[figure][2] for each in samples) / runs


if __name__ == "__main__":
    for one in SETTINGS:
        print(*one, *(f"{name}={value:.3f}" for name, value in simulate(one, 10_000).items()), sep="  ")
    for title in STUDIES:
        print(
            title,
            *(f"{figure}={share:.3f}" for figure, share in coverage(title, full_runs(title))),
            sep="  ",
            flush=True,
        )
