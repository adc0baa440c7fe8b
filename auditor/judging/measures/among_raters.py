"""Whether a judge agrees with people as well as they do with each other.

Each rater is left out in turn, and both that rater and the judge are compared with the ones who remain.
"""

from collections.abc import Sequence

import numpy as np

from auditor.core.errors import counted
from auditor.judging.measures.intervals import Values, mean_with_interval
from auditor.judging.measures.panel import Panel
from auditor.judging.measures.wording import percent
from auditor.results.agreement import Scale, Standing
from auditor.results.raters import Distance, JudgeAmongRaters, LeftOut

# A judge is as good as the people when it is shown to be within this share of the greatest distance.
_MARGIN = 0.05
_STANDINGS = {
    Standing.BELOW: "agrees with the people less than they do with each other",
    Standing.EQUAL: "agrees with the people as well as they do with each other",
    Standing.UNCLEAR: "may or may not agree with the people as well as they do with each other",
    Standing.ABOVE: "agrees with the people more than they do with each other",
}


def mean_distance(distances: Values, items: Sequence[int], span: float) -> Distance:
    value, low, high = mean_with_interval(distances, items, (0, span))
    return Distance(value, max(0.0, low), max(value, min(span, high)))


def distance_text(distance: float, scale: Scale) -> str:
    return percent(distance) if scale is Scale.NOMINAL else f"{distance:.2f}"


def judge_among_raters(panel: Panel, name: str, grades: Values) -> JudgeAmongRaters:
    """`grades` has one for each item, NaN where there is none. At least one item has a grade."""
    graded = ~np.isnan(grades)
    items = [item for item, kept in zip(panel.items, graded, strict=True) if kept]
    span = panel.ends[1] - panel.ends[0]
    from_each = panel.coding.distance(grades[panel.unit], panel.value)
    people, judge = panel.unit_means(panel.from_others)[graded], panel.unit_means(from_each)[graded]
    gap = Distance(*mean_with_interval(judge - people, items, (-span, span)))
    standing = Standing.EQUAL if gap.high <= _MARGIN * span else Standing.UNCLEAR
    constant, constant_distance = _best_constant(panel, graded[panel.unit])
    figures = JudgeAmongRaters(
        name=name,
        n=len(items),
        no_grade=len(grades) - len(items),
        people=mean_distance(people, items, span),
        judge=mean_distance(judge, items, span),
        gap=gap,
        versus_people=Standing.BELOW if gap.low > 0 else Standing.ABOVE if gap.high < 0 else standing,
        constant=panel.coding.show(constant),
        constant_distance=constant_distance,
        left_out=_left_out(panel, from_each, graded[panel.unit]),
    )
    figures.conclusion = _conclusion(figures, panel.coding.scale)
    return figures


def gap_at_worst(panel: Panel, grades: Values) -> float:
    """A missing grade is as far from the people as a grade can be."""
    ends = (-1, -1) if panel.coding.scale is Scale.NOMINAL else panel.ends
    own, *extremes = (
        panel.unit_means(panel.coding.distance(given[panel.unit], panel.value))
        for given in (grades, *(np.full(len(grades), end, float) for end in ends))
    )
    return float((np.where(np.isnan(grades), np.maximum(*extremes), own) - panel.unit_means(panel.from_others)).mean())


def _best_constant(panel: Panel, kept: np.ndarray) -> tuple[float, float]:
    """The commonest class or the median rating, with each item counting once."""
    values, weights = panel.value[kept], 1 / panel.sizes[panel.unit][kept]
    distinct, place = np.unique(values, return_inverse=True)
    shares = np.bincount(place, weights) / weights.sum()
    best = shares.argmax() if panel.coding.scale is Scale.NOMINAL else np.searchsorted(shares.cumsum(), 0.5)
    return float(distinct[best]), float(panel.coding.distance(distinct, distinct[best]) @ shares)


def _left_out(panel: Panel, from_each: Values, kept: np.ndarray) -> list[LeftOut]:
    sizes = panel.sizes[panel.unit]
    judge = (panel.unit_means(from_each)[panel.unit] * sizes - from_each) / (sizes - 1)
    counts = np.bincount(panel.rater[kept])
    own, theirs = (np.bincount(panel.rater[kept], each[kept]) for each in (panel.from_others, judge))
    return [
        LeftOut(panel.raters[rater], int(count), float(own[rater] / count), float(theirs[rater] / count))
        for rater, count in enumerate(counts)
        if count
    ]


def _conclusion(figures: JudgeAmongRaters, scale: Scale) -> str:
    judge, people = (distance_text(each.value, scale) for each in (figures.judge, figures.people))
    how = (
        f"differs from a person {judge} of the time"
        if scale is Scale.NOMINAL
        else f"is {judge} from a person on average"
    )
    matched = sum(each.judge_distance <= each.distance + 1e-9 for each in figures.left_out)
    sentence = (
        f"{figures.name} {_STANDINGS[figures.versus_people]}: it {how}, and another person {people}. "
        f"Leaving one out at a time, it matches or beats {matched} of {counted(len(figures.left_out), 'rater')}."
    )
    if figures.constant_distance <= figures.judge.value + 1e-9:
        constant = distance_text(figures.constant_distance, scale)
        sentence += f" Always answering {figures.constant} does as well or better ({constant})."
    if figures.no_grade:
        sentence += f" This leaves out {counted(figures.no_grade, 'item')} with no readable grade."
    return sentence
