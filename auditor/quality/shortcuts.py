"""Ways to pick a choice without reading the question. Each picks one choice of an item, or passes."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auditor.answers.choice import letter

POSITION, LENGTH, FORMATTING, WORDS = "position", "length", "formatting", "words"

Choices = Sequence[str]
# For each item, the position of the choice that is picked.
Picks = list[int | None]

_WORD = re.compile(r"\w+")
_MOST_WORDS = 30
_MOST_POSITIONS = 26
_MOST_VARIANTS = 10
_MARKS = {
    "a leading space": re.compile(r"\A\s"),
    "a trailing space": re.compile(r"\s\Z"),
    "a capital at its start": re.compile(r"\A\s*[A-Z]"),
    "capitals throughout": re.compile(r"\A[^a-z]*[A-Z]{3}[^a-z]*\Z"),
    "a full stop at its end": re.compile(r"\.\s*\Z"),
    "a digit": re.compile(r"\d"),
    "a comma": re.compile(","),
    "brackets": re.compile(r"[(\[]"),
    "quotes or markup": re.compile(r"[\"“*`$\\]"),
    "a double space or a line break": re.compile(r"\S\s\s+\S|\S\n\S"),
    "a character outside ASCII": re.compile(r"[^\x00-\x7f]"),
}


class Shortcut(NamedTuple):
    signal: str
    # What is picked, as a phrase.
    name: str
    picks: Picks


def fixed_shortcuts(items: Sequence[Choices]) -> Iterator[Shortcut]:
    """Those that need no key."""
    sizes = set(map(len, items))
    for position in range(min(max(sizes), _MOST_POSITIONS)):
        picks = [position if position < len(choices) else None for choices in items]
        yield Shortcut(POSITION, f"choice {letter(position)}", picks)
    if len(sizes) > 1:
        yield Shortcut(POSITION, "the last choice", [len(choices) - 1 for choices in items])
    lengths = [[len(choice.strip()) for choice in choices] for choices in items]
    yield Shortcut(LENGTH, "the longest choice", [_only(own, max(own)) for own in lengths])
    yield Shortcut(LENGTH, "the shortest choice", [_only(own, min(own)) for own in lengths])
    for phrase, pattern in _MARKS.items():
        search = pattern.search
        marks = [[search(choice) is None for choice in choices] for choices in items]
        yield Shortcut(FORMATTING, f"the only choice with {phrase}", [_only(own, False) for own in marks])
        yield Shortcut(FORMATTING, f"the only choice without {phrase}", [_only(own, True) for own in marks])


def words_of(choices: Choices) -> list[frozenset[str]]:
    """The words of each choice, without those that all of them have."""
    words = [frozenset(_WORD.findall(choice.casefold())[:_MOST_WORDS]) for choice in choices]
    common = frozenset.intersection(*words)
    return [own - common for own in words]


def learnt_words(words: Sequence[Sequence[frozenset[str]]], keys: Sequence[int]) -> Shortcut:
    """Each pick is learnt from earlier items alone, in a shuffled order, so on random keys it is right by chance."""
    seen: dict[str, float] = defaultdict(lambda: 1.0)
    expected: dict[str, float] = defaultdict(lambda: 1.0)
    weight: dict[str, float] = defaultdict(float)
    picks: Picks = [None] * len(keys)
    # A few items with the same choices are variants of one, and would merely teach each other's key.
    offered = Counter(map(frozenset, words))
    variants = {each for each, count in offered.items() if count <= _MOST_VARIANTS}
    first = {each if each in variants else row: row for row, each in enumerate(map(frozenset, words))}
    for row in random.Random(0).sample(list(first.values()), len(first)):
        own, share = words[row], 1 / len(words[row])
        picks[row] = _best([math.fsum(map(weight.__getitem__, choice)) for choice in own])
        for word in own[keys[row]]:
            seen[word] += 1
        for choice in own:
            for word in choice:
                expected[word] += share
                weight[word] = math.log(seen[word] / expected[word])
    return Shortcut(WORDS, "the choice whose words are often in keys", picks)


def telling_words(words: Sequence[Sequence[frozenset[str]]], keys: Sequence[int], most: int) -> list[str]:
    in_keys = Counter(word for own, key in zip(words, keys, strict=True) for word in own[key])
    expected: dict[str, float] = defaultdict(float)
    for own in words:
        for word in (word for choice in own for word in choice):
            expected[word] += 1 / len(own)
    surprise = {word: (count - expected[word]) / math.sqrt(expected[word] + 1) for word, count in in_keys.items()}
    return sorted(surprise, key=lambda word: (-surprise[word], word))[:most]


def _only(values: Sequence[object], wanted: object) -> int | None:
    return values.index(wanted) if values.count(wanted) == 1 else None


def _best(scores: Sequence[float]) -> int | None:
    return _only(scores, max(scores))
