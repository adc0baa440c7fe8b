"""The result of `audit rescore`, which the results of a run nest."""

from enum import StrEnum
from typing import Any

from msgspec import UNSET, UnsetType

from auditor.results.base import Output, Part
from auditor.results.dataset import DatasetIdentity
from auditor.results.harness import HarnessScore
from auditor.results.rates import Rate, amount

# An answer as a dataset or a report writes it. None leaves its question out of the scores.
Key = bool | str | None


class Unit(StrEnum):
    """What a dataset holds."""

    FACT = "fact"
    ITEM = "item"
    TASK = "task"


class Constant(Rate, kw_only=True):
    """What always giving the commonest answer would score."""

    answer: Key


class Balanced(Part):
    """The mean of the accuracies on true and on false claims."""

    rate: float
    low: float
    high: float


class Score(Part, kw_only=True):
    trials: int
    errors: int
    invalid: int
    truncated: int
    ambiguous: int
    small: bool
    accuracy: Rate
    accuracy_decided: Rate
    recall: Rate
    precision: Rate
    unknown_rate: Rate
    false_accepts: int | float
    false_accept_rate: Rate
    missed_true: int | float
    missed_true_rate: Rate
    constant: Constant
    cost: float | None
    priced_trials: int
    # Calls that a content filter refused.
    blocked: int = 0
    # The same as `accuracy`. They differ only in saved output whose accuracy left unread replies out.
    accuracy_strict: Rate | None = None
    # None unless every key is true or false, and both occur.
    balanced_accuracy: Balanced | None = None
    # The part of the items that was lost to unread and cut-off replies.
    unread_rate: Rate | None = None

    @property
    def lost(self) -> float:
        return self.unread_rate.k if self.unread_rate else 0

    @property
    def many_unread(self) -> bool:
        return 5 * self.lost > self.accuracy.n

    @property
    def most_right(self) -> float:
        """If the unread replies were right."""
        return amount(self.accuracy.k + self.lost)

    @property
    def beats_constant(self) -> bool:
        return self.accuracy.k > self.constant.k


class CategoryScores(Score, kw_only=True):
    categories: dict[str, Score]


class Breakdown(CategoryScores, kw_only=True):
    tense: dict[str, CategoryScores]


class Repeats(Part):
    most: int
    flipped: Rate
    trial_accuracy: Rate


class Listed(Part):
    """Ids, of which only the first are given when there are very many."""

    count: int
    ids: list[str]


class UnreadReply(Part):
    id: str
    reply: str


class CellScores(Breakdown, kw_only=True):
    """One model on one arm. `before` is its score under the old labels."""

    model: str
    arm: str
    baseline: bool
    logs: list[str]
    providers: list[str]
    repeats: Repeats | None
    missing: Listed
    extra: Listed
    repeated: Listed
    before: Breakdown | None
    served_models: list[str] = []
    unread: list[UnreadReply] = []
    harness: HarnessScore | None = None

    @property
    def name(self) -> str:
        return f"{self.model} on {self.arm}"


class CellName(Part):
    model: str
    arm: str


class Between(StrEnum):
    ARMS = "arms"
    MODELS = "models"


class PairedTest(Part, kw_only=True):
    """Over the labelled questions that both sides have a mark for."""

    n: int
    first_right: int | float
    second_right: int | float
    only_first: int | float
    only_second: int | float
    p: float
    p_holm: float
    significant: bool
    leader: str | None
    # The independent groups among the `n`.
    clusters: int | None = None


class ComparedPair(PairedTest, kw_only=True):
    between: Between
    first: CellName
    second: CellName
    providers_differ: bool
    caveats: list[str]
    before: PairedTest | None
    prompts_differ: bool = False
    # None when neither side has an unread reply.
    if_unread_right: PairedTest | None = None


class UnlikeType(StrEnum):
    SERVED_MODEL = "served_model"
    PROVIDER = "provider"
    PROMPT = "prompt"


class Unlike(Part):
    """Something that differs within a cell, or between cells that stand side by side."""

    type: UnlikeType
    message: str
    cells: list[CellName]


class Relabelled(Part, gc=False):
    id: str
    before: Key
    after: Key
    # It is no longer in the dataset.
    removed: bool

    @property
    def left_out(self) -> bool:
        return self.after is None


