"""`audit correct`."""

from dataclasses import replace

from msgspec import UNSET

from auditor.answers.base import show_answer
from auditor.core.errors import abridge, counted
from auditor.core.observations import UNSUPPORTED, UNVERIFIABLE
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
from auditor.reporting.builders.common import dataset_identity, finding_entry, listed, some_of_each_rule, source
from auditor.reporting.builders.facts import fact_entry
from auditor.reporting.builders.review import Desk, NamedItems
from auditor.results.correct import CorrectOutput, Disagreement, LabelChange
from auditor.results.reviewers import Reviewers

_LONGEST_ANSWER = 60


@builder.register
def correction(result: CorrectOutput) -> Report:
    identity = {
        **dataset_identity(result.dataset),
        **dataset_identity(result.corrected, "Copy"),
        "Commit": result.commit,
    }
    blocks = _labels(result) if result.references is UNSET else _references(result)
    return Report("Correction", blocks, result.corrected.path, identity)


def _labels(result: CorrectOutput) -> Blocks:
    yield listed("Changed labels", result.changes, _change, "changes")
    yield Detail(_flips(result))
    why = " `audit validate` says why."
    unsettled = [
        (UNSUPPORTED, result.unsupported, why),
        (UNVERIFIABLE, result.unverifiable, why),
        ("reading not accepted", result.unaccepted or [], ""),
    ]
    yield Detail(_left_unchanged(result), [Entries(map(_dispute, result.disagreements))])
    if result.disagreements:
        ids = abridge([fact.id for fact in result.disagreements])
        yield Detail([Conclusion(f"the readers disagree, so left unchanged: {ids}.")])
    for cause, facts, hint in unsettled:
        if facts:
            yield Conclusion(f"{cause}, so left unchanged: {abridge([fact.id for fact in facts])}.{hint}", "warn")
    findings = result.findings
    notices = (Notice(each.message) for each in findings if not each.ids and not each.waived)
    yield Detail([*notices, Entries(map(finding_entry, findings), "Findings")], some_of_each_rule(findings))
    old, new, labels = result.dataset, result.corrected, counted(len(result.changes), "label")
    if result.review and result.sidecar is UNSET:
        yield _headline(result, f"No copy was written; with --out, {labels} would change.")
    else:
        yield _headline(result, f"{labels} changed." if result.kept is UNSET else _decisions(result))
        yield Conclusion(_agreement(result.reviewers)) if result.reviewers else None
        prints = f"fingerprint {old.fingerprint} -> {new.fingerprint}, label fingerprint {new.label_fingerprint}"
        yield Detail((), [Paragraph(prints + (f", read as {old.encoding}" if old.encoding else ""))])
    yield _review(result)


def _left_unchanged(result: CorrectOutput) -> Blocks:
    """To be decided on in the copy, which has the proved corrections already."""
    others = [*result.unsupported, *result.unverifiable, *(result.unaccepted or ())]
    desk = Desk(result.dataset if result.sidecar is UNSET else result.corrected, result.correct_with)
    named = NamedItems(desk, [*result.disagreements, *others], (), ())
    entries = [named.of_fact(_dispute(fact), fact) for fact in result.disagreements]
    entries += (named.of_fact(fact_entry(fact), fact) for fact in others)
    yield from (desk.decisions(), Entries(entries, "Left unchanged"))


def _references(result: CorrectOutput) -> Blocks:
    updated, stale = result.references or (), result.still_stale or ()
    yield Entries([*map(references.updated, updated), *map(references.still_stale, stale)], "References")
    yield references.not_checked(result.not_checked or ())
    yield _headline(
        result, f"{counted(len(updated), 'reference')} updated{f', {len(stale)} still stale' if stale else ''}."
    )
    yield _review(result)


def _headline(result: CorrectOutput, outcome: str) -> Headline:
    lineage = f", with its lineage in {result.sidecar}" if result.sidecar else ""
    wrote = f" Wrote {result.corrected.path}{lineage}." if result.sidecar is not UNSET else ""
    return Headline(outcome + wrote, "plain" if result.ok else "warn")


def _review(result: CorrectOutput) -> Paragraph | None:
    if sheet := result.review:
        wrote = f"Wrote {counted(len(sheet.ids), 'row')} for review to {sheet.path}."
        return Conclusion(f"{wrote} Fill in its decisions, and apply it with --decisions." if sheet.ids else wrote)
    if result.unsupported or result.unverifiable or result.disagreements:
        return Conclusion("next: add --review SHEET to write what needs a person, with its witnesses", "muted")
    return None


def _decisions(result: CorrectOutput) -> str:
    dropped, kept = sum(change.decision == "drop" for change in result.changes), len(result.kept or ())
    total = counted(len(result.changes) + kept, "decision")
    return f"{total}: {len(result.changes) - dropped} changed, {dropped} dropped, {kept} kept."


def _agreement(reviewers: Reviewers) -> str:
    rate, once, sheets = reviewers.agreement, reviewers.decided_once, len(reviewers.sheets)
    if not rate.n:
        return f"No row was decided in two of the {sheets} sheets, so their agreement is not known."
    interval = f"95% interval {reviewers.alpha_low or 0:.2f} to {reviewers.alpha_high or 0:.2f}"
    beyond_chance = "" if reviewers.alpha is None else f" (Krippendorff's alpha {reviewers.alpha:.2f}, {interval})"
    alone = f" Decided in one sheet only, and applied: {abridge(once, 5)}." if once else ""
    shared = f"{rate.k} of {counted(int(rate.n), 'row')} that several decided"
    return f"The {sheets} sheets agree on {shared}{beyond_chance}.{alone}"


def _flips(result: CorrectOutput) -> Blocks:
    if result.kept is UNSET and (ids := grouped((_change_text(change), change.id) for change in result.changes)):
        yield Conclusion(f"Relabelled {'; '.join(f'{flip}: {abridge(own)}' for flip, own in ids.items())}.")


def _change_text(change: LabelChange) -> str:
    if change.decision == "drop":
        return "dropped"
    texts = [show_answer(change.before), show_answer(change.after)]
    # A long cell is shown from just before its first difference.
    shared = next((at for at, (old, new) in enumerate(zip(*texts, strict=False)) if old != new), min(map(len, texts)))
    start = max(0, shared - _LONGEST_ANSWER // 3) if max(map(len, texts)) > _LONGEST_ANSWER else 0
    before, after = ("…" * bool(start) + text[start : start + _LONGEST_ANSWER] for text in texts)
    return f"{f'{change.field}: ' if change.field else ''}{before} -> {after}"


def _change(change: LabelChange) -> Entry:
    text, more = change.claim, f"rule {change.rule}: {change.reason}" + f"; proof: {change.proof}" * bool(change.proof)
    if change.basis:
        text, more = f"Decided: {change.reason}" if change.reason else "Decided, with no reason given.", change.claim
    body = [Detail([Paragraph(more), source(change.witnesses)], [source(change.witnesses[-1:])])]
    facets = {"file": [each.path for each in change.witnesses]}
    return Entry(_change_text(change), "warn", change.id, text, body, facets=facets, form=NAME_FIRST)


def _dispute(fact: Disagreement) -> Entry:
    second = fact.second_reader
    seen = f"{fact.observed} by the outline, {second.observed} by {second.reader} ({second.detail or second.reason})"
    body = [Paragraph(f"the readers disagree: {seen}"), Detail([source(fact.witnesses)])]
    return replace(fact_entry(fact), status="left unchanged", tone="bad", body=body, place="", form=NAME_FIRST)
