"""A subject names files: a path, a folder, a glob, `file::Symbol`, or an entry of the subject map."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import regex

from auditor.core import limits
from auditor.core.errors import AuditError, did_you_mean
from auditor.core.observations import Reason, Unknowable
from auditor.files.strict_yaml import read_yaml
from auditor.subjects.snapshot import outside

SubjectMap = Mapping[str, Sequence[str]]
# The subject map's entry for facts that name no subject.
DEFAULT_SUBJECT = "_default"

_GLOB_PART = re.compile(r"\*\*/|\*\*|\*|\?|\[!?[^\]/]+\]|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_HAS_WILDCARD = re.compile(r"[*?]|\[[^\]/]+\]")
_CITED_LINES = re.compile(r"(?<=\w)(?::|#L)(\d{1,9})(?:[-:]L?\d+)?\Z")
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


class Pattern(NamedTuple):
    # Normalised; empty for the whole repository.
    path: str
    symbol: str | None = None

    def __str__(self) -> str:
        return f"{self.path}::{self.symbol}" if self.symbol else self.path or "."

    @property
    def is_glob(self) -> bool:
        return _HAS_WILDCARD.search(self.path) is not None

    @property
    def base(self) -> str:
        """The longest path without a wildcard that holds everything the pattern covers."""
        return _base(self.path)

    def covers(self, path: str) -> bool:
        """Whether the path is the pattern's file, or lies in a folder that it matches."""
        if _within(path, self.path):
            return True
        try:
            return self.is_glob and _glob(self.path).fullmatch(path, timeout=limits.REGEX_SECONDS) is not None
        except (TimeoutError, regex.error):
            raise AuditError(f"cannot match the glob '{self.path}'; simplify it") from None

    def reaches(self, folder: str) -> bool:
        """Whether something that the pattern covers could lie in the folder."""
        return _within(folder, self.base) or _within(self.base, folder)


EVERYTHING = Pattern("")


def parse_pattern(text: str) -> Pattern:
    written, _, symbol = text.partition("::")
    path = posixpath.normpath(_CITED_LINES.sub("", written.strip()).replace("\\", "/"))
    if _ABSOLUTE.match(path) or path == ".." or path.startswith("../"):
        raise outside(written)
    return Pattern("" if path == "." else path, symbol.strip().replace("::", ".").removesuffix("()") or None)


def cited_line(text: str) -> int | None:
    """Of `a.py:12` or `a.py#L12-L20`."""
    return int(cited[1]) if (cited := _CITED_LINES.search(text.strip())) else None


def written_patterns(subject: str | None, subjects: SubjectMap) -> tuple[Pattern, ...]:
    if subject is None and DEFAULT_SUBJECT not in subjects:
        raise Unknowable(Reason.NO_SUBJECT, f"the fact names no subject, and the subject map has no {DEFAULT_SUBJECT}")
    name = DEFAULT_SUBJECT if subject is None else subject
    if name in subjects and not subjects[name]:
        raise Unknowable(Reason.SUBJECT_NOT_FOUND, f"the subject map gives no file for '{name}'")
    return tuple(map(parse_pattern, subjects.get(name, (name,))))


def missing_subject(subject: str | None, patterns: Sequence[Pattern], subjects: SubjectMap) -> Unknowable:
    if subject is None or subject in subjects:
        return Unknowable(Reason.SUBJECT_NOT_FOUND, f"no file matches {', '.join(map(str, patterns))}")
    in_map = f", and it is not in the subject map{did_you_mean(subject, subjects)}" if subjects else ""
    return Unknowable(Reason.SUBJECT_NOT_FOUND, f"no file matches '{subject}'{in_map}")


def read_subject_map(path: Path) -> dict[str, list[str]]:
    document = read_yaml(path)
    if not isinstance(document.value, dict | None):
        raise document.error((), "a subject map gives each name its files, such as `parser: [src/parser.py]`")
    subjects = {}
    for name, value in (document.value or {}).items():
        paths = [] if value is None else value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) and item.strip() for item in paths):
            raise document.error((name,), f"'{name}' needs a path or a list of paths")
        subjects[str(name).strip()] = paths
    return subjects


def _within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


@lru_cache(maxsize=4096)
def _base(path: str) -> str:
    wildcard = _HAS_WILDCARD.search(path)
    return path[: wildcard.start()].rpartition("/")[0] if wildcard else path


@lru_cache(maxsize=1024)
def _glob(pattern: str) -> regex.Pattern[str]:
    def translate(part: str) -> str:
        if len(part) > 2 and part.startswith("["):
            members = regex.sub(r"[\\\[^]", r"\\\g<0>", part[1:-1])
            return f"[^/{members[1:]}]" if members.startswith("!") and members != "!" else f"[{members}]"
        return _WILDCARDS.get(part) or regex.escape(part)

    return regex.compile("".join(map(translate, _GLOB_PART.findall(pattern))) + "(?:/.*)?", regex.DOTALL)
