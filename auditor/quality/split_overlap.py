"""Items that a model is tested on, and may have been trained on too."""

from collections.abc import Iterator, Sequence

from auditor.core.findings import Finding
from auditor.core.rows import Row, in_play
from auditor.datasets.items import ItemSet
from auditor.quality.item_text import quoted
from auditor.quality.repeated_items import repeated_items, what_is_asked
from auditor.results.findings import WitnessLine
from auditor.rules.builtin import finding

TRAIN = "train"
_ADVICE = "Take it out of one of the two splits, or report scores with and without the rows that overlap."


def repeats_and_overlaps(dataset: ItemSet) -> Iterator[Finding]:
    """A copy within the training split, or outside it, is a duplicate. One across the two is an overlap."""
    splits, unshown = dataset.splits, dataset.unshown
    if TRAIN not in splits:
        yield from repeated_items(dataset.rows, unshown)
        return
    trained = [item for item in dataset.rows if splits[item.position] == TRAIN]
    others = [item for item in dataset.rows if splits[item.position] != TRAIN]
    yield from repeated_items(trained, unshown)
    yield from repeated_items(others, unshown)
    yield from _overlaps(dataset, [item for item in in_play(others) if item.claim.text], trained)


def _overlaps(dataset: ItemSet, tested: Sequence[Row], trained: Sequence[Row]) -> Iterator[Finding]:
    twins = {what_is_asked(item, dataset.unshown): item for item in reversed(trained)}
    for item in tested:
        if twin := twins.get(what_is_asked(item, dataset.unshown)):
            path, line = dataset.table.place(twin.position)
            yield finding(
                "overlap",
                f"{item.id} is also in the {TRAIN} split, as {twin.id}: {quoted(item.claim.text)}",
                (item.id,),
                field="question",
                witnesses=[WitnessLine(path, line or 1, quoted(twin.claim.text)[1:-1])],
                advice=_ADVICE,
                against=path,
                against_id=twin.id,
                exact=True,
            )
