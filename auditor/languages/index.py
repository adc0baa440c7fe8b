"""An outline, looked up by one word of a dotted name. It reads only the function bodies that could hold the word."""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter

from auditor.core.observations import Reason, Unknowable
from auditor.languages.outline import MEMBER, Body, Definition, Reference, Sketch

ReadBody = Callable[[int], Body | None]
WordLines = Callable[[str], Iterator[int]]

_LINE = attrgetter("line")


class OutlineIndex:
    def __init__(self, sketch: Sketch, read_body: ReadBody, word_lines: WordLines) -> None:
        self.imports = sketch.outline.imports
        # Not those inside a function whose body is read on demand.
        self.outer_definitions = sketch.outline.definitions
        self.damage = sketch.outline.damage
        self._sketch = sketch
        self._read_body = read_body
        self._word_lines = word_lines

    def references(self, word: str) -> Iterator[Reference]:
        """In line order. The empty word finds those to relative imports."""
        bodies = self._bodies(self._bodies_naming(self._spellings(word)))
        inside = (each for body in bodies for each in _with_part(body.references, word))
        outside = self.outer_references(word)
        return heapq.merge(outside, inside, key=_LINE) if outside else inside

    def outer_references(self, word: str) -> list[Reference]:
        """Without reading a function's body."""
        return _with_part(self._sketch.outline.references, word)

    def all_references(self) -> Iterator[Reference]:
        inside = (each for body in self._bodies(range(len(self._sketch.bodies))) for each in body.references)
        return heapq.merge(self._sketch.outline.references, inside, key=_LINE)

    def references_within(self, first: int, last: int) -> list[Reference]:
        bodies = self._bodies(self._bodies_at(range(first, last + 1)))
        parts = [self._sketch.outline.references, *(body.references for body in bodies)]
        return [each for part in parts for each in part if first <= each.line <= last]

    def definitions(self, word: str) -> Iterator[Definition]:
        """Those whose own name is the word, the outer ones first."""
        yield from self._definitions.get(word, ())
        for body in self._bodies(self._bodies_naming([word])):
            yield from (each for each in body.definitions if each.name.rpartition(".")[2] == word)

    def outer_named(self, word: str) -> Sequence[Definition]:
        """Those whose own name is the word, without reading a function's body."""
        return self._definitions.get(word, ())

    def _bodies(self, numbers: Iterable[int]) -> Iterator[Body]:
        for number in numbers:
            body = self._read_body(number)
            if body is None:
                raise Unknowable(
                    Reason.SYNTAX_ERROR, f"line {self._sketch.bodies[number][0]} is nested too deeply to read"
                )
            yield body

    def _bodies_naming(self, spellings: Sequence[str]) -> Iterator[int]:
        lines = [self._word_lines(each) for each in spellings if each] if self._sketch.bodies else []
        return self._bodies_at(lines[0] if len(lines) == 1 else heapq.merge(*lines))

    def _bodies_at(self, lines: Iterable[int]) -> Iterator[int]:
        last = -1
        for line in lines:
            number = bisect_right(self._first_lines, line) - 1
            if number > last and line <= self._sketch.bodies[number][1]:
                last = number
                yield number

    def _spellings(self, word: str) -> list[str]:
        """The word, and each name that an import or assignment made stand for it."""
        spellings = [word]
        for spelling in spellings:
            spellings += [name for name in self._aliases.get(spelling, ()) if name not in spellings]
        return spellings

    @cached_property
    def _first_lines(self) -> list[int]:
        return [first for first, _ in self._sketch.bodies]

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        by_part = defaultdict(list)
        for name, target in self._sketch.aliases:
            for part in target.split("."):
                by_part[part].append(name)
        return by_part

    @cached_property
    def _definitions(self) -> dict[str, list[Definition]]:
        by_word = defaultdict(list)
        for definition in self.outer_definitions:
            by_word[definition.name.rpartition(".")[2]].append(definition)
        return by_word


def _with_part(references: Sequence[Reference], word: str) -> list[Reference]:
    return [each for each in references if (word in each.name or word in each.written) and _has_part(each, word)]


def _has_part(reference: Reference, word: str) -> bool:
    if word in (reference.written or reference.name).split("."):
        return True
    # `self.save` reads as `Store.save`, without the code naming `Store`.
    return reference.origin != MEMBER and word in reference.name.split(".")
