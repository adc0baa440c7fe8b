"""What both generators draw on: a repository's code, and the rule engine that labels their proposals."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import zip_longest
from typing import TypeVar

from auditor.core.errors import AuditError, counted
from auditor.core.observations import FALSE, TRUE, Observation, Unknowable
from auditor.core.rows import Claim
from auditor.engine.engine import Engine, Progress
from auditor.engine.setting import Place
from auditor.languages.registry import titles
from auditor.languages.suffixes import analyser_of, is_code, title_of
from auditor.relations.relation import Relation, Statement
from auditor.rules.loader import load_rules
from auditor.rules.planner import Planner
from auditor.subjects.patterns import Pattern
from auditor.subjects.secrets import is_secret_file
from auditor.subjects.snapshot import FILE, Entry

Item = TypeVar("Item")

_LONGEST_VALUE = 80


class Material:
    def __init__(
        self,
        engine: Engine,
        place: Place,
        include: Sequence[Pattern] = (),
        exclude: Sequence[Pattern] = (),
        progress: Progress | None = None,
    ) -> None:
        self._engine = engine
        self._repo = place.repo
        self._include = include
        self._exclude = exclude
        self._progress = progress
        self._planner = Planner(load_rules())
        self._answers: dict[tuple[object, ...], Observation] = {}
        self.commit = place.commit
        self.repository = engine.observer(place.repo).repository
        self.view = engine.observer(place.repo).view(place.commit)
        # Why proposals were ambiguous or unverifiable, by reason code.
        self.dropped: Counter[str] = Counter()

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """The files at the commit that the globs allow, in path order."""
        members = self.view.scope(".").members
        return {entry.path: entry for entry, _ in sorted(members) if self.is_chosen(entry.path)}

    @cached_property
    def files(self) -> dict[str, Entry]:
        """Those of them that are code."""
        return {path: entry for path, entry in self.entries.items() if family_of(path)}

    def allows(self, path: str) -> bool:
        return bool(family_of(path)) and self.is_chosen(path)

    def require_code(self) -> None:
        if self.files:
            return
        others = Counter(title_of(path) for path in self.entries if is_code(path) and not analyser_of(path))
        found = ", ".join(f"{title} ({counted(count, 'file')})" for title, count in others.most_common(3))
        where = "the globs match" if self._include or self._exclude else "the repository has"
        raise AuditError(
            f"facts are generated from {titles()} code, and {where} {f'only {found}' if found else 'none'}"
        )

    def described(self, paths: Collection[str]) -> str:
        """For messages: "12 Go and Python files"."""
        languages = sorted({language.title for path in paths if (language := analyser_of(path))})
        return counted(len(paths), f"{' and '.join(languages)} file")

    def is_chosen(self, path: str) -> bool:
        # A path that a subject or a claim could not spell is of no use.
        if path != path.strip() or not path.isprintable() or {"`", "\\", ":"} & set(path):
            return False
        if is_secret_file(path):
            return False
        included = not self._include or any(_covers(pattern, path) for pattern in self._include)
        return included and not any(_covers(pattern, path) for pattern in self._exclude)

    def definitions_in(self, entry: Entry | None) -> frozenset[str]:
        """Only a guess, like `modules_in`. It has no say in any label."""
        language = analyser_of(entry.path) if entry else None
        return frozenset(language.guess_definitions(self._read(entry)) if language else ())

    def modules_in(self, entry: Entry) -> frozenset[str]:
        language = analyser_of(entry.path)
        return frozenset(language.guess_modules(self._read(entry)) if language else ())

    def statements_in(self, entry: Entry, relation: Relation) -> list[Statement]:
        """Those that a claim can spell, and that are of a sort to trade with others."""
        with suppress(Unknowable):
            stated = relation.statements(self.view.file(entry)) if entry.kind == FILE else ()
            return [each for each in stated if each.sort is not None and _is_sayable(each.value)]
        return []

    def _read(self, entry: Entry | None) -> bytes:
        """Nothing, for what cannot be read. The engine finds that out for itself, and drops the proposal."""
        try:
            return self.view.file(entry).data if entry is not None and entry.kind == FILE else b""
        except Unknowable:
            return b""

    def label(self, claims: Sequence[Claim]) -> list[Observation]:
        """As `audit validate` would, with the default rules. A claim's `rev` is a full commit id."""
        keys = [(claim.relation, claim.subject, claim.value, claim.tense, claim.rev) for claim in claims]
        new = {key: claim for key, claim in zip(keys, claims, strict=True) if key not in self._answers}
        tasks = [
            (Place(self._repo, claim.rev or self.commit), self._planner.plan(claim).check) for claim in new.values()
        ]
        for key, seen in zip(new, self._engine.observe_all(tasks, self._progress), strict=True):
            self._answers[key] = seen
            if seen.outcome not in (TRUE, FALSE):
                self.dropped[seen.reason] += 1
        return [self._answers[key] for key in keys]

    def dropped_note(self) -> str:
        reasons = ", ".join(f"{count} {reason}" for reason, count in self.dropped.most_common(4))
        return f" Proposals dropped as ambiguous or unverifiable: {reasons}." if reasons else ""


def family_of(path: str) -> str:
    """The language whose names a file could hold. Empty for what is no subject, such as data or a stub."""
    language = analyser_of(path)
    return language.title if language and not path.endswith(language.stub_suffixes) else ""


def _is_sayable(value: str) -> bool:
    return len(value) <= _LONGEST_VALUE and value.isprintable() and "`" not in value


def _covers(pattern: Pattern, path: str) -> bool:
    """A glob with no slash, such as `test_*.py`, applies in every folder."""
    return pattern.covers(path) or ("/" not in pattern.path and pattern.is_glob and pattern.covers(path.split("/")[-1]))


def in_turns(groups: Iterable[Iterable[Item]]) -> Iterator[Item]:
    """The first item of each group, then the second of each, and so on. No group is read before it is needed."""
    waiting = []
    for group in map(iter, groups):
        for first in group:
            yield first
            waiting.append(group)
            break
    yield from (item for turn in zip_longest(*waiting) for item in turn if item is not None)
