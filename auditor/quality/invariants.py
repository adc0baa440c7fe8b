"""Checks the requirements on groups of rows. They report, and never relabel."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.core.errors import AuditError, abridge, counted, did_you_mean
from auditor.core.facts import Fact
from auditor.core.limits import REGEX_SECONDS
from auditor.datasets.fields import cell_text
from auditor.files.patterns import compile_pattern
from auditor.rules.requirements import Bounds, Distance, Occurs, Requirement
from auditor.rules.selectors import Value, field_of, text_of

_PIECE = re.compile(r"\w+|[^\w\s]")


class Violation(NamedTuple):
    message: str
    ids: tuple[str, ...]
    field: str | None = None
    # The values of the `group_by` fields.
    group: str = ""
    # More keys for the finding's JSON.
    details: Mapping[str, Any] = {}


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
    for field, allowed, text, ids in _strays(group, vocabularies):
        hint = did_you_mean(text, allowed) or f"; use one of {abridge(allowed, 20)}"
        yield Violation(f"{field} is '{text}', which is not in the vocabulary{hint}", ids, field)


def _spelt_as(group: Sequence[Fact], vocabularies: dict[str, list[Value]]) -> Iterator[Violation]:
    from rapidfuzz.distance import OSA

    for field, known, text, ids in _strays(group, vocabularies):
        # Two edits turn one short word into another.
        if near := [word for word in known if OSA.distance(word, text.casefold()) <= min(len(word) // 4, 2)]:
            yield Violation(
                f"{field} is '{text}', which is not in the vocabulary (did you mean '{near[0]}'?)", ids, field
            )


def _strays(
    group: Sequence[Fact], vocabularies: dict[str, list[Value]]
) -> Iterator[tuple[str, list[str], str, tuple[str, ...]]]:
    """Each value that is outside its field's vocabulary: the field, the vocabulary, the value and its rows."""
    for field, vocabulary in vocabularies.items():
        words = [str(word).casefold() for word in vocabulary]
        strays = defaultdict(list)
        for row in group:
            if (text := text_of(row, field)) is not None and text.casefold() not in words:
                strays[text].append(row)
        yield from ((field, words, text, _ids(rows)) for text, rows in strays.items())


def _boolean(group: Sequence[Fact], fields: Sequence[str]) -> Iterator[Violation]:
    for field in fields:
        if strays := [row for row in group if label_word(field_of(row, field)) not in LABEL_WORDS]:
            texts = abridge(list(dict.fromkeys(f"'{text_of(row, field)}'" for row in strays)))
            yield Violation(f"{field} must be true, false or empty, not {texts}", _ids(strays), field)


def _any_present(group: Sequence[Fact], fields: Sequence[str]) -> Iterator[Violation]:
    if empty := [row for row in group if not any(text_of(row, field) for field in fields)]:
        yield Violation(f"{' or '.join(fields)} must be filled", _ids(empty), next(iter(fields), None))


def _occurs(group: Sequence[Fact], wanted: Occurs) -> Iterator[Violation]:
    passed_over = {token.casefold() for token in wanted.except_}
    for row in group:
        shown = "\n".join(text for field in wanted.in_ for text in _texts(row, field))
        for field in wanted.of:
            tokens = dict.fromkeys(token for text in _texts(row, field) for token in _tokens(text, wanted.matches))
            absent = [token for token in tokens if token.casefold() not in passed_over and not _holds(shown, token)]
            if absent:
                message = f"{field} names {abridge(absent)}, which is not in {' or '.join(wanted.in_)}"
                yield Violation(message, (row.id,), field, details={"tokens": absent})


def _tokens(text: str, pattern: str | None) -> list[str]:
    if pattern is None:
        return [text]
    try:
        return [found[0] for found in compile_pattern(pattern).finditer(text, timeout=REGEX_SECONDS) if found[0]]
    except TimeoutError:
        raise AuditError(f"the regular expression '{pattern}' ran past the time limit of {REGEX_SECONDS:g} s") from None


def _holds(text: str, token: str) -> bool:
    """Only ASCII makes a word longer, since some scripts put no spaces around a token."""
    stem = token.removesuffix("*")
    words = r"\s+".join(map(re.escape, stem.split()))
    return re.search(rf"(?<![a-z0-9]){words}{'(?![a-z0-9])' if stem == token else ''}", text, re.IGNORECASE) is not None


def _distance(group: Sequence[Fact], wanted: Distance) -> Iterator[Violation]:
    """Field by field, so that the same words from another speaker are a difference."""
    from rapidfuzz.distance import Levenshtein

    first, *others = ([_PIECE.findall("\n".join(_texts(row, field))) for field in wanted.of] for row in group)
    for row, pieces in zip(group[1:], others, strict=True):
        distance, size = sum(map(Levenshtein.distance, first, pieces)), sum(map(max, map(len, first), map(len, pieces)))
        if wanted.min is not None and distance < wanted.min:
            bound = f", and must differ in at least {wanted.min}"
        elif wanted.max is not None and distance > wanted.max:
            bound = f", and may differ in at most {wanted.max}"
        elif wanted.min is None and wanted.max is None:
            bound = ""
        else:
            continue
        message = f"the rows differ in {distance} of {size} words and marks{bound}"
        yield Violation(message, (group[0].id, row.id), details={"distance": distance, "length": size})


def _texts(row: Fact, field: str) -> list[str]:
    """The texts in a cell, which may be a list or mapping, or a list that a flat file holds as JSON."""
    cell = field_of(row, field)
    if isinstance(cell, str) and cell.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return list(_leaves(json.loads(cell, strict=False)))
    return list(_leaves(cell))


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, list | dict):
        for item in value if isinstance(value, list) else (value[key] for key in sorted(value, key=str)):
            yield from _leaves(item)
    elif text := cell_text(value):
        yield text


_KINDS: dict[str, Callable[[Sequence[Fact], Any], Iterator[Violation]]] = {
    "size": _size,
    "same": _same,
    "differ": _differ,
    "present": _present,
    "one_of": _one_of,
    "spelt_as": _spelt_as,
    "boolean": _boolean,
    "any_present": _any_present,
    "occurs": _occurs,
    "distance": _distance,
}
