"""What the Python interface returns: the command's JSON output, with typed views of its main parts."""

import io
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Self

from auditor.core.facts import Document, Label, Record
from auditor.core.findings import Finding
from auditor.core.observations import CONFIRMED, Witness
from auditor.report.facts import render_correction, render_validation
from auditor.report.terminal import Terminal

Renderer = Callable[[Document, Terminal], None]


class Result(dict[str, Any]):
    """The keys of `--format json`. `str()` gives the text report."""

    def __init__(self, document: Document, render: Renderer, ok: bool) -> None:
        super().__init__(document)
        self._render = render
        # Whether the command would exit with 0.
        self.ok = ok

    def __bool__(self) -> bool:
        # As a plain dict it would always be true, and `assert validate(...)` a check that cannot fail.
        return self.ok

    def __str__(self) -> str:
        text = io.StringIO()
        self._render(self, Terminal(text))
        return text.getvalue().strip("\n")


class CheckedFact(NamedTuple):
    id: str
    claim: str
    label: Label
    observed: str
    status: str
    reason: str
    rule: str | None
    witnesses: tuple[Witness, ...]


class ValidationFailed(Exception):
    """The message is the text report."""

    def __init__(self, validation: "Validation") -> None:
        super().__init__(validation)
        self.validation = validation


class Validation(Result):
    def __init__(self, document: Document) -> None:
        super().__init__(document, render_validation, document["ok"])

    @property
    def fingerprint(self) -> str:
        return str(self["dataset"]["fingerprint"])

    @property
    def commit(self) -> str | None:
        return self.get("commit")

    @cached_property
    def facts(self) -> list[CheckedFact]:
        return [
            CheckedFact._make(
                [*(fact[key] for key in CheckedFact._fields[:-1]), tuple(Witness(**each) for each in fact["witnesses"])]
            )
            for fact in self["facts"]
        ]

    @property
    def problems(self) -> list[CheckedFact]:
        """The facts that are neither confirmed nor waived."""
        pairs = zip(self.facts, self["facts"], strict=True)
        return [fact for fact, entry in pairs if fact.status != CONFIRMED and not entry["waived"]]

    @property
    def findings(self) -> list[Finding]:
        return [
            Finding(each["rule"], each["severity"], each["message"], tuple(each["ids"]), each)
            for each in self["findings"]
        ]

    def require(self) -> Self:
        """Raises ValidationFailed unless `ok`."""
        if not self.ok:
            raise ValidationFailed(self)
        return self


class Change(NamedTuple):
    id: str
    before: Label
    after: Label
    witnesses: tuple[Witness, ...]


class Correction(Result):
    def __init__(self, document: Document, records: list[Record]) -> None:
        super().__init__(document, render_correction, document["ok"])
        # The corrected rows, with the input's own columns.
        self.records = records

    @property
    def changes(self) -> list[Change]:
        return [
            Change(each["id"], each["before"], each["after"], tuple(Witness(**one) for one in each["witnesses"]))
            for each in self["changes"]
        ]
