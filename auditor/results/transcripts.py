"""`audit show`: what a model was asked and what it said."""

from enum import StrEnum

import msgspec

from auditor.results.base import Output, Part
from auditor.results.calls import TrialStatus


class Standing(StrEnum):
    """How a trial counts."""

    RIGHT = "right"
    WRONG = "wrong"
    # The model said that it cannot tell, which scores as wrong.
    UNKNOWN = "unknown"
    # Some graders pass it, and others do not.
    DISPUTED = "disputed"
    # The reply could not be read, or was cut off.
    INVALID = "invalid"
    BLOCKED = "blocked"
    FAILED = "failed"
    # It has no label, or no grade.
    UNSCORED = "unscored"

    @property
    def is_wrong(self) -> bool:
        return self in (Standing.WRONG, Standing.UNKNOWN, Standing.DISPUTED)

    @property
    def is_invalid(self) -> bool:
        return self in (Standing.INVALID, Standing.BLOCKED, Standing.FAILED)


class Turn(msgspec.Struct, frozen=True, gc=False):
    role: str
    content: str


class Transcript(Part, kw_only=True, gc=False):
    id: str
    model: str
    # Or a scenario's condition.
    arm: str
    repeat: int
    # The claim, an item's question, or a scenario's last message. None when the log does not keep it.
    claim: str | None
    # In the dataset's order, to which `label` and `answer` refer.
    choices: tuple[str, ...] = ()
    # The label, an item's key, or a scenario's expected behaviour.
    label: bool | str | None
    # Further answers that the key accepts.
    also_accepted: tuple[bool | str, ...] = ()
    status: TrialStatus
    answer: bool | str | None
    standing: Standing
    # Whether each grader passed a scenario's response.
    grades: dict[str, bool | None] = {}
    # The prompt, with its evidence. Empty when the log does not keep it.
    messages: tuple[Turn, ...]
    reply: str | None
    reasoning: str | None = None
    tool_calls: tuple[str, ...] = ()
    error: str | None = None
    # What it adds to the score, from 0 to 1. None when it is left out.
    mark: float | None = None


class ShowOutput(Output, tag="show", kw_only=True):
    path: str
    # Before any filter.
    trials: int
    transcripts: list[Transcript]
    notices: list[str] = []
    warnings: list[str] = []
    # The ids whose key a correction changed.
    changed: list[str] = []
