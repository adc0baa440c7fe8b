"""Runs the cases that stand beside each rule, each in a small git repository of its own."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.core.facts import Fact
from auditor.core.findings import Finding
from auditor.core.observations import FALSE, TRUE, Observation
from auditor.datasets.dataset import load_dataset
from auditor.datasets.fields import resolve_fields
from auditor.datasets.reader import read_table
from auditor.datasets.table import ReadOptions, Table
from auditor.engine.engine import Engine
from auditor.engine.setting import Setting
from auditor.quality.row_rules import compile_check
from auditor.quality.rule_findings import invariant_findings
from auditor.results.findings import FindingReport
from auditor.results.rules import CaseReport
from auditor.rules.loader import LoadedRule, RuleSet
from auditor.rules.plan import Check
from auditor.rules.planner import Planner
from auditor.rules.schema import Case
from auditor.subjects.builder import PlannedCommit, build_repository
from auditor.workflows.kinds.base import Kind
from auditor.workflows.opening import Opened, kind_of
from auditor.workflows.subject import SubjectOptions, Workspace

UNSELECTED = "unselected"


def run_cases(rules: RuleSet, loaded: LoadedRule) -> Iterator[CaseReport]:
    for name, case in loaded.rule.tests.items():
        try:
            problem = _problem(rules, loaded, case)
        except AuditError as error:
            raise loaded.error(("tests", name), str(error)) from None
        line = loaded.file.document.line(("rules", loaded.name, "tests", name))
        yield CaseReport(loaded.name, name, f"{loaded.file.name}:{line}", problem, not problem)


def _problem(rules: RuleSet, loaded: LoadedRule, case: Case) -> str:
    if loaded.rule.check:
        return _judge_findings(case, _row_findings(rules, loaded, case))
    facts = _facts(rules, case)
    if loaded.rule.require:
        return _judge_findings(case, list(invariant_findings(loaded, facts)))
    planner = Planner(rules)
    plans = [planner.plan(fact.claim) for fact in facts]
    if loaded.rule.truth:
        checks = [plan.check for plan in plans if plan.rule in (loaded.name, *loaded.rule.reported_as.values())]
    else:
        checks = [check for rule, _, check in planner.assertions(facts, plans) if rule.name == loaded.name]
    if len(checks) < len(facts):
        other = next((plan.rule for plan in plans if plan.rule != loaded.name and loaded.rule.truth), None)
        return _compare(case.expect, UNSELECTED, f"the rule '{other}' takes the fact" if other else "")
    return next(filter(None, (_judge(loaded, case, seen) for seen in _observe(rules, case, checks))), "")


def _facts(rules: RuleSet, case: Case) -> list[Fact]:
    records = case.facts or [case.fact or {}]
    columns = Table(None, records)
    mapped = _mapped_columns(rules, columns)
    named = resolve_fields(columns, mapped).values()
    numbered = [record if "id" in named else {"id": f"row{row + 1}", **record} for row, record in enumerate(records)]
    return load_dataset(numbered, ReadOptions(fields=mapped), required=()).facts


def _mapped_columns(rules: RuleSet, table: Table) -> dict[str, str]:
    """A case gives only the columns that it needs."""
    return {column: name for column, name in rules.reading(ReadOptions()).fields.items() if table.find_column(column)}


@contextmanager
def _repository(case: Case) -> Iterator[Path]:
    commits = [PlannedCommit(f"Commit {number}", files) for number, files in enumerate([*case.history, case.files], 1)]
    with tempfile.TemporaryDirectory() as folder:
        build_repository(Path(folder, "case"), commits[:-1] if case.history and not case.files else commits)
        yield Path(folder, "case")


def _observe(rules: RuleSet, case: Case, checks: list[Check]) -> list[Observation]:
    with _repository(case) as repo, Engine(Setting({**rules.subjects, **case.subjects})) as engine:
        observer = engine.observer(repo)
        return [observer.observe(check, observer.repository.resolve("HEAD")) for check in checks]


def _row_findings(rules: RuleSet, loaded: LoadedRule, case: Case) -> list[Finding]:
    table, kind = read_table(case.facts or [case.fact or {}]), kind_of(rules) or Kind()
    unlabelled = replace(rules, subjects={**rules.subjects, **case.subjects}, needs_labels=False)
    opened = Opened(table, (), unlabelled, ReadOptions(fields=_mapped_columns(rules, table)), kind)
    with _repository(case) as repo:
        options = SubjectOptions(repo, cache=False, against=[case.against] if case.against else [])
        with Workspace(opened, options) as workspace:
            return list(compile_check(loaded)(workspace, None))


def _judge_findings(case: Case, findings: Sequence[Finding]) -> str:
    messages = "; ".join(finding.message for finding in findings)
    places = [f"{each.path}:{each.line}" for finding in findings for each in FindingReport.of(finding).witnesses or ()]
    if problem := _compare(case.expect, "fail" if findings else "pass", messages):
        return problem
    if case.message is not None and case.message not in messages:
        return f"expected a finding that says '{case.message}', got: {messages or 'none'}"
    return _missing_witness(case, places)


def _missing_witness(case: Case, places: Sequence[str]) -> str:
    if case.witness in (None, *places):
        return ""
    return f"expected a witness at {case.witness}, got {', '.join(places) or 'none'}"


def _judge(loaded: LoadedRule, case: Case, seen: Observation) -> str:
    words = {TRUE: "pass", FALSE: "fail"} if case.expect in ("pass", "fail") and loaded.rule.assertion else {}
    places = [f"{witness.path}:{witness.line}" for witness in seen.witnesses]
    if case.reason not in (None, seen.reason):
        return f"expected the reason {case.reason}, got {seen.outcome} ({seen.reason})"
    return _missing_witness(case, places) or _compare(
        case.expect, words.get(seen.outcome, seen.outcome), seen.detail or seen.reason
    )


def _compare(expected: str, got: str, why: str) -> str:
    return "" if expected == got else f"expected {expected}, got {got}" + (f" ({why})" if why else "")
