"""The path that every check on code takes: test the bytes, ask the outline, and fall back on the slower reader."""

from abc import abstractmethod
from collections.abc import Iterator

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, UNVERIFIABLE, Observation, Outcome, Reason, Unknowable
from auditor.languages.index import OutlineIndex
from auditor.languages.registry import titles
from auditor.languages.search import WHOLE_FILE, Search, Sighting, within
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import is_code
from auditor.relations.query import ABSENT, Query, symbol_spans
from auditor.relations.relation import Options, Relation

# The cases that careful people label differently, most telling first. Rule options move each to true or false.
AMBIGUITIES: dict[str, str] = {
    Reason.ANNOTATION_ONLY: "it appears only in type annotations",
    Reason.RE_EXPORT: "it is only imported to be exported again",
    Reason.STAR_IMPORT: "a star import may or may not supply it",
    Reason.REBOUND: "the module replaces the imported name, perhaps before this runs",
    Reason.IMPORT_ONLY: "it is imported and never referred to",
    Reason.DEFINED_ONLY: "it is defined here and never referred to",
    Reason.DYNAMIC_IMPORT: "it is imported by a call, not by an import statement",
    Reason.METHOD_OR_NESTED: "only a method, nested function or inner class has that name",
    Reason.DECLARED_ONLY: "it is annotated and never assigned",
    Reason.ASSIGNED_IN_FUNCTION: "only a function binds it, through `global`",
    Reason.UNKNOWN_RECEIVER: "a member of that name is reached on an object of unknown type",
    Reason.DECORATOR: "it is applied as a decorator",
    Reason.CALLBACK: "it is passed or stored, and may be called elsewhere",
    Reason.NAMESAKE: "something else of that name is referred to",
}
_ORDER = {reason: position for position, reason in enumerate(AMBIGUITIES)}


class CodeRelation(Relation):
    """A relation between code and a name, which the outline of any language can settle."""

    resolves_names = True
    ambiguities = AMBIGUITIES
    symbol_must_exist = True

    @abstractmethod
    def sightings(self, search: Search) -> Iterator[Sighting]:
        """Each place that bears on the claim."""

    def check(self, file: SourceFile, query: Query) -> Observation:
        if not file.is_analysed:
            return _other_language(file, last_word(query.value))
        name = split_name(file, query.value)
        if query.symbol is None and not file.analyser.may_name(file, name):
            return ABSENT
        seen = self._observe(file, file.exact_index if query.exact else file.index, name, query)
        if seen.reason in (Reason.UNSETTLED_BINDING, Reason.SYNTAX_ERROR):
            whole = file.index.damage or query.symbol or name[-1] in file.package
            settled = file if whole else file.analyser.narrowed(file, name[-1])
            if file.analyser.exact_reader and settled.is_read_exactly:
                return self._observe(file, settled.exact_index, name, query)
        return seen

    def may_hold(self, file: SourceFile, query: Query) -> bool:
        name = file.analyser.split_name(file, query.value) if file.is_analysed else None
        return file.analyser.may_name(file, name) if name else file.find_word(last_word(query.value)) >= 0

    def needs_its_word(self, options: Options) -> bool:
        return True

    def _observe(self, file: SourceFile, index: OutlineIndex, name: list[str], query: Query) -> Observation:
        try:
            spans = symbol_spans(file, index, query.symbol) if query.symbol and self.symbol_must_exist else WHOLE_FILE
        except Unknowable as problem:
            return problem.observation
        assert query.project is not None
        search = Search(file, index, query.project, query.value, name, query.symbol, spans, query.exact)
        return _weigh(search, self.sightings(search), query)


def split_name(file: SourceFile, value: str) -> list[str]:
    parts = file.analyser.split_name(file, value)
    if parts is None:
        detail = f"'{value}' is not a {file.analyser.title} name; give the name that code would use for it"
        raise Unknowable(Reason.NOT_A_NAME, detail)
    return parts


def last_word(value: str) -> str:
    return value.removesuffix("()").replace("::", ".").replace("/", ".").rpartition(".")[2]


def _weigh(search: Search, sightings: Iterator[Sighting], query: Query) -> Observation:
    file, damage = search.file, search.index.damage
    best: dict[str, Sighting] = {}
    for sighting in sightings:
        outcome = (
            str(query.options.get(sighting.reason, AMBIGUOUS)) if sighting.outcome == AMBIGUOUS else sighting.outcome
        )
        if damage and any(within(line, damage) for line in sighting.lines):
            continue
        if outcome == TRUE:
            return _observation(file, TRUE, sighting)
        if outcome not in best or _ORDER.get(sighting.reason, 0) < _ORDER.get(best[outcome].reason, 0):
            best[outcome] = sighting
    word = search.name[-1]
    # Recovery from an error can misplace code far from it, so only a comment is sure to be nothing.
    if damage and (
        best
        or any(
            not file.lines[line - 1].lstrip().startswith(file.analyser.comment_marks) for line in file.word_lines(word)
        )
    ):
        detail = f"{file.path} has broken syntax at line {damage[0][0]}"
        return Observation(UNVERIFIABLE, Reason.SYNTAX_ERROR, (file.witness(damage[0][0]),), detail)
    for outcome in (UNVERIFIABLE, AMBIGUOUS, FALSE):
        if outcome in best:
            return _observation(file, outcome, best[outcome])
    mention = next((line for line in file.word_lines(word) if within(line, search.spans)), None)
    if mention is None:
        return ABSENT
    return Observation(FALSE, Reason.MENTION_ONLY, (file.witness(mention),), "the word occurs, but not in that role")


def _observation(file: SourceFile, outcome: str, sighting: Sighting) -> Observation:
    witnesses = tuple(map(file.witness, dict.fromkeys(filter(None, sighting.lines))))
    return Observation(Outcome(outcome), sighting.reason, witnesses, AMBIGUITIES.get(sighting.reason, ""))


def _other_language(file: SourceFile, word: str) -> Observation:
    detail = f"{file.path} is not {titles()}, the one language whose names are resolved; use `contains` or `matches`"
    line = next(file.word_lines(word), None) if is_code(file.path) else None
    if line is None:
        return Observation(UNVERIFIABLE, Reason.NO_ANALYSER, (), detail)
    return Observation(UNVERIFIABLE, Reason.OTHER_LANGUAGE, (file.witness(line),), detail)
