"""What a project calls itself, whatever its clone's folder is called."""

import re
from collections.abc import Iterator
from contextlib import suppress

from auditor.core.observations import Unknowable
from auditor.subjects.snapshot import FILE, Snapshot

_IN_A_SECTION = r"^\[(?:project|package|metadata|tool\.poetry)\][^\[]*?^name *= *[\"']?([\w.-]+)"
_NAMES = {
    **dict.fromkeys(("pyproject.toml", "setup.cfg", "Cargo.toml"), _IN_A_SECTION),
    "package.json": r'\A[^{]*\{[^{]*?"name" *: *"(?:@[\w.-]+/)?([\w.-]+)"',
    "go.mod": r"^module +(?:[^/\s]+/)*?([\w.-]+)(?:/v\d+)?\s*$",
}
_BYTES_READ = 8192


def own_names(snapshot: Snapshot) -> Iterator[str]:
    """By the manifests at the top."""
    for path, pattern in _NAMES.items():
        with suppress(Unknowable):
            entry = snapshot.find(path)
            text = snapshot.read(entry)[:_BYTES_READ].decode(errors="replace") if entry and entry.kind == FILE else ""
            yield from re.findall(pattern, text, re.MULTILINE)[:1]
