"""The path that every check on code takes: test the bytes, ask the outline, and fall back on the slower reader."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, UNVERIFIABLE, Observation, Outcome, Reason, Unknowable
from auditor.languages.index import OutlineIndex
from auditor.languages.mentions import Mention
from auditor.languages.packages import package_key
from auditor.languages.project import Project
from auditor.languages.registry import titles
from auditor.languages.search import WHOLE_FILE, Search, Sighting, within
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import is_code, title_of
from auditor.relations.proof import UNQUOTED, near_misses, package_spellings, word_spellings
from auditor.relations.query import ABSENT, Query, spans_of, symbol_spans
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
    Reason.QUALIFIED_NAME: "code reaches it by a path or through another import; no import statement names it",
    Reason.PARENT_PACKAGE: "only a package inside it is imported",
    Reason.SAME_PACKAGE: "only another file of its package does",
    Reason.INHERITED: "the class inherits it",
    Reason.UNACCOUNTED: "the name stands in code, and what it means there is not known",
    Reason.NAMED_IN_STRING: "a string is the name, or a dotted path through it",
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
        file = file.code
        name = file.analyser.split_name(file, query.value)
        seen = None if name is None else self._as_spelt(file, name, query)
        if seen is None or seen.outcome == FALSE:
            seen = self._spelt_otherwise(file, query) or (name and self._by_first_name(file, name, query)) or seen
        if seen is None:
            detail = f"'{query.value}' is not a {file.analyser.title} name; give the name that code would use for it"
            raise Unknowable(Reason.NOT_A_NAME, detail)
        return seen

    def may_hold(self, file: SourceFile, query: Query) -> bool:
        if not file.is_analysed:
            return file.find_word(last_word(query.value)) >= 0
        name = file.analyser.split_name(file, query.value)
        return name is None or self.may_name(file.code, name) or any(self._other_spellings(file.code, query))

    def read_again(self, file: SourceFile, query: Query, seen: Observation) -> Observation:
        language, code = file.analyser, file.code
        name = language.split_name(code, query.value)
        if name is None:
            return super().read_again(file, query, seen)
        spans = spans_of(code, query) if self.symbol_must_exist else WHOLE_FILE
        whole = name if self.symbol_must_exist or not query.symbol else [*query.symbol.split("."), *name]
        if reader := language.confirmed_by(code, self.focus, whole, spans, seen):
            return seen._replace(reader=reader)
        is_narrow = (
            not (code.index.damage or query.symbol or name[-1] in code.package) and code.find_word(name[-1]) >= 0
        )
        return super().read_again(language.narrowed(code, name[-1]) if is_narrow else file, query, seen)

    def may_name(self, file: SourceFile, name: list[str]) -> bool:
        """False where the bytes show that the file has nothing to do with the name."""
        return file.analyser.may_name(file, name)

    def reaches(self, file: SourceFile, name: list[str], project: Project | None = None) -> bool:
        """Whether the file may bear on a name that it never spells. Without a project, only its bytes are read."""
        return project is not None and project.reaches_unnamed(file, name)

    def words_needed(self, value: str, options: Options) -> Sequence[str] | None:
        if options.get(UNQUOTED) or not all(map(str.isidentifier, parts := value.removesuffix("()").split("."))):
            return None
        # A class may have a member that its file never spells.
        return [parts[-1], package_key(parts[0]), *(part for part in parts[-2:-1] if not part.islower())]

    def second_names(self, value: str, project: Project) -> Sequence[str]:
        return project.second_names.of(word) if (word := last_word(value)).isidentifier() else ()

    def may_hold_unspelt(self, value: str) -> bool:
        return True

    def _as_spelt(self, file: SourceFile, name: list[str], query: Query) -> Observation:
        assert query.project is not None
        is_named = query.symbol is not None or file.analyser.may_name(file, name)
        if not is_named and not self.reaches(file, name, query.project if query.thorough else None):
            return ABSENT
        seen = self._observe(file, file.exact_index if query.exact else file.index, name, query)
        if seen.reason in (Reason.UNSETTLED_BINDING, Reason.SYNTAX_ERROR) and file.analyser.exact_reader:
            whole = file.index.damage or query.symbol or name[-1] in file.package
            settled = file if whole else file.analyser.narrowed(file, name[-1])
            if settled.is_read_exactly:
                return self._observe(file, settled.exact_index, name, query)
        return seen

    def _other_spellings(self, file: SourceFile, query: Query) -> dict[str, bool]:
        """Each with whether it is a package's name."""
        words = dict.fromkeys(word_spellings(file, query.value), False) if query.options.get(UNQUOTED) else {}
        return words if self.locates_name else words | dict.fromkeys(package_spellings(file, query.value), True)

    def _spelt_otherwise(self, file: SourceFile, query: Query) -> Observation | None:
        for spelling, is_package in self._other_spellings(file, query).items():
            name = file.analyser.split_name(file, spelling)
            if name is None or (seen := self._as_spelt(file, name, query._replace(value=spelling))).outcome == FALSE:
                continue
            if is_package and not query.options.get(UNQUOTED) and _is_a_symbol(file, query):
                continue
            # A sentence capitalises a package's name as it would any other.
            if is_package and query.options.get(UNQUOTED) and spelling.lower() == query.value.lower():
                return seen
            detail = f"the code has `{spelling}`, which may be what '{query.value}' means"
            return Observation(UNVERIFIABLE, Reason.OTHER_SPELLING, seen.witnesses, detail)
        return None

    def _by_first_name(self, file: SourceFile, name: list[str], query: Query) -> Observation | None:
        """The claim may give a second name for what the file spells."""
        # A file's own definition is renamed in the file or by its packages, which can be told with no parse.
        project, through_imports = query.project, not self.locates_name or len(name) > 1
        for symbol in project.symbols.renamed(file, name, through_imports) if project and query.thorough else ():
            assert project is not None
            first = [*project.file_at(symbol.path).module[-1:], *symbol.name.split(".")]
            seen = self._as_spelt(file, first, query._replace(value=".".join(first)))
            if seen.outcome != FALSE:
                detail = f"`{query.value}` is another name for {symbol}"
                if self.locates_name and len(name) == 1:
                    return Observation(AMBIGUOUS, Reason.RE_EXPORT, seen.witnesses, detail)
                return seen._replace(detail=seen.detail or detail)
        return None

    def _observe(self, file: SourceFile, index: OutlineIndex, name: list[str], query: Query) -> Observation:
        try:
            spans = symbol_spans(file, index, query.symbol) if query.symbol and self.symbol_must_exist else WHOLE_FILE
        except Unknowable as problem:
            return problem.observation
        assert query.project is not None
        search = Search(file, index, query.project, query.value, name, query.symbol, spans, query.exact, self.focus)
        return weigh(search, self.sightings(search), query, partial(search.matcher.accounts_for, search))


