"""Which texts of one list are also, or nearly, in another.

A near copy differs by a few words. Each changed word spoils two pairs of neighbouring words at most, so a copy with k
changes keeps one of any 2k + 1 pairs. A row is therefore compared only with those that hold one of its rarest pairs.
Among the rows of one template, only the words in which they differ from each other make a copy.
"""

import re
import string
import struct
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, filterfalse, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from auditor.answers.text import plain
from auditor.core import limits
from auditor.core.errors import counted

# A character for each word, which is small and quick to compare. Numbers, once the characters have run out.
Words = str | tuple[int, ...]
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
# From so many rows, any few siblings show the same slots, so those are worked out once.
_LARGE_TEMPLATE = 5_000
_BATCH = 2_000
_NO_WORD = bytes(4)
_ROW_BITS = limits.TABLE_CELLS.bit_length()
_PAIR_MASK, _SCATTER = (1 << 63 - _ROW_BITS) - 1, 0x9E3779B1


class _Row(NamedTuple):
    position: int
    # Its accepted answers, but for those that unrelated items share, such as true or "all of the above".
    keys: tuple[str, ...]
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
            self._passages[about] = _packed(self._words(about))
        numbers = self._words(asked)
        question = words = _packed(numbers)
        if offered:
            words = _packed(numbers + self._words(" ".join(sorted(map(str.strip, map(str.casefold, offered))))))
        keys = tuple(filterfalse(_STOCK_KEY.fullmatch, [plain(each) for each in answers if isinstance(each, str)]))
        return _Row(position, keys, question, words, self._passages[about])

    def _words(self, text: str) -> list[int]:
        data = text.encode(errors="replace")
        if text.isascii() and not data.translate(None, _PLAIN):
            words = data.translate(_FOLDED).split()
        else:
            spaced = " ".join(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))
            words = spaced.encode(errors="surrogatepass").split()
        return list(map(self._numbers.__getitem__, words))


