"""What the Python interface returns: the command's JSON output, with typed views of its main parts."""

import io
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple, Self

import msgspec

from auditor.core.findings import Finding
from auditor.core.observations import Outcome, Status, Witness
from auditor.core.rows import Answer, Label, Record
from auditor.reporting.lookup import report_of
from auditor.reporting.text import write_text
from auditor.results.base import Output, to_plain
from auditor.results.correct import CorrectOutput
from auditor.results.findings import WitnessLine
from auditor.results.validate import ValidateOutput


class Result(dict[str, Any]):
    """The keys of `--format json`. `str()` gives the text report."""

    def __init__(self, document: Output, ok: bool) -> None:
        super().__init__(to_plain(document))
        self._document = document
        # Whether the command would exit with 0.
        self.ok = ok

    def __bool__(self) -> bool:
        # As a plain dict it would always be true, and `assert validate(...)` a check that cannot fail.
        return self.ok

    def __str__(self) -> str:
        text = io.StringIO()
        write_text(report_of(self._document), text)
        return text.getvalue().strip("\n")


class CheckedFact(NamedTuple):
    id: str
    claim: str
    label: Label
    observed: Outcome
    status: Status
    reason: str
    rule: str | None
    witnesses: tuple[Witness, ...]


class ValidationFailed(Exception):
    """The message is the text report."""

    def __init__(self, validation: "Validation") -> None:
        super().__init__(validation)
        self.validation = validation


class Validation(Result):
    def __init__(self, document: object) -> None:
        """`document` may be what `audit validate --format json` printed, once parsed."""
        self._output = msgspec.convert(document, ValidateOutput)
        super().__init__(self._output, self._output.ok)

    @property
    def fingerprint(self) -> str:
        return self._output.dataset.fingerprint

    @property
    def commit(self) -> str | None:
        return self._output.commit

    @cached_property
    def facts(self) -> list[CheckedFact]:
        return [
            CheckedFact(
                *(fact.id, fact.claim, fact.label, fact.observed, fact.status, fact.reason, fact.rule),
                _witnesses(fact.witnesses),
            )
            for fact in self._output.facts
        ]

    @property
    def problems(self) -> list[CheckedFact]:
        """The facts that are neither confirmed nor waived."""
        return [fact for fact, report in zip(self.facts, self._output.facts, strict=True) if report.is_problem]

    @property
    def findings(self) -> list[Finding]:
        return [
            Finding(each.rule, each.severity, each.message, tuple(each.ids), to_plain(each))
            for each in self._output.findings
        ]

    def require(self) -> Self:
        """Raises ValidationFailed unless `ok`."""
        if not self.ok:
            raise ValidationFailed(self)
        return self


class Change(NamedTuple):
    id: str
    before: Answer | None
    after: Answer | None
    witnesses: tuple[Witness, ...]


class Correction(Result):
    def __init__(self, document: object, records: list[Record]) -> None:
        self._output = msgspec.convert(document, CorrectOutput)
        super().__init__(self._output, self._output.ok)
        # The corrected rows, with the input's own columns.
        self.records = records

    @property
    def changes(self) -> list[Change]:
        return [Change(each.id, each.before, each.after, _witnesses(each.witnesses)) for each in self._output.changes]


def _witnesses(lines: Iterable[WitnessLine]) -> tuple[Witness, ...]:
    return tuple(Witness(each.path, each.line, each.text, each.commit) for each in lines)
