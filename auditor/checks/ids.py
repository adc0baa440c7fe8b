"""Ids that a row cites, against the conversation, documents or database that should have them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from auditor.checks.fields import field_value
from auditor.core.errors import counted
from auditor.core.findings import Finding, fault
from auditor.core.observations import Unknowable
from auditor.datasets.fields import cell_text
from auditor.datasets.item_keys import structure_in
from auditor.rules.expressions import CannotEvaluate
from auditor.rules.side_files import SideFiles
from auditor.rules.variables import Current

# Where more rows than this cite a document that they lack, their documents were retrieved and are not the gold's.
_MOST_WITHOUT_DOCUMENTS, _FEWEST_TO_TELL = 0.25, 20


class _Index:
    """The values in a document, by the key that they stand under. The keys of a map stand under its own key."""

    def __init__(self, document: Any, keys: Sequence[str]) -> None:
        self.document, self._keys = document, keys
        self.under: dict[str, set[str | None]] = defaultdict(set)
        self.tables: set[str] = set()
        self._add(_spelt(document), "")

    def _add(self, value: Any, key: str) -> None:
        if isinstance(value, dict):
            if all(isinstance(each, dict) for each in value.values()):
                self.under[key] |= set(map(str, value))
                self.tables.add(key)
            for name, each in value.items():
                self._add(each, str(name))
        elif isinstance(value, list):
            for each in value:
                self._add(each, key)
        elif key in self._keys or not self._keys:
            self.under[key].add(cell_text(value))

    @cached_property
    def anywhere(self) -> set[str | None]:
        return set().union(*self.under.values())


class Holders:
    """A subject: each side file's index, and that of the field which was last asked about."""

    def __init__(self, current: Current, files: SideFiles) -> None:
        self._current, self._files = current, files
        self._indexes: dict[tuple[str, ...], _Index] = {}

    def index(self, name: str, keys: Sequence[str] = ()) -> _Index:
        """With `keys`, of those alone, since a corpus is large."""
        held = self._files.value(name) if name in self._files.names else field_value(name, self._current)
        asked = (name, *keys)
        if asked not in self._indexes or self._indexes[asked].document is not held:
            self._indexes[asked] = _Index(held, keys)
        return self._indexes[asked]

    def ids(self, name: str, keys: list[str]) -> set[str | None]:
        if not keys:
            return self.index(name).anywhere
        under = self.index(name, keys).under
        if (key := next((each for each in keys if each in under), None)) is None:
            raise CannotEvaluate(f"{name} has no {' or '.join(keys)}")
        return under[key]


def has_id(holder: str, key: str | list[str], value: Any, *, holders: Holders) -> bool:
    """Whether a field or a side file has the value under this key, at any depth.

    Of several keys, the first that it has counts. With none, the value may be under any.
    """
    return cell_text(value) in holders.ids(holder, [key] if isinstance(key, str) else key)


def missing_ids(holder: str, arguments: Any, *, holders: Holders) -> list[str]:
    """Each value of an argument named `…_id` or `…_ids` that a database lacks, as `name value`.

    An `order_id` must be among its `orders`. One with no such table may be anywhere in it, if it keeps that kind.
    """
    return list(dict.fromkeys(_missing(holders.index(holder), arguments, "")))


