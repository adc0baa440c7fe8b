"""`inherits`: the value is a base of the class, directly or not. So is what it implements or embeds."""

import re
from collections.abc import Iterable, Iterator, Sequence

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, UNVERIFIABLE, Observation, Proof, Reason, Witness, any_of
from auditor.languages.declarations import Declaration, Kind
from auditor.languages.project import Symbol
from auditor.languages.source import SourceFile
from auditor.languages.symbols import UNKNOWN, Ancestor, Defined
from auditor.relations import closed
from auditor.relations.declared import ALTERNATIVES, DeclaredRelation, Subject, listed, name_in, proved_absent
from auditor.relations.query import Query
from auditor.relations.relation import Question, Site, Statement

STRUCTURAL = "structural"
_TYPE_ARGUMENTS = re.compile(r"[\[<].*[\]>]\Z")


class Inherits(DeclaredRelation):
    name = "inherits"
    caption = "Bases"
    wording = "`{subject}` inherits from `{value}`."
    explained_by = "inherits"
    meaning = "the class has the value as a base"
    subject_kinds = ("class",)
    ambiguities = {
        STRUCTURAL: "it has the interface's members, and does not name it",
        ALTERNATIVES: "it is defined more than once, and not alike",
    }
    advice = {Reason.UNREAD_BASE: "check the base class that lies outside the repository yourself"}

    def stated(self, file: SourceFile, declaration: Declaration) -> Iterable[Statement]:
        return (Statement("", text, line, rests_on=text) for text, line in declaration.bases or ())

    def judge(self, subject: Subject, query: Query) -> Observation:
        bases = subject.declaration.bases
        if bases is None:
            raise subject.lacks("bases")
        name = name_in(subject, _TYPE_ARGUMENTS.sub("", query.value))
        seen = descends_from(subject, name)
        if seen.outcome != FALSE:
            return seen
        if assertion := _assertion(subject, name):
            return Observation(TRUE, "inherits", (assertion,))
        if interface := next(_interfaces_met(subject, name), None):
            # In Go, that is what it means to implement one.
            is_meant = query.options.get("kind") == Kind.INTERFACE and _has_the_signatures(subject, name)
            outcome = TRUE if is_meant else AMBIGUOUS
            return subject.saw(outcome, STRUCTURAL, subject.definition.line, f"it has every member of {interface}")
        if subject.project.resolver(subject.file.analyser).may_implement(subject.file, subject.definition.name, name):
            detail = f"it may implement {query.value} with no line that says so"
            return subject.saw(UNVERIFIABLE, Reason.UNREAD_BASE, subject.definition.line, detail)
        first, line = subject.definition.first, subject.definition.line
        header = (first, max([line, *(base.line for base in bases if first <= base.line <= subject.definition.last)]))
        # Its own name, and a base that is shown to be another class of the project.
        is_own = subject.definition.name.rpartition(".")[2] == name[-1] and all(name[-1] not in it.text for it in bases)
        shown = listed("its bases are", (each.written for each in subject.symbols.ancestors(subject.symbol)))
        seen = proved_absent(subject, query, name, header, shown or "it has no base", [line] * is_own)
        ancestors = (
            it for each in subject.symbols.ancestors(subject.symbol) for it in subject.symbols.definitions(each.symbol)
        )
        read = (subject.other(each).file.witness(each.definition.line) for each in ancestors if seen.outcome == FALSE)
        return seen._replace(witnesses=tuple(dict.fromkeys([*seen.witnesses, *read])))

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """Only a pointer to the type may have the methods."""
        return None if seen.reason == STRUCTURAL else super().proof(site, question, seen)

    def disproof(self, subject: Subject, value: str) -> Proof | None:
        """Its bases are a closed list, but a class may meet an interface without naming it."""
        name, language = name_in(subject, _TYPE_ARGUMENTS.sub("", value)), subject.file.analyser
        claimed = [subject.other(each) for each in subject.symbols.named(".".join(name))]
        kinds = (each.declaration.kinds | each.declaration.doubtful_kinds for each in claimed)
        if language.has_structural_types and any(Kind.INTERFACE in each for each in kinds):
            return None
        # A base may be a computed name for it.
        if any(closed.computes_names(each.file, of_members=False) for each in claimed):
            return None
        is_known = claimed or language.outside_bases(".".join(name)) is not None
        is_met = not claimed and language.outside_requirements(".".join(name))
        if not is_known or is_met:
            return None
        is_marked_only = not language.has_wrapping_decorators and claimed
        return (
            Proof.CLOSED_LIST
            if closed.is_closed_class(subject.project, subject.defined, bool(is_marked_only))
            else None
        )


