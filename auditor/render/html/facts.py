"""Sections for `audit validate`, `audit correct` and `audit drift`."""

from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from auditor.answers.boolean import BOOLEAN
from auditor.core.errors import abridge, counted
from auditor.core.findings import Severity
from auditor.core.observations import (
    AMBIGUOUS,
    CONFIRMED,
    MISLABELED,
    OUTCOMES,
    STATUSES,
    UNSUPPORTED,
    UNVERIFIABLE,
    status_of,
)
from auditor.render.decisions import change_text, decisions_text, reason_text
from auditor.render.facts import comparison_text, interpretation_text, place_text, review_text
from auditor.render.html import blocks as html
from auditor.render.html import code
from auditor.render.html.blocks import Block, Entry, Section, Tone
from auditor.render.html.plots import matrix_cell, shares
from auditor.render.html.sections import section
from auditor.render.html.source import source_lines
from auditor.results.correct import CorrectOutput, Disagreement
from auditor.results.drift import DriftedFact, DriftOutput, commit_text
from auditor.results.findings import FindingReport
from auditor.results.validate import Category, Cause, FactReport, ValidateOutput

_WAIVED = "waived"
# Highlighting takes half the time that a page does, so in larger datasets confirmed facts go without.
_MOST_FULLY_HIGHLIGHTED = 1000
_FEWEST_TO_GROUP = 10
# In the order in which a reader should meet them.
_TONES: dict[str, Tone] = {
    MISLABELED: "bad",
    Severity.ERROR: "bad",
    UNSUPPORTED: "warn",
    AMBIGUOUS: "warn",
    UNVERIFIABLE: "warn",
    Severity.WARNING: "warn",
    Severity.INFO: "plain",
    _WAIVED: "plain",
    CONFIRMED: "good",
}
_MEANINGS = {
    MISLABELED: "The source contradicts the label of {}.",
    UNSUPPORTED: "Nothing bears out the label of {}, and nothing proves it wrong.",
    AMBIGUOUS: "Careful readers could differ on {}.",
    UNVERIFIABLE: "The source could not settle {}.",
    _WAIVED: "A rule file waives {}, which the source does not confirm.",
}


@section.register
def validation(result: ValidateOutput) -> Section:
    few = len(result.facts) <= _MOST_FULLY_HIGHLIGHTED
    facts = [fact_entry(fact, highlight=few or fact.status != CONFIRMED) for fact in result.facts]
    findings = list(map(finding_entry, result.findings))
    confirmed = [each for each in facts if each.status == CONFIRMED]
    open_items = [each for each in (*facts, *findings) if each.status != CONFIRMED]
    open_items.sort(key=lambda each: list(_TONES).index(each.status))
    counts = Counter(each.status for each in facts)
    blocks: list[Block] = [shares((key, counts[key], _TONES[key]) for key in (*STATUSES, _WAIVED))] if facts else []
    blocks += html.titled("Problems by cause", _causes(result.causes))
    if open_items or confirmed:
        listed = html.Entries(open_items, confirmed, counted(len(confirmed), "confirmed fact"))
        blocks += html.titled("Findings" if open_items else "Facts", listed)
    blocks += code.coverage_blocks(result)
    blocks += html.titled("Label against observation", _observations(result.categories))
    blocks += html.titled("Now against past", _fates(result.facts))
    rules = result.rules
    uncommitted = "the staged files" if result.staged else "the work tree, with uncommitted changes"
    return Section(
        "Validation",
        _headline(
            counted(result.dataset.count, result.noun or "row"), counts, Counter(each.status for each in findings)
        ),
        "good" if result.ok else "bad",
        points=list(_points(facts, findings)),
        notices=list(result.notes or ()),
        blocks=blocks,
        subject=result.dataset.path,
        identity={
            **html.dataset_identity(result.dataset),
            "Read as": result.layout or None,
            "Commit": result.commit,
            "Read from": uncommitted if result.worktree else None,
            "Rules": f"{' + '.join(rules.files)} ({rules.hash})",
        },
    )


