"""Grade saved responses with any number of graders, keeping their labels side by side."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from auditor.core.errors import AuditError, abridge, counted
from auditor.core.facts import Record
from auditor.datasets.fields import cell_text
from auditor.datasets.reader import read_table
from auditor.datasets.table import ReadOptions, Table, fold
from auditor.datasets.writer import holds_meta, serialize
from auditor.files.atomic import refuse_to_overwrite, write_atomically
from auditor.judging.graders.loading import Grader, load_graders
from auditor.judging.graders.model import Judging, plan_judging
from auditor.judging.graders.rubric import SAW_EXPECTED, Rubric
from auditor.judging.graders.rules import PRIORITY, REVIEW, RulesGrader
from auditor.judging.grades import INVALID, Grade, as_columns, grade_columns
from auditor.judging.items import read_items
from auditor.judging.responses import Response, gate_overrides, read_responses, run_table
from auditor.models.options import EndpointOptions
from auditor.results.calls import CallSummary
from auditor.results.grades import CompareOutput, GradeDryRunOutput, GradeOutput, GraderSummary, ReviewEntry
from auditor.runs.folder import MANIFEST, TRIALS, is_run_folder
from auditor.runs.runner import Progress, Warn, estimate_calls, make_calls
from auditor.workflows.compare_conditions import compare
from auditor.workflows.sheets import check_sheet, write_sheet

_OFFLINE_GRADERS = ("keyword", "rules")
_FREE_TEXT = ("evidence", PRIORITY, REVIEW)
_REVIEW_SHOWN = 10
_EXCERPT = 200


@dataclass(frozen=True)
class Grading:
    graders: Sequence[Grader]
    endpoint: EndpointOptions = field(default_factory=EndpointOptions)
    # Where a model grader keeps its calls. The default is beside the output.
    journal: Path | None = None
    show_expected: bool = False
    keep_reasoning: bool = False
    response_column: str | None = None
    # Whether a grader may replace its own earlier columns.
    overwrite: bool = False
    # A sheet to write, of the rows that a rules grader flags.
    review: Path | None = None

    @property
    def ranks_rows(self) -> bool:
        return any(isinstance(grader.definition, RulesGrader) for grader in self.graders)

    @property
    def rubrics(self) -> dict[str, Rubric]:
        """The graders that call a model, by name."""
        return {grader.name: grader.definition for grader in self.graders if isinstance(grader.definition, Rubric)}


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
        if isinstance(definition, Rubric):
            judging, journal = judgings[grader.name], _journal(grading, out, grader)
            run = make_calls(judging.with_budget(endpoint), journal, progress, warn)
            endpoint = budget_left(endpoint, run)
            grades = judging.grades(responses, journal)
            signature += f" {endpoint.models[0]}"
        else:
            grades = [{} if text is None else definition.grade(text, item) for item, text in responses]
        for record, one in zip(records, grades, strict=True):
            record.update(as_columns(grader.name, signature, definition.results, one))
        summaries.append(_summary(grader, signature, grades, responses, run))
    comparison = _comparison(Table(out, records), responses, reading)
    write_atomically(out, serialize(out, records))
    if grading.review:
        graded = read_table(out)
        write_sheet(grading.review, _review_queue(graded, grading.graders), graded.columns)
    return GradeOutput(
        path=table.name,
        out=str(out),
        count=len(records),
        failed_calls=sum(text is None for _, text in responses),
        truncated=sum(text is not None and item.text("status") == "truncated" for item, text in responses),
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
    check_sheet(grading.review, [source])
    if grading.review and (grading.review.resolve() == out.resolve() or not grading.ranks_rows):
        raise AuditError("--review needs a rules grader, and a file other than --out")
    holds_meta(out)
    from_run = is_run_folder(source)
    inputs = [source / MANIFEST, source / TRIALS] if from_run else [source]
    refuse_to_overwrite(out, [*inputs, *(grader.path for grader in grading.graders)])
    if out.is_dir():
        raise AuditError(f"cannot write {out}: it is a folder")
    table = run_table(source) if from_run else read_table(source, reading)
    responses = read_responses(table, reading.fields, grading.response_column, grading.keep_reasoning)
    check_grading(table, reading.fields, grading)
    return responses, {
        name: plan_judging(rubric, responses, grading.endpoint, grading.show_expected)
        for name, rubric in grading.rubrics.items()
    }


def check_grading(table: Table, fields: Mapping[str, str], grading: Grading) -> None:
    """Refuse graders that cannot work on these rows, whatever the responses turn out to be."""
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


def _comparison(graded: Table, responses: Sequence[Response], reading: ReadOptions) -> CompareOutput | None:
    fields = responses[0].item.columns
    return compare(graded, reading.fields) if "condition" in fields or "pair_id" in fields else None


def _summary(
    grader: Grader, signature: str, grades: Sequence[Grade], responses: Sequence[Response], run: CallSummary | None
) -> GraderSummary:
    definition = grader.definition
    counts = {
        result: dict(Counter(_counted_as(one[result]) for one in grades if one.get(result) is not None).most_common())
        for result in definition.results
        if result not in _FREE_TEXT
    }
    flagged = [(one, response) for one, response in zip(grades, responses, strict=True) if one.get(PRIORITY)]
    flagged.sort(key=lambda entry: -entry[0][PRIORITY])
    return GraderSummary(
        name=grader.name,
        kind=definition.grader,
        signature=signature,
        counts=counts,
        saw_expected=any(one.get(SAW_EXPECTED) for one in grades) if isinstance(definition, Rubric) else None,
        flagged=len(flagged),
        review=[_review_entry(*entry) for entry in flagged[:_REVIEW_SHOWN]],
        warnings=_warnings(grader, counts, responses),
        run=run,
    )


def _counted_as(result: object) -> str:
    return (cell_text(result) or "").partition(INVALID)[0] or "invalid"


def _review_entry(one: Grade, response: Response) -> ReviewEntry:
    item = response.item
    name = item.text("response_id") or "/".join(filter(None, map(item.text, ("id", "model", "condition"))))
    excerpt = (response.text or "")[:_EXCERPT]
    return ReviewEntry(name or f"row {item.row + 1}", one[PRIORITY], one[REVIEW], excerpt)


def _warnings(grader: Grader, counts: Mapping[str, Mapping[str, int]], responses: Sequence[Response]) -> list[str]:
    definition, columns = grader.definition, responses[0].item.columns
    if isinstance(definition, RulesGrader) and not any(counts[name] for name in definition.checks):
        return [f"no check of '{grader.name}' applies to any row; they read the fields {abridge(definition.fields)}"]
    if not isinstance(definition, Rubric):
        return []
    warnings = []
    if not columns.keys() & {"prompt", "messages", "directive"}:
        warnings.append("the judge saw no request, only the responses; name its column with --field COLUMN=prompt")
    if cut := counts["status"].get("truncated"):
        warnings.append(f"{counted(cut, 'grade')} of '{grader.name}' missing: the judge's prompt or reply was cut off")
    return warnings
