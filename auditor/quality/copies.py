"""Which texts of one list are also, or nearly, in another.

A near copy differs by a few words. Each changed word spoils two pairs of neighbouring words at most, so a copy with k
changes keeps one of any 2k + 1 pairs. A row is therefore compared only with those that hold one of its rarest pairs.
Among the rows of one template, only the words in which they differ from each other make a copy.
"""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from auditor.answers.text import plain
from auditor.core import limits
from auditor.core.errors import counted

Words = tuple[int, ...]
Numbers = NDArray[np.int64]
# A question, its choices, what it is about, and its accepted answers. A plain tuple is quick to send to a worker.
Texts = tuple[str, Sequence[str], str, Sequence[object]]
# A position in each list, and how the two differ. Nothing, for an exact copy.
Copy = tuple[int, int, str]

# A word, a character of a script with no spaces, or a sign that can change the meaning, as in 2+3.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_PUNCTUATION = ".,;:?!'\""
_WORD = re.compile(rf"[^\W{_UNSPACED}]+|[^\s{_PUNCTUATION}‘’“”。？，]")
# Most texts have only these, and are split as bytes.
_PLAIN = (string.ascii_letters + string.digits + "_" + string.whitespace + _PUNCTUATION).encode()
_FOLDED = bytes.maketrans(_PUNCTUATION.encode(), b" " * len(_PUNCTUATION)).lower()
_CHANGED_SHARE, _MOST_CHANGES = 0.15, 12
# Below the first, only an exact copy counts. Below the second, one word makes another question, unless the key stays.
_FEWEST_WORDS, _LONG = 6, 20
_FEWEST_IN_A_QUESTION = 4
_STOCK_KEY = re.compile(r"(?:all|none|both|neither)\b.*|true|false|yes|no")
# Rows made from one template share all their pairs of words, and would all be compared with each other.
_MOST_CANDIDATES = 200
_SIBLINGS_TRIED, _FEWEST_SIBLINGS, _TWINS_TRIED = 12, 3, 5
_BATCH = 10_000
_ROW_BITS = limits.TABLE_CELLS.bit_length()
_PAIR_MASK, _SCATTER = (1 << 63 - _ROW_BITS) - 1, 0x9E3779B1


class _Row(NamedTuple):
    position: int
    answers: Sequence[object]
    question: Words
    # The question and then the choices, in an order of their own.
    words: Words
    # What it is asked about: a passage, or a fact's subject.
    about: Words


class _Vocabulary:
    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = defaultdict(count(1).__next__)
        self._passages: dict[str, Words] = {}

    def row(self, position: int, texts: Texts) -> _Row:
        asked, offered, about, answers = texts
        if about not in self._passages:
            self._passages[about] = self._words(about)
        question = self._words(asked)
        choices = self._words(" ".join(sorted(map(str.strip, map(str.casefold, offered)))))
        return _Row(position, answers, question, question + choices, self._passages[about])

    def _words(self, text: str) -> Words:
        data = text.encode(errors="replace")
        if text.isascii() and not data.translate(None, _PLAIN):
            words = data.translate(_FOLDED).split()
        else:
            spaced = " ".join(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))
            words = spaced.encode(errors="surrogatepass").split()
        return tuple(map(self._numbers.__getitem__, words))


