"""The path that every check on a definition's own declaration takes: its bases, parameters, values and so on."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from auditor.core.observations import (
    AMBIGUOUS,
    FALSE,
    TRUE,
    UNVERIFIABLE,
    Observation,
    Outcome,
    Proof,
    Reason,
    Unknowable,
    any_of,
)
from auditor.languages.declarations import Declaration, Written
from auditor.languages.index import OutlineIndex
from auditor.languages.mentions import Mention
from auditor.languages.outline import NESTED, Definition
from auditor.languages.project import Project, Symbol
from auditor.languages.search import Focus, Search, Sighting, Span
from auditor.languages.source import SourceFile
from auditor.languages.symbols import Defined, Symbols
from auditor.relations import closed
from auditor.relations.code import weigh
from auditor.relations.proof import UNQUOTED, word_spellings
from auditor.relations.query import ABSENT, Query, symbol_definitions, symbol_spans
from auditor.relations.relation import Question, Relation, Site, Statement

ALTERNATIVES = "alternatives"
_BRANCH = re.compile(r"[\s}]*(?:if|elif|else|except|catch|case|default)\b|.*=>")


@dataclass(frozen=True)
class Subject:
    """One definition that a claim is about."""

    project: Project
    file: SourceFile
    definition: Definition

    @property
    def symbols(self) -> Symbols:
        return self.project.symbols

    @property
    def symbol(self) -> Symbol:
        return Symbol(self.file.path, self.definition.name)

    @property
    def defined(self) -> Defined:
        return Defined(self.file.path, self.definition)

    @property
    def declaration(self) -> Declaration:
        return self.file.declaration(self.definition)

    @property
    def source(self) -> str:
        return "\n".join(self.file.lines[self.definition.first - 1 : self.definition.last])

    def has_word(self, word: str) -> bool:
        """Whether its own lines hold the word, however it is spelt."""
        return bool(closed.loose_spellings(self.file, word, [(self.definition.first, self.definition.last)]))

    def other(self, defined: Defined) -> "Subject":
        return Subject(self.project, self.project.file_at(defined.path).code, defined.definition)

    def resolve(self, name: str) -> list[Symbol]:
        """What a name means in its declaration."""
        around = self.definition.name.rpartition(".")[0]
        return self.symbols.resolve(self.file, name, around)

    def spells(self, written: Written, name: list[str]) -> bool:
        """Whether a name in its declaration is the claim's, as it stands or through any alias."""
        if written.text.split(".") == name:
            return True
        return bool(written.text) and any(self.symbols.is_named(each, name) for each in self.resolve(written.text))

    def saw(self, outcome: str, reason: str, line: int, detail: str = "") -> Observation:
        return Observation(Outcome(outcome), reason, (self.file.witness(line),), detail)

    def saw_in_branch(self, reason: str, line: int) -> Observation:
        """True, with the condition that leads to the line, since a claim may state one that is not checked."""
        lines, witnesses = self.file.lines, [self.file.witness(line)]
        depth = _indent(lines[line - 1])
        for above in range(line - 1, self.definition.line, -1):
            if lines[above - 1].strip(" \t{):") and _indent(lines[above - 1]) < depth:
                depth = _indent(lines[above - 1])
                if _BRANCH.match(lines[above - 1]):
                    witnesses.append(self.file.witness(above))
                    break
        return Observation(TRUE, reason, tuple(witnesses))

    def lacks(self, idea: str) -> Unknowable:
        what = f"the {self.file.analyser.title} {self.definition.kind} {self.definition.name}"
        return Unknowable(Reason.NOT_DECLARED, f"{what} declares no {idea}")


