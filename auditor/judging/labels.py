"""Category labels as graders and people write them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from auditor.datasets.fields import cell_text

# A data frame turns a column of whole numbers with gaps into 1.0, and a spreadsheet may show it as 1.00E+00.
_DECIMAL = re.compile(r"-?\d{1,9}(?:[.,]\d{1,9}(?:e\+?\d\d?)?|e\+\d\d?)")
_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:[.,]\d{0,30})?|\.\d{1,30})(?:e[-+]?\d\d?)?")
# What a data frame or a spreadsheet writes where it has no value.
_NO_VALUE = re.compile(r"nan|<na>|#(?:n/a|div/0!|value!|ref!|name\?|num!|null!)")


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """Labels match whatever their case or padding. Nothing else is forgiven: a reply is not searched for a label."""
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    if _DECIMAL.fullmatch(key) and (number := float(key.replace(",", "."))).is_integer():
        return str(int(number))
    return key


def label_number(label: str) -> float | None:
    key = label_key(label)
    return float(key.replace(",", ".")) if _NUMBER.fullmatch(key) else None


def is_no_value(label: str) -> bool:
    return _NO_VALUE.fullmatch(label_key(label)) is not None


class LabelReader:
    """Gives each label one spelling: the one in `known`, or else the first that is met."""

    def __init__(self, known: Iterable[str] = (), *renames: Mapping[str, str]) -> None:
        """Each of `renames` is applied in turn."""
        self._spellings = {label_key(label): label for label in known}
        self._renames = [{label_key(old): new for old, new in each.items()} for each in renames]

    def __call__(self, cell: Any) -> str | None:
        """None for an empty cell."""
        text = cell_text(cell)
        if text is None:
            return None
        for renames in self._renames:
            text = renames.get(label_key(text), text)
        return self._spellings.setdefault(label_key(text), text)


def split_labels(labels: str | Iterable[Any]) -> list[str]:
    """A comma-separated list, or a list as it is."""
    texts = map(cell_text, labels.split(",") if isinstance(labels, str) else labels)
    return list({label_key(text): text for text in texts if text}.values())
