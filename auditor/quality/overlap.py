"""`overlap`: rows that are also, or nearly, in another dataset.

A near copy differs by a few words. Each changed word spoils two pairs of neighbouring words at most, so a copy with k
changes keeps one of any 2k + 1 pairs. A row is therefore compared only with those that hold one of its rarest pairs.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from auditor.answers.choice import answer_texts
from auditor.answers.text import plain
from auditor.core.errors import counted
from auditor.core.facts import Fact, in_play
from auditor.core.findings import Finding, Severity
from auditor.datasets.dataset import Dataset
from auditor.quality.item_text import quoted
from auditor.results.findings import WitnessLine
from auditor.rules.builtin import finding

Words = tuple[int, ...]

# A word, a character of a script with no spaces, or a sign that can change the meaning, as in 2+3.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"\d+(?:[.,]\d+)+|[^\W{_UNSPACED}]+|[^\s.,;:?!'\"‘’“”。？，]")
_CHANGED_SHARE, _MOST_CHANGES = 0.15, 12
# Below the first, only an exact copy counts. Below the second, one word makes another question, unless the key stays.
_FEWEST_WORDS, _LONG = 6, 20
# Rows made from one template share all their pairs of words, and would all be compared with each other.
_MOST_CANDIDATES = 200
_ADVICE = "Take it out of one of the two, or report scores with and without the rows that overlap."


class _Row(NamedTuple):
    fact: Fact
    question: Words
    # The question and then the choices, in an order of their own.
    words: Words
    # What it is asked about: a passage, or a fact's subject.
    about: Words


class _Vocabulary:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count(1).__next__)
        self._passages: dict[str, Words] = {}

    def row(self, fact: Fact) -> _Row:
        claim = fact.claim
        about = claim.context or " ".join(filter(None, (claim.subject, claim.repo, claim.rev)))
        if about not in self._passages:
            self._passages[about] = self._words(about)
        question = self._words(claim.text)
        choices = chain.from_iterable(map(self._words, sorted(map(plain, claim.choices))))
        return _Row(fact, question, (*question, *choices), self._passages[about])

    def _words(self, text: str) -> Words:
        text = text if text.isascii() else unicodedata.normalize("NFKC", text)
        return tuple(map(self._numbers.__getitem__, _WORD.findall(text.casefold())))


class _Index:
    def __init__(self, rows: Sequence[_Row]) -> None:
        self._rows = rows
        self._exact = {(row.words, row.about): row for row in reversed(rows)}
        self._by_question: dict[Words, list[_Row]] = defaultdict(list)
        for row in rows:
            self._by_question[row.question].append(row)
        pairs = _pairs(chain.from_iterable((*row.words, 0) for row in rows))
        order = np.argsort(pairs, kind="stable")
        self._pairs = pairs[order]
        self._owners = np.repeat(np.arange(len(rows), dtype=np.int32), [len(row.words) + 1 for row in rows])[order]

    def copy_of(self, row: _Row) -> tuple[_Row, str] | None:
        """The closest copy, and how it differs."""
        if exact := self._exact.get((row.words, row.about)):
            return exact, ""
        most = min(_MOST_CHANGES, max(1, int(_CHANGED_SHARE * len(row.words)))) * (len(row.words) >= _FEWEST_WORDS)
        same_question = self._by_question.get(row.question, [])[:_MOST_CANDIDATES]
        others = chain(same_question, self._candidates(row, most) if most else ())
        near = [(changes, other) for other in others if (changes := _changes(row, other, most)) <= most]
        for changes, other in sorted(near, key=lambda pair: (pair[0], pair[1].fact.row)):
            if _same_subject(row, other) and (not changes or len(row.words) >= _LONG or _same_key(row, other)):
                return other, f"but for {counted(changes, 'word')}" if changes else "but for its passage"
        for other in same_question if len(row.question) >= _FEWEST_WORDS else ():
            if _same_subject(row, other) and _same_key(row, other):
                return other, "with the same key among other choices"
        return None

    def _candidates(self, row: _Row, changes: int) -> Iterator[_Row]:
        pairs = _pairs(iter((*row.words, 0)))
        starts, ends = (np.searchsorted(self._pairs, pairs, side) for side in ("left", "right"))
        rarest = np.argsort(ends - starts, kind="stable")[: 2 * changes + 1].tolist()
        owners = [self._owners[starts[at] : min(ends[at], starts[at] + _MOST_CANDIDATES)] for at in rarest]
        return map(self._rows.__getitem__, dict.fromkeys(np.concatenate(owners)[:_MOST_CANDIDATES].tolist()))


def overlaps(dataset: Dataset, other: Dataset) -> Iterator[Finding]:
    vocabulary = _Vocabulary()
    index = _Index([vocabulary.row(fact) for fact in other.facts])
    for row in map(vocabulary.row, in_play(dataset.facts)):
        if row.question and (found := index.copy_of(row)):
            (twin, *_), difference = found
            path, line = other.table.place(twin.row)
            copy = finding(
                "overlap",
                f"{row.fact.id} is also in {other.name}, as {twin.id}{difference and f', {difference}'}: "
                f"{quoted(row.fact.claim.text)}",
                (row.fact.id,),
                field="question" if row.fact.key else "claim",
                witnesses=[WitnessLine(path, line or 1, quoted(twin.claim.text)[1:-1])],
                advice=_ADVICE,
                against=other.name,
                against_id=twin.id,
                exact=not difference,
            )
            yield replace(copy, severity=Severity.WARNING) if difference else copy


def _pairs(words: Iterator[int]) -> np.ndarray[tuple[int, ...], np.dtype[np.int64]]:
    """Each word with the one before it, as one number. A 0 stands before and after a row."""
    numbers = np.fromiter(chain([0], words), np.int64)
    return numbers[:-1] << 32 | numbers[1:]


def _changes(row: _Row, other: _Row, most: int) -> int:
    return Levenshtein.distance(row.words, other.words, score_cutoff=most)


def _same_subject(row: _Row, other: _Row) -> bool:
    """One split may leave the passage out. Then only a question long enough to stand alone is the same question."""
    if not (row.about and other.about):
        return row.about == other.about or (len(row.words) >= _FEWEST_WORDS and _same_key(row, other))
    most = int(_CHANGED_SHARE * len(row.about))
    return Levenshtein.distance(row.about, other.about, score_cutoff=most) <= most


def _same_key(row: _Row, other: _Row) -> bool:
    """True and false are too few for their being the same to mean anything."""
    one, two = ({plain(text) for text in answer_texts(each.fact) if isinstance(text, str)} for each in (row, other))
    return bool(one & two)
