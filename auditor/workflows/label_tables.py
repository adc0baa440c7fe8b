"""The one or two tables that hold labels to compare, opened side by side."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions
from auditor.judging.columns import with_paths
from auditor.judging.labels import split_labels
from auditor.judging.measures.dimensions import Dimension
from auditor.judging.measures.joining import Joined, join

# One name, or several.
Names = str | Sequence[str]
# One list of labels for every dimension, or a list of lists with one for each.
LabelSets = Names | Sequence[Sequence[str]]

# In a sheet that was drawn from each group separately, this column names the column of those groups.
SAMPLED_BY = "sampled_by"


def open_tables(
    source: TableSource,
    reference_source: TableSource | None,
    key: Names,
    item: str | None,
    reading: ReadOptions | None,
    *,
    graded: Iterable[str | None],
    references: Iterable[str],
    either: Iterable[str | None] = (),
) -> Joined:
    """`graded`, `references` and `either` are the columns that will be read, of which any may be a dotted path."""
    keys = listed(key)
    shared = [item, *either, *(side for name in keys for side in name.split("="))]
    if reference_source is None:
        joined = join(with_paths(read_table(source, reading), [*graded, *references, *shared]), None, keys)
    else:
        second = with_paths(read_table(reference_source, reading), [*references, *shared])
        joined = join(with_paths(read_table(source, reading), [*graded, *shared]), second, keys)
    return joined.with_items(item, reading.fields if reading else {})


def label_sets(labels: LabelSets, dimensions: int) -> list[list[str]]:
    nested = not isinstance(labels, str) and labels and isinstance(labels[0], list | tuple)
    sets = [split_labels(one) for one in labels] if nested else [split_labels(labels)]
    if len(sets) not in (1, dimensions):
        raise AuditError(f"give --labels once, or once for each of the {dimensions} dimensions")
    return sets * (dimensions // len(sets))


def label_warnings(joined: Joined, dimensions: Sequence[Dimension]) -> list[str]:
    return [*dict.fromkeys(text for dimension in dimensions for text in dimension.warnings), *joined.repeat_warnings()]


def sampled_by(joined: Joined) -> str | None:
    """What the sheet says that its rows were drawn by."""
    names = sorted(set(filter(None, joined.texts(SAMPLED_BY)))) if joined.has(SAMPLED_BY) else []
    if len(names) > 1:
        raise AuditError(
            f"{joined.references.name}: mixes samples that were drawn by {abridge(names)}; use one of them"
        )
    return names[0] if names else None


def check_positive(dimensions: Sequence[Dimension], positive: Sequence[str]) -> None:
    known = list(dict.fromkeys(label for dimension in dimensions for label in dimension.labels))
    for label in positive:
        if not any(dimension.among_labels([label]) for dimension in dimensions):
            raise AuditError(
                f"--positive '{label}' is not one of the labels ({abridge(known)}){did_you_mean(label, known)}; "
                "if the reference never uses it, list every label with --labels"
            )


def files_among(*sources: TableSource | None) -> list[Path]:
    return [Path(source) for source in sources if isinstance(source, str | PathLike)]


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
