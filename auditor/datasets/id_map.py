"""What became of each id when rows were taken out. An id that is a position changes with the rows above it."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from auditor.core.rows import Record

_NUMBERED = re.compile(r"(.*?)([1-9][0-9]{0,17}|[0-9])", re.DOTALL)


@dataclass(frozen=True)
class IdMap:
    """From the ids of an earlier version to today's."""

    # The earlier ids of the rows that are gone.
    dropped: frozenset[str] = frozenset()
    moved: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.dropped or self.moved)

    def today(self, earlier: str) -> str | None:
        return None if earlier in self.dropped else self.moved.get(earlier, earlier)

    def then(self, later: "IdMap") -> "IdMap":
        """Both corrections, one after the other."""
        came_from = {new: old for old, new in self.moved.items()}
        touched = (came_from.get(key, key) for key in (*later.dropped, *later.moved))
        between = {key: self.today(key) for key in (*self.dropped, *self.moved, *touched)}
        ends = {key: None if step is None else later.today(step) for key, step in between.items()}
        dropped = frozenset(key for key, end in ends.items() if end is None)
        return IdMap(dropped, {key: end for key, end in ends.items() if end is not None and end != key})


def stored(before: Sequence[str], dropped: Collection[int], after: Sequence[str]) -> Record:
    """For a step of the lineage. Rows that move together are one entry."""
    runs: list[dict[str, Any]] = []
    kept = (key for row, key in enumerate(before) if row not in dropped)
    for old, new in zip(kept, after, strict=True):
        if runs and (old, new) == tuple(_later(runs[-1][end], runs[-1]["rows"]) for end in ("from", "to")):
            runs[-1]["rows"] += 1
        elif old != new:
            runs.append({"from": old, "to": new, "rows": 1})
    return {"dropped": [before[row] for row in sorted(dropped)], "moved": runs}


def read(step: Mapping[str, Any]) -> IdMap:
    return IdMap(frozenset(step.get("dropped") or ()), dict(_pairs(step.get("moved") or ())))


def is_readable(step: Mapping[str, Any], most_rows: int) -> bool:
    dropped, moved = step.get("dropped", []), step.get("moved", [])
    if not (isinstance(dropped, list) and isinstance(moved, list) and all(isinstance(run, dict) for run in moved)):
        return False
    ids = [*dropped, *(run.get(end) for run in moved for end in ("from", "to"))]
    sizes = [run.get("rows") for run in moved]
    are_counts = all(isinstance(size, int) and size > 0 for size in sizes)
    return all(isinstance(key, str) for key in ids) and are_counts and sum(sizes) <= most_rows


def _pairs(runs: Iterable[Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    for run in runs:
        yield from ((_later(run["from"], by), _later(run["to"], by)) for by in range(run["rows"]))


def _later(key: str, by: int) -> str:
    """`test/4`, two rows on, is `test/6`."""
    found = _NUMBERED.fullmatch(key)
    return f"{found[1]}{int(found[2]) + by}" if found else key
