"""Checks on a group of rows, by the names of fields. Without `group_by`, the group is the one row."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.findings import Finding, fault
from auditor.core.limits import REGEX_SECONDS
from auditor.core.rows import Row
from auditor.datasets.cells import cell_list
from auditor.datasets.fields import texts_in
from auditor.files.patterns import compile_pattern
from auditor.rules.selectors import field_of, text_of
from auditor.rules.variables import Current

_PIECE = re.compile(r"\w+|[^\w\s]")

Vocabularies = Mapping[str, Sequence[Any]]


def same(fields: Sequence[str], *, current: Current) -> Iterator[Finding]:
    """The rows agree on each field."""
    for field in current.columns_among(fields):
        values = list(dict.fromkeys(text_of(row, field) or "(empty)" for row in current.rows))
        if len(values) > 1:
            yield fault(f"the rows differ in {field}: {abridge(values)}", field=field)


def differ(fields: Sequence[str], *, current: Current) -> Iterator[Finding]:
    """No two rows share the value of any of the fields."""
    for field in current.columns_among(fields):
        counts = Counter(filter(None, (text_of(row, field) for row in current.rows)))
        if repeated := [row.id for row in current.rows if counts[text_of(row, field) or ""] > 1]:
            yield fault(f"rows share their {field}", repeated, field=field)


def present(fields: Sequence[str], *, current: Current) -> Iterator[Finding]:
    """Every row fills each field."""
    for field in fields:
        if empty := [row.id for row in current.rows if text_of(row, field) is None]:
            yield fault(f"{field} is empty", empty, field=field)


def any_present(fields: Sequence[str], *, current: Current) -> Iterator[Finding]:
    """Every row fills at least one of the fields."""
    if empty := [row.id for row in current.rows if not any(text_of(row, field) for field in fields)]:
        yield fault(f"{' or '.join(fields)} must be filled", empty, field=next(iter(fields), None))


def one_of(vocabularies: Vocabularies, *, current: Current) -> Iterator[Finding]:
    """Each field that is filled is one of its listed words, in any case."""
    for field, allowed, text, ids in _strays(current, vocabularies):
        hint = did_you_mean(text, allowed) or f"; use one of {abridge(allowed, 20)}"
        yield fault(f"{field} is '{text}', which is not in the vocabulary{hint}", ids, field=field)


def spelt_as(vocabularies: Vocabularies, *, current: Current) -> Iterator[Finding]:
    """No field is a misspelling of one of its listed words. Any other word is allowed."""
    from rapidfuzz.distance import OSA

    for field, known, text, ids in _strays(current, vocabularies):
        # Two edits turn one short word into another.
        if near := [word for word in known if OSA.distance(word, text.casefold()) <= min(len(word) // 4, 2)]:
            message = f"{field} is '{text}', which is not in the vocabulary (did you mean '{near[0]}'?)"
            yield fault(message, ids, field=field)


def _strays(current: Current, vocabularies: Vocabularies) -> Iterator[tuple[str, list[str], str, list[str]]]:
    """Each value that is outside its field's vocabulary: the field, the vocabulary, the value and its rows."""
    for field in current.columns_among(sorted(vocabularies)):
        words = [str(word).casefold() for word in vocabularies[field]]
        strays = defaultdict(list)
        for row in current.rows:
            if (text := text_of(row, field)) is not None and text.casefold() not in words:
                strays[text].append(row.id)
        yield from ((field, words, text, ids) for text, ids in strays.items())


def boolean(fields: Sequence[str], *, current: Current) -> Iterator[Finding]:
    """Each field is true, false or empty, in any spelling that a label may have."""
    for field in current.columns_among(fields):
        if strays := [row for row in current.rows if label_word(field_of(row, field)) not in LABEL_WORDS]:
            texts = abridge(list(dict.fromkeys(f"'{text_of(row, field)}'" for row in strays)))
            yield fault(f"{field} must be true, false or empty, not {texts}", (row.id for row in strays), field=field)


def occurs(
    of: Sequence[str],
    within: Sequence[str],
    pattern: str | None = None,
    except_for: Sequence[str] = (),
    *,
    current: Current,
) -> Iterator[Finding]:
    """Each token of some fields is a whole word within others. A pattern picks the tokens out of running text."""
    passed_over, of = {token.casefold() for token in except_for}, current.columns_among(of)
    for row in current.rows:
        shown = "\n".join(text for field in within for text in _texts(row, field))
        for field in of:
            tokens = dict.fromkeys(token for text in _texts(row, field) for token in _tokens(text, pattern))
            absent = [token for token in tokens if token.casefold() not in passed_over and not _holds(shown, token)]
            if absent:
                message = f"{field} names {abridge(absent)}, which is not in {' or '.join(within)}"
                yield fault(f"{row.id}: {message}", [row.id], field=field, tokens=absent)


def _tokens(text: str, pattern: str | None) -> list[str]:
    if pattern is None:
        return [text]
    try:
        return [found[0] for found in compile_pattern(pattern).finditer(text, timeout=REGEX_SECONDS) if found[0]]
    except TimeoutError:
        raise AuditError(f"the regular expression '{pattern}' ran past the time limit of {REGEX_SECONDS:g} s") from None


def _holds(text: str, token: str) -> bool:
    """A token that ends in * is a stem. Only ASCII makes a word longer, since some scripts have no spaces."""
    stem = token.removesuffix("*")
    words = r"\s+".join(map(re.escape, stem.split()))
    return re.search(rf"(?<![a-z0-9]){words}{'(?![a-z0-9])' if stem == token else ''}", text, re.IGNORECASE) is not None


def distance(
    fields: Sequence[str], least: int | None = None, most: int | None = None, *, current: Current
) -> Iterator[Finding]:
    """Each row is so many words and marks from the first. With no bound, every distance is reported."""
    from rapidfuzz.distance import Levenshtein

    # Field by field, so that the same words from another speaker are a difference.
    group, fields = current.rows, current.columns_among(fields)
    first, *others = ([_PIECE.findall("\n".join(_texts(row, field))) for field in fields] for row in group)
    for row, pieces in zip(group[1:], others, strict=True):
        edits, size = sum(map(Levenshtein.distance, first, pieces)), sum(map(max, map(len, first), map(len, pieces)))
        if least is not None and edits < least:
            bound = f", and must differ in at least {least}"
        elif most is not None and edits > most:
            bound = f", and may differ in at most {most}"
        elif least is None and most is None:
            bound = ""
        else:
            continue
        message = f"the rows differ in {edits} of {size} words and marks{bound}"
        yield fault(message, (group[0].id, row.id), distance=edits, length=size)


def _texts(row: Row, field: str) -> list[str]:
    """The texts in a cell, which may be a list or mapping, or a list that a flat file holds as text."""
    cell = field_of(row, field)
    return list(texts_in(cell if (listed := cell_list(cell)) is None else listed))
