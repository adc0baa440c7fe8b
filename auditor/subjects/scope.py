"""The files that a subject's patterns cover in one snapshot."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auditor.core.observations import Unknowable
from auditor.subjects.patterns import Pattern
from auditor.subjects.snapshot import FILE, Entry, Gap, Snapshot


class Member(NamedTuple):
    entry: Entry
    symbol: str | None


class Scope(NamedTuple):
    members: tuple[Member, ...]
    # Why there may be more files.
    gaps: tuple[Unknowable, ...]


def resolve_scope(snapshot: Snapshot, patterns: Sequence[Pattern]) -> Scope:
    members: dict[Member, None] = {}
    gaps = []
    for pattern in patterns:
        try:
            for found in _covered(snapshot, pattern):
                if isinstance(found, Gap):
                    gaps.append(found.problem)
                else:
                    members[Member(found, pattern.symbol)] = None
        except Unknowable as problem:
            gaps.append(problem)
    return Scope(tuple(members), tuple(gaps))


def _covered(snapshot: Snapshot, pattern: Pattern) -> Iterator[Entry | Gap]:
    # A real name such as `pages/[id].py` wins over reading it as a glob.
    named = snapshot.find(pattern.path)
    if named is not None:
        yield from [named] if named.kind == FILE else snapshot.walk(named)
    elif pattern.is_glob and (base := snapshot.find(pattern.base)) is not None:
        for found in snapshot.walk(base):
            # The base may be a link, whose files go by their real paths.
            written = pattern.base + found.path.removeprefix(base.path)
            if isinstance(found, Gap) or pattern.covers(written):
                yield found
