"""`label-leak` for items: the test that suits each type of answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from auditor.answers.boolean import BOOLEAN
from auditor.core.findings import Finding
from auditor.core.rows import Row
from auditor.datasets.items import ItemSet
from auditor.quality.leak_choices import choice_leaks
from auditor.quality.leak_features import ROW_ORDER
from auditor.quality.leaks import SIGNIFICANCE, label_leaks
from auditor.quality.shortcuts import POSITION

# The shuffles can show no smaller share of the significance than a quarter.
_MOST_TESTS = 4


def item_leaks(dataset: ItemSet, exempt: Sequence[str]) -> Iterator[Finding]:
    """Of several labels, each of the commonest is set against the rest."""
    for leak in choice_leaks(dataset.rows):
        hit = set(leak.ids)
        if leak.details["signal"] != POSITION or any(_has_order(dataset, i) for i in dataset.rows if i.id in hit):
            yield leak
    yes_or_no = [item for item in dataset.rows if item.answer_type == BOOLEAN.name]
    classed = [item for item in dataset.rows if item.accepted and dataset.home(item).labels]
    counts = Counter(item.answer for item in classed)
    labels = [label for label, _ in counts.most_common(1 if len(counts) == 2 else _MOST_TESTS - bool(yes_or_no))]
    significance = SIGNIFICANCE / max(1, len(labels) + bool(yes_or_no))
    # No prompt shows an item's other columns, and an annotation of its gold is meant to give the key away.
    exempt = [*exempt, *(name for file in dataset.files for name in file.unused)]
    if len(dataset.files) > 1:  # The id and the place of a row give away its file, which may well favour one answer.
        exempt = [*exempt, "id", ROW_ORDER]
    yield from label_leaks(yes_or_no, exempt, significance)
    for label in labels:
        for leak in label_leaks([item._replace(label=item.answer == label) for item in classed], exempt, significance):
            yield replace(leak, message=f"with '{label}' as true and any other label as false, {leak.message}")


def _has_order(dataset: ItemSet, item: Row) -> bool:
    """The names in an object of scores have no order that a harness shows."""
    paths = dataset.home(item).columns.paths
    return not (dataset.is_unordered(item) or ("choices" in paths and paths["choices"] == paths.get("answer")))
