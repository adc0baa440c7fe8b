"""What a custom check needs. A package registers one under the entry point group `auditor.checks`."""

from auditor.analysis.checks.query import FileCheck, Query
from auditor.analysis.source import SourceFile
from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, UNVERIFIABLE, Observation, Witness

__all__ = ["AMBIGUOUS", "FALSE", "TRUE", "UNVERIFIABLE", "FileCheck", "Observation", "Query", "SourceFile", "Witness"]
