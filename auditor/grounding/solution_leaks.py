"""Whether a text quotes the lines that a patch adds."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from auditor.core.observations import Witness
from auditor.grounding.patches import patch_bytes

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
        """Raises Unknowable for a patch past the limit."""
        patch_bytes(patch)
        lines = list(_hunk_lines(patch))
        added = [line for sign, line in lines if sign == "+" and len(line.text) >= shortest]
        before = dict.fromkeys(_squeezed(line.text) for sign, line in lines if sign != "+")
        # A line that was only moved or indented is no part of the fix.
        self._added = {key: line for line in reversed(added) if (key := _squeezed(line.text)) not in before}
        self._before = "".join(before)
        self._changed = [line._replace(text=f"{sign}{line.text}") for sign, line in lines if sign != " "]
        self._as_diff = [] if self._added else _changes_as_diff(lines)
        self._shortest = shortest

    def quotation_in(self, text: str) -> Quotation | None:
        """None unless the text holds something new: a report that quotes the faulty code gives nothing away."""
        squeezed = _squeezed(text)
        if not self._added:
            # A fix that only deletes, or adds short lines, can be known only where the diff itself is pasted.
            is_pasted = sum(map(len, self._as_diff)) >= self._shortest and all(run in squeezed for run in self._as_diff)
            return Quotation(self._changed, 0, True) if is_pasted else None
        quoted = {key: line for key, line in self._added.items() if key in squeezed}
        new = [line for key, line in quoted.items() if key not in self._before]
        is_whole = all(key in quoted or _COMMENT.match(key) for key in self._added)
        if not new or (not is_whole and all(_IMPORT.match(line.text) for line in new)):
            return None
        is_whole = is_whole and (len(quoted) == len(self._added) or not all(map(_COMMENT.match, quoted)))
        return Quotation(sorted(quoted.values()), len(self._added), is_whole)


def _changes_as_diff(lines: Sequence[tuple[str, Witness]]) -> list[str]:
    """Each run of changed lines with their signs, after the line that leads to it."""
    runs, lead = [], ""
    for is_context, group in groupby(lines, lambda each: each[0] == " "):
        texts = [_squeezed(sign + line.text) for sign, line in group]
        if is_context:
            lead = texts[-1]
        else:
            runs.append(lead + "".join(texts))
    return runs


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
