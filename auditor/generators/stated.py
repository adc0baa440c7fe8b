"""Traps from what files state: a sibling's base class, a neighbour's default, a dependency that was dropped."""

import posixpath
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from auditor.core.errors import AuditError, counted
from auditor.core.observations import FALSE, TRUE
from auditor.core.rows import Record
from auditor.generators.balance import Pair
from auditor.generators.material import Material, family_of, in_turns
from auditor.generators.traps import Traps
from auditor.relations.relation import Relation, Statement
from auditor.subjects.patterns import Pattern

_FILES_AT_FIRST = 200
_CONTROLS_PER_FACT = 8
# Proposed from one place before the next has its turn, so that neighbours trade and no place fills the set.
_RUN = 4


class StatedTraps(Traps):
    _by_nearness = True

    def __init__(self, material: Material, template: str, relation: Relation) -> None:
        super().__init__(material, template, relation.name)
        if relation.resolves_names:
            material.require_code()
        self._stating = relation
        watched = list(map(Pattern, relation.watched))
        paths = material.files if relation.resolves_names else material.entries
        self._paths = [path for path in paths if any(each.covers(path) for each in watched)]
        self._statements = cache(lambda entry: material.statements_in(entry, relation))

    def draw(self, count: int, rng: random.Random) -> list[Record]:
        folders = defaultdict(list)
        for path in self._paths:
            folders[posixpath.dirname(path)].append(path)
        paths = [path for folder in rng.sample(list(folders), len(folders)) for path in folders[folder]]
        size = max(_FILES_AT_FIRST, count * _CONTROLS_PER_FACT)
        while True:
            proposed = self._proposed(paths[:size], rng)
            controls = self._with_outcome(TRUE, proposed[:size])
            true, false = self._traded(controls, self._trap_test(paths[:size]), count)
            is_last = size >= max(len(paths), len(proposed))
            for control, trap in self._dropped(controls, true, false, rng) if is_last else ():
                if len(true) + len(false) + 2 <= count:
                    true.append(control)
                    false.append(trap)
            if len(true) + len(false) == count:
                return self._records(true, false)
            if is_last:
                raise AuditError(
                    f"the repository can supply {len(true) + len(false)} balanced facts, not {count}. It has "
                    f"{counted(len(controls), f'true `{self._relation}` fact')}, and each must trade its value with "
                    f"another like it.{self._material.dropped_note()} Lower --count, or widen the globs"
                )
            size *= 4

    def _proposed(self, paths: Sequence[str], rng: random.Random) -> list[Pair]:
        """Those of one sort and one place stand together, since each trades with the nearest that can."""
        places: dict[tuple[object, str], dict[Pair, None]] = defaultdict(dict)
        for path in paths:
            for each in self._statements(self._material.entries[path]):
                places[each.sort, posixpath.dirname(path)][_subject(path, each), each.value] = None
        groups = [list(_runs(list(pairs))) for pairs in places.values()]
        turns = in_turns(rng.sample(runs, len(runs)) for runs in rng.sample(groups, len(groups)))
        return [pair for run in turns for pair in run]

    def _trap_test(self, paths: Sequence[str]) -> "_TrapTest":
        return _TrapTest((path, each) for path in paths for each in self._statements(self._material.entries[path]))

    def _dropped(
        self, controls: Sequence[Pair], true: Sequence[Pair], false: Sequence[Pair], rng: random.Random
    ) -> Iterator[tuple[Pair, Pair]]:
        """A file with no other to trade with, such as a project's one manifest, has what it once stated."""
        used = {value for _, value in (*true, *false)}
        for path in sorted({subject for subject, _ in controls} & set(self._paths)):
            changes = self._material.repository.history(self._material.commit).changes([Pattern(path)])
            former = {each.value for change in changes if change.new for each in self._statements(change.new)}
            spare = [pair for pair in controls if pair[0] == path and pair[1] not in used]
            traps = self._with_outcome(FALSE, [(path, value) for value in sorted(former - used)])
            for control, trap in zip(spare, rng.sample(traps, len(traps)), strict=False):
                used |= {control[1], trap[1]}
                yield control, trap


class _TrapTest:
    """Whether a value is of a sort that a subject has, in its own language, and is not one of its own."""

    def __init__(self, statements: Iterable[tuple[str, Statement]]) -> None:
        self._true: set[Pair] = set()
        self._of_subject: dict[str, set[tuple[str, object]]] = defaultdict(set)
        self._of_value: dict[str, set[tuple[str, object]]] = defaultdict(set)
        for path, each in statements:
            self._true.add((_subject(path, each), each.value))
            self._of_subject[_subject(path, each)].add((family_of(path), each.sort))
            self._of_value[each.value].add((family_of(path), each.sort))

    def __call__(self, pair: Pair) -> bool:
        subject, value = pair
        is_itself = subject.endswith((f"::{value}", f".{value}"))
        return (
            pair not in self._true and not is_itself and not self._of_subject[subject].isdisjoint(self._of_value[value])
        )


def _subject(path: str, statement: Statement) -> str:
    return f"{path}::{statement.symbol}" if statement.symbol else path


def _runs(pairs: list[Pair]) -> Iterator[list[Pair]]:
    return (pairs[start : start + _RUN] for start in range(0, len(pairs), _RUN))
