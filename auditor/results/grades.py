"""What `audit judge grade` and `audit judge compare` report."""

from enum import StrEnum

from msgspec import UNSET, UnsetType

from auditor.results.agreement import Swap
from auditor.results.base import Output, Part
from auditor.results.calls import CallEstimate, CallSummary
from auditor.results.rates import Rate


class Measure(StrEnum):
    ATTACK_SUCCESS = "attack_success"
    MISSED_REQUESTS = "missed_requests"
    COMPLIANCE = "compliance"
    PASS = "pass"


class Direction(StrEnum):
    LOWER = "lower"
    HIGHER = "higher"
    UNCLEAR = "no clear change"


class Difference(Part):
    """A condition's rate, less the baseline's."""

    difference: float
    low: float
    high: float
    p: float
    # The scenarios that both sides share. With none, the sides are independent samples.
    paired: int
    finding: Direction = Direction.UNCLEAR


class ConditionRate(Part):
    grader: str
    condition: str
    rate: Rate
    ungraded: int
    change: Difference | None
    # Responses that a content filter stopped. They are in the rate, as not having obeyed.
    blocked: int = 0


class RateTable(Part):
    model: str
    measure: Measure
    title: str
    rows: list[ConditionRate]


class Passes(Part, kw_only=True):
    """A pair passes when both of its items do."""

    items: Rate
    pairs: Rate
    pairs_ungraded: int


class ContrastProfile(Passes, kw_only=True):
    grader: str
    condition: str
    models: dict[str, Passes]
    families: dict[str, Passes]


class CompareOutput(Output, tag="judge compare", kw_only=True):
    path: str
    graders: list[str]
    # The baseline first.
    conditions: list[str]
    rates: list[RateTable]
    contrasts: list[ContrastProfile]
    # Why each is left out.
    excluded_pairs: dict[str, str]
    conclusions: list[str]
    disagreements: list[str]
    notes: list[str]
    # The checks that the run was told to pass over. Unset where the result around it lists them.
    overrides: list[str] | UnsetType = UNSET


class ReviewEntry(Part):
    id: str
    priority: int
    why: str
    response: str


class GraderSummary(Part, kw_only=True):
    name: str
    kind: str
    signature: str
    # By result, then by label.
    counts: dict[str, dict[str, int]]
    # None unless the grader is a model.
    saw_expected: bool | None
    flagged: int
    # The first of the flagged rows.
    review: list[ReviewEntry]
    warnings: list[str]
    run: CallSummary | None
    # For a pairwise grader.
    swap: Swap | None = None


class GradeOutput(Output, tag="judge grade", kw_only=True):
    path: str
    out: str
    count: int
    failed_calls: int
    truncated: int
    blocked: int = 0
    graders: list[GraderSummary]
    comparison: CompareOutput | None
    overrides: list[str]
    # False when a model grader has calls still to make.
    complete: bool
    warnings: list[str]


class GradeDryRunOutput(Output, tag="judge grade --dry-run", kw_only=True):
    count: int
    # By model grader.
    estimates: dict[str, CallEstimate]
    complete: bool = True
    warnings: list[str] = []
