"""Draw a sample for people to label, and correct a grader's rate with their labels."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from auditor.core.errors import AuditError, abridge, counted
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions
from auditor.judging.columns import with_paths
from auditor.judging.grades import grade_columns, is_ungraded
from auditor.judging.labels import LabelReader, split_labels
from auditor.judging.measures.conclusions import repeats_note
from auditor.judging.measures.correction import Graded, correct_strata
from auditor.judging.measures.differences import fisher
from auditor.judging.measures.dimensions import Dimension, Pair, pair_columns, read_dimension
from auditor.judging.measures.joining import Joined, default_key, index_rows, join
from auditor.judging.measures.repeats import rate_over
from auditor.judging.measures.wording import percent
from auditor.results.estimate import CorrectedRate, EstimateOutput, RateEstimate, SampleOutput, SoleEstimateOutput
from auditor.results.rates import Rate
from auditor.results.spread import spread_sole
from auditor.workflows.label_tables import (
    SAMPLED_BY,
    LabelSets,
    Names,
    check_positive,
    files_among,
    label_sets,
    label_warnings,
    listed,
    open_tables,
    sampled_by,
)
from auditor.workflows.sheets import check_sheet, write_sheet

_FEW_LABELS = 20
_ALL_ROWS = "all"
# A random sample is this unlike the other rows once in so many draws.
_NOT_BY_CHANCE = 0.001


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
    check_sheet(out, files_among(source))
    whole = read_table(source, reading)
    table = with_paths(whole, [by, *listed(key)])
    keys = [table.column(name) for name in listed(key) or default_key(table)]
    rows = index_rows(table, keys)
    hidden = list(dict.fromkeys([*grade_columns(table.columns), *map(table.column, listed(hide))]))
    if set(hidden) & set(keys):
        raise AuditError("the key cannot be hidden: it joins the labelled sample back to the grades")
    if (taken := table.find_column(column)) and taken not in hidden:
        raise AuditError(f"{table.name}: already has a column '{taken}'; name the one to fill in with --column")
    if by and table.find_column(SAMPLED_BY):
        raise AuditError(f"{table.name}: already has a column '{SAMPLED_BY}', which the sheet needs for its design")
    groups = join(table, None).groups(by) if by else [_ALL_ROWS] * len(table.records)
    members = defaultdict(list)
    for _, row in sorted(rows.items()):  # The order of the file must not decide who is drawn.
        members[groups[row]].append(row)
    generator = random.Random(seed)
    drawn = [row for group in members.values() for row in generator.sample(group, min(count, len(group)))]
    generator.shuffle(drawn)
    shown = {*whole.columns, *keys}.difference(hidden)
    # The column's name alone: its values may be a grader's labels.
    design = {SAMPLED_BY: by} if by else {}
    records = [
        {**{name: cell for name, cell in table.records[row].items() if name in shown}, **design, column: None}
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
    labels: LabelSets = (),
    by: str | None = None,
    reference_source: TableSource | None = None,
    key: Names = (),
    rename: Mapping[str, str] | None = None,
    item: str | None = None,
    strata: str | None = None,
    reading: ReadOptions | None = None,
) -> EstimateOutput:
    """The true rate of the `positive` labels, from every row's grade and a random sample of reference labels.

    `strata` is the column whose groups were sampled separately. A sheet of `draw_sample` says that itself.
    """
    positive, references, judges = split_labels(positive), listed(reference), listed(judge)
    if not positive:
        raise AuditError("--positive names the labels whose rate is wanted")
    joined = open_tables(
        source, reference_source, key, item, reading, graded=judges, references=references, either=[by]
    )
    columns = pair_columns(joined, references, judges)
    dimensions = [
        read_dimension(joined, own, known, LabelReader(known, rename or {}))
        for own, known in zip(columns, label_sets(labels, len(columns)), strict=True)
    ]
    strata = strata or sampled_by(joined)
    drawn_from = _strata(joined, strata)
    groups = joined.groups(by) if by else [_ALL_ROWS] * len(drawn_from)
    results = []
    for dimension in dimensions:
        chosen = _positive_labels(dimension, positive)
        members: dict[str, dict[str, list[Pair]]] = defaultdict(lambda: defaultdict(list))
        for pair in dimension.pairs:
            members[groups[pair.row]][drawn_from[pair.row]].append(pair)
        results += [_estimate(dimension, group, own, chosen, joined.item_column) for group, own in members.items()]
    within = f", within each {strata}. Each counts by its size" if strata else ""
    output = EstimateOutput(
        path=joined.graded.name,
        by=by,
        strata=strata,
        estimates=results,
        # Most graded rows are meant to have no reference.
        warnings=[*joined.warnings()[bool(joined.only_graded) :], *label_warnings(joined, dimensions)],
        assumption=f"The interval holds only if the labelled rows were drawn at random from the graded rows{within}.",
    )
    return spread_sole(output, results, SoleEstimateOutput)


def _strata(joined: Joined, column: str | None) -> list[str]:
    if column is None:
        return [_ALL_ROWS] * len(joined.partners)
    graded = with_paths(joined.graded, [column])
    if not graded.find_column(column):
        raise AuditError(
            f"{graded.name}: the sample was drawn from each '{column}' separately, and there is no such column"
        )
    return join(graded, None).groups(column)


def _positive_labels(dimension: Dimension, positive: Sequence[str]) -> list[str]:
    """A small sample may hold no example of a rare label that the grader does use."""
    used = dict.fromkeys([*dimension.labels, *(pair.judge for pair in dimension.pairs if pair.judge)])
    widened = Dimension(dimension.name, dimension.reference_column, dimension.judge_column, list(used), ())
    check_positive([widened], positive)
    return widened.among_labels(positive)


def _estimate(
    dimension: Dimension, group: str, strata: Mapping[str, Sequence[Pair]], positive: Sequence[str], item: str | None
) -> RateEstimate:
    """A row with an empty or invalid grade stays in, as "not positive": the correction removes that error too."""
    pairs = [pair for own in strata.values() for pair in own]
    split = [
        [
            Graded(pair.reference in positive if pair.reference else None, pair.judge in positive, pair.item)
            for pair in own
        ]
        for own in strata.values()
    ]
    rows = [row for own in split for row in own]
    graded = rate_over((row.called, row.item) for row in rows)
    sample = rate_over((row.real, row.item) for row in rows if row.real is not None)
    corrected = correct_strata(split)
    sentences = [_conclusion(graded, sample, corrected, positive) + _ungraded_note(pairs)]
    if corrected and (bare := [name for name, own in strata.items() if not any(pair.reference for pair in own)]):
        sentences.append(f"No row of {abridge(bare, 5)} is labelled, so the interval allows any rate there.")
    if len(split) == 1 and _is_lopsided(rows):
        sentences.append(
            "Do not rely on this: the grader's labels show that the labelled rows are no random sample. "
            "If they were drawn from each group separately, name its column with --strata."
        )
    if (items := len({row.item for row in rows})) < len(rows):
        sentences.append(repeats_note(len(rows), items, item))
    return RateEstimate(
        name=dimension.name,
        group=group,
        positive=list(positive),
        n=len(pairs),
        labelled=int(sample.n),
        no_grade=sum(pair.judge is None for pair in pairs),
        judge_rate=graded,
        sample_rate=sample,
        weighted_sample=correct_strata(split, use_grader=False) if len(split) > 1 else None,
        corrected=corrected,
        conclusion=" ".join(sentences),
    )


def _is_lopsided(rows: Sequence[Graded]) -> bool:
    """Whether the grader calls the labelled rows positive far more or less often than the others."""
    sides = [
        rate_over((row.called, row.item) for row in rows if (row.real is None) is unlabelled)
        for unlabelled in (False, True)
    ]
    (low, high), (other_low, other_high) = (side.interval or (0, 1) for side in sides)
    return (high < other_low or other_high < low) and fisher(*sides) < _NOT_BY_CHANCE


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
        sentence += f" This rests on only {counted(int(sample.n), 'reference label')}."
    return sentence
