"""What `audit judge raters` reports.

A distance between two ratings is 0 or 1 for classes, and their difference on a scale.
"""

from auditor.results.agreement import Scale, Standing
from auditor.results.base import Output, Part


class Distance(Part):
    """A mean over items, with its 95% interval."""

    value: float
    low: float
    high: float


class LeftOut(Part):
    """One rater and the judge, each against the other raters of the same items."""

    rater: str
    n: int
    distance: float
    judge_distance: float


class JudgeAmongRaters(Part, kw_only=True):
    name: str
    # The items with two ratings and a grade, and those that lack only the grade.
    n: int
    no_grade: int
    # From the other raters: of a rater who is left out, and of the judge in that rater's place.
    people: Distance
    judge: Distance
    # The judge's distance, less the people's.
    gap: Distance
    versus_people: Standing
    # The one answer that is nearest to the people, and its distance.
    constant: str
    constant_distance: float
    left_out: list[LeftOut]
    conclusion: str = ""


class Dispute(Part):
    id: str
    # The mean distance between two of its ratings.
    distance: float
    # How many raters gave each.
    ratings: dict[str, int]


class RatersOutput(Output, tag="judge raters", kw_only=True):
    path: str
    scale: Scale
    raters: list[str]
    # The items with at least two ratings, their ratings, and the items with fewer.
    n: int
    ratings: int
    too_few: int
    # Krippendorff's. Both coefficients are None where every rating is the same.
    alpha: float | None
    alpha_low: float | None
    alpha_high: float | None
    fleiss_kappa: float | None
    fleiss_kappa_low: float | None
    fleiss_kappa_high: float | None
    distance: Distance
    # The greatest possible distance.
    span: float
    judges: list[JudgeAmongRaters]
    # Every item whose ratings differ, the most disputed first.
    disputed: list[Dispute]
    conclusion: str = ""
    notes: list[str] = []
    gate_failures: list[str] = []
    passed: bool = True
    gated: bool = False
    warnings: list[str] = []
