"""`audit generate`: a new fact set, labelled by the rule engine and free of shortcuts."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import UNSET

from auditor.core.errors import AuditError, abridge, counted, did_you_mean
from auditor.core.findings import Finding
from auditor.core.observations import Unknowable
from auditor.core.rows import Claim, Record, Row
from auditor.datasets import fingerprints, lineage
from auditor.datasets.dataset import PIN_COLUMN
from auditor.datasets.writer import holds_meta, serialize
from auditor.engine.engine import Engine, Progress
from auditor.engine.setting import Place, Setting
from auditor.engine.workers import Workers
from auditor.files.atomic import write_output
from auditor.files.cache_folder import cache_folder
from auditor.generators.balance import SMALLEST_SET
from auditor.generators.material import Material
from auditor.generators.stated import StatedTraps
from auditor.generators.temporal import DEFAULT_MIX, DEFINES, TemporalFacts
from auditor.generators.traps import USES, ModuleTraps
from auditor.generators.wording import TEMPORAL_TEMPLATE, TRAP_TEMPLATE, check_template, in_both_tenses
from auditor.quality.leaks import label_leaks
from auditor.relations.registry import built_in_relations, relation_named
from auditor.relations.relation import Relation
from auditor.results.base import to_plain
from auditor.results.findings import FindingReport
from auditor.results.generate import GeneratedDataset, GenerateOutput, GeneratorSettings, SetKind
from auditor.subjects.patterns import parse_pattern
from auditor.subjects.repository import enclosing_repository

GENERATED_VERSION = 1
TEMPORAL, TRAPS = SetKind

_DRAWS = 8
_USUAL = {TEMPORAL: DEFINES, TRAPS: USES}


@dataclass(frozen=True)
class Recipe:
    """All that decides a generated set's bytes, besides the commit."""

    kind: SetKind
    count: int
    seed: int = 0
    mix: Sequence[int] = DEFAULT_MIX
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    template: str | None = None
    # None for the first of `relations_of(kind)`.
    relation: str | None = None

    @property
    def stating(self) -> Relation | None:
        """The relation, unless it is the usual one."""
        return relation_named(self.relation) if self.relation and self.relation != _USUAL[self.kind] else None

    @property
    def wording(self) -> str:
        if self.template or not self.stating:
            return self.template or (TEMPORAL_TEMPLATE if self.kind == TEMPORAL else TRAP_TEMPLATE)
        wording = self.stating.wording or TRAP_TEMPLATE.replace(USES, self.stating.name)
        return in_both_tenses(wording) if self.kind == TEMPORAL else wording

    @property
    def settings(self) -> GeneratorSettings:
        return GeneratorSettings(
            kind=self.kind,
            count=self.count,
            seed=self.seed,
            mix=":".join(map(str, self.mix)) if self.kind == TEMPORAL else UNSET,
            relation=self.stating.name if self.stating else UNSET,
            include=list(self.include),
            exclude=list(self.exclude),
            template=self.wording,
        )


def relations_of(kind: SetKind) -> list[str]:
    """The usual one is first."""
    guessed = [DEFINES, USES, "imports"] if kind == TEMPORAL else [USES]
    return [*guessed, *(name for name, relation in built_in_relations().items() if relation.wording)]


