"""What `audit judge agreement` reports."""

from enum import StrEnum

from msgspec import UNSET, UnsetType, field

from auditor.results.base import Output, Part
from auditor.results.rates import Rate
from auditor.results.spread import with_fields_of


class Scale(StrEnum):
    NOMINAL = "nominal"
    ORDINAL = "ordinal"
    INTERVAL = "interval"


class Standing(StrEnum):
    """A grader against one that always gives the commonest label."""

    BELOW = "below"
    EQUAL = "equal"
    UNCLEAR = "unclear"
    ABOVE = "above"


class Distortion(StrEnum):
    """What a grader's uneven error does to the difference between two conditions."""

    REVERSES = "reverses the effect"
    HIDES = "hides the effect"
    INVENTS = "shows an effect that the reference does not"


class Headline(Part, kw_only=True):
    n: int
    invalid: int
    agreement: float | None
    agreed: Rate
    # None when the reference has a single class.
    kappa: float | None
    kappa_low: float | None
    kappa_high: float | None


class PositiveRates(Part):
    """The errors that matter when the grader's labels are turned into one rate."""

    labels: list[str]
    reference_rate: Rate
    judge_rate: Rate
    # Of the rows that are really negative.
    false_positive_rate: Rate
    # Of the rows that the grader calls positive.
    over_report_rate: Rate
    miss_rate: Rate


class Group(Headline, kw_only=True):
    """One condition's rows. It has the fields of `PositiveRates` where a positive class was named."""

    group: str
    error_rate: Rate
    labels: list[str] | UnsetType = UNSET
    reference_rate: Rate | UnsetType = UNSET
    judge_rate: Rate | UnsetType = UNSET
    false_positive_rate: Rate | UnsetType = UNSET
    over_report_rate: Rate | UnsetType = UNSET
    miss_rate: Rate | UnsetType = UNSET


class Shift(Part):
    difference: float
    p: float


class Effect(Part):
    """A group's difference from the baseline, as the reference sees it and as the grader does."""

    group: str
    baseline: str
    reference: Shift
    judge: Shift
    distortion: Distortion | None
    message: str


class ByGroup(Part):
    column: str
    groups: list[Group]
    # None with a single group.
    error_differs: bool | None
    effects: list[Effect]
    conclusions: list[str]


class InvalidReply(Part):
    reply: str
    count: int


class RatingErrors(Part, kw_only=True):
    """What goes with `mean_error`, over the `n` rows that have a valid rating."""

    n: int
    low: float
    high: float
    # The grader's mean rating, less the reference's.
    bias: float
    # The reference's median, and the mean error of always giving it.
    constant_rating: str
    constant_error: float
    # The ends of the scale.
    lowest: float
    highest: float


class Swap(Part, kw_only=True):
    """A pairwise judge over both orders."""

    # Of the pairs with both verdicts: any change, and a change from one winner to the other.
    flips: Rate
    reversals: Rate
    # Of their verdicts that name a winner.
    first_shown: Rate
    first_shown_p: float
    ties: Rate
    # Pairs that lack a readable verdict in some order.
    incomplete: int
    # None without reference labels.
    accuracy: Rate | None = None
    right_in_both: Rate | None = None
    # Of the verdicts that name a winner among answers of different lengths. None without the answers.
    longer: Rate | None = None
    reference_longer: Rate | None = None
    longer_p: float | None = None
    conclusions: list[str] = []


class DimensionAgreement(Headline, kw_only=True):
    """One judge column against its reference column."""

    name: str
    reference: str
    judge: str
    base_rate: float
    majority: str
    versus_constant: Standing
    versus_constant_p: float
    labels: list[str]
    # Rarest class first.
    recovery: dict[str, Rate]
    # By reference label, then by the grader's.
    confusion: dict[str, dict[str, int]]
    invalid_by_reference: dict[str, int]
    invalid_replies: list[InvalidReply]
    valid_only: Headline | None
    no_reference: int
    no_grade: int
    # The distinct items among the `n` rows.
    items: int | None = None
    # Set for ratings. A coefficient is None where a side never varies.
    scale: Scale | UnsetType = UNSET
    spearman: float | UnsetType | None = UNSET
    spearman_low: float | UnsetType | None = UNSET
    spearman_high: float | UnsetType | None = UNSET
    kendall: float | UnsetType | None = UNSET
    kendall_low: float | UnsetType | None = UNSET
    kendall_high: float | UnsetType | None = UNSET
    weighted_kappa: float | UnsetType | None = UNSET
    weighted_kappa_low: float | UnsetType | None = UNSET
    weighted_kappa_high: float | UnsetType | None = UNSET
    mean_error: float | UnsetType = UNSET
    errors: RatingErrors | UnsetType = UNSET
    swap: Swap | UnsetType = UNSET
    positive: PositiveRates | None = None
    by: ByGroup | None = None
    notes: list[str] = []
    # The JSON key is older than the word's one meaning.
    conclusion: str = field(default="", name="verdict")
    gate_failures: list[str] = []


class Unjoined(Part):
    """Keys that only one of the two tables has."""

    graded: list[str]
    reference: list[str]


class AgreementOutput(Output, tag="judge agreement", kw_only=True):
    path: str
    reference_path: str
    unjoined: Unjoined
    warnings: list[str]
    dimensions: list[DimensionAgreement]
    passed: bool
    # Whether any threshold was set.
    gated: bool


SoleAgreementOutput = with_fields_of(AgreementOutput, DimensionAgreement)
