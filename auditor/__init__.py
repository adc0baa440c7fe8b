"""Checks the ground truth of LLM evaluations."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from auditor.api import Correction, Result, Validation, ValidationFailed, agreement, correct, rescore, validate
    from auditor.core.errors import AuditError
    from auditor.core.version import __version__ as __version__

__all__ = [
    "AuditError",
    "Correction",
    "Result",
    "Validation",
    "ValidationFailed",
    "agreement",
    "correct",
    "rescore",
    "validate",
]

_HOMES = {"AuditError": "auditor.core.errors", "__version__": "auditor.core.version"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Imported on first use, since `audit --help` comes through here too."""
        from importlib import import_module

        if name not in (*__all__, *_HOMES):
            raise AttributeError(f"module 'auditor' has no attribute '{name}'")
        return getattr(import_module(_HOMES.get(name, "auditor.api")), name)