class _Index:
    def __init__(self, rows: Sequence[_Row]) -> None:
        self._rows = rows
        self._exact = {(row.words, row.about): row for row in reversed(rows)}
        self._by_question: dict[Words, list[_Row]] = defaultdict(list)
        for row in rows:
            self._by_question[row.question].append(row)
        self._slots: dict[int, set[int]] = {}
        pairs, sizes = _pairs(rows)
        # Sorting each pair and its row as one number is several times faster than an argsort.
        owned = np.sort(pairs << _ROW_BITS | np.repeat(np.arange(len(rows)), sizes))
        self._pairs, self._owners = owned >> _ROW_BITS, (owned % (1 << _ROW_BITS)).astype(np.int32)

    def copies(self, rows: Sequence[_Row]) -> Iterator[Copy]:
        """Each row that has a copy here, the closest one, and how that differs."""
        pairs, sizes = _pairs(rows)
        distinct, places = np.unique(pairs, return_inverse=True)
        starts, ends = (np.searchsorted(self._pairs, distinct, side)[places] for side in ("left", "right"))
        firsts = np.cumsum(sizes) - sizes
        unknown = np.add.reduceat(starts == ends, firsts, dtype=np.int64)
        for row, first, size, new in zip(rows, firsts.tolist(), sizes.tolist(), unknown.tolist(), strict=True):
            most = min(_MOST_CHANGES, max(1, int(_CHANGED_SHARE * len(row.words)))) * (len(row.words) >= _FEWEST_WORDS)
            own = slice(first, first + size)
            candidates = self._candidates(starts[own], ends[own], most) if most and new <= 2 * most else ()
            if row.question and (found := self._closest(row, candidates, most)):
                yield row.position, found[0].position, found[1]

    def _closest(self, row: _Row, candidates: Iterable[_Row], most: int) -> tuple[_Row, str] | None:
        if exact := self._exact.get((row.words, row.about)):
            return exact, ""
        same_question = self._by_question.get(row.question, [])[:_MOST_CANDIDATES]
        others = chain(same_question, candidates)
        near = [(changes, other) for other in others if (changes := _changes(row, other, most)) <= most]
        alike = (
            (changes, other)
            for changes, other in sorted(near, key=lambda pair: (pair[0], pair[1].position))
            if _same_subject(row, other) and (not changes or len(row.words) >= _LONG or _same_key(row, other))
        )
        for changes, other in islice(alike, _TWINS_TRIED):
            if not changes or self._fills_template_alike(row, other):
                return other, f"but for {counted(changes, 'word')}" if changes else "but for its passage"
        for other in same_question if len(row.question) >= _FEWEST_IN_A_QUESTION else ():
            if _same_subject(row, other) and _same_key(row, other):
                return other, "with the same key among other choices"
        return None

    def _fills_template_alike(self, row: _Row, twin: _Row) -> bool:
        if twin.position not in self._slots:
            self._slots[twin.position] = self._slots_of(twin)
        slots = self._slots[twin.position]
        changed = len(slots & _changed_places(twin, row))
        return not changed or (changed <= _CHANGED_SHARE * len(slots) and (len(slots) >= _LONG or _same_key(row, twin)))

    def _slots_of(self, row: _Row) -> set[int]:
        """The places at which it differs from the other rows of its template. None, where it has no template."""
        pairs, _ = _pairs([row])
        starts, ends = (np.searchsorted(self._pairs, pairs, side) for side in ("left", "right"))
        # Most of a near copy is the template, so a pair that is fairly common in it is one of the template's.
        typical = np.argsort(ends - starts)[len(pairs) * 2 // 3]
        owners = self._owners[starts[typical] : ends[typical]]
        others = {self._rows[at].words: self._rows[at] for at in owners[:: 1 + len(owners) // _SIBLINGS_TRIED].tolist()}
        most = len(row.words) // 2
        siblings = [other for other in others.values() if 0 < _changes(row, other, most) <= most]
        if len(siblings) < _FEWEST_SIBLINGS:
            return set()
        return set().union(*(_changed_places(row, other) for other in siblings))

    def _candidates(self, starts: Numbers, ends: Numbers, changes: int) -> Iterator[_Row]:
        rarest = np.argsort(ends - starts, kind="stable")[: 2 * changes + 1].tolist()
        owners = [self._owners[starts[at] : min(ends[at], starts[at] + _MOST_CANDIDATES)] for at in rarest]
        return map(self._rows.__getitem__, dict.fromkeys(np.concatenate(owners)[:_MOST_CANDIDATES].tolist()))


def find_copies(own: Sequence[Texts], others: Sequence[Texts]) -> list[Copy]:
    vocabulary = _Vocabulary()
    index = _Index(list(map(vocabulary.row, count(), others)))
    batches = (map(vocabulary.row, count(at), own[at : at + _BATCH]) for at in range(0, len(own), _BATCH))
    return [copy for batch in batches for copy in index.copies(list(batch))]


def _pairs(rows: Sequence[_Row]) -> tuple[Numbers, Numbers]:
    """Each word with the one before it, as one number, and how many each row has. A 0 stands between rows.

    Two pairs may share a number, which only adds a candidate.
    """
    words = np.fromiter(chain([0], chain.from_iterable((*row.words, 0) for row in rows)), np.int64)
    return (words[:-1] * _SCATTER + words[1:]) & _PAIR_MASK, np.array([len(row.words) + 1 for row in rows])


def _changes(row: _Row, other: _Row, most: int) -> int:
    return Levenshtein.distance(row.words, other.words, score_cutoff=most)


def _changed_places(row: _Row, other: _Row) -> set[int]:
    return {edit[1] for edit in Levenshtein.editops(row.words, other.words).as_list()}


def _same_subject(row: _Row, other: _Row) -> bool:
    """One split may leave the passage out. Then only a question long enough to stand alone is the same question."""
    if not (row.about and other.about):
        return row.about == other.about or (len(row.words) >= _FEWEST_WORDS and _same_key(row, other))
    most = int(_CHANGED_SHARE * len(row.about))
    return Levenshtein.distance(row.about, other.about, score_cutoff=most) <= most


def _same_key(row: _Row, other: _Row) -> bool:
    """That two keys are both true, or both "all of the above", means nothing."""
    one, two = ({plain(text) for text in each.answers if isinstance(text, str)} for each in (row, other))
    return any(not _STOCK_KEY.fullmatch(text) for text in one & two)
