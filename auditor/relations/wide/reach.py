"""The definitions through which a function or a class uses things: its file's helpers, its bases and its fields."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auditor.core.observations import Witness
from auditor.languages import outline as o
from auditor.languages.project import Project, Symbol
from auditor.languages.search import Span, within
from auditor.languages.source import SourceFile
from auditor.languages.symbols import Ancestor
from auditor.relations.closed import stands_in_code
from auditor.relations.query import symbol_definitions, symbol_spans

# Nobody calls it a use at the end of a longer chain.
_MOST_STEPS = 3
_MOST_REACHED = 400
_OWN_MEMBER = re.compile(r"\b(?:self|cls|this|super(?:\(\))?)\.(\w+)")
# A class that is only named so does none of the subject's work.
_IDLE = (o.ANNOTATION, o.INSPECT, o.EXPORT)


class Reached(NamedTuple):
    symbol: Symbol
    # The line of each step that leads to it.
    chain: tuple[Witness, ...] = ()
    # Whether it is a field, whose declared type is used.
    is_field: bool = False


def bases_of(project: Project, file: SourceFile, symbol: str) -> list[Ancestor]:
    classes = (each for each in symbol_definitions(project.index(file), symbol) if each.kind == "class")
    return [it for each in classes for it in project.symbols.ancestors(Symbol(file.path, each.name))]


def reached_from(project: Project, file: SourceFile, symbol: str) -> Iterator[Reached]:
    """Nearest first. It begins with the subject itself, if that has parts in other files."""
    own = symbol_definitions(project.index(file), symbol)
    if not own:
        return
    is_class, start = own[0].kind == "class", Symbol(file.path, own[0].name)
    found = {start: Reached(start)}
    if is_class:
        for entry in project.resolver(file.analyser).member_files(file, start.name):
            other = project.file(entry)
            if any(each.name.startswith(f"{start.name}.") for each in project.index(other).outer_definitions):
                found.setdefault(Symbol(entry.path, start.name), Reached(Symbol(entry.path, start.name)))
    queue = list(found.values())
    for reached in queue:
        if reached.symbol != start:
            yield reached
        for onward in _onward(project, reached, is_class) if len(found) < _MOST_REACHED else ():
            if onward.symbol not in found and len(onward.chain) <= _MOST_STEPS:
                found[onward.symbol] = onward
                queue.append(onward)


def _onward(project: Project, reached: Reached, takes_whole_classes: bool) -> Iterator[Reached]:
    (path, name), chain, _ = reached
    file, symbols = project.file_at(path).code, project.symbols
    spans = symbol_spans(file, project.index(file), name)
    if symbols.kind(reached.symbol) == "class":
        fields = (each for each in _members(project, reached.symbol) if each.kind == "variable")
        yield from (Reached(Symbol(path, each.name), chain, is_field=True) for each in fields)
        yield from _inherited(project, reached)
    if len(chain) == _MOST_STEPS:
        return
    for defined_in, definition, line, role in _referred_to(project, file, name, spans):
        step, symbol = (*chain, file.witness(line)), Symbol(defined_in, definition.name)
        if defined_in == path and within(definition.line, spans):
            continue
        if definition.kind != "class":
            yield Reached(symbol, step, definition.kind == "variable" and "." in definition.name)
        elif role in _IDLE or name.startswith(f"{definition.name}."):
            continue
        elif takes_whole_classes:
            yield Reached(symbol, step)
        elif role == o.CALL:
            made = (it for each in file.analyser.constructors for it in symbols.own_member(symbol, each))
            yield from (Reached(each.symbol, step) for each in made)


def _members(project: Project, owner: Symbol) -> list[o.Definition]:
    outer = project.index(project.file_at(owner.path)).outer_definitions
    return [each for each in outer if each.name.rpartition(".")[0] == owner.name]


def _inherited(project: Project, heir: Reached) -> Iterator[Reached]:
    """The members of its bases, but for those that it replaces. It reaches one of those by calling it."""
    symbols = project.symbols
    for ancestor in (each for each in symbols.ancestors(heir.symbol) if each.symbol.path):
        for member in _members(project, ancestor.symbol):
            nearest = symbols.member(heir.symbol, member.name.rpartition(".")[2]).found
            if any(each.definition == member for each in nearest):
                symbol = Symbol(ancestor.symbol.path, member.name)
                yield Reached(symbol, (*heir.chain, *ancestor.chain), member.kind == "variable")


def _referred_to(
    project: Project, file: SourceFile, name: str, spans: tuple[Span, ...]
) -> Iterator[tuple[str, o.Definition, int, str]]:
    """Each definition with its file, and the line and role of the reference."""
    index, symbols = project.index(file), project.symbols
    for reference in (each for span in spans for each in index.references_within(*span)):
        if reference.origin in (o.DEFINITION, o.MEMBER, o.VARIABLE) and not reference.import_line:
            parts = reference.name.split(".")
            found = (symbols.in_file(file.path, ".".join(parts[:size])) for size in range(len(parts), 0, -1))
            for each in next(filter(None, found), [])[:1]:
                yield file.path, each.definition, reference.line, reference.role
    # An outline leaves out a field that is only read, and a member that is inherited.
    owners = (Symbol(file.path, each) for each in (name, name.rpartition(".")[0]))
    owner = next((each for each in owners if symbols.kind(each) == "class"), None)
    for line in (line for first, last in spans for line in range(first, last + 1)) if owner else ():
        for taken in _OWN_MEMBER.finditer(file.lines[line - 1]):
            if owner and stands_in_code(file, taken[1], ((line, line),)):
                for each in symbols.member(owner, taken[1], taken[0].startswith("super")).found[:1]:
                    yield each.path, each.definition, line, o.VALUE
