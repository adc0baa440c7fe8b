"""Choosing what to show without asking whether the claim is true.

Evidence has to be cut to size, and must keep the claim's value when the subject has it. So every cut keeps the names
that sort nearest to the value. A value that is absent has neighbours too, and nothing marks the difference.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

_PART_START = re.compile(r"(?:^|(?<=[./: ]))[^./: ]")


class Near(NamedTuple):
    name: str
    # The name from the part that made it near.
    tail: str

    def spells(self, value: str) -> bool:
        return f"{self.tail}.".startswith((f"{value}.", f"{value}::", f"{value}/", f"{value}="))


class Names:
    """Distinct names. `a.b.c` is also near `b` and `c`, unless `whole`."""

    def __init__(self, names: Iterable[str], whole: bool = False) -> None:
        self._names = sorted(set(names))
        self._whole = whole

    def __len__(self) -> int:
        return len(self._names)

    def closest(self, value: str) -> Near | None:
        """For `json`, that is `json.loads` before `response.json`, and either before `jsonify`."""
        alike = takewhile(lambda near: near.tail.casefold().startswith(value.casefold()), self._outwards(value))
        exact = [near for near in alike if near.spells(value)] if value else []
        return min(exact, key=lambda near: near.name != near.tail, default=next(self._outwards(value), None))

    def around(self, value: str, most: int) -> list[str]:
        """In alphabetical order, so that a name's position says nothing."""
        if len(self._names) <= most:
            return self._names
        chosen = {near.name for near in [self.closest(value)] if near}
        for near in self._outwards(value):
            if len(chosen) == most:
                break
            chosen.add(near.name)
        return sorted(chosen)

    def listed(self, title: str, value: str, most: int) -> str:
        shown = self.around(value, most)
        return f"{titled(title, len(shown), len(self))} {', '.join(shown)}".rstrip()

    @cached_property
    def _keys(self) -> list[tuple[str, str, str]]:
        return sorted(
            (name[start:].casefold(), name[start:], name)
            for name in self._names
            for start in ([0] if self._whole else [part.start() for part in _PART_START.finditer(name)])
        )

    def _outwards(self, value: str) -> Iterator[Near]:
        """By the length of the prefix shared with the value, taking both sides in turn where that is equal."""
        keys, folded = self._keys, value.casefold()
        middle = bisect_left(keys, (folded,))
        left, right = middle - 1, middle
        for size in range(len(folded), -1, -1):
            prefix = folded[:size]
            while True:
                before = left >= 0 and keys[left][0].startswith(prefix)
                after = right < len(keys) and keys[right][0].startswith(prefix)
                if after and not (before and right - middle >= middle - left):
                    (_, tail, name), right = keys[right], right + 1
                elif before:
                    (_, tail, name), left = keys[left], left - 1
                else:
                    break
                yield Near(name, tail)


def titled(title: str, shown: int, total: int) -> str:
    return f"{title} ({shown} of {total}):" if shown < total else f"{title}:"
