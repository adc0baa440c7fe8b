"""Temporal facts: what holds of a file now, held once, or never held."""

import posixpath
import random
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from auditor.core.errors import AuditError
from auditor.core.observations import FALSE, LABEL_OF, TRUE, Observation
from auditor.core.rows import Claim, Record
from auditor.generators.material import Material, family_of, in_turns
from auditor.generators.wording import word_claim
from auditor.grounding.tree import is_test
from auditor.relations import defines
from auditor.relations.relation import Relation
from auditor.subjects.patterns import EVERYTHING, Pattern
from auditor.subjects.snapshot import Entry

KINDS = REMOVED, CURRENT, NEVER = "removed", "current", "never"
# 54% true. At exactly half, the tense alone would predict the label: a removed fact is true only in the past.
DEFAULT_MIX = (2, 6, 5)
DEFINES = defines.RELATION.name
TENSES = ("now", "past")

# A subject and a value.
Proposal = tuple[str, str]
# What the engine observes now, and in the past.
Answers = tuple[Observation, Observation]

_KIND_OF = {(FALSE, TRUE): REMOVED, (TRUE, TRUE): CURRENT, (FALSE, FALSE): NEVER}


class _Stated(NamedTuple):
    # Empty for the whole file.
    symbol: str
    value: str
    # Values of one sort could be mistaken for each other.
    sort: str = ""


def quotas(count: int, mix: Sequence[int]) -> dict[str, int]:
    """Whole numbers in the mix's proportions. Each fact goes to the kind furthest behind, so none ever shrinks."""
    shares = dict(zip(KINDS, mix, strict=True))
    given = dict.fromkeys(KINDS, 0)
    for _ in range(count):
        given[max(KINDS, key=lambda kind: shares[kind] / (2 * given[kind] + 1))] += 1
    return given


