"""Score saved runs against a dataset, and say which conclusions its labels change."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike

from msgspec.structs import asdict

from auditor.core.errors import AuditError, abridge, counted
from auditor.datasets.dataset import Dataset, load_dataset
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions
from auditor.results.rates import CONFIDENCE
from auditor.results.rescore import CellScores, ComparedPair, Method, OldLabels, RescoreOutput, ScoredLog, SkippedLog
from auditor.runs.importers.log import Log
from auditor.runs.importers.options import LogOptions
from auditor.runs.importers.reader import FoundLogs, read_logs
from auditor.scoring.cells import FactIndex, gather_cells, set_old_labels
from auditor.scoring.changes import find_changes, relabelled
from auditor.scoring.comparisons import Comparison, compare
from auditor.scoring.conclusions import best_arms, conclusions
from auditor.scoring.join import Join, Labelled, check_join, reworded
from auditor.scoring.scores import SMALL_CELL, describe_cell
from auditor.scoring.significance import ALPHA
from auditor.scoring.wording import caveats
from auditor.workflows.identity import facts_by_id

Run = str | PathLike[str]


def score_runs(
    runs: Run | Iterable[Run],
    facts: Dataset | TableSource,
    baseline: Dataset | TableSource | None = None,
    *,
    rules: Sequence[Run] = (),
    reading: ReadOptions | None = None,
    log_options: LogOptions | None = None,
    allow_mismatch: bool = False,
    keep_going: bool = False,
) -> RescoreOutput:
    """Score `runs` (files, folders or globs) against `facts`, beside the labels of `baseline` or of the logs.

    A dataset is a path, records or a data frame. Raises AuditError for a log that cannot be read, unless
    `keep_going`, and for one that asked other claims, unless `allow_mismatch`.
    """
    current = _labelled(facts, reading, rules)
    earlier = None if baseline is None else _labelled(baseline, reading, rules)
    options = replace(log_options or LogOptions(), dataset_columns=current.dataset.columns)
    datasets = [side.dataset.table.path for side in (current, earlier) if side and side.dataset.table.path]
    found = read_logs([runs] if isinstance(runs, str | PathLike) else runs, options, keep_going, datasets)

    joins = _join_logs(found, current, earlier, keep_going)
    asked = set().union(*(log.ids for log in found.logs))
    index = FactIndex(current.facts, asked)
    notices = _mismatches(found.logs, joins, current, earlier, allow_mismatch)
    notices += (f"{log.path}: gate overridden. {sentence}" for log in found.logs for sentence in log.gate_overrides)
    notices += (f"Not scored: {cause}" for cause in found.skipped.values())
    logs = [_describe_log(log, join) for log, join in zip(found.logs, joins, strict=True)]
    warnings = [*found.warnings, *(f"{log.path}: {warning}" for log in logs for warning in log.warnings)]

    cells = gather_cells(found.logs, index, warnings)
    set_old_labels(cells, index, earlier.facts if earlier else None)
    described = [describe_cell(cell, index) for cell in cells]
    warnings += (_repeated_ids(cell) for cell in described if cell.repeated.count)
    after = compare(cells, lambda _: index.labels)
    changed = relabelled(cells, index)
    before = compare(cells, lambda c: index.labels if c.old_labels is None else c.old_labels) if changed else after
    best = best_arms(after)
    stored = any(cell.old_labels is not None for cell in cells)
    return RescoreOutput(
        dataset=current.dataset.identify(),
        baseline=earlier.dataset.identify() if earlier else None,
        old_labels=OldLabels.BASELINE if earlier else OldLabels.LOGS if stored else None,
        method=Method(CONFIDENCE, ALPHA, SMALL_CELL),
        notices=notices,
        warnings=warnings,
        logs=logs,
        skipped=[SkippedLog(str(path), cause) for path, cause in found.skipped.items()],
        relabelled=changed,
        changes=find_changes(cells, before, after, index) if changed else [],
        conclusions=conclusions(described, after, best),
        cells=described,
        best_arms=best,
        comparisons=[_describe_comparison(old, new) for old, new in zip(before, after, strict=True)],
    )


def _labelled(source: Dataset | TableSource, reading: ReadOptions | None, rules: Sequence[Run]) -> Labelled:
    """Rule files give the field mapping, and the tense of claims that state it only in their wording."""
    if isinstance(source, Dataset) or not rules:
        dataset = source if isinstance(source, Dataset) else load_dataset(source, reading)
        return Labelled(dataset, facts_by_id(dataset))
    from auditor.rules.loader import load_rules
    from auditor.rules.planner import Planner

    loaded = load_rules(rules)
    dataset, planner = load_dataset(source, loaded.reading(reading or ReadOptions())), Planner(loaded)
    facts = facts_by_id(dataset)
    for key, fact in facts.items() if "tense" not in dataset.columns else ():
        facts[key] = fact._replace(claim=fact.claim._replace(tense=planner.plan(fact.claim).tense))
    return Labelled(dataset, facts)


def _join_logs(found: FoundLogs, current: Labelled, earlier: Labelled | None, keep_going: bool) -> list[Join]:
    """A log with no fact in common is another evaluation's. It moves to `skipped`, since no override could score it."""
    joined = []
    for log in found.logs:
        join = check_join(log, current, earlier)
        if join.mismatched or not join.problem:
            joined.append((log, join))
        elif keep_going:
            found.skipped[log.path] = f"{log.path}: {join.problem}"
        else:
            raise AuditError(f"{log.path}: {join.problem}")
    if not joined:
        raise AuditError("; ".join(["no log could be scored", *found.skipped.values()]))
    found.logs = [log for log, _ in joined]
    return [join for _, join in joined]


def _mismatches(
    logs: list[Log], joins: list[Join], current: Labelled, earlier: Labelled | None, allowed: bool
) -> list[str]:
    """Raises at the first, or if they are allowed returns a notice for each."""
    problems = [f"{log.path}: {join.problem}" for log, join in zip(logs, joins, strict=True) if join.problem]
    if earlier:
        names = f"the baseline {earlier.dataset.name}", current.dataset.name
        if earlier.facts.keys().isdisjoint(current.facts):
            raise AuditError(f"{names[0]} has no id in common with {names[1]}")
        if ids := sorted(reworded(earlier, current, set().union(*(log.ids for log in logs)))):
            problems.append(
                f"{names[0]} asks other claims than {names[1]} under {counted(len(ids), 'id')}: {abridge(ids)}"
            )
    if problems and not allowed:
        raise AuditError(f"{problems[0]}. To score by id all the same, pass --allow-mismatch")
    return [f"Mismatch overridden, so these scores may be meaningless: {problem}." for problem in problems]


def _repeated_ids(cell: CellScores) -> str:
    return (
        f"{cell.name}: {counted(cell.repeated.count, 'repeated id')}, each counted once by "
        "its most frequent verdict; if a column tells those trials apart, map it with --log-field COLUMN=model, "
        "COLUMN=arm or COLUMN=repeat"
    )


def _describe_log(log: Log, join: Join) -> ScoredLog:
    warnings = log.warnings + join.warnings
    return ScoredLog(str(log.path), log.format, log.trials, join.method, join.mismatched, log.gate_overrides, warnings)


def _describe_comparison(old: Comparison, new: Comparison) -> ComparedPair:
    known = new.first.old_labels is not None and new.second.old_labels is not None
    return ComparedPair(
        between=new.between,
        first=new.first.identity(),
        second=new.second.identity(),
        **asdict(new.result()),
        providers_differ=new.providers_differ,
        caveats=caveats(new),
        before=old.result() if known else None,
    )
