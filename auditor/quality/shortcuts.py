"""Ways to pick a choice without reading the question. Each picks one choice of an item, or passes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count, pairwise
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
# In items.
_BATCH = 5_000
_MOST_SHARES = 16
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
        turns, scores = np.random.default_rng(0).permutation(len(keys)), np.zeros(len(self._texts))
        # No word's weight depends on another's, so a few at a time keep the arrays small.
        shares = min(_MOST_SHARES, 1 + len(keys) // _BATCH)
        share_of = self._words % shares
        for own in (share_of == share for share in range(shares)):
            choices = self._choices[own]
            words = groups[self._item_of[choices]] * len(self._vocabulary) + self._words[own]
            order = np.argsort(words * len(keys) + turns[self._item_of[choices]])
            scores += np.bincount(choices[order], self._weights(words[order], choices[order], keys), len(scores))
        return Shortcut(WORDS, "the choice whose words are often in keys", self._best(scores.round(6)))

    def _weights(self, words: Numbers, choices: Numbers, keys: Numbers) -> Any:
        """How much more often than by chance each word was in a key before. They are in order of word, then turn."""
        items, places = self._item_of[choices], np.arange(len(words))
        new_word = np.diff(words, prepend=-1) != 0
        word_starts = np.maximum.accumulate(places * new_word)
        item_starts = np.maximum.accumulate(places * (new_word | (np.diff(items, prepend=-1) != 0)))

        def earlier(amounts: NDArray[Any]) -> Any:
            totals = np.concatenate([[0.0], np.cumsum(amounts)])
            return 1 + totals[item_starts] - totals[word_starts]

        return np.log(earlier(self._positions[choices] == keys[items]) / earlier(1 / self.sizes[items]))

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
        are_unlike, all_words, all_choices = self._are_unlike(), [], []
        for start, end in pairwise([*self._firsts[::_BATCH].tolist(), len(self._texts)]):
            own = [dict.fromkeys(_WORD.findall(text.casefold())[:_MOST_WORDS]) for text in self._texts[start:end]]
            words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(own)), np.int32)
            choices = np.repeat(np.arange(start, end, dtype=np.int32), list(map(len, own)))
            items = self._item_of[choices]
            _, places, counts = np.unique(items * len(numbers) + words, return_inverse=True, return_counts=True)
            kept = (counts[places] < self.sizes[items]) & are_unlike[items]
            all_words.append(words[kept])
            all_choices.append(choices[kept])
        self._vocabulary = list(numbers)
        self._words, self._choices = np.concatenate(all_words), np.concatenate(all_choices)

    def _are_unlike(self) -> NDArray[np.bool_]:
        """A few items with the same choices are variants of one, and would merely teach each other's key."""
        last: dict[tuple[str, ...], int] = {}
        rows = range(len(self._items))
        lasts = np.array([last.setdefault(tuple(sorted({*self._items[row]})), row) for row in reversed(rows)])[::-1]
        are_unlike: NDArray[np.bool_] = (lasts == np.arange(len(rows))) | (np.bincount(lasts)[lasts] > _MOST_VARIANTS)
        return are_unlike

    def _best(self, scores: NDArray[Any]) -> Numbers:
        return self._only(scores == np.maximum.reduceat(scores, self._firsts)[self._item_of])

    def _only(self, marks: NDArray[np.bool_]) -> Numbers:
        alone = np.add.reduceat(marks, self._firsts, dtype=np.int64) == 1
        return np.where(alone, np.add.reduceat(marks * self._positions, self._firsts), PASS)
