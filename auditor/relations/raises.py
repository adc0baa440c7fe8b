"""`raises`: the function's own body raises the exception."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from auditor.core.observations import AMBIGUOUS, FALSE, Observation, any_of
from auditor.languages import outline as o
from auditor.languages.declarations import Declaration, Written
from auditor.languages.project import Symbol
from auditor.languages.source import SourceFile
from auditor.languages.symbols import UNKNOWN, Defined
from auditor.relations.declared import DeclaredRelation, Subject, listed, name_in, proved_absent
from auditor.relations.query import ABSENT, Query
from auditor.relations.relation import Statement

BY_CALLEE = "raised-by-callee"
SUBCLASS = "raises-subclass"
PASSED_ON = "passed-on"

_MOST_CALLEES = 200
_MOST_NAMESAKES = 12
_CATCHING = re.compile(r"\b(?:except|catch|isinstance|instanceof|suppress)\b")


class Raises(DeclaredRelation):
    name = "raises"
    caption = "Exceptions raised"
    wording = "`{subject}` raises `{value}`."
    meaning = "the function raises that exception"
    subject_kinds = ("function", "class", "module")
    takes_a_file = True
    ambiguities = {
        BY_CALLEE: "only something that it calls raises it",
        SUBCLASS: "it raises a subclass of it",
        PASSED_ON: "it may let it through, with no statement that raises it by name",
    }

    def stand_ins(self, subject: Subject) -> Sequence[Subject]:
        """A class raises what its methods do."""
        if subject.definition.kind != "class":
            return [subject]
        owners = [subject.symbol, *(each.symbol for each in subject.symbols.ancestors(subject.symbol))]
        return [subject.other(each) for owner in owners for each in subject.symbols.methods(owner)] or [subject]

    def together(self, judged: Sequence[tuple[Subject, Observation]]) -> Observation:
        return any_of((seen for _, seen in judged), ABSENT)

    def stated(self, file: SourceFile, declaration: Declaration) -> Iterable[Statement]:
        return (Statement("", *each) for each in declaration.raises or ())

    def judge(self, subject: Subject, query: Query) -> Observation:
        declaration, definition = subject.declaration, subject.definition
        if declaration.raises is None:
            raise subject.lacks("exceptions")
        name = name_in(subject, query.value.partition("(")[0])
        seen = any_of(_in_body(subject, name), ABSENT)
        if seen.outcome != FALSE:
            return seen
        for each in declaration.may_raise:
            if subject.spells(each, name):
                return subject.saw(AMBIGUOUS, PASSED_ON, each.line, self.ambiguities[PASSED_ON])
        if found := _in_callees(subject, name):
            return found
        lines = subject.file.lines
        caught = [line for line in subject.file.word_lines(name[-1]) if _CATCHING.search(lines[line - 1])]
        shown = listed("it raises", (each.text for each in declaration.raises)) or "its body raises nothing"
        return proved_absent(subject, query, name, (definition.first, definition.last), shown, caught)


def _in_body(subject: Subject, name: list[str]) -> Iterator[Observation]:
    for raised in subject.declaration.raises or ():
        if subject.spells(raised, name):
            yield subject.saw_in_branch("raised", raised.line)
        elif (classes := _classes(subject, raised)) is None:
            yield subject.saw(AMBIGUOUS, PASSED_ON, raised.line, "it raises a value whose class is not known")
        elif any(subject.symbols.is_named(each, name) for each in classes):
            yield subject.saw(AMBIGUOUS, SUBCLASS, raised.line, f"it raises {raised.text}, a subclass of it")


def _classes(subject: Subject, raised: Written) -> list[Symbol] | None:
    """The raised class and all its ancestors that are known; None if it is no class."""
    symbols, language = subject.symbols, subject.file.analyser
    found = subject.resolve(raised.text) if all(map(str.isidentifier, raised.text.split("."))) else [UNKNOWN]
    if not all(
        symbols.kind(each) == "class" if each.path else each.name.split(".")[-1][:1].isupper() for each in found
    ):
        return None
    found = [*found, *(ancestor.symbol for each in found for ancestor in symbols.ancestors(each))]
    outside = (name for each in found if not each.path for name in language.outside_bases(each.name) or ())
    return [*found, *(Symbol("", name) for name in outside)]


def _in_callees(start: Subject, name: list[str]) -> Observation | None:
    """Nearest first. A call on an object of unknown type may be to any method of that name."""
    for callee, line in _reached(start):
        if callee.file.find_word(name[-1]) >= 0:
            raised = next((each for each in callee.declaration.raises or () if callee.spells(each, name)), None)
            if raised is not None:
                witnesses = (start.file.witness(line), callee.file.witness(raised.line))
                return Observation(AMBIGUOUS, BY_CALLEE, witnesses, f"{callee.symbol} raises it")
    return None


def gives_through_a_callee(start: Subject, word: str) -> bool:
    return any(callee.file.find_word(word) >= 0 and callee.has_word(word) for callee, _ in _reached(start))


def _reached(start: Subject) -> Iterator[tuple[Subject, int]]:
    """Each with the line of `start` that leads to it."""
    pending, seen = deque(_callees(start)), {start.symbol}
    while pending and len(seen) < _MOST_CALLEES:
        callee, line = pending.popleft()
        if callee.symbol not in seen:
            seen.add(callee.symbol)
            yield callee, line
            pending.extend((further, line) for further, _ in _callees(callee))


def _callees(caller: Subject) -> Iterator[tuple[Subject, int]]:
    """What it may run: a function that is passed on, a property, and an object that can be called, among them."""
    symbols, definition = caller.symbols, caller.definition
    for reference in caller.project.index(caller.file).references_within(definition.first, definition.last):
        if reference.role in (o.ANNOTATION, o.EXPORT, o.INSPECT):
            continue
        is_call = reference.role in (o.CALL, o.DECORATOR)
        found: list[Defined] = []
        for symbol in symbols.of_reference(caller.file, reference):
            if symbol == UNKNOWN:
                word = reference.name.rpartition(".")[2]
                owner = Symbol(caller.file.path, definition.name.rpartition(".")[0])
                own = symbols.member(owner, word).found if reference.name.count(".") == 1 and owner.name else []
                namesakes = own or (symbols.named(word) if is_call else [])
                found += namesakes if len(namesakes) <= _MOST_NAMESAKES else []
            elif symbols.kind(symbol) == "class":
                found += _run_unnamed(caller, symbol) if is_call else []
            else:
                found += symbols.definitions(symbol)
        kinds = ("function", "variable") if is_call else ("function",)
        yield from ((caller.other(each), reference.line) for each in found if each.definition.kind in kinds)


def _run_unnamed(caller: Subject, made: Symbol) -> list[Defined]:
    """The methods of a new object that run with no call to them: its constructor, `__call__`, `__enter__`."""
    symbols, constructors = caller.symbols, caller.file.analyser.constructors
    owners = [made, *(each.symbol for each in symbols.ancestors(made))]
    special = (each for owner in owners for each in symbols.methods(owner) if each.definition.name.endswith("__"))
    return [*(it for name in constructors for it in symbols.member(made, name).found), *special]


RELATION = Raises()