class _Index:
    def __init__(self, rows: Sequence[_Row]) -> None:
        self._rows = rows
        self._words = np.fromiter((row.words for row in rows), object, len(rows))
        self._by_question: dict[Words, list[int]] = defaultdict(list)
        self._exact = {(row.words, row.about): row for row in reversed(rows)}
        for row in rows:
            self._by_question[row.question].append(row.position)
        self._slots: dict[int, tuple[int, ...]] = {}
        # By its length, the latest row that was found to be of a large template.
        self._models: dict[int, _Row] = {}
        # Sorting each pair and its row as one number is several times faster than an argsort.
        self._pairs = np.empty(sum(len(row.words) + 1 for row in rows), np.int64)
        done = 0
        for start in range(0, len(rows), _BATCH):
            pairs, sizes = _pairs(rows[start : start + _BATCH])
            self._pairs[done : done + len(pairs)] = pairs << _ROW_BITS | np.repeat(start + np.arange(len(sizes)), sizes)
            done += len(pairs)
        self._pairs.sort()
        self._owners = self._pairs.astype(np.int32)
        self._owners &= (1 << _ROW_BITS) - 1
        self._pairs >>= _ROW_BITS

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
            candidates = self._candidates(starts[own], ends[own], most) if most and new <= 2 * most else []
            if row.question and (found := self._closest(row, candidates, most)):
                yield row.position, found[0].position, found[1]

    def _closest(self, row: _Row, candidates: list[int], most: int) -> tuple[_Row, str] | None:
        if exact := self._exact.get((row.words, row.about)):
            return exact, ""
        same_question = self._by_question.get(row.question, [])[:_MOST_CANDIDATES]
        alike = (
            (changes, other)
            for changes, other in self._near(row, sorted({*same_question, *candidates}), most)
            if (not changes or len(row.words) >= _LONG or _same_key(row, other)) and _same_subject(row, other)
        )
        for changes, other in islice(alike, _TWINS_TRIED):
            if not changes or self._fills_template_alike(row, other):
                return other, f"but for {counted(changes, 'word')}" if changes else "but for its passage"
        for other in map(self._rows.__getitem__, same_question) if len(row.question) >= _FEWEST_IN_A_QUESTION else ():
            if _same_key(row, other) and _same_subject(row, other):
                return other, "with the same key among other choices"
        return None

    def _near(self, row: _Row, positions: list[int], most: int) -> Iterator[tuple[int, _Row]]:
        """Those within so many changes, the closest first."""
        if positions:
            texts = self._words[positions].tolist()
            for _, changes, at in process.extract(
                row.words, texts, scorer=Levenshtein.distance, score_cutoff=most, limit=None
            ):
                yield changes, self._rows[positions[at]]

    def _fills_template_alike(self, row: _Row, twin: _Row) -> bool:
        if twin.position not in self._slots:
            self._slots[twin.position] = self._known_slots(twin) or self._slots_of(twin)
        slots = self._slots[twin.position]
        changed = len(_changed_places(twin, row).intersection(slots))
        return not changed or (changed <= _CHANGED_SHARE * len(slots) and (len(slots) >= _LONG or _same_key(row, twin)))

    def _known_slots(self, row: _Row) -> tuple[int, ...]:
        """A row that differs from a model only in the model's few slots is of the same template."""
        if not (model := self._models.get(len(row.words))):
            return ()
        slots = self._slots[model.position]
        return slots if 2 * len(slots) <= len(row.words) and _changed_places(model, row).issubset(slots) else ()

    def _slots_of(self, row: _Row) -> tuple[int, ...]:
        """The places at which it differs from the other rows of its template. None, where it has no template."""
        pairs, _ = _pairs([row])
        starts, ends = (self._pairs.searchsorted(pairs, side) for side in ("left", "right"))
        # Most of a near copy is the template, so a pair that is fairly common in it is one of the template's.
        typical = (ends - starts).argsort()[len(pairs) * 2 // 3]
        owners = self._owners[starts[typical] : ends[typical]]
        others = {self._words[at]: at for at in owners[:: 1 + len(owners) // _SIBLINGS_TRIED].tolist()}
        siblings = [other for changes, other in self._near(row, [*others.values()], len(row.words) // 2) if changes]
        if len(siblings) < _FEWEST_SIBLINGS:
            return ()
        if len(owners) >= _LARGE_TEMPLATE:
            self._models[len(row.words)] = row
        return tuple(set().union(*(_changed_places(row, other) for other in siblings)))

    def _candidates(self, starts: Numbers, ends: Numbers, changes: int) -> list[int]:
        found: list[int] = []
        for at in (ends - starts).argsort(kind="stable")[: 2 * changes + 1].tolist():
            found += self._owners[starts[at] : ends[at]][: _MOST_CANDIDATES - len(found)].tolist()
            if len(found) == _MOST_CANDIDATES:
                break
        return found


def find_copies(own: Sequence[Texts], others: Sequence[Texts]) -> list[Copy]:
    vocabulary = _Vocabulary()
    index = _Index(list(map(vocabulary.row, count(), others)))
    batches = (map(vocabulary.row, count(at), own[at : at + _BATCH]) for at in range(0, len(own), _BATCH))
    return [copy for batch in batches for copy in index.copies(list(batch))]


def _pairs(rows: Sequence[_Row]) -> tuple[Numbers, Numbers]:
    """Each word with the one before it, as one number, and how many each row has. A 0 stands between rows.

    Two pairs may share a number, which only adds a candidate.
    """
    data = _NO_WORD.join([b"", *(_unpacked(row.words) for row in rows), b""])
    words = np.frombuffer(data, "<u4").astype(np.int64)
    return (words[:-1] * _SCATTER + words[1:]) & _PAIR_MASK, np.array([len(row.words) + 1 for row in rows])


def _packed(numbers: Sequence[int]) -> Words:
    try:
        return struct.pack(f"<{len(numbers)}I", *numbers).decode("utf-32-le", "surrogatepass")
    except UnicodeDecodeError:
        return tuple(numbers)


def _unpacked(words: Words) -> bytes:
    """Four bytes for each word."""
    if isinstance(words, str):
        return words.encode("utf-32-le", "surrogatepass")
    return struct.pack(f"<{len(words)}I", *words)


def _changed_places(row: _Row, other: _Row) -> set[int]:
    return {edit[1] for edit in Levenshtein.editops(row.words, other.words).as_list()}


def _same_subject(row: _Row, other: _Row) -> bool:
    """One split may leave the passage out. Then only a question long enough to stand alone is the same question."""
    if not (row.about and other.about):
        return row.about == other.about or (len(row.words) >= _FEWEST_WORDS and _same_key(row, other))
    most = int(_CHANGED_SHARE * len(row.about))
    return Levenshtein.distance(row.about, other.about, score_cutoff=most) <= most


def _same_key(row: _Row, other: _Row) -> bool:
    return any(map(other.keys.__contains__, row.keys))
