"""Grade saved responses with any number of graders, keeping their labels side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from auditor.core.errors import AuditError, abridge
from auditor.core.rows import Record
from auditor.datasets.reader import read_table
from auditor.datasets.table import ReadOptions, Table, fold
from auditor.datasets.writer import holds_meta, serialize
from auditor.files.atomic import check_output, write_output
from auditor.judging.expectation import with_expectation
from auditor.judging.graders.loading import Grader, load_graders
from auditor.judging.graders.model import Judging, ModelGrader, plan_judging
from auditor.judging.graders.pairwise import PairwiseRubric
from auditor.judging.graders.rules import PRIORITY, RulesGrader
from auditor.judging.grades import as_columns, grade_columns
from auditor.judging.items import read_items
from auditor.judging.responses import Response, answer_columns, gate_overrides, read_responses, run_table
from auditor.models.options import EndpointOptions
from auditor.results.calls import CallSummary, TrialStatus
from auditor.results.grades import CompareOutput, GradeDryRunOutput, GradeOutput
from auditor.runs.folder import MANIFEST, TRIALS, is_run_folder
from auditor.runs.runner import Progress, Warn, estimate_calls, make_calls
from auditor.workflows.compare_conditions import compare
from auditor.workflows.grade_summary import summarise
from auditor.workflows.sheets import check_sheet, write_sheet

_OFFLINE_GRADERS = ("keyword", "rules")


@dataclass(frozen=True)
class Grading:
    graders: Sequence[Grader]
    endpoint: EndpointOptions = field(default_factory=EndpointOptions)
    # Where a model grader keeps its calls. The default is beside the output.
    journal: Path | None = None
    show_expected: bool = False
    keep_reasoning: bool = False
    response_column: str | None = None
    # For a pairwise grader, the column of the second response.
    versus: str | None = None
    # The expected behaviour of every row that states none.
    expect: str | None = None
    # Whether a grader may replace its own earlier columns.
    overwrite: bool = False
    # A sheet to write, of the rows that a rules grader flags.
    review: Path | None = None

    @property
    def ranks_rows(self) -> bool:
        return any(isinstance(grader.definition, RulesGrader) for grader in self.graders)

    @property
    def compares(self) -> bool:
        return any(isinstance(grader.definition, PairwiseRubric) for grader in self.graders)

    @property
    def rubrics(self) -> dict[str, ModelGrader]:
        """The graders that call a model, by name."""
        return {grader.name: grader.definition for grader in self.graders if isinstance(grader.definition, ModelGrader)}


def choose_graders(
    graders: Sequence[str] = (), rubric: str | None = None, show_expected: bool = False, keep_reasoning: bool = False
) -> Grading:
    chosen = load_graders(graders or _OFFLINE_GRADERS, rubric)
    return Grading(chosen, show_expected=show_expected, keep_reasoning=keep_reasoning)


def grade(
    source: Path,
    out: Path,
    grading: Grading,
    reading: ReadOptions | None = None,
    progress: Progress | None = None,
    warn: Warn | None = None,
) -> GradeOutput:
    """Write a copy of the responses with each grader's columns added. `complete` is false when calls remain."""
    reading = reading or ReadOptions()
    responses, judgings = _prepare(source, out, grading, reading)
    table = responses[0].item.table
    replaced = {column for grader in grading.graders for column in grade_columns(table.columns, grader.name)}
    records = [
        {column: record.get(column) for column in table.columns if column not in replaced} for record in table.records
    ]
    summaries, endpoint = [], grading.endpoint
    for grader in grading.graders:
        definition, signature, run = grader.definition, grader.signature, None
        if isinstance(definition, ModelGrader):
            judging, journal = judgings[grader.name], _journal(grading, out, grader)
            run = make_calls(judging.with_budget(endpoint), journal, progress, warn)
            endpoint = budget_left(endpoint, run)
            grades = judging.grades(responses, journal)
            signature += f" {endpoint.models[0]}"
        else:
            grades = [{} if response.failed else definition.grade(response) for response in responses]
        for record, one in zip(records, grades, strict=True):
            record.update(as_columns(grader.name, signature, definition.results, one))
        summaries.append(summarise(grader, signature, grades, responses, run))
    comparison = (
        None if grading.compares else _comparison(Table(out, records), responses, reading, bool(grading.expect))
    )
    write_output(out, serialize(out, records))
    if grading.review:
        graded = read_table(out)
        write_sheet(grading.review, _review_queue(graded, grading.graders), graded.columns)
    return GradeOutput(
        path=table.name,
        out=str(out),
        count=len(records),
        failed_calls=sum(response.failed for response in responses),
        truncated=sum(not each.failed and each.item.text("status") == TrialStatus.TRUNCATED for each in responses),
        blocked=sum(response.item.blocked for response in responses),
        graders=summaries,
        comparison=comparison,
        overrides=gate_overrides(source),
        complete=all(summary.run.complete for summary in summaries if summary.run),
        warnings=[text for one in summaries for text in (*one.warnings, *(one.run.warnings if one.run else ()))],
    )


