"""The result of `audit suspects`."""

from enum import StrEnum

from msgspec import UNSET, UnsetType

from auditor.results.base import Output, Part
from auditor.results.calls import CallEstimate, CallSummary
from auditor.results.dataset import DatasetIdentity
from auditor.results.rates import Rate
from auditor.results.rescore import ScoredLog, SkippedLog, Unit
from auditor.results.rows import NamedRow


class Vote(Part):
    """One model's answer on one arm. `reply` is the end of its raw text, where the log has it."""

    model: str
    arm: str
    answer: bool | str
    reply: str | None


class LooksLike(StrEnum):
    WRONG_KEY = "wrong-key"
    # The answers scatter or split. So do those to an item that is only hard.
    UNCLEAR = "unclear"


class Fault(StrEnum):
    WRONG_KEY = "wrong-key"
    AMBIGUOUS = "ambiguous"
    UNANSWERABLE = "unanswerable"
    NONE = "none"


class Review(Part):
    """A model's opinion, in its own words. The quote of a fault stands in the item."""

    fault: Fault
    quote: str
    proposed: str
    reason: str


class ReviewStatus(StrEnum):
    READ = "read"
    # It named a fault, and its quote is not in the item.
    MISQUOTED = "misquoted"
    UNREADABLE = "unreadable"
    CUT_OFF = "cut-off"
    # The call was not made, failed or was blocked.
    UNANSWERED = "unanswered"


class Suspect(Part, kw_only=True):
    id: str
    # The key, and the answer that disputes it best. A choice is its letter. A reviewer may propose none.
    answer: bool | str
    proposed: bool | str | None = None
    # Every answer that counts as right, the key first.
    accepted: list[bool | str] = []
    looks_like: LooksLike | None = None
    # From 0 to 1, or None with no votes. It orders the suspects, and is no promise of how many are wrong.
    score: float | None = None
    kind: str | None
    question: str
    choices: list[str]
    context: str | None
    solution: str | None = None
    # How many models gave each answer, the commonest first.
    votes: dict[str, int] = {}
    answers: list[Vote] = []
    # The review is None unless its status is `read`, and both are None with no reviewer.
    review: Review | None = None
    review_status: ReviewStatus | None = None


class Reviewing(Part, kw_only=True):
    """What became of the items that a reviewer was to read."""

    model: str
    items: int
    statuses: dict[ReviewStatus, int] = {}
    # A dry run has the estimate alone.
    run: CallSummary | None = None
    estimate: CallEstimate | None = None


class Misgrading(StrEnum):
    # The log marks a right answer as wrong.
    MARKED_WRONG = "marked_wrong"
    # What was extracted from the reply is not its final answer, which is right.
    MISREAD = "misread"
    # The log holds no mark, and an exact match with the key would fail.
    SPELLING = "spelling"


class Misgraded(Part, gc=False):
    id: str
    model: str
    arm: str
    reason: Misgrading
    answer: bool | str
    # The answer as the log has it.
    given: str | None


class Voter(Part):
    model: str
    arm: str
    agrees: Rate
    # The log-odds that it agrees with a key.
    ability: float


class CategoryRate(Part):
    """How many of a category's keys most models dispute, and the share that look like wrong keys."""

    kind: str
    disputed: Rate
    prior: float


class SuspectsOutput(Output, tag="suspects", kw_only=True):
    dataset: DatasetIdentity
    unit: Unit
    # The keys that some model answered or reviewed, and those that one disputes, of which `suspects` are the first.
    checked: int = 0
    disputed: int = 0
    suspects: list[Suspect] = []
    misgraded_count: int = 0
    misgraded: list[Misgraded] = []
    models: list[Voter] = []
    categories: list[CategoryRate] = []
    notices: list[str] = []
    warnings: list[str] = []
    logs: list[ScoredLog] = []
    skipped: list[SkippedLog] = []
    sheet: str | None = None
    reviewer: Reviewing | None = None
    # For a review: the suspects' rows, and the dataset and options with which `audit correct` reads the same ones.
    rows: list[NamedRow] = []
    correct_with: list[str] | UnsetType | None = UNSET

    @property
    def complete(self) -> bool:
        return not (self.reviewer and self.reviewer.run) or self.reviewer.run.complete

    @property
    def ok(self) -> bool:
        """A suspicion fails nothing."""
        is_dry_run = bool(self.reviewer and self.reviewer.estimate)
        return not self.skipped and self.complete and (self.checked > 0 or is_dry_run)
