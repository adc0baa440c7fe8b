"""One fact beside what its subject shows, as `validate`, `correct`, `run` and the CI formats tell it."""

from auditor.answers.boolean import BOOLEAN
from auditor.core.errors import abridge
from auditor.core.observations import CONFIRMED, FALSE, MISLABELED
from auditor.reporting.blocks import Detail, Entry, Paragraph, Tone
from auditor.reporting.builders.common import WAIVED, advice, place_text, source
from auditor.results.drift import commit_text
from auditor.results.validate import FactReport

_TONES: dict[str, Tone] = {MISLABELED: "bad", CONFIRMED: "good", WAIVED: "muted"}


def tone_of(status: str) -> Tone:
    return _TONES.get(status, "warn")


def shown_status(fact: FactReport) -> str:
    return WAIVED if fact.waived else fact.status


def comparison_text(fact: FactReport) -> str:
    """Label against observation, in one phrase."""
    read = f"not found in {abridge(fact.subjects, 3)}" if fact.observed == FALSE and fact.subjects else ""
    why = fact.detail or (read if fact.reason == "absent" else "")
    said = f"labelled {BOOLEAN.show(fact.label)}, observed {fact.observed} ({fact.reason}{why and f': {why}'})"
    return f"{said}; {fact.stale}" if fact.stale else said


def interpretation_text(fact: FactReport) -> list[str]:
    """What the claim's words were taken to mean."""
    lines = [f"taken to mean {fact.meant}"] if fact.meant else []
    if fact.reading:
        lines.insert(0, f"read as: {fact.reading.text} ({'accepted' if fact.reading.accepted else 'not accepted'})")
    for clause in fact.clauses or ():
        lines.append(
            f"checked “{clause.words}”: {clause.observed}" if clause.observed else f"not checked: “{clause.words}”"
        )
    return lines


def fact_entry(fact: FactReport, highlight: bool = True) -> Entry:
    more = [f"proof: {fact.proof}"] if fact.proof else []
    if fact.history and fact.history.removed_by:
        more.append(f"held until {commit_text(fact.history.removed_by)}")
    if fact.repo or fact.commit:
        more.append(f"read in {fact.repo or 'the repository'} at {fact.commit or 'its files on disk'}")
    body = [
        *map(Paragraph, (comparison_text(fact), *interpretation_text(fact))),
        Detail(map(Paragraph, more)) if more else None,
        source(fact.witnesses, highlight),
        advice(fact.advice, fact.waived),
    ]
    status = shown_status(fact)
    return Entry(
        status,
        tone_of(status),
        fact.id,
        fact.claim,
        body,
        place=place_text(fact.location) if fact.location else "",
        facets={"category": [fact.kind], "file": fact.subjects or [each.path for each in fact.witnesses]},
    )