def descends_from(subject: Subject, name: list[str]) -> Observation:
    if name[-1] in subject.file.analyser.universal_bases:
        return subject.saw(TRUE, "inherits", subject.definition.line)
    ancestors = subject.symbols.lineage(subject.defined)
    return any_of((_is_it(subject, each, name) for each in ancestors), Observation(FALSE, Reason.ABSENT))


def _is_it(subject: Subject, ancestor: Ancestor, name: list[str]) -> Observation:
    symbols, symbol = subject.symbols, ancestor.symbol
    above = subject.file.analyser.outside_bases(symbol.name) if not symbol.path and symbol != UNKNOWN else ()
    known = [symbol, *(Symbol("", each) for each in above or ())]
    if ancestor.written.split(".") == name or any(symbols.is_named(each, name) for each in known):
        return Observation(TRUE, "inherits", ancestor.chain)
    claimed = [each for each in symbols.named(".".join(name)) if each.definition.kind == "class"]
    if not claimed and any(each.name.rpartition(".")[2] == name[-1] for each in known):
        return Observation(AMBIGUOUS, Reason.NAMESAKE, ancestor.chain, f"it inherits from {symbol}")
    # What lies outside the repository cannot inherit from what lies inside.
    if symbol == UNKNOWN or (above is None and not claimed):
        detail = f"its base {ancestor.written} is {'computed' if symbol == UNKNOWN else 'not in the repository'}"
        return Observation(UNVERIFIABLE, Reason.UNREAD_BASE, ancestor.chain, detail)
    return Observation(FALSE, Reason.ABSENT)


def _assertion(subject: Subject, name: list[str]) -> Witness | None:
    """A line that has the compiler check it, as Go's `var _ Router = &Mux{}` does."""
    language, own = subject.file.analyser, subject.definition.name
    if language.interface_assertion is None:
        return None
    others = subject.project.resolver(language).companions(subject.file.path)
    for file in (subject.file, *map(subject.project.file, others)):
        for line in file.word_lines(own):
            found = language.interface_assertion.match(file.lines[line - 1])
            if found and found["type"] == own and found["interface"].split(".")[-len(name) :] == name:
                return file.witness(line) if closed.stands_in_code(file, own, ((line, line),)) else None
    return None


def _has_the_signatures(subject: Subject, name: Sequence[str]) -> bool:
    """Whether a Go type's methods give what the interface's do, from as many parameters."""
    symbols, language = subject.symbols, subject.file.analyser
    interfaces = [each for each in symbols.named(".".join(name)) if Kind.INTERFACE in symbols.declaration(each).kinds]
    if language.interface_assertion is None or len(interfaces) > 1:
        return False

    def shape(method: Defined) -> tuple[int, str]:
        declared, owner = symbols.declaration(method), subject.other(method)
        listed = re.search(rf"\b{method.definition.name.rpartition('.')[2]}\(((?:[^()]|\([^()]*\))*)\)", owner.source)
        count = len([each for each in (listed[1] if listed else "").split(",") if each.strip()])
        return count, re.sub(r"\w+\.", "", language.type_spelling(declared.returns.text if declared.returns else ""))

    family = [
        each
        for interface in interfaces
        for each in (interface.symbol, *(it.symbol for it in symbols.ancestors(interface)))
    ]
    wanted = [method for each in family for method in symbols.methods(each)]
    own = (symbols.member(subject.symbol, each.definition.name.rpartition(".")[2]).found for each in wanted)
    is_alike = all(found and shape(found[0]) == shape(method) for found, method in zip(own, wanted, strict=True))
    return is_alike and all(each.path for each in family)


def _interfaces_met(subject: Subject, name: Sequence[str]) -> Iterator[str]:
    """Go's interfaces and Python's protocols need not be named."""
    symbols, language = subject.symbols, subject.file.analyser

    def has(member: str) -> bool:
        found, unread = symbols.member(subject.symbol, member)
        return bool(found) or any(language.outside_member(base, member) for base in unread)

    for each in symbols.named(".".join(name)):
        if each.symbol != subject.symbol and Kind.INTERFACE in symbols.declaration(each).kinds:
            outer = subject.project.index(subject.project.file_at(each.path)).outer_definitions
            members = [it.name.rpartition(".")[2] for it in outer if it.name.rpartition(".")[0] == each.symbol.name]
            if language.has_structural_types and members and all(map(has, members)):
                yield str(each.symbol)
    if (required := language.outside_requirements(".".join(name))) and all(map(has, required)):
        yield ".".join(name)


RELATION = Inherits()
