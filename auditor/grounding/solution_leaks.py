"""Whether a text quotes the lines that a patch adds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auditor.core.observations import Witness

_HUNK = re.compile(r"@@ -\d+(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
# An example of the bug needs the same imports as its fix.
_IMPORT = re.compile(r"(?:from \S+ )?import |use \S+;|#include\b")
_COMMENT = re.compile(r"#|//")


class Quotation(NamedTuple):
    # The added lines that the text holds, each at its place in the patched file.
    quoted: list[Witness]
    # How many added lines are long enough to tell.
    telling: int
    is_whole: bool


class Fix:
    def __init__(self, patch: str, shortest: int) -> None:
        lines = list(_hunk_lines(patch))
        added = [line for sign, line in lines if sign == "+" and len(line.text) >= shortest]
        before = dict.fromkeys(_squeezed(line.text) for sign, line in lines if sign != "+")
        # A line that was only moved or indented is no part of the fix.
        self._added = {key: line for line in reversed(added) if (key := _squeezed(line.text)) not in before}
        self._before = "".join(before)

    def quotation_in(self, text: str) -> Quotation | None:
        """None unless the text holds something new: a report that quotes the faulty code gives nothing away."""
        squeezed = _squeezed(text)
        quoted = {key: line for key, line in self._added.items() if key in squeezed}
        new = [line for key, line in quoted.items() if key not in self._before]
        is_whole = all(key in quoted or _COMMENT.match(key) for key in self._added)
        if not new or (not is_whole and all(_IMPORT.match(line.text) for line in new)):
            return None
        is_whole = is_whole and (len(quoted) == len(self._added) or not all(map(_COMMENT.match, quoted)))
        return Quotation(sorted(quoted.values()), len(self._added), is_whole)


def _squeezed(text: str) -> str:
    """Issue trackers change indentation and wrap lines."""
    return "".join(text.split())


def _hunk_lines(patch: str) -> Iterator[tuple[str, Witness]]:
    path, number, old_left, new_left = "", 0, 0, 0
    for line in patch.split("\n"):
        if hunk := _HUNK.match(line):
            old_left, number, new_left = int(hunk[1] or 1), int(hunk[2]), int(hunk[3] or 1)
        elif old_left <= 0 and new_left <= 0:
            if line.startswith("+++ "):
                path = line[4:].partition("\t")[0].strip().strip('"').removeprefix("b/")
        elif (sign := line[:1] or " ") in " +-":
            yield sign, Witness(path, number, line[1:].strip())
            old_left -= sign != "+"
            new_left -= sign != "-"
            number += sign != "-"
