"""Ways to pick a choice without reading the question. Each picks one choice of an item, or passes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from auditor.answers.choice import letter

POSITION, LENGTH, FORMATTING, WORDS = "position", "length", "formatting", "words"
PASS = -1

Numbers = NDArray[np.int64]

_WORD = re.compile(r"\w+")
_MOST_WORDS = 30
_MOST_POSITIONS = 26
_MOST_VARIANTS = 10
_MARKS: dict[str, Callable[[str], object]] = {
    "a leading space": re.compile(r"\s").match,
    "a trailing space": lambda text: text[-1:].isspace(),
    "a capital at its start": re.compile(r"\s*[A-Z]").match,
    "capitals throughout": str.isupper,
    "a full stop at its end": lambda text: text.rstrip().endswith("."),
    "a digit": re.compile(r"\d").search,
    "a comma": lambda text: "," in text,
    "brackets": re.compile(r"[(\[]").search,
    "quotes or markup": re.compile(r"[\"“*`$\\]").search,
    "a double space or a line break": lambda text: "  " in (inner := text.strip()) or "\n" in inner,
    "a character outside ASCII": lambda text: not text.isascii(),
}


class Shortcut(NamedTuple):
    signal: str
    # What is picked, as a phrase.
    name: str
    # For each item, the position of the choice that is picked, or PASS.
    picks: Numbers


class Offers:
    """The choices of many items, end to end."""

    def __init__(self, items: Sequence[Sequence[str]]) -> None:
        self._items = items
        self._texts = list(chain.from_iterable(items))
        self.sizes = np.array(list(map(len, items)))
        self._firsts = np.cumsum(self.sizes) - self.sizes
        self._item_of = np.repeat(np.arange(len(items)), self.sizes)
        self._positions = np.arange(len(self._texts)) - self._firsts[self._item_of]
        self._read_words()

    def fixed_shortcuts(self) -> Iterator[Shortcut]:
        """Those that need no key."""
        for position in range(min(self.sizes.max(), _MOST_POSITIONS)):
            yield Shortcut(POSITION, f"choice {letter(position)}", np.where(position < self.sizes, position, PASS))
        if self.sizes.min() < self.sizes.max():
            yield Shortcut(POSITION, "the last choice", self.sizes - 1)
        lengths = np.array(list(map(len, map(str.strip, self._texts))))
        yield Shortcut(LENGTH, "the longest choice", self._best(lengths))
        yield Shortcut(LENGTH, "the shortest choice", self._best(-lengths))
        for phrase, test in _MARKS.items():
            marks = np.fromiter(map(bool, map(test, self._texts)), np.bool_, len(self._texts))
            yield Shortcut(FORMATTING, f"the only choice with {phrase}", self._only(marks))
            yield Shortcut(FORMATTING, f"the only choice without {phrase}", self._only(~marks))

    def learnt_words(self, keys: Numbers, groups: Numbers) -> Shortcut:
        """Each pick is learnt from earlier items of its group alone, so on random keys it is right by chance."""
        items = self._item_of[self._choices]
        turns = np.random.default_rng(0).permutation(len(keys))[items]
        words = groups[items] * len(self._vocabulary) + self._words
        order = np.argsort(words * len(keys) + turns)
        items, choices, words = items[order], self._choices[order], words[order]
        places = np.arange(len(order))
        new_word = np.diff(words, prepend=-1) != 0
        word_starts = np.maximum.accumulate(places * new_word)
        item_starts = np.maximum.accumulate(places * (new_word | (np.diff(items, prepend=-1) != 0)))

        def earlier(amounts: NDArray[Any]) -> Any:
            totals = np.concatenate([[0.0], np.cumsum(amounts)])
            return 1 + totals[item_starts] - totals[word_starts]

        weights = np.log(earlier(self._positions[choices] == keys[items]) / earlier(1 / self.sizes[items]))
        scores = np.bincount(choices, weights, len(self._texts)).round(6)
        return Shortcut(WORDS, "the choice whose words are often in keys", self._best(scores))

    def telling_words(self, keys: Numbers, rows: Numbers, most: int) -> list[str]:
        within = np.isin(self._item_of[self._choices], rows)
        choices, words = self._choices[within], self._words[within]
        items = self._item_of[choices]
        seen, expected = (
            np.bincount(words, each) for each in (self._positions[choices] == keys[items], 1 / self.sizes[items])
        )
        surprise = (seen - expected) / np.sqrt(expected + 1)
        return [self._vocabulary[at] for at in np.argsort(-surprise, kind="stable")[:most] if surprise[at] > 0]

    def _read_words(self) -> None:
        """Each word of each choice, but for the words that all of an item's choices have."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        sizes: list[int] = []

        def each_word() -> Iterator[int]:
            for text in self._texts:
                own = dict.fromkeys(_WORD.findall(text.casefold())[:_MOST_WORDS])
                sizes.append(len(own))
                yield from map(numbers.__getitem__, own)

        words = np.fromiter(each_word(), np.int64)
        choices = np.repeat(np.arange(len(sizes)), sizes)
        items = self._item_of[choices]
        _, places, counts = np.unique(items * len(numbers) + words, return_inverse=True, return_counts=True)
        kept = (counts[places] < self.sizes[items]) & self._are_unlike()[items]
        self._vocabulary, self._words, self._choices = list(numbers), words[kept], choices[kept]

    def _are_unlike(self) -> NDArray[np.bool_]:
        """A few items with the same choices are variants of one, and would merely teach each other's key."""
        offered = list(map(frozenset, self._items))
        counts, last = Counter(offered), {each: row for row, each in enumerate(offered)}
        return np.array([last[each] == row or counts[each] > _MOST_VARIANTS for row, each in enumerate(offered)])

    def _best(self, scores: NDArray[Any]) -> Numbers:
        return self._only(scores == np.maximum.reduceat(scores, self._firsts)[self._item_of])

    def _only(self, marks: NDArray[np.bool_]) -> Numbers:
        alone = np.add.reduceat(marks, self._firsts, dtype=np.int64) == 1
        return np.where(alone, np.add.reduceat(marks * self._positions, self._firsts), PASS)
