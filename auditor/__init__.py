"""Checks the ground truth of LLM evaluations."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from auditor.api.datasets import (
        check_rules,
        clone,
        correct,
        diff,
        drift,
        fingerprint,
        generate,
        init,
        list_rules,
        validate,
    )
    from auditor.api.judges import agreement, compare, estimate, grade, raters, sample
    from auditor.api.results import Change, CheckedFact, Correction, Result, Validation, ValidationFailed
    from auditor.api.runs import interpret, probe, report, rescore, run, show, suspects
    from auditor.core.errors import AuditError
    from auditor.core.findings import Finding, Fix, Severity
    from auditor.core.observations import Outcome, Status, Witness
    from auditor.core.version import __version__ as __version__
    from auditor.datasets.table import ReadOptions
    from auditor.models.options import EndpointOptions, Price

__all__ = [
    "AuditError",
    "Change",
    "CheckedFact",
    "Correction",
    "EndpointOptions",
    "Finding",
    "Fix",
    "Outcome",
    "Price",
    "ReadOptions",
    "Result",
    "Severity",
    "Status",
    "Validation",
    "ValidationFailed",
    "Witness",
    "agreement",
    "check_rules",
    "clone",
    "compare",
    "correct",
    "diff",
    "drift",
    "estimate",
    "fingerprint",
    "generate",
    "grade",
    "init",
    "interpret",
    "list_rules",
    "probe",
    "raters",
    "report",
    "rescore",
    "run",
    "sample",
    "show",
    "suspects",
    "validate",
]

# Where those names are looked for, the lightest module first.
_HOMES = (
    "core.version",
    "core.errors",
    "core.findings",
    "core.observations",
    "datasets.table",
    "api.results",
    "api.datasets",
    "models.options",
    "api.judges",
    "api.runs",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Imported on first use, since `audit --help` comes through here too."""
        from importlib import import_module

        if name not in (*__all__, "__version__"):
            raise AttributeError(f"module 'auditor' has no attribute '{name}'")
        homes = (import_module(f"auditor.{home}") for home in _HOMES)
        return next(getattr(home, name) for home in homes if hasattr(home, name))

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
