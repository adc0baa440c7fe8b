"""Ranges of versions, as pip, npm, Cargo and Poetry write them. A bare version means itself."""

import re
from typing import NamedTuple

Version = tuple[int, ...]

_TERM = re.compile(r"\s*(>=|<=|===?|!=|~=|[\^~<>=])?\s*v?(\d{1,18}(?:\.\d{1,18})*)((?:\.[x*])*)[\w.+-]*\s*,?")


class Range(NamedTuple):
    lowest: Version
    # The first version that is too new.
    limit: Version | None
    has_gaps: bool = False

    def starts_at(self, version: Version) -> bool:
        """As far as the version goes: a range from 4.5.1 starts at 4, and at 4.5."""
        return _padded(self.lowest, len(version))[: len(version)] == version

    def reaches(self, version: Version) -> bool:
        """Whether it holds the version, or a later one that begins with it."""
        is_late_enough = self.starts_at(version) or _padded(version) >= _padded(self.lowest)
        return is_late_enough and (self.limit is None or _padded(version) < _padded(self.limit))


def version_of(text: str) -> Version:
    return tuple(map(int, text.split(".")))


def ranges_of(written: str) -> list[Range]:
    """One for each alternative, lowest first. None at all if any has no lowest version, or is not understood."""
    found = [_range(each) for each in written.split("||")]
    return sorted((each for each in found if each), key=lambda each: each.lowest) if all(found) else []


def _range(written: str) -> Range | None:
    if _TERM.sub("", written).strip():
        return None
    lowest, limits, has_gaps = None, [], False
    for sign, digits, wildcard in _TERM.findall(written):
        version = version_of(digits)
        if sign == "!=":
            has_gaps = True
        elif sign in ("<", "<="):
            limits.append(version if sign == "<" else _next(version))
        elif sign == ">":  # pip lets in 3.7.1 after `>3.7`, and npm does not.
            return None
        else:
            lowest = version
            first_nonzero = next((at for at, part in enumerate(version) if part), len(version) - 1)
            kept = {"^": first_nonzero + 1, "~": 2, "~=": max(len(version) - 1, 1)}.get(sign, len(version))
            limits += [] if sign == ">=" else [_next(version if wildcard and sign != "^" else version[:kept])]
    return Range(lowest, min(limits, default=None), has_gaps) if lowest else None


def _next(version: Version) -> Version:
    return (*version[:-1], version[-1] + 1)


def _padded(version: Version, length: int = 6) -> Version:
    return version + (0,) * (length - len(version))
