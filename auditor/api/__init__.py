"""The Python interface. Import these names from `auditor` itself."""

from auditor.api.functions import agreement, correct, rescore, validate
from auditor.api.results import Correction, Result, Validation, ValidationFailed

__all__ = ["Correction", "Result", "Validation", "ValidationFailed", "agreement", "correct", "rescore", "validate"]
