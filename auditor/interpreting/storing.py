"""Adding to a readings file without disturbing what a person has written there."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.core.rows import Record
from auditor.files.atomic import write_atomically
from auditor.files.strict_yaml import dump_yaml, parse_yaml
from auditor.files.text import read_text
from auditor.rules.readings import READINGS_VERSION, Entry, read_entries

# YAML keeps these only as escapes, and JSON is read back as YAML.
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_HEADER = """\
# What each claim is taken to mean. A model proposed these, and it may be wrong.
# Mend the checks, then set `accepted: true`: `audit correct` acts only on accepted readings.
"""


def held_entries(path: Path) -> list[Entry]:
    return read_entries(path) if _has_content(path) else []


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def add_entries(path: Path, entries: Sequence[Entry]) -> None:
    """The file is read again here, since it may have been edited while the model was asked."""
    kept = held_entries(path)
    taken = {entry.key for entry in kept}
    added = [_record(entry) for entry in entries if entry.key not in taken]
    if _has_content(path) and not added:
        return
    whole = {"format_version": READINGS_VERSION, "readings": [*map(_record, kept), *added]}
    if path.suffix.lower() in (".json", ".jsonl"):
        text = json.dumps(whole, ensure_ascii=False, indent=2 if path.suffix.lower() == ".json" else None) + "\n"
        text = _NOT_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    else:
        text = (_appended(path, added) if kept else None) or _HEADER + _yaml(whole)
    write_atomically(path, text.encode(errors="replace"))


def _appended(path: Path, added: list[Record]) -> str | None:
    """The file's own text, with its comments, and then the new entries. None where its layout does not allow that."""
    text = read_text(path).text
    before = parse_yaml(text, str(path)).value
    for indent in ("", "  ", "    "):
        longer = text.rstrip("\r\n") + "\n" + "".join(indent + line for line in _yaml(added).splitlines(True))
        with suppress(AuditError):
            after = parse_yaml(longer, str(path)).value
            if len(after["readings"]) == len(before["readings"]) + len(added):
                return longer
    return None


def _yaml(value: object) -> str:
    return dump_yaml(value, unicode=not _NOT_IN_YAML.search(json.dumps(value, ensure_ascii=False)))


def _record(entry: Entry) -> Record:
    return {"id": entry.id, "claim": entry.claim, "accepted": entry.accepted} | entry.model_dump(exclude_defaults=True)
