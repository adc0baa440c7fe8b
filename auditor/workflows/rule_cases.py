"""Runs the cases that stand beside each rule. One that gives files gets a small git repository of its own."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from auditor.answers.equality import same_answer
from auditor.core.errors import AuditError
from auditor.core.findings import Finding
from auditor.core.observations import FALSE, TRUE, Observation
from auditor.core.rows import Kind
from auditor.datasets.dataset import Dataset, load_dataset
from auditor.datasets.fields import resolve_fields
from auditor.datasets.reader import read_table
from auditor.datasets.table import ReadOptions, Table
from auditor.engine.engine import Engine
from auditor.engine.repositories import Repositories
from auditor.engine.setting import Setting
from auditor.results.findings import FindingReport
from auditor.results.rules import CaseReport
from auditor.rules.functions import Subjects
from auditor.rules.layout import Layout
from auditor.rules.loader import LoadedRule, RuleSet
from auditor.rules.plan import Check
from auditor.rules.planner import Planner
from auditor.rules.runner import run_rules
from auditor.rules.schema import Case
from auditor.rules.side_files import SideFiles
from auditor.subjects.builder import PlannedCommit, build_repository
from auditor.workflows.opening import Opened, kind_by_columns

UNSELECTED, NOT_CHECKED = "unselected", "not-checked"


def run_cases(rules: RuleSet, loaded: LoadedRule) -> Iterator[CaseReport]:
    for name, case in loaded.rule.tests.items():
        # A list of cases is numbered from 1.
        is_listed = isinstance(loaded.file.document.value["rules"][loaded.name]["tests"], list)
        steps = ("tests", int(name) - 1 if is_listed else name)
        try:
            problem = (_computed_problem if loaded.rule.computes else _relation_problem)(rules, loaded, case)
        except AuditError as error:
            raise loaded.error(steps, str(error)) from None
        line = loaded.file.document.line(("rules", loaded.name, *steps))
        yield CaseReport(loaded.name, name, f"{loaded.file.name}:{line}", problem, not problem)


def _computed_problem(rules: RuleSet, loaded: LoadedRule, case: Case) -> str:
    table = read_table(case.records)
    side_files = SideFiles(rules, table, {}, case.data)
    dataset = _rows(rules, table, side_files, case)
    with ExitStack() as resources:
        repo = resources.enter_context(_repository(case)) if case.files or case.history else None
        engine = resources.enter_context(Engine(_setting(rules, case)))
        repo = repo or Path(resources.enter_context(tempfile.TemporaryDirectory()))
        repositories = Repositories(engine, dataset, repo, None, False, None, {}, None)
        run = run_rules([loaded], Subjects(dataset, side_files, repositories), is_case=True)
    own = [each for each in run.findings if each.rule != NOT_CHECKED]
    messages = "; ".join(each.message for each in own or run.findings)
    got = "fail" if own else NOT_CHECKED if run.findings else "pass" if run.coverage else UNSELECTED
    # A row that a rule is not about has nothing wrong with it.
    expected = {"unverifiable": NOT_CHECKED, "pass": got if got == UNSELECTED else "pass"}.get(case.expect, case.expect)
    if problem := _compare(expected, got, messages):
        return problem
    if case.message is not None and case.message not in messages:
        return f"expected a finding that says '{case.message}', got: {messages or 'none'}"
    places = [f"{each.path}:{each.line}" for finding in own for each in FindingReport.of(finding).witnesses or ()]
    return _missing_witness(case, places) or _wrong_fix(case, own)


def _rows(rules: RuleSet, table: Table, side_files: SideFiles, case: Case) -> Dataset:
    layout = Layout(file, side_files) if (file := rules.laid_out_by) else None
    rows = layout.apply_to_case(table, case.parent) if layout else table
    reading = ReadOptions(fields=_mapped_columns(rules, rows))
    kind = rules.kind or kind_by_columns(rows, reading, rules, layout)
    try:
        if kind in (Kind.FACTS, Kind.SCENARIOS) and rows is table:
            return _facts(rules, case)
        return Opened(rows, kind, rules, reading, side_files, layout).dataset
    except AuditError:
        # A case need not give the question of a rule that reads none.
        return Opened(rows, Kind.ROWS, rules, reading, side_files, layout).dataset


def _wrong_fix(case: Case, findings: Sequence[Finding]) -> str:
    fixed = {fix.field: fix.value for finding in findings for fix in finding.fixes}
    if case.fixed is None or fixed == case.fixed:
        return ""
    is_same_key = "answer" in fixed and "answer" in case.fixed and same_answer(fixed["answer"], case.fixed["answer"])
    if is_same_key and {**fixed, "answer": None} == {**case.fixed, "answer": None}:
        return ""
    return f"expected the fix {case.fixed}, got {fixed or 'none'}"


def _relation_problem(rules: RuleSet, loaded: LoadedRule, case: Case) -> str:
    facts, planner = _facts(rules, case).rows, Planner(rules)
    plans = [planner.plan(fact.claim) for fact in facts]
    if loaded.rule.truth:
        checks = [plan.check for plan in plans if plan.rule in (loaded.name, *loaded.rule.other_names)]
    else:
        checks = [check for rule, _, check in planner.assertions(facts, plans) if rule.name == loaded.name]
    if len(checks) < len(facts):
        other = next((plan.rule for plan in plans if plan.rule != loaded.name and loaded.rule.truth), None)
        return _compare(case.expect, UNSELECTED, f"the rule '{other}' takes the fact" if other else "")
    return next(filter(None, (_judge(loaded, case, seen) for seen in _observe(rules, case, checks))), "")


def _facts(rules: RuleSet, case: Case) -> Dataset:
    columns = Table(None, case.records)
    mapped = _mapped_columns(rules, columns)
    named = resolve_fields(columns, mapped).values()
    numbered = [each if "id" in named else {"id": f"row{row + 1}", **each} for row, each in enumerate(case.records)]
    return load_dataset(numbered, ReadOptions(fields=mapped), required=())


def _mapped_columns(rules: RuleSet, table: Table) -> dict[str, str]:
    """A case gives only the columns that it needs."""
    return {column: name for column, name in rules.reading(ReadOptions()).fields.items() if table.find_column(column)}


@contextmanager
def _repository(case: Case) -> Iterator[Path]:
    commits = [PlannedCommit(f"Commit {number}", files) for number, files in enumerate([*case.history, case.files], 1)]
    with tempfile.TemporaryDirectory() as folder:
        build_repository(Path(folder, "case"), commits[:-1] if case.history and not case.files else commits)
        yield Path(folder, "case")


def _setting(rules: RuleSet, case: Case) -> Setting:
    return Setting({**rules.subjects, **case.subjects}, technologies=rules.technologies)


def _observe(rules: RuleSet, case: Case, checks: list[Check]) -> list[Observation]:
    with _repository(case) as repo, Engine(_setting(rules, case)) as engine:
        observer = engine.observer(repo)
        return [observer.observe(check, observer.repository.resolve("HEAD")) for check in checks]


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
