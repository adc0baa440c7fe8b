"""A readable report of a document of any shape, such as the output of a later version."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from auditor.core.rows import Record
from auditor.reporting.blocks import Block, Bullets, Fields, Heading, Headline, Notice, Report, Tone, Verbatim, table

# Shown apart from the rest.
_ENVELOPE = ("format_version", "command", "warnings", "notices")
_MOST_COLUMNS = 12


def any_document(document: Record) -> Report:
    ok = document.get("ok")
    tone: Tone = "good" if ok is True else "bad" if ok is False else "plain"
    outcome = {"good": "found nothing wrong", "bad": "found a problem"}.get(tone)
    command = f"audit {document['command']}"
    blocks = [
        Headline(f"{command} {outcome}." if outcome else f"The output of {command}.", tone),
        *map(Notice, msgspec.convert(document.get("notices", []), list[str])),
        *_mapping({key: value for key, value in document.items() if key not in _ENVELOPE}, ""),
    ]
    return Report(command, blocks, warnings=msgspec.convert(document.get("warnings", []), list[str]))


def _mapping(mapping: Mapping[str, Any], parents: str) -> Iterator[Block | None]:
    nested = {key: value for key, value in mapping.items() if _is_nested(value)}
    if plain := {_words(key): _text(value) for key, value in mapping.items() if key not in nested}:
        yield Fields(plain)
    for key, value in nested.items():
        title = f"{parents}{_words(key)}"
        yield Heading(title[:1].upper() + title[1:])
        if isinstance(value, dict):
            yield from _mapping(value, f"{title}: ")
        elif isinstance(value, str):
            yield Verbatim("", value)
        else:
            yield _sequence(value)


def _sequence(items: list[Any]) -> Block | None:
    records = all(isinstance(item, dict) for item in items)
    columns = list(dict.fromkeys(key for item in items for key in item)) if records else []
    if not 1 < len(columns) <= _MOST_COLUMNS:
        return Bullets(list(map(_text, items)))
    rows = ([_text(item.get(column)) for column in columns] for item in items)
    return table(map(_words, columns), rows, text_columns=len(columns))


def _is_nested(value: Any) -> bool:
    return "\n" in value if isinstance(value, str) else isinstance(value, dict | list) and bool(value)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, dict):
        return "; ".join(f"{_words(key)}: {_text(item)}" for key, item in value.items())
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _words(key: str) -> str:
    return key.replace("_", " ")
