"""What a check saw, and the logic that combines several sightings."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from auditor.core.facts import Document, Label


class Outcome(StrEnum):
    """What a check saw."""

    TRUE = "true"
    FALSE = "false"
    # The code is clear, but careful people would label it differently.
    AMBIGUOUS = "ambiguous"
    # The tool could not tell.
    UNVERIFIABLE = "unverifiable"


class Status(StrEnum):
    """How a label stands beside the outcome."""

    CONFIRMED = "confirmed"
    MISLABELED = "mislabeled"
    AMBIGUOUS = "ambiguous"
    UNVERIFIABLE = "unverifiable"


OUTCOMES = tuple(Outcome)
TRUE, FALSE, AMBIGUOUS, UNVERIFIABLE = OUTCOMES
STATUSES = tuple(Status)
CONFIRMED, MISLABELED = Status.CONFIRMED, Status.MISLABELED

LABEL_OF: dict[str, Label] = {TRUE: True, FALSE: False, AMBIGUOUS: None}

# What could not be read might settle the question either way, so it outranks a known ambiguity.
_RANK_IN_ANY: dict[str, int] = {TRUE: 3, UNVERIFIABLE: 2, AMBIGUOUS: 1, FALSE: 0}
_RANK_IN_ALL: dict[str, int] = {FALSE: 3, UNVERIFIABLE: 2, AMBIGUOUS: 1, TRUE: 0}


class Witness(NamedTuple):
    path: str
    line: int
    text: str
    # Set when the line is not from the audited commit.
    commit: str | None = None

    def to_json(self) -> Document:
        place = {"path": self.path, "line": self.line, "text": self.text}
        return place if self.commit is None else {**place, "commit": self.commit}


class Observation(NamedTuple):
    outcome: Outcome
    reason: str
    witnesses: tuple[Witness, ...] = ()
    # One phrase for people: what was read, or what stood in the way.
    detail: str = ""
    # For a claim about the past: what became of the fact, and in which commits.
    history: Document | None = None


class Unknowable(Exception):
    """Something that a check needs cannot be read. It becomes an unverifiable observation, never a false one."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    @property
    def observation(self) -> Observation:
        return Observation(UNVERIFIABLE, self.reason, (), self.detail)


def any_of(observations: Iterable[Observation], empty: Observation) -> Observation:
    """Stops at the first true one. Among equals, the first with a witness speaks for all."""
    best = None
    for seen in observations:
        if seen.outcome == TRUE:
            return seen
        if best is None or _weight(seen) > _weight(best):
            best = seen
    return best or empty


def all_of(observations: Iterable[Observation], empty: Observation) -> Observation:
    """Stops at the first false one. A true result carries the witnesses of every part."""
    parts = []
    for seen in observations:
        if seen.outcome == FALSE:
            return seen
        parts.append(seen)
    worst = max(parts, key=lambda seen: _RANK_IN_ALL[seen.outcome], default=empty)
    if worst.outcome != TRUE:
        return worst
    return worst._replace(witnesses=tuple(dict.fromkeys(witness for seen in parts for witness in seen.witnesses)))


def negate(seen: Observation) -> Observation:
    return seen._replace(outcome=FALSE if seen.outcome == TRUE else TRUE if seen.outcome == FALSE else seen.outcome)


def status_of(label: Label, outcome: str) -> Status:
    if outcome == UNVERIFIABLE:
        return Status.UNVERIFIABLE
    if LABEL_OF[outcome] is label:
        return CONFIRMED
    return Status.AMBIGUOUS if outcome == AMBIGUOUS else MISLABELED


def _weight(seen: Observation) -> tuple[int, bool]:
    return _RANK_IN_ANY[seen.outcome], bool(seen.witnesses)
