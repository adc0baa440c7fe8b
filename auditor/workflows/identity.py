"""Identify a dataset, and compare two."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from auditor.answers.base import show_answer
from auditor.answers.choice import answer_texts
from auditor.core.errors import AuditError, abridge
from auditor.core.rows import Answer, Claim, Row
from auditor.datasets.cells import ABSENT, cell_list, follow
from auditor.datasets.dataset import Dataset
from auditor.datasets.fields import cell_text
from auditor.datasets.fingerprints import differences
from auditor.datasets.items import ItemSet
from auditor.datasets.pairing import pair_rows
from auditor.datasets.plain_rows import GoldRows
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions
from auditor.results.identity import DiffOutput, FieldChange, FingerprintOutput, ListedFact, Relabelling, Rewording
from auditor.workflows.opening import RuleOptions, open_source


def load_identifiable(source: TableSource, reading: ReadOptions, rules: RuleOptions | None = None) -> Dataset:
    """As `validate` reads it."""
    return open_source(source, reading, rules).dataset


def fingerprint(dataset: Dataset) -> FingerprintOutput:
    identity = msgspec.structs.asdict(dataset.identify())
    return FingerprintOutput(**identity, commit=dataset.pinned_commit, ancestors=dataset.ancestors)


def diff(old: Dataset, new: Dataset) -> DiffOutput:
    for dataset in (old, new):
        facts_by_id(dataset)
    pairs = pair_rows(old, new)
    added = [_listed(new.rows[row]) for row in sorted(set(range(len(new.rows))) - {now.position for _, now in pairs})]
    removed = [_listed(old.rows[row]) for row in sorted(set(range(len(old.rows))) - {was.position for was, _ in pairs})]
    relabelled = [
        Relabelling(now.id, now.claim.text, _key(was), _key(now)) for was, now in pairs if _is_relabelled(was, now)
    ]
    if isinstance(old, GoldRows) and isinstance(new, GoldRows):
        golds = ((now, old.gold(was), new.gold(now)) for was, now in pairs)
        relabelled = [Relabelling(row.id, row.claim.text, was, now) for row, was, now in golds if was != now]
        pairs = [(_without_gold(old, was), _without_gold(new, now)) for was, now in pairs]
    # A task or a document has no key to tell from its question, so any cell counts.
    has_keys = "truth" in new.columns or any(fact.key for fact in new.rows)
    compare = differences if has_keys else _changed_cells
    reworded = [
        Rewording(now.id, was.claim.text, now.claim.text, {name: FieldChange(*each) for name, each in changed.items()})
        for was, now in pairs
        if (changed := compare(*_comparable(was, now)))
    ]
    edited = list(_edited(old, new, pairs))
    return DiffOutput(
        old=old.identify(),
        new=new.identify(),
        same=not (added or removed or relabelled or reworded or edited),
        added=added,
        removed=removed,
        relabelled=relabelled,
        reworded=reworded,
        edited=edited,
    )


def _edited(old: Dataset, new: Dataset, pairs: Sequence[tuple[Row, Row]]) -> Iterator[Rewording]:
    """Changes to the columns that both have beside what is asked and its key."""
    if not (isinstance(old, ItemSet) and isinstance(new, ItemSet)):
        return
    columns = [each for each in (*new.unused, new.columns.get("solution")) if each and _has(old, each)]
    for was, now in pairs:
        records = old.table.records[was.position], new.table.records[now.position]
        cells = ((name, *(follow(record, name) for record in records)) for name in columns)
        changed = {name: FieldChange(_shown(a), _shown(b)) for name, a, b in cells if not _is_same_cell(a, b)}
        if changed:
            yield Rewording(now.id, was.claim.text, now.claim.text, changed)


def _has(dataset: Dataset, column: str) -> bool:
    return column in dataset.table.columns or dataset.table.has_path(column)


def _shown(cell: object) -> str:
    return "" if cell is ABSENT else cell_text(cell) or ""


def _is_same_cell(old: object, new: object) -> bool:
    """Another format spells the same value in another way."""
    if old == new or _shown(old).splitlines() == _shown(new).splitlines():
        return True
    if isinstance(old, str) == isinstance(new, str):
        return False
    text, value = (old, new) if isinstance(old, str) else (new, old)
    return _shown(value).casefold() == _shown(text).casefold() or _spelt(_shown(text)) == value


def _spelt(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return cell_list(text) or text


def facts_by_id(dataset: Dataset) -> dict[str, Row]:
    """For work that joins on ids, and so cannot go on when one is used twice."""
    facts = {fact.id: fact for fact in dataset.rows}
    if len(facts) < len(dataset.rows):
        repeated = [key for key, count in Counter(fact.id for fact in dataset.rows).items() if count > 1]
        raise AuditError(f"{dataset.name}: these ids are used more than once: {abridge(repeated)}")
    return facts


def _without_gold(dataset: GoldRows, row: Row) -> Row:
    return row._replace(claim=row.claim._replace(extra=dataset.asked(row)))


def _comparable(was: Row, now: Row) -> tuple[Claim, Claim]:
    """Where the key's cell is itself a choice, an item that loses its key has no choices to show."""
    if any(each.answer is None and not each.claim.choices for each in (was, now)):
        return was.claim._replace(choices=()), now.claim._replace(choices=())
    return was.claim, now.claim


def _key(fact: Row) -> Answer | None:
    return " | ".join(map(show_answer, fact.accepted)) if len(fact.accepted) > 1 else fact.answer


def _is_relabelled(was: Row, now: Row) -> bool:
    """A key that follows its choice to another place is the same key."""
    if was.claim.choices != now.claim.choices and sorted(was.claim.choices) == sorted(now.claim.choices):
        return set(answer_texts(was)) != set(answer_texts(now))
    return was.accepted != now.accepted and set(was.accepted) != set(now.accepted)


def _listed(fact: Row) -> ListedFact:
    return ListedFact(fact.id, fact.claim.text, _key(fact))


def _changed_cells(was: Claim, now: Claim) -> dict[str, tuple[str, str]]:
    cells = {name: (was.extra.get(name), now.extra.get(name)) for name in {**was.extra, **now.extra}}
    return {name: (cell_text(old) or "", cell_text(new) or "") for name, (old, new) in cells.items() if old != new}
