"""`defines`: a module-level `def`, `class` or assignment, or a member by its qualified name."""

import re
from collections.abc import Iterator, Sequence

from auditor.core.errors import abridge
from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, UNVERIFIABLE, Observation, Proof, Reason, any_of
from auditor.languages.declarations import Kind
from auditor.languages.project import Project, Symbol
from auditor.languages.search import Search, Sighting
from auditor.languages.source import SourceFile
from auditor.languages.symbols import Defined
from auditor.relations import closed
from auditor.relations.code import AMBIGUITIES, CodeRelation, last_word
from auditor.relations.declared import Subject, settled
from auditor.relations.kinds import DOUBTFUL_KIND, OTHER_KIND, is_of_kind, is_surely_not
from auditor.relations.proof import UNQUOTED
from auditor.relations.query import Query, symbol_definitions
from auditor.relations.relation import Focus, Question, Site
from auditor.subjects.patterns import EVERYTHING

# The option that says what the definition is, such as a class.
KIND = "kind"
_OF_TYPES = (Kind.CLASS, Kind.ENUM, Kind.INTERFACE, Kind.STRUCT, Kind.TRAIT, Kind.TYPE)
_FOUND = (Reason.DEFINED, Reason.METHOD_OR_NESTED)


class Defines(CodeRelation):
    name = "defines"
    meaning = "the subject defines a class, function, method or variable of that name"
    focus = Focus.DEFINITIONS
    locates_name = True
    ambiguities = {**AMBIGUITIES, DOUBTFUL_KIND: "careful people would disagree whether it is of that kind"}
    # A class that is not there defines nothing, like a file that is not there.
    symbol_must_exist = False

    def observe(self, site: Site, question: Question) -> Observation:
        """A claim of kind is about the definitions of that name, wherever they are, and they must agree."""
        kind = question.options.get(KIND)
        if not kind or len((scope := site.scope(question.subject)).members) < 2:
            return super().observe(site, question)
        project, paths = site.project, {member.entry.path for member in scope.members}
        found = [each for each in project.symbols.every(question.value.removesuffix("()")) if each.path in paths]
        # A type's name means the type, though a field or a constructor be named after it.
        types = [each for each in found if each.definition.kind == "class" and "." not in each.definition.name]
        found = types if types and kind in _OF_TYPES else found
        if not found:
            seen = super().observe(site, question)
            is_everything = site.patterns(question.subject) == (EVERYTHING,)
            missing = Observation(UNVERIFIABLE, Reason.SYMBOL_NOT_FOUND, (), f"nothing is named '{question.value}'")
            return missing if seen.outcome == FALSE and is_everything else seen
        subjects = [Subject(project, project.file_at(each.path).code, each.definition) for each in found]
        return _of_kind(subjects, str(kind))._replace(
            meant=abridge(list(dict.fromkeys(str(each.symbol) for each in found)), 3)
        )

    def check(self, file: SourceFile, query: Query) -> Observation:
        seen, kind = super().check(file, query), query.options.get(KIND)
        if seen.outcome != TRUE and query.symbol and query.project and file.is_analysed:
            # Go and Rust may define a type's methods in other files.
            apart = query.project.resolver(file.analyser).member_files(file, query.symbol)
            others = ((other, CodeRelation.check(self, other, query)) for other in map(query.project.file, apart))
            file, seen = next((pair for pair in others if pair[1].outcome == TRUE), (file, seen))
        if not kind or query.project is None or seen.reason not in _FOUND:
            return seen
        index, lines = query.project.index(file), {each.line for each in seen.witnesses}
        named = list(index.definitions(last_word(query.value)))
        names = {each.name for each in named if each.line in lines}
        subjects = [Subject(query.project, file.code, each) for each in named if each.name in names]
        if not subjects:
            return seen
        of_kind = _of_kind(subjects, str(kind))
        # "`a.py` defines a method `save`" needs no class's name.
        is_whole = seen.outcome == TRUE or (of_kind.outcome == TRUE and kind in (Kind.METHOD, Kind.PROPERTY))
        return settled(of_kind, query) if is_whole else seen

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """Another kind of definition is a witness, and a file's or a class's definitions may be a closed list."""
        project, word = site.project, last_word(question.value)
        if seen.outcome != FALSE:
            return super().proof(site, question, seen)
        if seen.reason == OTHER_KIND:
            file, line = project.file_at(seen.witnesses[0].path).code, seen.witnesses[0].line
            found = [Subject(project, file, it) for it in project.index(file).definitions(word) if it.line == line]
            is_sure = found and all(is_surely_not(each, Kind(str(question.options[KIND]))) for each in found)
            return Proof.WITNESS if is_sure else None
        if seen.reason == Reason.NOT_IN_TREE:
            paths = (each._replace(symbol=None) for each in site.patterns(question.subject))
            return Proof.CLOSED_LIST if all(closed.is_missing_path(project, each) for each in paths) else None
        files = closed.files_read_whole(site, question)
        return Proof.CLOSED_LIST if files and all(_lacks(project, *each, question) for each in files) else None

    def may_name(self, file: SourceFile, name: list[str]) -> bool:
        quoted = any(f"{quote}{name[-1]}{quote}" in file.text for quote in "'\"")
        return quoted or file.analyser.may_define(file, name[-1]) or self.reaches(file, name)

    def may_hold_unspelt(self, value: str) -> bool:
        """A package may have given the definition its public name, as in `shop.Basket`."""
        head, dot, _ = value.partition(".")
        return bool(dot) and head.islower()

    def reaches(self, file: SourceFile, name: list[str], project: Project | None = None) -> bool:
        """A class may inherit what its file never spells."""
        return len(name) > 1 and file.find_word(name[-2]) >= 0

    def sightings(self, search: Search) -> Iterator[Sighting]:
        yield from search.matcher.defines(search)
        yield from _inherited(search)