def generate(
    recipe: Recipe,
    out: Path,
    repo: Path | None = None,
    rev: str | None = None,
    jobs: int = 1,
    cache: bool = True,
    progress: Progress | None = None,
) -> GenerateOutput:
    has_meta = holds_meta(out)
    if recipe.relation and recipe.relation not in (known := relations_of(recipe.kind)):
        hint = did_you_mean(recipe.relation, known) or f"; it takes {', '.join(known)}"
        raise AuditError(f"no {recipe.kind} set is made of '{recipe.relation}'{hint}")
    if recipe.kind == TRAPS and recipe.count < SMALLEST_SET:
        raise AuditError(f"--count must be at least {SMALLEST_SET}: two subjects and two values, under both labels")
    check_template(recipe.wording, tensed=recipe.kind == TEMPORAL)
    if lineage.sidecar_path(out).exists():
        raise AuditError(f"{lineage.sidecar_path(out)} describes another dataset of that name; choose another --out")
    repo = repo or enclosing_repository(Path())
    with Engine(Setting(cache_folder=cache_folder() if cache else None), Workers(jobs)) as engine:
        commit = engine.observer(repo).repository.resolve(rev or "HEAD")
        try:
            include, exclude = ([parse_pattern(glob) for glob in globs] for globs in (recipe.include, recipe.exclude))
        except Unknowable as problem:
            raise AuditError(f"{problem.detail}; globs are relative to its top folder") from None
        material = Material(engine, Place(repo, commit), include, exclude, progress)
        if recipe.kind == TEMPORAL:
            draw = TemporalFacts(material, recipe.mix, recipe.wording, recipe.stating or relation_named(DEFINES)).draw
        elif recipe.stating:
            draw = StatedTraps(material, recipe.wording, recipe.stating).draw
        else:
            draw = ModuleTraps(material, recipe.wording).draw
        records, leaks = _without_leaks(draw, recipe)
        fileless = [each["id"] for each in records if each["subject"].partition("::")[0] not in material.entries]
    meta = {
        "format_version": GENERATED_VERSION,
        "commit": commit,
        "labels": "derived from the source by auditor's code-facts rules",
        "generator": to_plain(recipe.settings),
    }
    stored = records if has_meta else [{**record, PIN_COLUMN: commit} for record in records]
    write_output(out, serialize(out, stored, meta))
    facts = _facts(records)
    return GenerateOutput(
        commit=commit,
        generator=recipe.settings,
        dataset=GeneratedDataset(
            path=str(out),
            label_fingerprint=fingerprints.label_fingerprint(facts),
            claim_fingerprint=fingerprints.claim_fingerprint(facts),
            count=len(facts),
        ),
        kinds=dict(sorted(Counter(record["kind"] for record in records).items())),
        dropped=dict(material.dropped.most_common()),
        findings=[FindingReport.of(leak) for leak in leaks],
        warnings=[_short_evidence(fileless)] if fileless else [],
    )


def _short_evidence(ids: Sequence[str]) -> str:
    return (
        f"{counted(len(ids), 'claim')} about deleted files will have short evidence in `audit run`, which gives the "
        f"label away: {abridge(ids)}. Living files have too few removals; lower --count, or the first number of --mix"
    )


def _without_leaks(
    draw: Callable[[int, random.Random], list[Record]], recipe: Recipe
) -> tuple[list[Record], list[Finding]]:
    """The first draw with no label leak. Some mixes leak by their nature; then the last draw, with its leaks."""
    for attempt in range(_DRAWS):
        rng = random.Random(f"{recipe.seed}/{attempt}")
        records = _numbered(draw(recipe.count, rng), rng, "T" if recipe.kind == TEMPORAL else "U")
        leaks = label_leaks(_facts(records))
        if not leaks:
            break
    return records, leaks


def _numbered(records: list[Record], rng: random.Random, prefix: str) -> list[Record]:
    """Shuffled first, so that neither ids nor order say anything."""
    rng.shuffle(records)
    width = len(str(len(records)))
    pairs: dict[str, str] = {}
    for record in records:
        if "pair_id" in record:
            record["pair_id"] = pairs.setdefault(record["pair_id"], f"P{len(pairs) + 1:0{width}}")
    return [{"id": f"{prefix}{number:0{width}}", **record} for number, record in enumerate(records, 1)]


def _facts(records: Sequence[Record]) -> list[Row]:
    """Without the provenance fields, which the default rules declare to carry the answer."""
    facts = []
    for row, record in enumerate(records):
        asked = (record[key] for key in ("id", "claim", "relation", "subject", "value"))
        claim = Claim(*asked)._replace(tense=record.get("tense", "now"), extra={"pair_id": record.get("pair_id")})
        facts.append(Row(claim, record["truth"], record["kind"], row))
    return facts