def _missing(index: _Index, value: Any, name: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key in sorted(value):
            yield from _missing(index, value[key], key)
    elif isinstance(value, list):
        for each in value:
            yield from _missing(index, each, name)
    elif (text := cell_text(value)) and (found := re.fullmatch(r"(.+)_(id|number)s?", name)):
        words, table = found[1].split("_"), f"{found[1]}s"
        # An id of a kind that the database does not keep, such as a passport's, cannot be missing from it.
        ends = ("_".join(words[at:]) for at in range(len(words)))
        names = (f"{end}{suffix}" for end in ends for suffix in ("_id", "s", "es"))
        is_kept = found[2] == "id" and any(each in index.under for each in names)
        if text not in index.under[table] if table in index.tables else is_kept and text not in index.anywhere:
            yield f"{name} {text}"


def mentions(value: Any, text: str) -> bool:
    """Whether any text in the value has this one, whatever their case and punctuation."""
    if isinstance(value, list | dict):
        return any(mentions(each, text) for each in (value.values() if isinstance(value, dict) else value))
    wanted = r"[\W_]*".join(re.findall(r"[^\W_]", text))
    return bool(wanted and re.search(rf"(?<![^\W_]){wanted}(?![^\W_])", str(value), re.IGNORECASE))


def length(name: str, *, current: Current) -> int:
    """The length of the list in a field, even one saved as text or as an object of lists. 0 where there is none."""
    value = _spelt(field_value(name, current)) or []
    return len(next(iter(value.values())) if isinstance(value, dict) else value)


class Retrieved:
    """A subject: whether a dataset's documents are a retriever's, and so need not hold the cited ones."""

    def __init__(self, current: Current) -> None:
        self._dataset = current.dataset
        self._known: dict[tuple[str, str], bool] = {}

    def holds(self, cited: str, documents: str) -> bool:
        if (cited, documents) not in self._known:
            lacking, at = 0, Current(self._dataset)
            for row in self._dataset.rows:
                at.rows = (row,)
                try:
                    titles = {title for title, _ in _pairs(field_value(documents, at))}
                    lacking += any(title not in titles for title, _ in _pairs(field_value(cited, at)))
                except CannotEvaluate:
                    continue
            count = len(self._dataset.rows)
            self._known[cited, documents] = count >= _FEWEST_TO_TELL and lacking > _MOST_WITHOUT_DOCUMENTS * count
        return self._known[cited, documents]


def sentences_exist(cited: str, documents: str, *, current: Current, retrieved: Retrieved) -> Iterator[Finding]:
    """Each `cited` pair of a title and a position from 0 is in `documents`, which pairs titles with sentences."""
    lengths: dict[str, int] = {}
    for title, sentences in _pairs(field_value(documents, current)):
        if not isinstance(sentences, list):
            raise CannotEvaluate(f"the document '{title}' is not a list of sentences")
        lengths[title] = max(len(sentences), lengths.get(title, 0))
    facts = _pairs(field_value(cited, current))
    for title, at in facts:
        if title in lengths and not (str(at).isdecimal() and int(at) < lengths[title]):
            yield fault(f"it cites sentence {at} of '{title}', which has {counted(lengths[title], 'sentence')}, from 0")
    absent = dict.fromkeys(title for title, _ in facts if title not in lengths)
    if absent and retrieved.holds(cited, documents):
        raise Unknowable("retrieved-documents", "so many rows lack a cited document that theirs must be a retriever's")
    for title in absent:
        yield fault(f"it cites '{title}', which is not among its {counted(len(lengths), 'document')}")


def _pairs(cell: Any) -> list[tuple[str, Any]]:
    """A list of pairs or of objects, or an object of two lists, as Arrow stores them."""
    value = _spelt(cell) or []
    try:
        if isinstance(value, dict):
            value = zip(*_title_first(value), strict=True)
        pairs = (_title_first(each) if isinstance(each, dict) else each for each in value)
        return [(str(title), other) for title, other in pairs]
    except (TypeError, ValueError):
        raise CannotEvaluate(f"{cell!r:.60} is not a list of pairs") from None


def _title_first(pair: dict[str, Any]) -> list[Any]:
    return [pair[key] for key in sorted(pair, key=lambda key: key != "title")]


def _spelt(cell: Any) -> Any:
    found = structure_in(f"{{'all': {cell}}}") if isinstance(cell, str) and cell.lstrip()[:1] in "[{" else None
    return found["all"] if found else (structure_in(cell) or cell) if isinstance(cell, str) else cell
