"""What is wrong with a dataset, as opposed to with one label."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from auditor.core.facts import Document


@dataclass(frozen=True)
class Finding:
    """Something wrong with a dataset as a whole, or with a group of its rows."""

    rule: str
    severity: str
    message: str
    ids: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)

    def to_json(self) -> Document:
        head = {"rule": self.rule, "severity": self.severity, "message": self.message}
        return {**head, "field": None, "ids": list(self.ids), **self.details}