class DeclaredRelation(Relation):
    resolves_names = True
    focus = Focus.DEFINITIONS
    # Whether a whole file may be the subject, which then stands for any of its definitions.
    takes_a_file = False

    @abstractmethod
    def judge(self, subject: Subject, query: Query) -> Observation:
        """What one definition shows. Raises Unknowable where it does not have the idea."""

    def disproof(self, subject: Subject, value: str) -> Proof | None:
        """For a definition that `judge` found false: what shows that a sentence is wrong about it."""
        return None

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        if seen.outcome != FALSE:
            return super().proof(site, question, seen)
        project = site.project
        files = [(file.code, symbol) for file, symbol in closed.files_read_whole(site, question) if symbol]
        found = (each for file, symbol in files for each in _subjects(project, file, project.index(file), symbol))
        proofs = [self.disproof(each, question.value) for subject in found for each in self.stand_ins(subject)]
        return proofs[0] if proofs and all(proofs) else None

    def stated(self, file: SourceFile, declaration: Declaration) -> Iterable[Statement]:
        """The values that one definition has, with its own name left empty."""
        return ()

    def statements(self, file: SourceFile) -> Iterator[Statement]:
        for definition in file.code.index.outer_definitions if file.is_analysed else ():
            if definition.kind in self.subject_kinds and definition.placement != NESTED:
                stated = self.stated(file, file.code.declaration(definition))
                yield from (each._replace(symbol=definition.name) for each in stated if each.value)

    def stand_ins(self, subject: Subject) -> Sequence[Subject]:
        """The definitions that answer for one, as a constructor does for its class."""
        return [subject]

    def check(self, file: SourceFile, query: Query) -> Observation:
        assert query.project is not None
        if not file.is_analysed:
            return Observation(UNVERIFIABLE, Reason.NO_ANALYSER, (), f"the definitions of {file.path} are not read")
        file, project = file.code, query.project
        index = file.exact_index if query.exact else project.index(file)
        if query.symbol is None:
            if not self.takes_a_file:
                raise Unknowable(
                    Reason.SYMBOL_NOT_FOUND, f"`{self.name}` is said of a definition, as in {file.path}::Name"
                )
            outer = (each for each in index.outer_definitions if each.kind == "function")
            return any_of((self._of_one(Subject(project, file, each), query) for each in outer), ABSENT)
        subjects = _subjects(project, file, index, query.symbol)
        if not subjects:
            symbol_spans(file, index, query.symbol)
            raise Unknowable(Reason.SYMBOL_NOT_FOUND, f"{file.path} does not define '{query.symbol}' itself")
        fitting = [each for each in subjects if each.definition.kind in self.subject_kinds] or subjects
        judged = [(each, self._of_one(each, query)) for subject in fitting for each in self.stand_ins(subject)]
        seen = self.together(judged)
        if seen.outcome == FALSE and len(fitting) < len(subjects):
            later = next(each for each in subjects if each not in fitting)
            return later.saw(AMBIGUOUS, Reason.REBOUND, later.definition.line, "the name is also given another value")
        return settled(seen, query)

    def together(self, judged: Sequence[tuple[Subject, Observation]]) -> Observation:
        """Any overload may bear a claim out. Definitions under `if` and `else` must agree."""
        answers = [seen for _, seen in judged]
        best = any_of(answers, ABSENT)
        if best.outcome != TRUE or any(subject.declaration.is_overload for subject, _ in judged):
            return best
        other = next((seen for seen in answers if seen.outcome != TRUE), None)
        if other is None:
            return best
        witnesses = (*best.witnesses, *other.witnesses)
        return Observation(AMBIGUOUS, ALTERNATIVES, witnesses, "it is defined more than once, and not alike")

    def may_hold(self, file: SourceFile, query: Query) -> bool:
        return True

    def account(self, value: str) -> tuple[Sequence[str], Focus]:
        return super().account(value)[0], Focus.WORDS

    def _of_one(self, subject: Subject, query: Query) -> Observation:
        definition = subject.definition
        damage = subject.project.index(subject.file).damage
        try:
            if any(first <= definition.last and definition.first <= last for first, last in damage):
                raise Unknowable(Reason.SYNTAX_ERROR, f"{subject.symbol} has broken syntax")
            seen = self.judge(subject, query)
            if seen.outcome == FALSE and query.options.get(UNQUOTED):
                for spelling in word_spellings(subject.file, query.value):
                    if (other := self.judge(subject, query._replace(value=spelling))).outcome != FALSE:
                        detail = f"the code has `{spelling}`, which may be what '{query.value}' means"
                        return Observation(UNVERIFIABLE, Reason.OTHER_SPELLING, other.witnesses, detail)
        except Unknowable as problem:
            return problem.observation._replace(witnesses=(subject.file.witness(definition.line),))
        return seen


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _subjects(project: Project, file: SourceFile, index: OutlineIndex, symbol: str) -> list[Subject]:
    """The file's own definitions of it, or else those that its class inherits."""
    if own := symbol_definitions(index, symbol):
        return [Subject(project, file, each) for each in own]
    owner, _, member = symbol.rpartition(".")
    found = project.symbols.member(Symbol(file.path, owner), member).found if owner else []
    return [Subject(project, project.file_at(each.path).code, each.definition) for each in found]


def settled(seen: Observation, query: Query) -> Observation:
    """As the rule's options have it."""
    if seen.outcome == AMBIGUOUS and seen.reason in query.options:
        return seen._replace(outcome=Outcome(str(query.options[seen.reason])))
    return seen


def name_in(subject: Subject, value: str) -> list[str]:
    name = subject.file.analyser.split_name(subject.file, value.strip())
    if name is None:
        raise Unknowable(Reason.NOT_A_NAME, f"'{value}' is not a {subject.file.analyser.title} name")
    return name


def proved_absent(
    subject: Subject, query: Query, name: list[str], span: Span, shown: str, explained: Iterable[int] = ()
) -> Observation:
    """False, if the name stands nowhere in some lines but those explained. `shown` says what is there instead."""
    file, lines = subject.file, set(explained)
    index = subject.project.index(file)

    def accounts_for(mention: Mention) -> bool:
        return mention.line in lines

    search = Search(file, index, subject.project, query.value, name, query.symbol, (span,), query.exact, Focus.WORDS)
    sightings: Iterator[Sighting] = iter(())
    seen = weigh(search, sightings, query, accounts_for)
    if seen.outcome != FALSE:
        return seen
    return seen._replace(witnesses=seen.witnesses or (file.witness(subject.definition.line),), detail=shown)


def listed(what: str, names: Iterable[str]) -> str:
    found = list(dict.fromkeys(filter(None, names)))
    return f"{what} {', '.join(found[:8])}{', …' if len(found) > 8 else ''}" if found else ""
