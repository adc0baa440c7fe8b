"""The result of `audit suspects`."""

from enum import StrEnum

from auditor.results.base import Output, Part
from auditor.results.dataset import DatasetIdentity
from auditor.results.rates import Rate
from auditor.results.rescore import ScoredLog, SkippedLog, Unit


class Vote(Part):
    """One model's answer on one arm. `reply` is the end of its raw text, where the log has it."""

    model: str
    arm: str
    answer: bool | str
    reply: str | None


class Suspect(Part, kw_only=True):
    id: str
    # The key, and the answer that disputes it best. A choice is its letter.
    answer: bool | str
    proposed: bool | str
    # From 0 to 1. It orders the suspects, and is no promise of how many are wrong.
    score: float
    kind: str | None
    question: str
    choices: list[str]
    context: str | None
    # How many models gave each answer, the commonest first.
    votes: dict[str, int]
    answers: list[Vote]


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
    # The log-odds that it is right on an item of middling difficulty, once wrong keys are allowed for.
    ability: float


class CategoryRate(Part):
    """How many of a category's keys most models dispute, and the share of wrong keys that the ranking assumes."""

    kind: str
    disputed: Rate
    prior: float


class SuspectsOutput(Output, tag="suspects", kw_only=True):
    dataset: DatasetIdentity
    unit: Unit
    # The keys that some model answered, and those worth a look, of which `suspects` are the first.
    checked: int
    disputed: int
    suspects: list[Suspect]
    misgraded_count: int
    misgraded: list[Misgraded]
    models: list[Voter]
    categories: list[CategoryRate]
    notices: list[str]
    warnings: list[str]
    logs: list[ScoredLog]
    skipped: list[SkippedLog]
    sheet: str | None

    @property
    def ok(self) -> bool:
        """A suspicion fails nothing."""
        return not self.skipped and self.checked > 0
