"""`audit rules`: list a rule set, or run its inline cases."""

import inspect
from collections.abc import Sequence

from auditor.core.errors import AuditError
from auditor.core.findings import Severity
from auditor.core.rows import Record
from auditor.datasets.table import Table
from auditor.results.rules import FunctionSummary, RulesListOutput, RulesTestOutput, RuleSummary, RuleType
from auditor.rules.builtin import BUILT_IN
from auditor.rules.functions import load_function
from auditor.rules.layout import Layout
from auditor.rules.loader import LoadedRule, RuleSet, load_rules
from auditor.rules.planner import Planner
from auditor.rules.plugins import FUNCTIONS, entry_points, packs
from auditor.rules.recognition import check_condition
from auditor.rules.runner import check_rules
from auditor.rules.schema import RuleFile
from auditor.rules.side_files import SideFiles
from auditor.workflows.rule_cases import run_cases


def list_rules(names: Sequence[str]) -> RulesListOutput:
    """The rules of the named files in the order they are tried; with none named, those of every pack."""
    sets = _chosen(names, inherited=True)
    rules = [_describe(merged, loaded) for merged, chosen in sets for loaded in chosen]
    built_in = [
        RuleSummary(name, "built in", RuleType.FINDING, severity, text, 0)
        for name, (severity, text) in BUILT_IN.items()
    ]
    return RulesListOutput(
        packs=list(packs()),
        rules=rules + built_in,
        pack_descriptions={}
        if names
        else {merged.files[0].name: merged.files[0].content.description for merged, _ in sets},
        functions=[] if names else [_describe_function(name) for name in entry_points(FUNCTIONS)],
    )


def check_cases(names: Sequence[str]) -> RulesTestOutput:
    chosen = [(merged, loaded) for merged, own in _chosen(names, inherited=False) for loaded in own]
    results = [result for merged, loaded in chosen for result in run_cases(merged, loaded)]
    failed = sum(bool(result.problem) for result in results)
    return RulesTestOutput(
        ok=not failed,
        passed=len(results) - failed,
        failed=failed,
        untested=[loaded.name for _, loaded in chosen if not loaded.rule.tests],
        cases=results,
    )


def json_schema() -> Record:
    schema = RuleFile.model_json_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "auditor rule file"}


def _chosen(names: Sequence[str], inherited: bool) -> list[tuple[RuleSet, list[LoadedRule]]]:
    groups = [list(names)] if names and inherited else [[name] for name in names or packs()]
    chosen = []
    for merged in map(load_rules, groups):
        _compile(merged)
        whole = bool(names) and inherited
        chosen.append((merged, [each for each in merged.active() if whole or each.file is merged.files[0]]))
    return chosen


def _compile(merged: RuleSet) -> None:
    """Compiling finds the mistakes that the schema cannot."""
    Planner(merged)
    side_files = SideFiles(merged, Table(None, []), {})
    check_rules(merged.active(), side_files.names)
    for file in merged.files:
        if file.content.layout:
            Layout(file, side_files).check()
        for key, part in (("layout", file.content.layout), ("dataset", file.content.dataset)):
            if part and part.when:
                check_condition(key, file.expression(part.when, key, "when"))


def _describe(merged: RuleSet, loaded: LoadedRule) -> RuleSummary:
    rule = loaded.rule
    severity = None if rule.truth else Severity(merged.severity.get(loaded.name, rule.severity))
    return RuleSummary(
        loaded.name,
        loaded.file.name,
        RuleType.TRUTH if rule.truth else RuleType.ASSERT,
        severity,
        rule.description,
        len(rule.tests),
        rule.reported_as if isinstance(rule.reported_as, str) else None,
    )


def _describe_function(name: str) -> FunctionSummary:
    try:
        function = load_function(name)
    except AuditError as error:  # One broken package must not hide the rest of the list.
        return FunctionSummary(name, [], str(error))
    given = [each for each in inspect.signature(function).parameters.values() if each.kind is not each.KEYWORD_ONLY]
    arguments = [each.name + ("" if each.default is each.empty else "?") for each in given]
    return FunctionSummary(name, arguments, " ".join((function.__doc__ or "").split("\n\n")[0].split()))
