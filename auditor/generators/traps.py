"""Traps: modules that the project imports and the subject does not, beside controls that the subject really uses."""

import posixpath
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from auditor.core.errors import AuditError, counted
from auditor.core.observations import FALSE, TRUE, Outcome
from auditor.core.rows import Claim, Record
from auditor.generators.balance import Pair, balanced
from auditor.generators.material import Material, family_of, in_turns
from auditor.generators.wording import word_claim

_FILES_AT_FIRST = 400
_FEWEST_IMPORTERS = 2
USES = "uses"


class Traps:
    """Balanced facts of one relation: true ones that trade their values to make false ones."""

    _by_nearness = False

    def __init__(self, material: Material, template: str, relation: str) -> None:
        self._material, self._template, self._relation = material, template, relation
        self._refused: set[Pair] = set()

    def _traded(
        self, controls: Sequence[Pair], is_trap: Callable[[Pair], bool], count: int
    ) -> tuple[list[Pair], list[Pair]]:
        while True:
            true, false = balanced(
                controls, lambda pair: pair not in self._refused and is_trap(pair), count, self._by_nearness
            )
            refused = set(false) - set(self._with_outcome(FALSE, false))
            if not refused:
                return true, false
            self._refused |= refused

    def _with_outcome(self, outcome: Outcome, pairs: Sequence[Pair]) -> list[Pair]:
        seen = self._material.label([Claim("", "", self._relation, *pair) for pair in pairs])
        return [pair for pair, each in zip(pairs, seen, strict=True) if each.outcome == outcome]

    def _records(self, true: Sequence[Pair], false: Sequence[Pair]) -> list[Record]:
        return [
            {
                "claim": word_claim(self._template, *pair),
                "truth": label,
                "kind": "trap_true" if label else "trap_false",
                "relation": self._relation,
                "subject": pair[0],
                "value": pair[1],
            }
            for label, pairs in ((True, true), (False, false))
            for pair in pairs
        ]


class ModuleTraps(Traps):
    def __init__(self, material: Material, template: str) -> None:
        material.require_code()
        super().__init__(material, template, USES)

    def draw(self, count: int, rng: random.Random) -> list[Record]:
        paths = rng.sample(list(self._material.files), len(self._material.files))
        size = max(_FILES_AT_FIRST, count)
        while True:
            controls = self._controls(paths[:size], rng)
            # `re` is in nearly any text as part of a word. Such traps serve only when the cleaner ones run out.
            for is_absent in (self._not_in_text, self._not_a_word):
                true, false = self._confirmed(controls, is_absent, count)
                if len(true) + len(false) == count:
                    return self._records(true, false)
            if size >= len(paths):
                raise AuditError(
                    f"the repository can supply {len(true) + len(false)} balanced facts, not {count}. Its "
                    f"{self._material.described(paths)} have {counted(len(controls), 'use')} of modules that "
                    "at least two files import, and each must trade its module with a file that never names it."
                    f"{self._material.dropped_note()} Lower --count, or widen the globs"
                )
            size *= 4

    def _controls(self, paths: Sequence[str], rng: random.Random) -> list[Pair]:
        """Real uses of the modules that several files import, with the modules taking turns."""
        guesses = [(path, module) for path in paths for module in self._modules_in(path)]
        seen = self._material.label([Claim("", "", op, *pair) for pair in guesses for op in ("imports", USES)])
        outcomes = {
            pair: (imports.outcome, uses.outcome)
            for pair, imports, uses in zip(guesses, seen[::2], seen[1::2], strict=True)
        }
        importers = Counter(module for (_, module), (imported, _) in outcomes.items() if imported == TRUE)
        by_module = defaultdict(list)
        for pair, both in outcomes.items():
            if both == (TRUE, TRUE) and importers[pair[1]] >= _FEWEST_IMPORTERS:
                by_module[pair[1]].append(pair)
        groups = [rng.sample(pairs, len(pairs)) for _, pairs in sorted(by_module.items())]
        return list(in_turns(rng.sample(groups, len(groups))))

    def _confirmed(
        self, controls: Sequence[Pair], is_absent: Callable[[Pair], bool], count: int
    ) -> tuple[list[Pair], list[Pair]]:
        # A module of another language would be no trap.
        modules = {(family_of(path), module) for path, module in controls}

        def is_trap(pair: Pair) -> bool:
            return (family_of(pair[0]), pair[1]) in modules and not _named_in_path(*pair) and is_absent(pair)

        return self._traded(controls, is_trap, count)

    def _modules_in(self, path: str) -> list[str]:
        modules = self._material.modules_in(self._material.files[path])
        return sorted(module for module in modules if not _named_in_path(path, module))

    def _not_in_text(self, pair: Pair) -> bool:
        return pair[1] not in self._material.view.file(self._material.files[pair[0]]).text

    def _not_a_word(self, pair: Pair) -> bool:
        return self._material.view.file(self._material.files[pair[0]]).find_word(pair[1]) < 0


def _named_in_path(path: str, module: str) -> bool:
    """Such a claim would hint at its own answer."""
    return re.split(r"[/.:]", module)[-1] in posixpath.splitext(path)[0].split("/")
