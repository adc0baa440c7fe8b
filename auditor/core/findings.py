"""What is wrong with a dataset, as opposed to with one label."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from auditor.core.rows import Record


class Severity(StrEnum):
    """Gravest first. Only an error fails an audit."""

    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class Fix(NamedTuple):
    """A new value for one cell of a copy."""

    row: int
    # A field such as `answer`, a column, or a dotted path.
    field: str
    value: Any


@dataclass(frozen=True)
class Finding:
    """Something wrong with a dataset as a whole, or with a group of its rows."""

    rule: str
    severity: Severity
    message: str
    ids: tuple[str, ...] = ()
    # More keys of its JSON, such as `field` and `witnesses`.
    details: Mapping[str, Any] = field(default_factory=dict)
    fixes: tuple[Fix, ...] = ()

    def to_json(self) -> Record:
        head = {"rule": self.rule, "severity": str(self.severity), "message": self.message}
        return {**head, "field": None, "ids": list(self.ids), **self.details}


def fault(message: str, ids: Iterable[str] = (), severity: Severity = Severity.ERROR, **details: Any) -> Finding:
    """What a check yields. The rule that called it adds its name and rows, and may lower the severity."""
    return Finding("", severity, message, tuple(ids), details)
