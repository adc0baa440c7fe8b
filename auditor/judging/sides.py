"""Which of two answers a pairwise verdict names, however the file spells it."""

import re
from collections.abc import Collection, Sequence
from enum import Enum

from auditor.core.errors import AuditError
from auditor.judging.labels import label_key


class Side(Enum):
    FIRST = "first"
    SECOND = "second"
    TIE = "tie"

    @property
    def mirrored(self) -> "Side":
        return {Side.FIRST: Side.SECOND, Side.SECOND: Side.FIRST}.get(self, self)


_NOUN = r"(?:model|response|answer|output|assistant|candidate|option|system|completion|summary)?"
_SPELLINGS = {
    Side.FIRST: re.compile(rf"{_NOUN}[a1]|first|left|a>+b|b<+a"),
    Side.SECOND: re.compile(rf"{_NOUN}[b2]|second|right|b>+a|a<+b"),
    Side.TIE: re.compile(r"tied?(?:both(?:bad|good))?|draw|equal|same|neither|both(?:bad|good)?|a=+b|b=+a|c"),
}
_IGNORED = re.compile(r"[\s_()\[\]]|(?<=[a-z])-")


class SideReader:
    def __init__(self, stated: Sequence[str], used: Collection[str]) -> None:
        """`stated` is the label of the first answer, of the second, and then of any ties."""
        if len(stated) == 1:
            raise AuditError("--sides takes the label of the first answer, of the second, and then of any ties")
        keys = set(map(label_key, used))
        self.assumption = None
        if not stated and {"0", "1"} <= keys and "2" not in keys:
            stated = ("0", "1")
            self.assumption = "0 was read as the first answer and 1 as the second; if it is otherwise, pass --sides"
        elif not stated and {"0", "2"} <= keys:
            stated = ("1", "2", "0")
            self.assumption = (
                "1 was read as the first answer, 2 as the second and 0 as a tie; if it is otherwise, pass --sides"
            )
        sides = [Side.FIRST, Side.SECOND, *[Side.TIE] * len(stated)]
        self._stated = dict(zip(map(label_key, stated), sides, strict=False))

    def __call__(self, label: str | None) -> Side | None:
        key = label_key(label or "")
        if key in self._stated:
            return self._stated[key]
        bare = _IGNORED.sub("", key)
        side = next((side for side, spelling in _SPELLINGS.items() if spelling.fullmatch(bare)), None)
        return side if side is Side.TIE or not self._stated else None
