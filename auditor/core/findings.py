"""What is wrong with a dataset, as opposed to with one label."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from auditor.core.facts import Record


class Severity(StrEnum):
    """Gravest first. Only an error fails an audit."""

    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


@dataclass(frozen=True)
class Finding:
    """Something wrong with a dataset as a whole, or with a group of its rows."""

    rule: str
    severity: Severity
    message: str
    ids: tuple[str, ...] = ()
    # More keys of its JSON, such as `field` and `witnesses`.
    details: Mapping[str, Any] = field(default_factory=dict)

    def to_json(self) -> Record:
        head = {"rule": self.rule, "severity": str(self.severity), "message": self.message}
        return {**head, "field": None, "ids": list(self.ids), **self.details}
