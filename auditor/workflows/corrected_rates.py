"""Draw a sample for people to label, and correct a grader's rate with their labels."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from auditor.core.errors import AuditError, counted
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions
from auditor.judging.grades import grade_columns, is_ungraded
from auditor.judging.labels import split_labels
from auditor.judging.measures.correction import corrected_rate
from auditor.judging.measures.dimensions import Dimension, Pair
from auditor.judging.measures.joining import default_key, index_rows, join
from auditor.judging.measures.wording import percent
from auditor.results.estimate import CorrectedRate, EstimateOutput, RateEstimate, SampleOutput, SoleEstimateOutput
from auditor.results.rates import Rate
from auditor.results.spread import spread_sole
from auditor.workflows.agreement import Names, check_positive, files_among, listed, load_comparison
from auditor.workflows.sheets import check_sheet, write_sheet

_FEW_LABELS = 20
_ALL_ROWS = "all"


def draw_sample(
    source: TableSource,
    out: Path,
    count: int,
    *,
    seed: int = 0,
    key: Names = (),
    hide: Names = (),
    column: str = "reference",
    by: str | None = None,
    reading: ReadOptions | None = None,
) -> SampleOutput:
    """Write a simple random sample (`count` from each group) in random order, without the graders' labels."""
    if count < 1:
        raise AuditError("--count must be at least 1")
    check_sheet(out, files_among(source), keep_existing=True)
    table = read_table(source, reading)
    keys = [table.column(name) for name in listed(key) or default_key(table)]
    rows = index_rows(table, keys)
    hidden = list(dict.fromkeys([*grade_columns(table.columns), *map(table.column, listed(hide))]))
    if set(hidden) & set(keys):
        raise AuditError("the key cannot be hidden: it joins the labelled sample back to the grades")
    if (taken := table.find_column(column)) and taken not in hidden:
        raise AuditError(f"{table.name}: already has a column '{taken}'; name the one to fill in with --column")
    groups = join(table, None).groups(by) if by else [_ALL_ROWS] * len(table.records)
    members = defaultdict(list)
    for _, row in sorted(rows.items()):  # The order of the file must not decide who is drawn.
        members[groups[row]].append(row)
    generator = random.Random(seed)
    drawn = [row for group in members.values() for row in generator.sample(group, min(count, len(group)))]
    generator.shuffle(drawn)
    records = [
        {**{name: cell for name, cell in table.records[row].items() if name not in hidden}, column: None}
        for row in drawn
    ]
    write_sheet(out, records, [])
    return SampleOutput(
        path=table.name,
        count=len(records),
        of=len(table.records),
        seed=seed,
        key=keys,
        hidden=hidden,
        column=column,
        by=by,
        out=str(out),
    )


def estimate(
    source: TableSource,
    reference: Names,
    judge: Names,
    positive: Names,
    *,
    labels: Names | Sequence[Sequence[str]] = (),
    by: str | None = None,
    reference_source: TableSource | None = None,
    key: Names = (),
    rename: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
) -> EstimateOutput:
    """The true rate of the `positive` labels, from every row's grade and a random sample of reference labels."""
    comparison = load_comparison(source, reference, judge, labels, reference_source, key, rename, reading)
    joined, positive = comparison.joined, split_labels(positive)
    if not positive:
        raise AuditError("--positive names the labels whose rate is wanted")
    warnings = joined.warnings()[bool(joined.only_graded) :]  # Most graded rows are meant to have no reference.
    results = []
    for dimension in comparison.dimensions:
        chosen = _positive_labels(dimension, positive)
        groups = joined.groups(by) if by else [_ALL_ROWS] * len(dimension.pairs)
        members = defaultdict(list)
        for pair in dimension.pairs:
            members[groups[pair.row]].append(pair)
        results += [_estimate(dimension, group, pairs, chosen) for group, pairs in members.items()]
    output = EstimateOutput(
        path=joined.graded.name,
        by=by,
        estimates=results,
        warnings=[*warnings, *comparison.label_warnings],
        assumption="The interval holds only if the labelled rows were drawn at random from the graded rows.",
    )
    return spread_sole(output, results, SoleEstimateOutput)


def _positive_labels(dimension: Dimension, positive: Sequence[str]) -> list[str]:
    """A small sample may hold no example of a rare label that the grader does use."""
    used = dict.fromkeys([*dimension.labels, *(pair.judge for pair in dimension.pairs if pair.judge)])
    widened = Dimension(dimension.name, dimension.reference_column, dimension.judge_column, list(used), ())
    check_positive([widened], positive)
    return widened.among_labels(positive)


def _estimate(dimension: Dimension, group: str, pairs: Sequence[Pair], positive: Sequence[str]) -> RateEstimate:
    """A row with an empty or invalid grade stays in, as "not positive": the correction removes that error too."""
    labelled = Counter((pair.reference in positive, pair.judge in positive) for pair in pairs if pair.reference)
    others = [pair.judge in positive for pair in pairs if not pair.reference]
    graded = Rate(sum(pair.judge in positive for pair in pairs), len(pairs))
    sample = Rate(labelled[True, True] + labelled[True, False], labelled.total())
    corrected = corrected_rate(labelled, Rate(sum(others), len(others))) if sample.n else None
    return RateEstimate(
        name=dimension.name,
        group=group,
        positive=list(positive),
        n=len(pairs),
        labelled=sample.n,
        no_grade=sum(pair.judge is None for pair in pairs),
        judge_rate=graded,
        sample_rate=sample,
        corrected=corrected,
        conclusion=_conclusion(graded, sample, corrected, positive) + _ungraded_note(pairs),
    )


def _ungraded_note(pairs: Sequence[Pair]) -> str:
    count = sum(is_ungraded(pair.judge) for pair in pairs)
    note = f" {count} of {len(pairs)} grades are empty or unreadable; the grader's own rate counts them as negative."
    return note if count else ""


def _conclusion(graded: Rate, sample: Rate, corrected: CorrectedRate | None, positive: Sequence[str]) -> str:
    if corrected is None:
        return "No row has a reference label, so the grader's rate cannot be corrected."
    raw = graded.k / graded.n
    standing = "too high" if raw > corrected.high else "too low" if raw < corrected.low else "within that range"
    sentence = (
        f"The rate of {' or '.join(positive)} is about {percent(corrected.rate)} "
        f"({percent(corrected.low)} to {percent(corrected.high)}); the grader's {percent(raw)} is {standing}."
    )
    if sample.n < _FEW_LABELS:
        sentence += f" This rests on only {counted(sample.n, 'reference label')}."
    return sentence
