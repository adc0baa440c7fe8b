"""A file, or one symbol of it, and the names that it holds."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from auditor.languages import outline as o
from auditor.languages.source import SourceFile
from auditor.relations.relation import Focus, Relation

# A name, and the line that shows it best.
Site = tuple[str, int]

_WORD = re.compile(r"[^\W\d]\w{0,79}")
_NO_OUTLINE = o.Outline((), (), ())


class Excerpt(NamedTuple):
    file: SourceFile
    symbol: str | None = None

    @property
    def title(self) -> str:
        return f"{self.file.path}::{self.symbol}" if self.symbol else self.file.path

    @property
    def outline(self) -> o.Outline:
        return self.file.outline if self.file.is_analysed else _NO_OUTLINE

    def full_name(self, name: str) -> str:
        return self.file.analyser.full_name(self.file, name)

    def spans(self) -> list[range]:
        """Its lines. A symbol may be defined more than once, or not at all."""
        if self.symbol is None or not self.file.is_analysed:
            return [range(1, len(self.file.lines) + 1)]
        own = [each for each in self.outline.definitions if f".{each.name}".endswith(f".{self.symbol}")]
        exact = [each for each in own if each.name == self.symbol]
        return [range(each.first, each.last + 1) for each in exact or own]

    def within(self, lines: Iterator[int]) -> Iterator[int]:
        spans = self.spans()
        return (line for line in lines if any(line in span for span in spans))

    def definitions(self) -> list[o.Definition]:
        spans = self.spans()
        public = (each for each in self.outline.definitions if each.placement in (o.TOP_LEVEL, o.IN_CLASS, o.GLOBAL))
        return [each for each in public if any(each.line in span for span in spans)]

    def references(self) -> list[o.Reference]:
        spans = self.spans()
        known = (each for each in self.outline.references if each.origin != o.LOCAL)
        return [each for each in known if any(each.line in span for span in spans)]


def is_call(reference: o.Reference) -> bool:
    return reference.role in (o.CALL, o.DECORATOR)


def defined(excerpt: Excerpt) -> Iterator[Site]:
    return ((each.name, each.line) for each in excerpt.definitions())


def imported(excerpt: Excerpt) -> Iterator[Site]:
    spans = excerpt.spans()
    for each in excerpt.outline.imports:
        if each.target and any(each.line in span for span in spans):
            yield excerpt.full_name(each.target), each.line


def called(excerpt: Excerpt) -> Iterator[Site]:
    return ((excerpt.full_name(each.name), each.line) for each in excerpt.references() if is_call(each))


def used(excerpt: Excerpt) -> Iterator[Site]:
    """A name used under an alias is shown where it is imported, which is the line that spells it."""
    for each in excerpt.references():
        if each.role not in (o.ANNOTATION, o.EXPORT):
            line = each.import_line if each.written and each.import_line and not excerpt.symbol else each.line
            yield excerpt.full_name(each.name), line


def named(excerpt: Excerpt) -> Iterator[Site]:
    """An import that is used is left to its uses, or true claims would be known by showing the top of the file."""
    uses = list(used(excerpt))
    roots = {name.partition(".")[0] for name, _ in uses}
    return chain(defined(excerpt), uses, (site for site in imported(excerpt) if site[0] not in roots))


def words(excerpt: Excerpt) -> Iterator[Site]:
    lines, skipped = excerpt.file.lines, excerpt.file.analyser.keywords if excerpt.file.is_analysed else ()
    for span in excerpt.spans():
        for number in span:
            for word in dict.fromkeys(_WORD.findall(lines[number - 1])):
                if word not in skipped:
                    yield word, number


class Vocabulary(NamedTuple):
    """The kind of name that a relation is about."""

    title: str
    sites: Callable[[Excerpt], Iterator[Site]]


DEFINED = Vocabulary("Defined", defined)
IMPORTED = Vocabulary("Imported", imported)
WORDS = Vocabulary("Words", words)
_NAMED = Vocabulary("Named", named)
_BY_FOCUS = {
    Focus.DEFINITIONS: DEFINED,
    Focus.IMPORTS: IMPORTED,
    Focus.CALLS: Vocabulary("Called", called),
    Focus.USES: Vocabulary("Used", used),
    Focus.WORDS: WORDS,
}


def vocabulary_of(relation: Relation | None) -> Vocabulary:
    return _BY_FOCUS[relation.focus] if relation else _NAMED