def _lacks(project: Project, file: SourceFile, symbol: str | None, question: Question) -> bool:
    """Whether all the definitions of the file, or of the class in the claim, are known, and none may be meant."""
    *qualifiers, word = re.findall(r"\w+", question.value)
    file, kind = file.code, question.options.get(KIND)
    index, owner = project.index(file), symbol or (qualifiers[-1] if qualifiers else "")
    owners = [Defined(file.path, each) for each in symbol_definitions(index, owner)] if owner else []
    is_imported = any(word in (each.alias, each.name, last_word(each.module)) for each in index.imports)
    is_known = is_imported or bool(project.symbols.every(word))
    # "Defines OAuth" is about no definition of that name.
    may_be_a_title = word[0].isupper() and not word.isupper() and question.options.get(UNQUOTED)
    # What code uses and nothing defines may be generated.
    may_be_generated = not is_known and any(closed.stands_in_code(it, word) for it in project.symbols.files_with(word))
    is_member = kind in (Kind.METHOD, Kind.PROPERTY) or bool(owner)
    if closed.computes_names(file, is_member) or may_be_generated or (may_be_a_title and not kind and not is_known):
        return False
    if closed.is_given_to_all(project, file, word) or closed.may_be_derived(project, file, word):
        return False
    if symbol or owners:
        classes = [it for each in owners for it in closed.family(project, each)]
        parts = [*classes, *(it for each in classes for it in project.symbols.methods(each.symbol))]
        spans = ((project.file_at(it.path), [(it.definition.first, it.definition.last)]) for it in parts)
        is_closed = bool(owners) and all(closed.is_closed_class(project, each) for each in owners)
        is_closed = is_closed and not any(closed.is_set_from_outside(project, each, word) for each in owners)
        return is_closed and not any(closed.loose_spellings(home, word, span) - {word} for home, span in spans)
    if is_member and closed.may_have_member(project, file, word):
        return False
    spellings = closed.loose_spellings(file, word) - ({word} if is_imported else set())
    is_quoted = any(closed.is_quoted_in(file, each) for each in spellings)
    return not is_quoted and not any(closed.stands_in_code(file, each) for each in spellings)


def _of_kind(subjects: Sequence[Subject], kind: str) -> Observation:
    answers = [is_of_kind(each, kind) for each in subjects]
    by_symbol = {
        each.symbol: [it for other, it in zip(subjects, answers, strict=True) if other.symbol == each.symbol]
        for each in subjects
    }
    verdicts = [any_of(group, group[0]) for group in by_symbol.values()]
    if len({each.outcome for each in verdicts}) == 1:
        return verdicts[0]
    witnesses = tuple(each.witnesses[0] for each in verdicts[:4] if each.witnesses)
    return Observation(
        UNVERIFIABLE, Reason.SEVERAL_SUBJECTS, witnesses, "several things have that name, of different kinds"
    )


def _inherited(search: Search) -> Iterator[Sighting]:
    *owners, member = [*(search.symbol.split(".") if search.symbol else []), *search.name]
    symbols, language = search.project.symbols, search.file.analyser
    for owner in search.index.definitions(owners[-1]) if owners else ():
        if owner.kind == "variable" and owners[-1][:1].isupper():
            detail = f"{owner.name} is assigned, so its members are not known"
            yield Sighting(UNVERIFIABLE, Reason.UNREAD_BASE, (owner.line,), detail)
        elif owner.kind == "class":
            found, unread = symbols.member(Symbol(search.file.path, owner.name), member, inherited_only=True)
            declared = search.file.declaration(owner)
            known = {base: language.outside_member(base, member) for base in unread}
            source = str(found[0].symbol) if found else next((base for base, has in known.items() if has), None)
            if source is not None:
                yield Sighting(AMBIGUOUS, Reason.INHERITED, (owner.line,), f"{owner.name} inherits it from {source}")
            elif language.may_generate(search.file, declared, member):
                detail = f"what makes {owner.name} may generate it"
                yield Sighting(AMBIGUOUS, Reason.INHERITED, (owner.line,), detail)
            elif unknown := [base for base, has in known.items() if has is None]:
                detail = f"{owner.name} may inherit it from {unknown[0]}, which is not in the repository"
                yield Sighting(UNVERIFIABLE, Reason.UNREAD_BASE, (owner.line,), detail)


RELATION = Defines()