class TemporalFacts:
    def __init__(self, material: Material, mix: Sequence[int], template: str, relation: Relation) -> None:
        if relation.resolves_names:
            material.require_code()
        self._stating, self._relation = relation, relation.name
        self._material = material
        self._mix = mix
        self._template = template
        self._history = material.repository.history(material.commit)
        self._versions = defaultdict(list)
        for change in self._history.changes([EVERYTHING]):
            self._versions[change.path].append(change.new)
        allows = material.allows if relation.resolves_names else material.is_chosen
        watched = list(map(Pattern, relation.watched))
        self._paths = sorted(
            path for path in filter(allows, self._versions) if any(each.covers(path) for each in watched)
        )
        self._files = [path for path in self._paths if path in material.entries]
        self._stated_once = cache(self._read_stated_once)
        self._stated_now = cache(lambda path: self._stated_in(material.entries.get(path)))

    def draw(self, count: int, rng: random.Random) -> list[Record]:
        """Two records for each fact."""
        wanted = quotas(min(count, 10**6), self._mix)
        found = {REMOVED: self._confirmed(REMOVED, self._removed(rng), wanted[REMOVED])}
        current = self._from_living(lambda path: _shuffled(path, self._stated_now(path), rng), found[REMOVED], rng)
        found[CURRENT] = self._confirmed(CURRENT, current, wanted[CURRENT])
        never = self._from_living(lambda path: self._never(path, rng), found[REMOVED], rng)
        found[NEVER] = self._confirmed(NEVER, never, wanted[NEVER])
        if any(len(found[kind]) < wanted[kind] for kind in KINDS):
            raise AuditError(self._shortage(count, wanted, {kind: len(found[kind]) for kind in KINDS}))
        return [record for kind in KINDS for fact in found[kind].items() for record in self._records(kind, *fact)]

    def _confirmed(self, kind: str, proposals: Iterator[Proposal], wanted: int) -> dict[Proposal, Answers]:
        """The first proposals that the engine finds to be of this kind."""
        kept: dict[Proposal, Answers] = {}
        while batch := list(islice(proposals, wanted - len(kept))):
            claims = [Claim("", "", self._relation, *proposal, tense) for proposal in batch for tense in TENSES]
            seen = self._material.label(claims)
            fitting = {
                proposal: (now, past)
                for proposal, now, past in zip(batch, seen[::2], seen[1::2], strict=True)
                if _KIND_OF.get((now.outcome, past.outcome)) == kind and (past.history or kind == NEVER)
            }
            kept |= self._cleanly_removed(fitting) if kind == REMOVED else fitting
        return kept

    def _cleanly_removed(self, facts: Mapping[Proposal, Answers]) -> dict[Proposal, Answers]:
        """A function that first became a method has no one commit that removed it."""
        removals = [_removal(past) for _, past in facts.values()]
        claims = [Claim("", "", self._relation, *fact, rev=rev) for fact, rev in zip(facts, removals, strict=True)]
        seen = self._material.label(claims)
        return {fact: facts[fact] for fact, then in zip(facts, seen, strict=True) if then.outcome == FALSE}

    def _removed(self, rng: random.Random) -> Iterator[Proposal]:
        """A file that is gone has short evidence, which gives the answer away, so those come last."""
        living = self._material.entries
        folders = set(map(posixpath.dirname, living))

        def rank(path: str) -> tuple[bool, ...]:
            return path not in living, posixpath.dirname(path) not in folders, is_test(path)

        for _, paths in groupby(sorted(rng.sample(self._paths, len(self._paths)), key=rank), rank):
            yield from in_turns(_shuffled(path, self._stated_once(path), rng) for path in paths)

    def _from_living(
        self, propose: Callable[[str], Iterable[Proposal]], removed: Iterable[Proposal], rng: random.Random
    ) -> Iterator[Proposal]:
        """Source before tests. Files with a removal come first, so that a file's name says little about the kind."""
        chosen = {subject.partition("::")[0] for subject, _ in removed}
        files = sorted(rng.sample(self._files, len(self._files)), key=lambda path: (is_test(path), path not in chosen))
        for _, paths in groupby(files, is_test):
            yield from in_turns(map(propose, paths))

    def _never(self, path: str, rng: random.Random) -> Iterator[Proposal]:
        """What other files state, the nearest files first."""
        own = sorted(self._stated_now(path))
        if not own:
            return
        others = [other for other in self._files if family_of(other) == family_of(path)]
        rng.shuffle(others)
        folder = posixpath.dirname(path)
        others.sort(key=lambda other: (is_test(other) != is_test(path), -_nearness(folder, posixpath.dirname(other))))
        offered = {(each.symbol, each.value) for each in own}
        owners = sorted({each.value.rpartition(".")[0] for each in own} - {""}) if self._relation == DEFINES else []
        symbols = defaultdict(list)
        for each in own:
            symbols[each.sort].append(each.symbol)
        stated = (sorted(self._stated_now(other)) for other in others)
        for _, value, sort in in_turns(rng.sample(each, len(each)) for each in stated):
            if "." in value and owners:  # Another file's type would give the answer away.
                value = f"{rng.choice(owners)}.{value.rpartition('.')[2]}"
            if sort in symbols and ((symbol := rng.choice(symbols[sort])), value) not in offered:
                offered.add((symbol, value))
                yield _subject(path, symbol), value

    def _read_stated_once(self, path: str) -> frozenset[_Stated]:
        """Only of symbols that are still there, since nothing can be asked of one that is gone."""
        now, defined = self._stated_now(path), self._material.definitions_in(self._material.entries.get(path))
        kept = {(each.symbol, each.value) for each in now}
        symbols = {"", *defined, *(each.symbol for each in now)}
        earlier = frozenset().union(*map(self._stated_in, dict.fromkeys(self._versions[path])))
        return frozenset(each for each in earlier if each.symbol in symbols and (each.symbol, each.value) not in kept)

    def _stated_in(self, entry: Entry | None) -> frozenset[_Stated]:
        if entry is None:
            return frozenset()
        if self._stating.wording:
            stated = self._material.statements_in(entry, self._stating)
            return frozenset(_Stated(each.symbol, each.value, str(each.sort)) for each in stated)
        guess = self._material.definitions_in if self._relation == DEFINES else self._material.modules_in
        return frozenset(_Stated("", value) for value in guess(entry))

    def _records(self, kind: str, proposal: Proposal, seen: Answers) -> Iterator[Record]:
        path, name = proposal
        story = seen[1].history
        for tense, observation in zip(TENSES, seen, strict=True):
            yield {
                "pair_id": f"{path}::{name}",
                "claim": word_claim(self._template, path, name, tense),
                "truth": LABEL_OF[observation.outcome],
                "kind": kind,
                "relation": self._relation,
                "subject": path,
                "value": name,
                "tense": tense,
                "valid_at_commit": story and story.last_held,
                "removed_at_commit": _removal(seen[1]) if kind == REMOVED else None,
                "fate": story and str(story.fate),
            }

    def _shortage(self, count: int, wanted: Mapping[str, int], found: Mapping[str, int]) -> str:
        def too_many(total: int) -> bool:
            return any(needed > found[kind] for kind, needed in quotas(total, self._mix).items())

        most = bisect_left(range(sum(found.values()) + 1), True, key=too_many) - 1
        short = " and ".join(
            f"{found[kind]} {kind} (of {wanted[kind]} needed)" for kind in KINDS if found[kind] < wanted[kind]
        )
        gap = self._history.gap([EVERYTHING])
        return (
            f"the repository can supply {most} facts in the mix {':'.join(map(str, self._mix))}, not {count}: its "
            f"{self._material.described(self._paths)}, past and present, give only {short}."
            f"{self._material.dropped_note()}"
            f"{f' Its history is incomplete: {gap.detail}.' if gap else ''} Lower --count, or change --mix or the globs"
        )


def _subject(path: str, symbol: str) -> str:
    return f"{path}::{symbol}" if symbol else path


def _shuffled(path: str, stated: frozenset[_Stated], rng: random.Random) -> list[Proposal]:
    proposals = sorted({(_subject(path, each.symbol), each.value) for each in stated})
    return rng.sample(proposals, len(proposals))


def _removal(past: Observation) -> str | None:
    return past.history.removed_by.commit if past.history and past.history.removed_by else None


@lru_cache(maxsize=4096)
def _nearness(folder: str, other: str) -> int:
    return len(posixpath.commonpath([folder, other]))
