"""Gold-location fields: a list of `path`, `path::Symbol` or `path:10-20`, or a map from paths to symbols or lines."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from auditor.core import limits
from auditor.datasets.cells import structure
from auditor.grounding.citations import Citation, has_file_suffix, read_location, symbol_name

_SEPARATED = re.compile(r"[^,;\n]+")
_SYMBOL = re.compile(r"[^\W\d][\w$]*(?:(?:\.|::|#)[^\W\d][\w$]*)*(?:\(\))?")
_PLAIN_PATH = re.compile(r"[\w./@+-]+")
_RANGE = re.compile(r"L?(\d{1,9})(?:-L?(\d{1,9}))?")
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_ENTRIES_SAMPLED = 20
_PATH_KEYS = ("path", "file", "file_path", "filename", "filepath")


class GoldLocation(NamedTuple):
    citation: Citation
    # The text, as the cell holds it, that the citation's offsets count in. Empty for a symbol that a map lists.
    written: str


def is_too_long(cell: Any) -> bool:
    return isinstance(cell, str) and len(cell) > limits.DOCUMENT_BYTES


def structure_of(cell: Any) -> Any:
    """The list or map in a cell, which a flat file holds as text."""
    return cell if is_too_long(cell) else structure(cell)


def is_empty(cell: Any) -> bool:
    value = structure_of(cell)
    if isinstance(value, list):
        return all(each is None or (isinstance(each, str) and not each.strip()) for each in value)
    return value is None or value != value or value == {} or (isinstance(value, str) and not value.strip())


def names_only_files(cell: Any) -> bool:
    """Whether a map from paths to symbols or lines lists none."""
    value = structure_of(cell)
    return isinstance(value, dict) and all(map(is_empty, value.values()))


def looks_like_locations(cell: Any) -> bool:
    value = structure_of(cell)
    entries = value if isinstance(value, list | dict) else (each[0] for each in _SEPARATED.finditer(str(value)))
    texts = list(islice(entries, _ENTRIES_SAMPLED))
    found = [read_location(each) if isinstance(each, str) and len(each.split()) == 1 else None for each in texts]
    return bool(found) and all(
        each and _PLAIN_PATH.fullmatch(each.path) and has_file_suffix(each.path) for each in found
    )


def gold_locations(cell: Any) -> Iterator[GoldLocation]:
    value = structure_of(cell)
    for entry in value if isinstance(value, list) else [value]:
        if isinstance(entry, str):
            yield from _in_text(entry, is_one=isinstance(value, list))
        elif isinstance(entry, dict):
            named = next((entry[key] for key in _PATH_KEYS if isinstance(entry.get(key), str)), None)
            for path, parts in entry.items() if named is None else [(named, _parts_of_record(entry))]:
                yield from _in_map(str(path), parts)


def _in_text(text: str, is_one: bool) -> Iterator[GoldLocation]:
    for start, end in [(0, len(text))] if is_one else [part.span() for part in _SEPARATED.finditer(text)]:
        if citation := read_location(text, start, end):
            yield GoldLocation(citation, text)


def _parts_of_record(record: dict[str, Any]) -> list[Any]:
    lines = [record[key] for key in ("start_line", "end_line", "line") if type(record.get(key)) is int]
    return [record.get("symbol"), *([lines[:2]] if lines else [])]


def _in_map(written: str, parts: Any) -> Iterator[GoldLocation]:
    file = read_location(written)
    if file is None:
        return
    yield GoldLocation(file, written)
    for part in parts if isinstance(parts, list) else [parts]:
        is_pair = isinstance(part, list) and 0 < len(part) <= 2 and all(type(each) is int for each in part)
        text = "-".join(map(str, part)) if is_pair else str(part) if type(part) in (str, int) else ""
        if lines := _RANGE.fullmatch(text):
            span = int(lines[1]), max(int(lines[1]), int(lines[2] or 0))
            yield GoldLocation(Citation(file.text, 0, 0, path=file.path, lines=span, is_marked=True), "")
        elif _SYMBOL.fullmatch(text):
            name = symbol_name(text.removesuffix("()"))
            yield GoldLocation(Citation(text, 0, 0, path=file.path, symbol=name, is_marked=True), "")


def with_texts_replaced(cell: Any, new: Mapping[str, str]) -> Any:
    """A cell with some of its texts or keys changed. One that is itself text keeps every other character."""
    if isinstance(cell, list):
        return [with_texts_replaced(each, new) for each in cell]
    if isinstance(cell, dict):
        renamed = {new.get(key, key): with_texts_replaced(value, new) for key, value in cell.items()}
        return renamed if len(renamed) == len(cell) else cell  # Two files became one, which takes a person.
    if not isinstance(cell, str):
        return cell
    if cell in new or isinstance(structure := structure_of(cell), str):
        return new.get(cell, cell)
    spelt = {spell(old): spell(text) for old, text in new.items() for spell in (repr, json.dumps, _plain_json)}
    edited = _QUOTED.sub(lambda quoted: spelt.get(quoted[0], quoted[0]), cell)
    return edited if structure_of(edited) == with_texts_replaced(structure, new) else cell


def _plain_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
