"""`audit drift`."""

from msgspec import UNSET

from auditor.answers.boolean import BOOLEAN
from auditor.core.errors import abridge, counted
from auditor.core.observations import CONFIRMED, MISLABELED, UNSUPPORTED, status_of
from auditor.reporting.blocks import (
    NAME_FIRST,
    Blocks,
    Conclusion,
    Detail,
    Entries,
    Entry,
    Headline,
    Notice,
    Paragraph,
    Report,
    grouped,
)
from auditor.reporting.build import builder
from auditor.reporting.builders import references
from auditor.reporting.builders.common import dataset_identity, source
from auditor.reporting.builders.facts import tone_of
from auditor.results.drift import DriftedFact, DriftOutput, commit_text


@builder.register
def drift(result: DriftOutput) -> Report:
    identity = {**dataset_identity(result.dataset), "From": result.commit, "To": result.to}
    return Report("Drift", _blocks(result), result.dataset.path, identity)


def _blocks(result: DriftOutput) -> Blocks:
    facts, unknown = result.facts, result.unverifiable
    if result.references is UNSET:
        changed = f"{len(facts)} of {counted(result.dataset.count, 'fact')}"
        yield Entries(map(_entry, facts), "Now against past", spaced=True)
        yield Notice(f"unverifiable at both revisions: {abridge(unknown)}") if unknown else None
    else:
        changed = counted(len(result.references), "reference")
        yield Entries(map(references.drifted, result.references), "References")
        yield references.not_checked(unknown)
    span = f"from {result.commit[:7] if result.commit else 'their own commits'} to {result.to[:7]}"
    yield Headline(f"{changed} changed {span}.", "bad" if not result.ok else "warn" if unknown else "good")
    causes = grouped((commit_text(one.flips[-1]) if one.flips else "An unknown commit", one.id) for one in facts)
    yield Detail(Conclusion(f"{cause} changed {abridge(ids)}.") for cause, ids in causes.items())


def _entry(fact: DriftedFact) -> Entry:
    flips = [
        f"{flip.commit[:7]} {flip.date[:10]} {flip.subject}"
        + f"  ({flip.before} -> {flip.after})" * (len(fact.flips) > 1)
        for flip in fact.flips
    ]
    label = Detail([Paragraph(f"labelled {BOOLEAN.show(fact.label)}")])
    return Entry(
        f"{fact.before} -> {fact.after}",
        tone_of(CONFIRMED if status_of(fact.label, fact.after) == CONFIRMED else fact.status or MISLABELED),
        fact.id,
        fact.claim,
        [label, *map(Paragraph, flips or [fact.detail or ""]), source(fact.witnesses)],
        place=f"now {fact.status}" if fact.status == UNSUPPORTED else "",
        facets={"file": [each.path for each in fact.witnesses]},
        form=NAME_FIRST,
    )
