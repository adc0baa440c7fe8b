"""Which row of one version of a dataset is which row of another."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby

from auditor.core.rows import Row
from auditor.datasets import lineage
from auditor.datasets.dataset import Dataset
from auditor.datasets.fingerprints import wording
from auditor.datasets.ids import respelt_ids
from auditor.datasets.items import ItemSet
from auditor.datasets.plain_rows import GoldRows

Pair = tuple[Row, Row]

# Between rows that stayed, a row this much like an old one is that row, reworded.
_ALIKE = 0.6
_MOST_COMPARED = 250_000


def pair_rows(old: Dataset, new: Dataset) -> list[Pair]:
    """In the new version's order. A position is no name, so rows that have only that are paired by what they ask."""
    if not any(map(is_unnumbered, (old, new))):
        pairs = _by_id(old, new)
    elif (recorded := _by_lineage(old, new)) is not None:
        pairs = recorded
    elif (backwards := _by_lineage(new, old)) is not None:
        pairs = [(was, now) for now, was in backwards]
    else:
        pairs = _by_content(old.rows, new.rows)
    return sorted(pairs, key=lambda pair: pair[1].position)


def is_unnumbered(dataset: Dataset) -> bool:
    if isinstance(dataset, GoldRows):
        return "id" not in dataset.columns or getattr(dataset.table, "by_position", False)
    return isinstance(dataset, ItemSet) and dataset.unnumbered


def _by_id(old: Dataset, new: Dataset) -> list[Pair]:
    before, after = ({fact.id: fact for fact in each.rows} for each in (old, new))
    respelt = respelt_ids(before, after)
    return [(was, after[key]) for was in old.rows if (key := respelt.get(was.id, was.id)) in after]


def _by_lineage(old: Dataset, new: Dataset) -> list[Pair] | None:
    """None unless the lineage accounts for every row, as it no longer does once the copy is edited by hand."""
    steps = lineage.steps_since(new.meta, old.fingerprint)
    ids, after = lineage.ids_since(new.meta, old.fingerprint), {fact.id: fact for fact in new.rows}
    kept = {key: was for was in old.rows if (key := ids.today(was.id)) is not None}
    if not steps or kept.keys() != after.keys():
        return None
    changes = sum(len(step.get("changes") or ()) for step in steps) - len(ids.dropped)
    pairs = [(was, after[key]) for key, was in kept.items()]
    return pairs if sum(_asked(was) != _asked(now) for was, now in pairs) <= changes else None


def _by_content(old: Sequence[Row], new: Sequence[Row]) -> list[Pair]:
    pairs: list[Pair] = []
    left, right = list(old), list(new)
    # From the strictest, so that copies of one question keep their own images, keys and files.
    likenesses: list[Callable[[Row], Hashable]] = [
        lambda fact: (_asked(fact), _other_cells(fact), fact.accepted, _file(fact)),
        lambda fact: (_asked(fact), _other_cells(fact), _file(fact)),
        lambda fact: (_asked(fact), fact.accepted, _file(fact)),
        lambda fact: (_asked(fact), _file(fact)),
        _asked,
    ]
    for likeness in likenesses:
        waiting: dict[Hashable, deque[Row]] = defaultdict(deque)
        for was in left:
            waiting[likeness(was)].append(was)
        pairs += [(same.popleft(), now) for now in right if (same := waiting.get(likeness(now)))]
        taken, given = {was.position for was, _ in pairs}, {now.position for _, now in pairs}
        left, right = (
            [was for was in left if was.position not in taken],
            [now for now in right if now.position not in given],
        )
    # What is left lies in gaps, each named by the unchanged row above it.
    rows = {was.position: now.position for was, now in pairs}
    gaps = {rows.get(gap[0].position - 1, -1): gap for gap in _runs(left)}
    for gap in _runs(right):
        pairs += _reworded(gaps.get(gap[0].position - 1, []), gap)
    return pairs


def _runs(facts: Sequence[Row]) -> Iterator[list[Row]]:
    for _, run in groupby(enumerate(facts), lambda each: each[1].position - each[0]):
        yield [fact for _, fact in run]


def _reworded(old: Sequence[Row], new: Sequence[Row]) -> list[Pair]:
    """As many rows in the same place were rewritten one for one. Otherwise, those most alike."""
    from rapidfuzz.distance import Indel

    if len(old) == len(new):
        return list(zip(old, new, strict=True))
    if len(old) * len(new) > _MOST_COMPARED:
        return []
    before, after = ([" ".join(_asked(fact))[:1000] for fact in side] for side in (old, new))
    scored = (
        (-score, was, now)
        for was, one in enumerate(before)
        for now, other in enumerate(after)
        if (score := Indel.normalized_similarity(one, other, score_cutoff=_ALIKE))
    )
    chosen: dict[int, int] = {}
    for _, was, now in sorted(scored):
        if was not in chosen and now not in chosen.values():
            chosen[was] = now
    return [(old[was], new[now]) for was, now in chosen.items()]


def _asked(fact: Row) -> tuple[str, ...]:
    return wording(fact.claim.text, fact.claim.choices, fact.claim.context)


def _other_cells(fact: Row) -> str:
    return repr(sorted(fact.claim.extra.items()))


def _file(fact: Row) -> str:
    return fact.id.rpartition("/")[0]
