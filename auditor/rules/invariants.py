"""Requirements on groups of rows. They report, and never relabel."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Self

from pydantic import Field, model_validator

from auditor.core.errors import abridge, counted, did_you_mean
from auditor.core.facts import Fact
from auditor.files.config import Strict
from auditor.rules.selectors import Value, text_of


class Bounds(Strict):
    min: int = 0
    max: int | None = None


class Requirement(Strict):
    """Exactly one key."""

    size: int | Bounds | None = Field(None, description="How many rows the group has.")
    same: list[str] | None = Field(None, description="Fields on which the group's rows agree.")
    differ: list[str] | None = Field(None, description="Fields that no two of the group's rows share.")
    present: list[str] | None = Field(None, description="Fields that every row fills.")
    one_of: dict[str, list[Value]] | None = Field(None, description="The vocabulary of each field, where it is filled.")

    @model_validator(mode="after")
    def _one_key(self) -> Self:
        if len(self.model_fields_set) != 1 or getattr(self, next(iter(self.model_fields_set))) is None:
            raise ValueError("a requirement has exactly one key; list several")
        return self


class Violation(NamedTuple):
    message: str
    ids: tuple[str, ...]
    field: str | None = None
    # The values of the `group_by` fields.
    group: str = ""


def violations(
    rows: Sequence[Fact], group_by: Sequence[str], requirements: Sequence[Requirement]
) -> Iterator[Violation]:
    """Without `group_by` all rows are one group. A row that leaves those fields empty is in none."""
    groups: dict[tuple[str | None, ...], list[Fact]] = defaultdict(list)
    for row in rows:
        key = tuple(text_of(row, field) for field in group_by)
        if not group_by or any(key):
            groups[key].append(row)
    for key, group in groups.items():
        for requirement in requirements:
            kind = next(iter(requirement.model_fields_set))
            for violation in _KINDS[kind](group, getattr(requirement, kind)):
                yield violation._replace(group=" ".join(filter(None, key)))


def _ids(rows: Sequence[Fact]) -> tuple[str, ...]:
    return tuple(row.id for row in rows)


def _size(group: Sequence[Fact], wanted: int | Bounds) -> Iterator[Violation]:
    low, high = (wanted, wanted) if isinstance(wanted, int) else (wanted.min, wanted.max)
    if len(group) < low or (high is not None and len(group) > high):
        expected = str(low) if low == high else f"at least {low}" if len(group) < low else f"at most {high}"
        yield Violation(f"{counted(len(group), 'row')}, and there must be {expected}", _ids(group))


def _same(group: Sequence[Fact], fields: Sequence[str]) -> Iterator[Violation]:
    for field in fields:
        values = list(dict.fromkeys(text_of(row, field) or "(empty)" for row in group))
        if len(values) > 1:
            yield Violation(f"the rows differ in {field}: {abridge(values)}", _ids(group), field)


def _differ(group: Sequence[Fact], fields: Sequence[str]) -> Iterator[Violation]:
    for field in fields:
        counts = Counter(filter(None, (text_of(row, field) for row in group)))
        if repeated := [row for row in group if counts[text_of(row, field) or ""] > 1]:
            yield Violation(f"rows share their {field}", _ids(repeated), field)


def _present(group: Sequence[Fact], fields: Sequence[str]) -> Iterator[Violation]:
    for field in fields:
        if empty := [row for row in group if text_of(row, field) is None]:
            yield Violation(f"{field} is empty", _ids(empty), field)


def _one_of(group: Sequence[Fact], vocabularies: dict[str, list[Value]]) -> Iterator[Violation]:
    for field, vocabulary in vocabularies.items():
        allowed = [str(word).casefold() for word in vocabulary]
        strays = defaultdict(list)
        for row in group:
            if (text := text_of(row, field)) is not None and text.casefold() not in allowed:
                strays[text].append(row)
        for text, rows in strays.items():
            hint = did_you_mean(text, allowed) or f"; use one of {abridge(allowed, 20)}"
            yield Violation(f"{field} is '{text}', which is not in the vocabulary{hint}", _ids(rows), field)


_KINDS: dict[str, Callable[[Sequence[Fact], Any], Iterator[Violation]]] = {
    "size": _size,
    "same": _same,
    "differ": _differ,
    "present": _present,
    "one_of": _one_of,
}