@section.register
def correction(result: CorrectOutput) -> Section:
    if result.references is not msgspec.UNSET:
        return code.reference_correction(result)
    changes, old, new = result.changes, result.dataset, result.corrected
    changed = [
        Entry(
            change_text(change, "→"),
            "warn",
            change.id,
            change.claim,
            [reason_text(change) if change.basis else f"Rule {change.rule}: {change.reason}."],
            source_lines(change.witnesses),
        )
        for change in changes
    ]
    unsettled = [*result.unsupported, *result.unverifiable, *(result.unaccepted or ())]
    left = [*map(_dispute, result.disagreements), *map(fact_entry, unsettled)]
    flips = [f"{flip}: {abridge(ids)}" for flip, ids in _names_by_status(changed).items()]
    points = [f"Relabelled {'; '.join(flips)}."] if flips and result.kept is msgspec.UNSET else []
    points += (f"Left unchanged, as {status}: {abridge(ids)}." for status, ids in _names_by_status(left).items())
    points += [review_text(result.review)] if result.review else []
    return Section(
        "Correction",
        f"{len(changes)} of {counted(old.count, 'label')} changed."
        if result.kept is msgspec.UNSET
        else decisions_text(result),
        "plain" if result.ok else "warn",
        notices=[each.message for each in result.findings if not each.ids and not each.waived],
        points=points,
        blocks=[
            *html.titled("Changed labels", html.entries(changed)),
            *html.titled("Left unchanged", html.entries(left)),
            *html.titled("Findings", html.entries(map(finding_entry, result.findings))),
        ],
        subject=new.path,
        identity={
            **html.dataset_identity(old),
            **html.dataset_identity(new, "Copy"),
            "Commit": result.commit,
        },
    )


@section.register
def drift(result: DriftOutput) -> Section:
    if result.references is not msgspec.UNSET:
        return code.reference_drift(result)
    facts, unknown = result.facts, result.unverifiable
    start = result.commit[:7] if result.commit else "their own commits"
    span = f"from {start} to {result.to[:7]}"
    causes: dict[str, list[str]] = {}
    for fact in facts:
        causes.setdefault(commit_text(fact.flips[-1]) if fact.flips else "An unknown commit", []).append(fact.id)
    points = [f"{cause} changed {abridge(ids)}." for cause, ids in causes.items()]
    return Section(
        "Drift",
        f"{len(facts)} of {counted(result.dataset.count, 'fact')} changed {span}.",
        "bad" if facts else "warn" if unknown else "good",
        points=points,
        notices=[f"Unverifiable at both revisions: {abridge(unknown)}."] if unknown else [],
        blocks=html.titled("Now against past", html.entries(map(_drifted, facts))),
        subject=result.dataset.path,
        identity={**html.dataset_identity(result.dataset), "From": result.commit, "To": result.to},
    )


def fact_entry(fact: FactReport, highlight: bool = True) -> Entry:
    status = _WAIVED if fact.waived else fact.status
    lines = [f"{said[0].upper()}{said[1:]}." for said in (comparison_text(fact), *interpretation_text(fact))]
    if fact.history and fact.history.removed_by:
        lines.append(f"Held until {commit_text(fact.history.removed_by)}.")
    if fact.repo or fact.commit:
        lines.append(f"Read in {fact.repo or 'the repository'} at {fact.commit or 'its files on disk'}.")
    source = source_lines(fact.witnesses, highlight)
    return Entry(status, _TONES[status], fact.id, fact.claim, lines, source, _footer(fact), fact.kind or "")


def finding_entry(finding: FindingReport) -> Entry:
    status = _WAIVED if finding.waived else finding.severity
    # Messages abridge their ids, and a search should find every one.
    unnamed = any(key not in finding.message for key in finding.ids)
    lines = [f"Ids: {', '.join(finding.ids)}"] if unnamed else []
    source = source_lines(finding.witnesses or ())
    return Entry(status, _TONES[status], finding.rule, finding.message, lines, source, _footer(finding))


