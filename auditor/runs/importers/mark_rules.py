"""How harnesses compare what a model said with a target. A rule is used only where it gives the log's own marks."""

import re
import string
from collections import Counter
from collections.abc import Callable, Sequence
from math import nan
from typing import Any

from auditor.core import limits
from auditor.files.patterns import compile_pattern

# A trial's mark, by the targets of which any is right.
Rule = Callable[[Sequence[str]], float]
Comparison = Callable[..., float]

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_NO_DIGITS = str.maketrans("", "", string.digits)
_AROUND_NUMBER = re.compile(r"\\?[$£€,*_]|\.(?!\d)")
_PLACES: dict[str, Callable[[str, str], bool]] = {
    "begin": str.startswith,
    "end": str.endswith,
    "exact": str.__eq__,
    "any": str.__contains__,
}


def rule(compare: Comparison, said: object, options: dict[str, Any] | None = None) -> Rule:
    return lambda targets: max((float(compare(said, target, **options or {})) for target in targets), default=0.0)


def placed(said: str, target: str, location: str = "exact", ignore_case: bool = False) -> bool:
    return _PLACES[location](*((said.casefold(), target.casefold()) if ignore_case else (said, target)))


def exact_match(said: str, target: str, regexes_to_ignore: Sequence[str] | None = None, **ignore: object) -> bool:
    """lm-evaluation-harness's."""

    def cleaned(text: str) -> str:
        for pattern in regexes_to_ignore or ():
            text = compile_pattern(f"(?-m:{pattern})").sub("", text, timeout=limits.REGEX_SECONDS)
        text = text.lower() if ignore.get("ignore_case") else text
        text = text.translate(_NO_PUNCTUATION) if ignore.get("ignore_punctuation") else text
        return text.translate(_NO_DIGITS) if ignore.get("ignore_numbers") else text

    return cleaned(said) == cleaned(target)


def greedy(said: tuple[str, bool], target: str) -> float:
    """Whether the likeliest text goes on with the target. NaN where the log cannot tell."""
    scored, likeliest, target = said[0].strip(), said[1], target.strip()
    if scored == target:
        return likeliest
    return 0.0 if likeliest and not (scored.startswith(target) or target.startswith(scored)) else nan


def match(said: str, target: str, location: str = "end", ignore_case: bool = True, numeric: bool = False) -> bool:
    """Inspect AI's."""
    if numeric and (wanted := _number(target)) is not None:
        words = [said] if location == "exact" else said.split()
        numbers = [number for number in map(_number, words) if number is not None]
        return wanted in {"begin": numbers[:1], "end": numbers[-1:]}.get(location, numbers)
    trimmed = string.whitespace + string.punctuation
    return placed(said.strip(trimmed), target.strip(trimmed), location, ignore_case)


def _number(word: str) -> float | None:
    try:
        value = float(_AROUND_NUMBER.sub("", word).strip("!?:;()[]{}'\"`"))
    except ValueError:
        return None
    return value if value.is_integer() else float(f"{value:.5g}")


def captured(said: str, target: str, pattern: str, ignore_case: bool = True, match_all: bool = False) -> bool:
    """Inspect AI's `pattern`."""
    found = compile_pattern(f"(?{'i' * ignore_case}-m:{pattern})").search(said, timeout=limits.REGEX_SECONDS)
    groups = [group for group in (found.groups() or [found[0]] if found else ()) if group is not None]
    hits = [placed(group, target, ignore_case=ignore_case) for group in groups]
    return any(hits) and (all(hits) or not match_all)


def same_words(said: str, target: str, **options: Any) -> bool:
    return _words(said, **options) == _words(target, **options)


def shared_words(said: str, target: str, digits: int = 17, distinct: bool = False, **options: Any) -> float:
    """F1 over words."""
    own, wanted = (
        Counter(set(words) if distinct else words) for words in (_words(t, **options) for t in (said, target))
    )
    return round(2 * (own & wanted).total() / (own.total() + wanted.total() or 1), digits)


def _words(text: str, stop_words: Sequence[str] | None = None, by_value: bool = False) -> list[str]:
    """Without case, punctuation or articles, as in SQuAD. Inspect AI also parts hyphened words, and reads numbers."""
    words = []
    for word in re.split(r"\s|(?<=\S)-|-(?![\d.])" if by_value else r"\s", text.lower()):
        number = re.fullmatch(r"\W*?(-?\d+(?:\.\d+)?)\W*", word.replace(",", "")) if by_value else None
        words.append(str(float(number[1])) if number else word.translate(_NO_PUNCTUATION))
    words = [word for word in words if word and word not in map(str.lower, stop_words or ())]
    return [word for word in words if word not in ("a", "an", "the")] or words
