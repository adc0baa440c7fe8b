"""What a custom check needs. A package registers one under the entry point group `auditor.checks`."""

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, UNVERIFIABLE, Observation, Witness
from auditor.languages.source import SourceFile
from auditor.relations.query import FileCheck, Query

__all__ = ["AMBIGUOUS", "FALSE", "TRUE", "UNVERIFIABLE", "FileCheck", "Observation", "Query", "SourceFile", "Witness"]
