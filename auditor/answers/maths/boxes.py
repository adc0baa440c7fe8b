r"""The `\boxed{}` results of a worked solution or a reply."""

import re
from functools import cache
from typing import NamedTuple

from auditor.answers.words import any_of, finder, lowered

_LONGEST = 2000
_OPENING = re.compile(r"\\(?:boxed|fbox)(?:\s*(\{)|\s+(-?\d+(?:\.\d+)?|\w\b))")
_BRACE = re.compile(r"\\.|[{}]")
_LAYOUT = re.compile(r"\\[][(),;! ]|\\q?quad|\\text|[$*{}]")


class Box(NamedTuple):
    start: int
    end: int
    # None for a box that never closes.
    text: str | None


def boxes(text: str) -> list[Box]:
    """In order. Boxes that are listed together, or offered as alternatives, are one answer."""
    runs: list[list[Box]] = []
    joints: list[str] = []
    for opening in _OPENING.finditer(text) if "box" in text else ():
        last = runs[-1][-1] if runs else None
        if last and opening.start() < last.end:
            continue
        end = closing_brace(text, opening.start(1), _LONGEST) if opening[1] else None
        box = Box(opening.start(), end, text[opening.end() : end - 1]) if end else Box(*opening.span(), opening[2])
        if last and last.text and box.text and (joint := _joint(text[last.end : box.start])):
            runs[-1].append(box)
            joints[-1] = joint
        else:
            runs.append([box])
            joints.append("")
    return [
        Box(run[0].start, run[-1].end, joint.join(dict.fromkeys(box.text or "" for box in run))) if joint else run[0]
        for run, joint in zip(runs, joints, strict=True)
    ]


def closing_brace(text: str, start: int, most: int) -> int | None:
    """The position after the brace that closes the one at `start`."""
    depth = 0
    for brace in _BRACE.finditer(text, start, start + most):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return brace.end()
    return None


def _joint(between: str) -> str | None:
    """How two boxes are listed, if the words between them do no more than that."""
    words = _LAYOUT.sub("", lowered(between)).strip() if len(between) < 80 else "."
    if finder("or").search(words) and len(words.split()) < 5 and not re.search(r"[.!?\n]", words):
        return " or "
    return ", " if _listing().fullmatch(words) else None


@cache
def _listing() -> re.Pattern[str]:
    return re.compile(rf"[,;\s]*{any_of('and')}?\s*(?:\w{{1,3}} ?=)?")
