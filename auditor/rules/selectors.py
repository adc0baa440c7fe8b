"""Which rows a rule is about, and what their text gives it."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from auditor.core.rows import FACT_FIELDS, Claim, Row
from auditor.datasets.fields import cell_text
from auditor.datasets.table import fold
from auditor.files.config import Regex, Strict
from auditor.files.patterns import compile_pattern, search

Captures = dict[str, str]
Value = str | bool | None


class Condition(Strict):
    matches: Regex | None = None
    present: bool | None = None
    is_not: list[Value] | Value = []


# Each field must equal a value, be one of a list, or meet a condition.
Selector = dict[str, Condition | list[Value] | Value]


def is_presence(wanted: Condition | list[Value] | Value) -> bool:
    """Whether it asks only if a field is filled."""
    return isinstance(wanted, Condition) and wanted.model_fields_set == {"present"}


def field_of(row: Claim | Row, name: str) -> Any:
    """A field by name, whatever the case and spacing of the dataset's header."""
    value = row.field(name)
    if value is None:
        extra = row.claim.extra if isinstance(row, Row) else row.extra
        return extra.get(_spelling(name, tuple(extra))) if extra and name not in FACT_FIELDS else None
    return value


@lru_cache(maxsize=1024)
def _spelling(name: str, columns: tuple[str, ...]) -> str:
    return next((column for column in columns if fold(column) == fold(name)), name)


def text_of(row: Claim | Row, name: str) -> str | None:
    value = row.field(name)
    if type(value) is str:
        return value.strip() or None
    value = field_of(row, name)
    return None if value == [] else cell_text(value)


def capture_names(selector: Selector) -> set[str]:
    patterns = (each.matches for each in selector.values() if isinstance(each, Condition) and each.matches)
    return {name for pattern in patterns for name in compile_pattern(pattern).groupindex}


def captures_in(pattern: str, text: str) -> Captures | None:
    found = search(pattern, text)
    if found is None:
        return None
    return {name: value.strip() for name, value in found.groupdict().items() if value is not None}


def compile_selector(selector: Selector) -> Callable[[Claim | Row], Captures | None]:
    """A function that gives a row's captures, or None when the row is not selected."""
    tests = [(name, _test(wanted)) for name, wanted in selector.items()]

    def select(row: Claim | Row) -> Captures | None:
        captures: Captures = {}
        for name, test in tests:
            found = test(text_of(row, name))
            if found is None:
                return None
            captures |= found
        return captures

    return select


def _test(wanted: Condition | list[Value] | Value) -> Callable[[str | None], Mapping[str, str] | None]:
    if not isinstance(wanted, Condition):
        allowed = _texts(wanted)
        return lambda text: {} if (text and text.casefold()) in allowed else None
    barred = _texts(wanted.is_not)

    def test(text: str | None) -> Captures | None:
        if wanted.present is (text is None) or (barred and (text and text.casefold()) in barred):
            return None
        return {} if wanted.matches is None else captures_in(wanted.matches, text or "")

    return test


def _texts(values: list[Value] | Value) -> set[str | None]:
    texts = map(cell_text, values if isinstance(values, list) else [values])
    return {text and text.casefold() for text in texts}