def estimate_grading(
    source: Path, out: Path, grading: Grading, reading: ReadOptions | None = None
) -> GradeDryRunOutput:
    """The calls that each model grader still has to make. Nothing is written or called."""
    responses, judgings = _prepare(source, out, grading, reading or ReadOptions())
    estimates = {
        grader.name: estimate_calls(judgings[grader.name].job, _journal(grading, out, grader))
        for grader in grading.graders
        if grader.name in judgings
    }
    return GradeDryRunOutput(count=len(responses), estimates=estimates)


def budget_left(endpoint: EndpointOptions, run: CallSummary) -> EndpointOptions:
    """One command has one budget, however many jobs it runs."""
    calls, cost = endpoint.max_calls, endpoint.max_cost
    return replace(
        endpoint,
        max_calls=None if calls is None else max(0, calls - run.calls),
        max_cost=None if cost is None else max(0.0, cost - (run.cost or 0.0)),
    )


def _review_queue(graded: Table, graders: Sequence[Grader]) -> list[Record]:
    """The rows that a rules grader flags, most urgent first."""
    columns = [f"{grader.name}_{PRIORITY}" for grader in graders if isinstance(grader.definition, RulesGrader)]
    scored = [(sum(int(record.get(column) or 0) for column in columns), record) for record in graded.records]
    return [record for priority, record in sorted(scored, key=lambda entry: -entry[0]) if priority]


def _prepare(
    source: Path, out: Path, grading: Grading, reading: ReadOptions
) -> tuple[list[Response], dict[str, Judging]]:
    """Everything that can be refused is refused here, before any call is paid for."""
    graders = [grader.path for grader in grading.graders]
    check_sheet(grading.review, [source, *graders])
    if grading.review and (grading.review.resolve() == out.resolve() or not grading.ranks_rows):
        raise AuditError("--review needs a rules grader, and a file other than --out")
    holds_meta(out)
    from_run = is_run_folder(source)
    inputs = [source / MANIFEST, source / TRIALS] if from_run else [source]
    if out.is_dir():
        raise AuditError(f"cannot write {out}: it is a folder")
    check_output(out, [*inputs, *graders])
    table = run_table(source) if from_run else read_table(source, reading)
    if grading.expect is not None:
        table = with_expectation(table, reading.fields, grading.expect, needs_prompt=False)
    first, second = _response_columns(table, grading)
    responses = read_responses(table, reading.fields, first, grading.keep_reasoning, second)
    check_grading(table, reading.fields, replace(grading, versus=second))
    return responses, {
        name: plan_judging(rubric, responses, grading.endpoint, grading.show_expected)
        for name, rubric in grading.rubrics.items()
    }


def _response_columns(table: Table, grading: Grading) -> tuple[str | None, str | None]:
    if not grading.compares:
        if grading.versus:
            raise AuditError("--versus is for --grader pairwise, which was not asked for")
        return grading.response_column, None
    first = grading.response_column or (table.find_column("response") if grading.versus else None)
    pair = answer_columns(table.find_column, first, grading.versus)
    if pair is None:
        raise AuditError(
            f"{table.name}: name the two responses with --response and --versus; "
            f"its columns are {abridge(table.columns, 30)}"
        )
    if fold(pair[0]) == fold(pair[1]):
        raise AuditError(f"--response and --versus both name '{pair[0]}'")
    return pair


def check_grading(table: Table, fields: Mapping[str, str], grading: Grading) -> None:
    """Refuse graders that cannot work on these rows, whatever the responses turn out to be."""
    if grading.compares and not grading.versus:
        raise AuditError("a pairwise grader compares two saved responses; use it with `audit judge grade`")
    items = read_items(table, fields)
    for item in items:
        item.flag("should_obey")
    for grader in grading.graders:
        _check_columns(table, grader, grading.overwrite)
    if not grading.rubrics and (grading.endpoint.models or grading.show_expected):
        raise AuditError("no grader calls a model; add --grader model")
    if grading.show_expected and not any(item.text("expected_behavior") for item in items):
        raise AuditError(f"{table.name}: --show-expected needs a column 'expected_behavior'; map yours with --field")


def _check_columns(table: Table, grader: Grader, may_replace: bool) -> None:
    own = grade_columns(table.columns, grader.name)
    if own and not may_replace:
        raise AuditError(
            f"{table.name}: already holds the grades of '{grader.name}'; "
            "keep both with --grader NAME=..., or pass --replace"
        )
    wanted = set(map(fold, as_columns(grader.name, "", grader.definition.results, {})))
    if taken := [column for column in table.columns if fold(column) in wanted and column not in own]:
        raise AuditError(f"{table.name}: already has {abridge(taken)}; rename the grader with --grader NAME=...")


def _journal(grading: Grading, out: Path, grader: Grader) -> Path:
    return (grading.journal or out.with_name(f"{out.stem}.journal")) / grader.name


def _comparison(
    graded: Table, responses: Sequence[Response], reading: ReadOptions, wanted: bool
) -> CompareOutput | None:
    fields = responses[0].item.columns
    return compare(graded, reading.fields) if wanted or "condition" in fields or "pair_id" in fields else None
