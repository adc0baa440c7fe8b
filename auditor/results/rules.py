"""`audit rules` and `audit init`."""

from enum import StrEnum

from auditor.core.findings import Severity
from auditor.results.base import Output, Part
from auditor.results.dataset import DatasetIdentity


class RuleType(StrEnum):
    TRUTH = "truth"
    ASSERT = "assert"
    # Only in saved output: version 1 had these forms of rule.
    REQUIRE = "require"
    CHECK = "check"
    # Built in: it needs no rule file.
    FINDING = "finding"


class RuleSummary(Part):
    name: str
    file: str
    type: RuleType
    # None for a rule that derives labels.
    severity: Severity | None
    description: str
    cases: int
    # The name of its findings, where that is not its own.
    reported_as: str | None = None


class FunctionSummary(Part):
    name: str
    # The names of its arguments. One that may be left out ends in `?`.
    arguments: list[str]
    description: str


class RulesListOutput(Output, tag="rules list", kw_only=True):
    packs: list[str]
    rules: list[RuleSummary]
    # These two are empty where a file or pack was named.
    pack_descriptions: dict[str, str] = {}
    functions: list[FunctionSummary] = []


class CaseReport(Part):
    rule: str
    case: str
    # File and line.
    where: str
    # Empty when the case passes.
    problem: str
    passed: bool


class RulesTestOutput(Output, tag="rules test", kw_only=True):
    ok: bool
    passed: int
    failed: int
    # The rules that have no case.
    untested: list[str]
    cases: list[CaseReport]


class InitOutput(Output, tag="init", kw_only=True):
    dataset: DatasetIdentity
    # The repository and the subject map are None for rows that are no facts.
    repo: str | None
    rule_file: str
    subject_map: str | None
    pack: str | None
    # Each column that was mapped, and its field.
    fields: dict[str, str]
    # The ids of the facts that no rule selects.
    unselected: list[str]
    # Each name in the subject map, and the files that were guessed for it.
    subjects: dict[str, list[str]]
