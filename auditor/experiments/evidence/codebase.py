"""A repository at one commit, as evidence builders read it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from auditor.core.observations import Unknowable
from auditor.experiments.evidence.anchor import Anchor
from auditor.experiments.evidence.answer_key import AnswerKey
from auditor.experiments.evidence.excerpt import Excerpt, Vocabulary, clipped
from auditor.experiments.evidence.nearness import Names
from auditor.languages.naming import meanings
from auditor.languages.project import Project, Symbol
from auditor.languages.source import SourceFile
from auditor.languages.sources import Sources
from auditor.languages.suffixes import is_code, suffix_of
from auditor.relations.registry import relation_named
from auditor.relations.relation import Relation
from auditor.subjects.history import Change, History
from auditor.subjects.objects import Commit
from auditor.subjects.patterns import Pattern
from auditor.subjects.repository import Repository
from auditor.subjects.scope import resolve_scope
from auditor.subjects.snapshot import FILE, FOLDER, Entry, Snapshot, join

if TYPE_CHECKING:
    from auditor.experiments.evidence.graph import CodeGraph

Patterns = tuple[Pattern, ...]

MOST_OCCURRENCES = 4
_SUBJECTS_KEPT = 64
_MOST_FOLLOWED = 200
_FOLDERS_KEPT = 256
_BINARY_TEST_BYTES = 8000


class Excerpts:
    """The text files that some patterns cover."""

    def __init__(self, excerpts: Sequence[Excerpt]) -> None:
        self.excerpts = excerpts
        self.sites = lru_cache(None)(self._sites)
        self.names = lru_cache(None)(self._names)
        self.linked = lru_cache(None)(self._linked)

    def _names(self, vocabulary: Vocabulary) -> Names:
        return Names(self.sites(vocabulary))

    def _linked(self, query: Callable[[Sequence[Excerpt]], set[str]]) -> Names:
        return Names(query(self.excerpts))

    def _sites(self, vocabulary: Vocabulary) -> dict[str, list[tuple[Excerpt, int]]]:
        found: dict[str, list[tuple[Excerpt, int]]] = {}
        for excerpt in self.excerpts:
            for name, line in vocabulary.sites(excerpt):
                if len(sites := found.setdefault(name, [])) <= MOST_OCCURRENCES:  # One more shows that there are more.
                    sites.append((excerpt, line))
        return found


class Codebase:
    def __init__(self, repository: Repository, snapshot: Snapshot, sources: Sources, answer_key: AnswerKey) -> None:
        self._repository, self._snapshot, self._sources, self._answer_key = repository, snapshot, sources, answer_key
        # What could not be read, and so is missing from some evidence.
        self.gaps: dict[str, None] = {}
        self._project = Project(snapshot, sources)
        self._focus = lru_cache(_SUBJECTS_KEPT)(self._read_focus)
        self.subject = lru_cache(_SUBJECTS_KEPT)(self._subject)
        self.names_ever = lru_cache(_SUBJECTS_KEPT)(self._names_ever)
        self.changes = lru_cache(_SUBJECTS_KEPT)(self._changes)
        self.listing = lru_cache(_FOLDERS_KEPT)(self._listing)

    @cached_property
    def graph(self) -> "CodeGraph":
        from auditor.experiments.evidence.graph import CodeGraph

        return CodeGraph(self._project, lambda entry: self._read(self._snapshot, entry))

    def focused(self, anchor: Anchor) -> Anchor:
        """With the files that its subject means, and only those that bear on its relation."""
        relation, patterns = anchor.relation, anchor.patterns
        if relation is None or relation.is_about_a_path or not patterns:
            return anchor
        return anchor._replace(patterns=self._focus(relation.name, patterns))

    def _read_focus(self, name: str, patterns: Patterns) -> Patterns:
        relation, scope = relation_named(name), resolve_scope(self._snapshot, patterns)
        is_missing = not scope.members and not scope.gaps and not patterns[0].is_glob
        if is_missing and not (self._snapshot.commit and self.history.changes(patterns)):
            patterns = tuple(meanings(self._project, patterns[0], relation.subject_kinds)) or patterns
            scope = resolve_scope(self._snapshot, patterns)
        watched = list(map(Pattern, relation.watched))
        bearing = [entry.path for entry, _ in scope.members if any(each.covers(entry.path) for each in watched)]
        if not bearing or len(bearing) == len(scope.members):
            return patterns
        nearest = min(path.count("/") for path in bearing)
        return tuple(Pattern(path) for path in bearing if path.count("/") == nearest)

    def background(self, excerpts: Sequence[Excerpt], relation: Relation) -> set[str]:
        """What is stated of the names that a subject's statements rest on: a base's bases, a constant's value."""
        found: set[str] = set()
        seen: set[Symbol] = set()
        pending = [(each, relation) for each in excerpts]
        while pending and len(seen) < _MOST_FOLLOWED:
            excerpt, asked = pending.pop(0)
            for statement in (each for each in excerpt.statements(asked) if asked.explained_by and each.rests_on):
                explaining, around = relation_named(asked.explained_by), statement.symbol.rpartition(".")[0]
                for symbol in self._project.symbols.resolve(excerpt.file, statement.rests_on, around):
                    if symbol.path and symbol.name and symbol not in seen:
                        seen.add(symbol)
                        other = Excerpt(self._project.file_at(symbol.path), symbol.name)
                        own = (each for each in other.statements(explaining) if each.symbol == symbol.name)
                        found.update(clipped(f"{other.full_name(symbol.name)}: {each.value}") for each in own)
                        pending.append((other, explaining))
        return found

    @cached_property
    def history(self) -> History:
        """The audited commit and its ancestors, and nothing later. Raises Unknowable for a plain folder."""
        return self._repository.history(self._snapshot.commit)

    def commit(self, commit_id: str) -> Commit:
        return self._repository.store.commit(commit_id)

    def paths_ever(self, folder: str) -> set[str]:
        """Directly in the folder, a subfolder standing for all that it held."""
        paths = (change.path.removeprefix(folder).lstrip("/") for change in self.changes((Pattern(folder),)))
        return {join(folder, path.partition("/")[0]) for path in paths}

    def version(self, commit: str, entry: Entry | None, patterns: Patterns) -> list[Excerpt]:
        """What the patterns cover of a file as some commit had it."""
        file = self._read(self._repository.snapshot(commit), entry) if entry and entry.kind == FILE else None
        return [Excerpt(file, each.symbol) for each in patterns if each.covers(file.path)] if file else []

    def _subject(self, patterns: Patterns) -> Excerpts:
        scope = resolve_scope(self._snapshot, patterns)
        self._note(scope.gaps)
        files = ((self._read(self._snapshot, member.entry), member.symbol) for member in scope.members)
        return Excerpts([Excerpt(file, symbol) for file, symbol in files if file])

    def _changes(self, patterns: Patterns) -> list[Change]:
        self._note(filter(None, [self.history.gap(patterns)]))
        return [change for change in self.history.changes(patterns) if change.path not in self._answer_key.paths]

    def _names_ever(self, patterns: Patterns, vocabulary: Vocabulary) -> Names:
        versions = (self.version(change.commit, change.new, patterns) for change in self.changes(patterns))
        earlier = {name for excerpts in versions for excerpt in excerpts for name, _ in vocabulary.sites(excerpt)}
        return Names(earlier | self.subject(patterns).sites(vocabulary).keys())

    def _listing(self, folder: str, suffix: str) -> tuple[str, Names]:
        """The files of one type in a folder, or in the nearest folder above it. With no suffix, the code files."""
        entries: Collection[Entry] | None = None
        try:
            found = self._snapshot.find(folder)
            entries = self._snapshot.children(found).values() if found and found.kind == FOLDER else None
        except Unknowable as problem:
            self._note([problem])
        if entries is None and folder:
            return self._listing(folder.rpartition("/")[0], suffix)
        alike = (each for each in entries or () if (suffix_of(each.path) == suffix if suffix else is_code(each.path)))
        names = (each.path.rpartition("/")[2] for each in alike if not self._answer_key.is_entry(each))
        return folder, Names(names, whole=True)

    def _read(self, snapshot: Snapshot, entry: Entry) -> SourceFile | None:
        if self._answer_key.is_entry(entry):
            return None
        try:
            file = self._sources.file(snapshot, entry)
        except Unknowable as problem:
            self._note([problem])
            return None
        is_binary = b"\0" in file.data[:_BINARY_TEST_BYTES] and "\0" in file.text
        # An empty file that is no code, such as the lock of a run inside the subject, shows nothing.
        is_blank = not file.data and not is_code(file.path)
        if is_binary or is_blank or self._answer_key.is_copy(file):
            return None
        return file.masked

    def _note(self, problems: Iterable[Unknowable]) -> None:
        self.gaps.update(dict.fromkeys(problem.detail for problem in problems))