def _headline(rows: str, facts: Counter[str], findings: Counter[str]) -> str:
    total, doubted = facts.total(), facts.total() - facts[CONFIRMED]
    labels = f"{doubted or total} of {counted(total, 'label')} {'not confirmed' if doubted else 'confirmed'}"
    found = " and ".join(counted(findings[key], key) for key in (Severity.ERROR, Severity.WARNING) if findings[key])
    head = labels if total else f"{rows} checked"
    return f"{head}; {found} about the dataset." if found else f"{head}."


def _footer(item: FactReport | FindingReport) -> str:
    advice = f"Next: {item.advice.rstrip('.')}." if item.advice else ""
    location = item.location
    place = f"At {place_text(location)}" if location and location.line else ""
    return " ".join(filter(None, (f"Waived: {item.waived}." if item.waived else advice, place)))


def _points(facts: Sequence[Entry], findings: Sequence[Entry]) -> Iterator[str]:
    ids = _names_by_status(facts)
    for status, sentence in _MEANINGS.items():
        if status in ids:
            yield sentence.format(abridge(ids[status]))
    for severity in (Severity.ERROR, Severity.WARNING):
        own = [each for each in findings if each.status == severity]
        firsts = {each.name: each for each in reversed(own)}
        for rule, count in Counter(each.name for each in own).items():
            more = f"; and {count - 1} more of this rule" if count > 1 else ""
            yield f"{severity.capitalize()}, {rule}: {firsts[rule].text}{more}."


def _names_by_status(items: Sequence[Entry]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for each in items:
        names.setdefault(each.status, []).append(each.name)
    return names


def _causes(causes: Sequence[Cause]) -> Block | None:
    """A short list shows its causes by itself."""
    if sum(len(each.ids) for each in causes) <= _FEWEST_TO_GROUP:
        return None
    rows = (
        [html.Cell(each.status, _TONES[each.status]), each.reason, abridge(each.ids, 6), len(each.ids)]
        for each in causes
    )
    return html.table(["status", "cause", "ids", "facts"], rows, 3)


def _observations(categories: Sequence[Category]) -> Block | None:
    rows = (
        [
            each.kind or "(none)",
            BOOLEAN.show(each.label),
            *(
                matrix_cell(seen[outcome], sum(seen.values()), status_of(each.label, outcome) == CONFIRMED)
                for outcome in OUTCOMES
            ),
        ]
        for each in categories
        for seen in [each.observed]
    )
    note = "Facts by their label (rows) and by what the source shows (columns). Red cells do not confirm their label."
    return html.table(["category", "label", *OUTCOMES], rows, 2, note) if categories else None


def _fates(facts: Sequence[FactReport]) -> Block | None:
    fates: dict[str, list[str]] = {}
    for fact in facts:
        if fact.history:
            fates.setdefault(fact.history.fate, []).append(fact.id)
    rows = ([fate, abridge(ids, 6), len(ids)] for fate, ids in fates.items())
    note = "Claims about the past that once held, by what has become of them at the audited commit."
    return html.table(["now", "ids", "facts"], rows, 2, note) if fates else None


def _dispute(fact: Disagreement) -> Entry:
    entry, second = fact_entry(fact), fact.second_reader
    entry.status, entry.footer = "disputed", _footer(msgspec.structs.replace(fact, advice=msgspec.UNSET))
    entry.lines.append(
        f"The second reader, {second.reader}, observed {second.observed} ({second.detail or second.reason})."
    )
    return entry


def _drifted(fact: DriftedFact) -> Entry:
    flips = [f"{flip.before} → {flip.after} in {commit_text(flip)}." for flip in fact.flips]
    tone: Tone = "good" if status_of(fact.label, fact.after) == CONFIRMED else _TONES[fact.status or MISLABELED]
    now = f", and now {fact.status}" if fact.status == UNSUPPORTED else ""
    lines = [f"Labelled {BOOLEAN.show(fact.label)}{now}.", *(flips or [fact.detail or ""])]
    change = f"{fact.before} → {fact.after}"
    return Entry(change, tone, fact.id, fact.claim, lines, source_lines(fact.witnesses))
