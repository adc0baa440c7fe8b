"""What every importer produces. Trials are held in columns, so that a million of them stay small."""

from array import array
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from math import nan
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.core.facts import Label
from auditor.models.verdict import Verdict


class NoAnswer(Enum):
    """The ways in which a trial ends without an answer. Only the first is scored, as wrong."""

    UNKNOWN = auto()
    UNPARSABLE = auto()
    TRUNCATED = auto()
    FAILED = auto()
    BLOCKED = auto()

    # Enum's own is written in Python, and each of a million trials is looked up.
    __hash__ = object.__hash__


UNKNOWN, UNPARSABLE, TRUNCATED, FAILED, BLOCKED = NoAnswer
# An answer as its `AnswerType` holds it, or why there is none.
Given = bool | str | NoAnswer
BY_VERDICT: dict[str, Given] = {Verdict.TRUE: True, Verdict.FALSE: False, Verdict.UNKNOWN: UNKNOWN}


class Sheet:
    """The trials of one model on one arm."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.answers: list[Given] = []
        self.repeats = array("q")
        self.costs = array("d")
        self.providers: set[str] = set()
        # The labels that the harness scored with.
        self.labels: dict[str, Label] = {}

    def add(
        self, fact: str, answer: Given, repeat: int = 0, cost: float | None = None, provider: str | None = None
    ) -> None:
        self.ids.append(fact)
        self.answers.append(answer)
        self.repeats.append(repeat)
        self.costs.append(nan if cost is None else cost)
        if provider and answer is not FAILED:
            self.providers.add(str(provider))

    def extend(self, other: "Sheet") -> None:
        self.ids += other.ids
        self.answers += other.answers
        self.repeats += other.repeats
        self.costs += other.costs
        self.providers |= other.providers
        self.labels = self.labels | other.labels


@dataclass
class Log:
    path: Path
    format: str
    # By model and arm.
    sheets: dict[tuple[str, str], Sheet] = field(default_factory=dict)
    # What was asked: (id, claim, tense if stored), or failing that (id, the messages of its prompt).
    claims: set[tuple[str, str, str | None]] = field(default_factory=set)
    prompts: set[tuple[str, tuple[str, ...]]] = field(default_factory=set)
    # Of the dataset that the run was made on.
    fingerprints: set[str] = field(default_factory=set)
    # The harness's own id for the run, by which copies of one log are known.
    run_id: str | None = None
    # What the harness was told. It names the arms of runs that have nothing else to tell them apart.
    settings: dict[str, object] = field(default_factory=dict)
    gate_overrides: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def trials(self) -> int:
        return sum(len(sheet.ids) for sheet in self.sheets.values())

    @cached_property
    def ids(self) -> set[str]:
        """For use once the log is read."""
        return set().union(*(sheet.ids for sheet in self.sheets.values()))

    def replied_ids(self) -> set[str]:
        pairs = (pair for sheet in self.sheets.values() for pair in zip(sheet.ids, sheet.answers, strict=True))
        return {fact for fact, answer in pairs if answer is not FAILED}

    def rename(self, new: Mapping[str, str]) -> None:
        for sheet in self.sheets.values():
            sheet.ids = [new.get(key, key) for key in sheet.ids]
            sheet.labels = {new.get(key, key): label for key, label in sheet.labels.items()}
        self.claims = {(new.get(key, key), text, tense) for key, text, tense in self.claims}
        self.prompts = {(new.get(key, key), messages) for key, messages in self.prompts}
        self.ids = {new.get(key, key) for key in self.ids}

    def sheet(self, model: str, arm: str) -> Sheet:
        if (model, arm) not in self.sheets:
            self.sheets[model, arm] = Sheet()
        return self.sheets[model, arm]

    def asked(self, fact: str, claim: object, messages: list[str]) -> None:
        if isinstance(claim, str) and claim.strip():
            self.claims.add((fact, claim, None))
        elif any(messages):
            self.prompts.add((fact, tuple(messages)))


# What reading a field of the wrong shape raises.
WRONG_SHAPE = (LookupError, TypeError, AttributeError, ValueError, OverflowError)


def damaged(place: object, error: Exception) -> AuditError:
    cause = f"the field {error} is missing" if isinstance(error, KeyError) else f"a field has the wrong type ({error})"
    return AuditError(f"{place}: the log is damaged: {cause}")


@contextmanager
def expecting_layout(place: object) -> Iterator[None]:
    """Turns a departure from a harness's layout into a message."""
    try:
        yield
    except WRONG_SHAPE as error:
        raise damaged(place, error) from None