def _is_a_symbol(file: SourceFile, query: Query) -> bool:
    """The project's class `Cart` is not another spelling of its module `cart`."""
    head = query.value.partition(".")[0]
    if query.project is None or not head.isidentifier():
        return False
    return bool(query.project.symbols.named(head) if head != head.lower() else file.index.outer_named(head))


def last_word(value: str) -> str:
    return value.removesuffix("()").replace("::", ".").replace("/", ".").rpartition(".")[2]


def weigh(
    search: Search, sightings: Iterable[Sighting], query: Query, accounts_for: Callable[[Mention], bool]
) -> Observation:
    """The first true sighting, or else the most telling. With none, false needs proof."""
    file, damage = search.file, search.index.damage
    best: dict[str, Sighting] = {}
    settled_lines: set[int] = set()

    def find_true(candidates: Iterable[Sighting]) -> Sighting | None:
        for sighting in candidates:
            if damage and any(within(line, damage) for line in sighting.lines):
                continue
            settled = sighting.outcome != AMBIGUOUS
            outcome = sighting.outcome if settled else str(query.options.get(sighting.reason, AMBIGUOUS))
            if outcome == TRUE:
                return sighting
            if outcome == FALSE:
                settled_lines.update(sighting.lines)
            if outcome not in best or _ORDER.get(sighting.reason, 0) < _ORDER.get(best[outcome].reason, 0):
                best[outcome] = sighting
        return None

    true = find_true(sightings)
    if true is None and not damage and best.keys() <= {FALSE}:
        # A rule that settles a case as false accounts for the lines that show it.
        true = find_true(each for each in near_misses(search, accounts_for) if each.lines[-1] not in settled_lines)
    if true is not None:
        return _observation(file, TRUE, true)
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
    return Observation(
        Outcome(outcome), sighting.reason, witnesses, sighting.detail or AMBIGUITIES.get(sighting.reason, "")
    )


def _other_language(file: SourceFile, word: str) -> Observation:
    what = f"{title_of(file.path)} code, not" if is_code(file.path) else "not"
    detail = f"{file.path} is {what} {titles()}, so its names are not resolved; use `contains` or `matches`"
    line = next(file.word_lines(word), None) if is_code(file.path) else None
    if line is None:
        return Observation(UNVERIFIABLE, Reason.NO_ANALYSER, (), detail)
    return Observation(UNVERIFIABLE, Reason.OTHER_LANGUAGE, (file.witness(line),), detail)