class ChangeType(StrEnum):
    """In the order of a report: what must be retracted comes first."""

    RANKING = "ranking"
    SIGNIFICANCE = "significance"
    BEST_ARM = "best_arm"
    CONSTANT = "constant"
    TIE = "tie"
    FALSE_ACCEPT = "false_accept"
    NEW_FALSE_ACCEPT = "new_false_accept"
    NEW_MISSED_TRUE = "new_missed_true"

    @property
    def is_recount(self) -> bool:
        """It changes a count of errors, and no conclusion."""
        return self in (ChangeType.FALSE_ACCEPT, ChangeType.NEW_FALSE_ACCEPT, ChangeType.NEW_MISSED_TRUE)


class Direction(StrEnum):
    GAINED = "gained"
    LOST = "lost"


class Change(Part):
    """Something that the new labels overturn. `ids` are the questions responsible."""

    type: ChangeType
    message: str
    ids: list[str]
    # For a change in a comparison.
    between: Between | UnsetType = UNSET
    first: CellName | UnsetType = UNSET
    second: CellName | UnsetType = UNSET
    # For a change in one model, one cell or several cells.
    model: str | UnsetType = UNSET
    arm: str | UnsetType = UNSET
    cells: list[CellName] | UnsetType = UNSET
    # The test, or the best arm.
    before: PairedTest | str | UnsetType | None = UNSET
    after: PairedTest | str | UnsetType | None = UNSET
    direction: Direction | UnsetType = UNSET

    @property
    def within_noise(self) -> bool:
        """Two sides changed places, and neither gap is significant."""
        return all(isinstance(test, PairedTest) and not test.significant for test in (self.before, self.after))


class ConclusionType(StrEnum):
    CONTROL = "control"
    BEST_ARM = "best_arm"
    BEST_MODEL = "best_model"
    DIFFERENCE = "difference"
    TENSE = "tense"
    CONSTANT = "constant"
    UNSCORED = "unscored"
    SMALL = "small"


class Conclusion(Part):
    type: ConclusionType
    message: str


class BestArm(Part):
    model: str
    arm: str | None
    contenders: list[str]
    message: str


class JoinMethod(StrEnum):
    """What showed that a log answers this dataset's questions."""

    CLAIM = "claim"
    PROMPT = "prompt"
    QUESTION = "question"
    # The ids of a published benchmark's tasks are names that no other task has.
    TASK = "task"
    FINGERPRINT = "fingerprint"
    LINEAGE = "lineage"
    BASELINE = "baseline"
    # Nothing more could be checked.
    ID = "id"


class ScoredLog(Part):
    path: str
    format: str
    trials: int
    join: JoinMethod
    mismatched: list[str]
    gate_overrides: list[str]
    warnings: list[str]


class SkippedLog(Part):
    path: str
    error: str


class Method(Part):
    confidence: float
    alpha: float
    small_cell: int
    # None in saved output from before these were choices: it voted, read again, and knew no clusters.
    vote: bool | None = None
    reread: bool | None = None


class OldLabels(StrEnum):
    BASELINE = "baseline"
    LOGS = "logs"


class ReadWith(Part, omit_defaults=True):
    """What the command was told, so that a report can read the same logs for their transcripts."""

    runs: list[str]
    rules: list[str] = []
    reading: dict[str, Any] = {}
    log_fields: dict[str, str] = {}
    model: str | None = None
    arm: str | None = None
    verdicts: dict[str, str] = {}
    verdict_pattern: str | None = None
    log_reading: dict[str, Any] = {}
    log_layout: str | None = None
    data: dict[str, str] = {}


class RescoreOutput(Output, tag="rescore", kw_only=True):
    dataset: DatasetIdentity
    baseline: DatasetIdentity | None
    old_labels: OldLabels | None
    method: Method
    notices: list[str]
    warnings: list[str]
    logs: list[ScoredLog]
    skipped: list[SkippedLog]
    relabelled: list[Relabelled]
    changes: list[Change]
    conclusions: list[Conclusion]
    cells: list[CellScores]
    best_arms: list[BestArm]
    comparisons: list[ComparedPair]
    unit: Unit = Unit.FACT
    unlike: list[Unlike] = []
    read_with: ReadWith | None = None

    @property
    def ok(self) -> bool:
        """Whether every log was read, and some answer too."""
        return not self.skipped and any(cell.accuracy.n > cell.lost for cell in self.cells)

    @property
    def overturned(self) -> list[Change]:
        return [change for change in self.changes if not change.type.is_recount]

    @property
    def recounts(self) -> list[Change]:
        return [change for change in self.changes if change.type.is_recount]
