"""A file, or one symbol of it, and the names that it holds."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from auditor.core.observations import Unknowable
from auditor.languages import outline as o
from auditor.languages.search import Span
from auditor.languages.shared.scopes import INFERRED, OPAQUE
from auditor.languages.source import SourceFile
from auditor.relations.registry import relation_named
from auditor.relations.relation import Focus, Relation, Statement

# A name, and the line that shows it best.
Site = tuple[str, int]

_WORD = re.compile(r"[^\W\d]\w{0,79}")
_LONGEST_VALUE = 160
_NOT_SHOWN = (o.LOCAL, OPAQUE, INFERRED)
_NO_OUTLINE = o.Outline((), (), ())


class Excerpt(NamedTuple):
    file: SourceFile
    symbol: str | None = None

    @property
    def title(self) -> str:
        return f"{self.file.path}::{self.symbol}" if self.symbol else self.file.path

    @property
    def outline(self) -> o.Outline:
        return self.file.code.outline if self.file.is_analysed else _NO_OUTLINE

    def full_name(self, name: str) -> str:
        return self.file.analyser.full_name(self.file, name)

    def spans(self) -> list[range]:
        """Its lines. A symbol may be defined more than once, or not at all."""
        if self.symbol is None or not self.file.is_analysed:
            return [range(1, len(self.file.lines) + 1)]
        own = [each for each in self.outline.definitions if f".{each.name}".endswith(f".{self.symbol}")]
        exact = [each for each in own if each.name == self.symbol]
        spans = self.file.analyser.spans_of(self.file.code, self.symbol, exact or own)
        return [range(first, last + 1) for first, last in _outermost(spans)]

    def within(self, lines: Iterator[int]) -> Iterator[int]:
        spans = self.spans()
        return (line for line in lines if any(line in span for span in spans))

    def definitions(self) -> list[o.Definition]:
        spans = self.spans()
        public = (each for each in self.outline.definitions if each.placement in (o.TOP_LEVEL, o.IN_CLASS, o.GLOBAL))
        return [each for each in public if any(each.line in span for span in spans)]

    def statements(self, relation: Relation) -> list[Statement]:
        try:
            stated = relation.statements(self.file)
            return [each for each in stated if not self.symbol or f".{self.symbol}." in f".{each.symbol}."]
        except Unknowable:  # The engine reports that, and the gate acts on it.
            return []

    def references(self) -> list[o.Reference]:
        spans = self.spans()
        known = (each for each in self.outline.references if each.origin not in _NOT_SHOWN)
        return [each for each in known if any(each.line in span for span in spans)]


def _outermost(spans: Sequence[Span]) -> list[Span]:
    return [each for each in spans if not any(it != each and it[0] <= each[0] and each[1] <= it[1] for it in spans)]


def is_call(reference: o.Reference) -> bool:
    return reference.role in (o.CALL, o.DECORATOR)


def defined(excerpt: Excerpt) -> Iterator[Site]:
    return ((excerpt.full_name(each.name), each.line) for each in excerpt.definitions())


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


def stated(relation: Relation, excerpt: Excerpt) -> Iterator[Site]:
    """Each with its definition, unless that is the excerpt itself."""
    for symbol, value, line, *_ in excerpt.statements(relation):
        is_own = not symbol or f".{symbol}".endswith(f".{excerpt.symbol}")
        yield clipped(value if is_own else f"{excerpt.full_name(symbol)}: {value}"), line


def clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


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


@cache
def _stated_by(name: str) -> Vocabulary:
    relation = relation_named(name)
    return Vocabulary(relation.caption, partial(stated, relation))


def vocabulary_of(relation: Relation | None) -> Vocabulary:
    if relation and relation.caption:
        return _stated_by(relation.name)
    return _BY_FOCUS[relation.focus] if relation else _NAMED
