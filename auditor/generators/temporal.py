"""Temporal facts: names that a file defines now, defined once, or never defined."""

import posixpath
import random
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, islice

from auditor.core.errors import AuditError
from auditor.core.facts import Claim, Record
from auditor.core.observations import FALSE, LABEL_OF, TRUE, Observation
from auditor.generators.material import Material, family_of, in_turns
from auditor.generators.wording import word_claim
from auditor.subjects.patterns import EVERYTHING

KINDS = REMOVED, CURRENT, NEVER = "removed", "current", "never"
DEFAULT_MIX = (12, 28, 8)
TENSES = ("now", "past")

# A path and a name.
Proposal = tuple[str, str]
# What the engine observes now, and in the past.
Answers = tuple[Observation, Observation]

_KIND_OF = {(FALSE, TRUE): REMOVED, (TRUE, TRUE): CURRENT, (FALSE, FALSE): NEVER}


def quotas(count: int, mix: Sequence[int]) -> dict[str, int]:
    """Whole numbers in the mix's proportions. Each fact goes to the kind furthest behind, so none ever shrinks."""
    shares = dict(zip(KINDS, mix, strict=True))
    given = dict.fromkeys(KINDS, 0)
    for _ in range(count):
        given[max(KINDS, key=lambda kind: shares[kind] / (2 * given[kind] + 1))] += 1
    return given


class TemporalFacts:
    def __init__(self, material: Material, mix: Sequence[int], template: str) -> None:
        material.require_code()
        self._material = material
        self._mix = mix
        self._template = template
        self._history = material.repository.history(material.commit)
        self._versions = defaultdict(list)
        for change in self._history.changes([EVERYTHING]):
            self._versions[change.path].append(change.new)
        self._paths = sorted(filter(material.allows, self._versions))
        self._names_now = cache(self._read_names_now)
        self._names_gone = cache(self._read_names_gone)

    def draw(self, count: int, rng: random.Random) -> list[Record]:
        """Two records for each fact."""
        wanted = quotas(min(count, 10**6), self._mix)
        found = {REMOVED: self._confirmed(REMOVED, self._removed(rng), wanted[REMOVED])}
        files = self._files_like([path for path, _ in found[REMOVED]], rng)
        current = in_turns(self._shuffled(path, self._names_now(path), rng) for path in files)
        found[CURRENT] = self._confirmed(CURRENT, current, wanted[CURRENT])
        files = self._files_like([path for path, _ in found[REMOVED]], rng)
        found[NEVER] = self._confirmed(NEVER, in_turns(self._never(path, rng) for path in files), wanted[NEVER])
        if any(len(found[kind]) < wanted[kind] for kind in KINDS):
            raise AuditError(self._shortage(count, wanted, {kind: len(found[kind]) for kind in KINDS}))
        return [record for kind in KINDS for fact in found[kind].items() for record in self._records(kind, *fact)]

    def _confirmed(self, kind: str, proposals: Iterator[Proposal], wanted: int) -> dict[Proposal, Answers]:
        """The first proposals that the engine finds to be of this kind."""
        kept: dict[Proposal, Answers] = {}
        while batch := list(islice(proposals, wanted - len(kept))):
            claims = [Claim("", "", "defines", path, name, tense) for path, name in batch for tense in TENSES]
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
        claims = [Claim("", "", "defines", *fact, rev=commit) for fact, commit in zip(facts, removals, strict=True)]
        seen = self._material.label(claims)
        return {fact: facts[fact] for fact, then in zip(facts, seen, strict=True) if then.outcome == FALSE}

    def _removed(self, rng: random.Random) -> Iterator[Proposal]:
        """Two from living files for each from a deleted one. A folder that is gone gives the answer away, so last."""
        living = self._material.files
        folders = set(map(posixpath.dirname, living))
        paths = rng.sample(self._paths, len(self._paths))

        def proposals(alive: bool, folder_alive: bool) -> Iterator[Proposal]:
            chosen = (
                path for path in paths if (path in living, posixpath.dirname(path) in folders) == (alive, folder_alive)
            )
            return in_turns(self._shuffled(path, self._names_gone(path), rng) for path in chosen)

        from_living = proposals(True, True)
        return chain(in_turns([from_living, proposals(False, True), from_living]), proposals(False, False))

    def _files_like(self, paths: Sequence[str], rng: random.Random) -> list[str]:
        """All living files, those with a removal first, so that a file's name says little about a fact's kind."""
        files, chosen = list(self._material.files), set(paths)
        rng.shuffle(files)
        return sorted(files, key=lambda path: path not in chosen)

    def _never(self, path: str, rng: random.Random) -> Iterator[Proposal]:
        """Names that other files define, the nearest files first."""
        own = self._names_now(path)
        if not own:
            return
        others = [other for other in self._material.files if other != path and family_of(other) == family_of(path)]
        rng.shuffle(others)
        others.sort(key=lambda other: -_nearness(path.rpartition("/")[0], other.rpartition("/")[0]))
        offered, owners = set(own), sorted({name.rpartition(".")[0] for name in own} - {""})
        for _, name in in_turns(self._shuffled(other, self._names_now(other), rng) for other in others):
            if "." in name and owners:  # Another file's type would give the answer away.
                name = f"{rng.choice(owners)}.{name.rpartition('.')[2]}"
            if name not in offered:
                offered.add(name)
                yield path, name

    @staticmethod
    def _shuffled(path: str, names: frozenset[str], rng: random.Random) -> list[Proposal]:
        return [(path, name) for name in rng.sample(sorted(names), len(names))]

    def _read_names_now(self, path: str) -> frozenset[str]:
        return self._material.definitions_in(self._material.files.get(path))

    def _read_names_gone(self, path: str) -> frozenset[str]:
        versions = dict.fromkeys(self._versions[path])
        return frozenset().union(*map(self._material.definitions_in, versions)) - self._names_now(path)

    def _records(self, kind: str, proposal: Proposal, seen: Answers) -> Iterator[Record]:
        path, name = proposal
        story = seen[1].history
        for tense, observation in zip(TENSES, seen, strict=True):
            yield {
                "pair_id": f"{path}::{name}",
                "claim": word_claim(self._template, path, name, tense),
                "truth": LABEL_OF[observation.outcome],
                "kind": kind,
                "relation": "defines",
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


def _removal(past: Observation) -> str | None:
    return past.history.removed_by.commit if past.history and past.history.removed_by else None


@lru_cache(maxsize=4096)
def _nearness(folder: str, other: str) -> int:
    return len(posixpath.commonpath([folder, other]))
