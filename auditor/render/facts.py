"""Text for `audit validate`, `audit correct` and `audit drift`."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import UNSET

from auditor.answers.boolean import BOOLEAN
from auditor.core.errors import abridge, counted
from auditor.core.findings import Severity
from auditor.core.observations import (
    CONFIRMED,
    FALSE,
    MISLABELED,
    OUTCOMES,
    STATUSES,
    UNSUPPORTED,
    UNVERIFIABLE,
    status_of,
)
from auditor.render import code
from auditor.render.decisions import change_text, decisions_text, reason_text
from auditor.render.terminal import Span, Terminal
from auditor.results.correct import CorrectOutput, ReviewSheet
from auditor.results.drift import DriftOutput
from auditor.results.findings import FindingReport, Location, WitnessLine
from auditor.results.validate import Category, FactReport, ValidateOutput

_STYLES = {"mislabeled": "bold red", "error": "bold red", "info": "dim", "waived": "dim"}
_ORDER = {status: position for position, status in enumerate(STATUSES)}
_MOST_SHOWN = 100
_MOST_OF_A_RULE = 20
# More facts than this, left open by one cause, are told as a group.
_MOST_OF_A_CAUSE = 3


def place_text(place: Location | WitnessLine) -> str:
    at = f"{place.path}:{place.line}" if place.line else place.path
    return f"{place.commit[:7]}:{at}" if isinstance(place, WitnessLine) and place.commit else at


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


def summary_text(result: ValidateOutput) -> str:
    count, summary = result.dataset.count, result.summary
    counts = {**{str(status): summary.count(status) for status in STATUSES}, "waived": summary.waived}
    parts = [f"{number} {key}" for key, number in counts.items() if number or key == CONFIRMED]
    head = f"{counted(count, 'fact')}: {', '.join(parts)}" if result.facts else counted(count, result.noun or "row")
    errors, warnings = (len(result.findings_of(severity)) for severity in (Severity.ERROR, Severity.WARNING))
    return f"{head}; {counted(errors, 'error')}, {counted(warnings, 'warning')}"


def render_validation(result: ValidateOutput, out: Terminal) -> None:
    _problems([fact for fact in result.facts if fact.status != CONFIRMED], out)
    _confirmed_by_readings([fact for fact in result.facts if fact.reading and fact.status == CONFIRMED], out)
    render_findings(result.findings, out, with_places=bool(result.noun))
    if result.categories:
        out.table(["category", "label", *OUTCOMES], map(_category_row, result.categories), text_columns=2)
        out.line()
    code.render_coverage(result, out)
    for note in [*([f"Read as {result.layout}."] if result.layout else []), *(result.notes or ())]:
        out.line(note)
    out.line((summary_text(result), "bold green" if result.ok else "bold red"))
    out.line(_identity(result))


def render_findings(findings: Sequence[FindingReport], out: Terminal, with_places: bool = False) -> None:
    """A few of each rule, so that a common one hides no other."""
    by_rule: dict[tuple[Severity, str], list[FindingReport]] = defaultdict(list)
    for finding in findings:
        by_rule[finding.severity, finding.rule].append(finding)
    for (_, rule), own in by_rule.items():
        for finding in own[:_MOST_OF_A_RULE]:
            waived = f" (waived: {finding.waived})" if finding.waived else ""
            place = f"  ({place_text(finding.location)})" if with_places and finding.location and finding.ids else ""
            out.line(_tag(finding.severity), f" [{rule}] {finding.message}{waived}", (place, "dim"))
            _witnesses(finding.witnesses or (), out)
            if finding.advice and not waived:
                out.line(f"    next: {finding.advice}")
        if len(own) > _MOST_OF_A_RULE:
            out.line(f"... and {len(own) - _MOST_OF_A_RULE} more of [{rule}]; --format json lists them all.")
    if findings:
        out.line()


def render_correction(result: CorrectOutput, out: Terminal) -> None:
    if result.references is not UNSET:
        code.render_reference_correction(result, out)
        if result.review:
            out.line(review_text(result.review))
        return
    for change in result.changes[:_MOST_SHOWN]:
        said = reason_text(change) if change.basis else change.claim
        out.line((change.id, "bold"), "  ", (change_text(change), "yellow"), f"  {said}")
        _witnesses(change.witnesses[-1:], out)
    _rest(result.changes, "changes", out)
    for fact in result.disagreements:
        second = fact.second_reader
        out.line((fact.id, "bold"), "  ", ("left unchanged", "bold red"), f"  {fact.claim}")
        why = second.detail or second.reason
        out.line(
            f"    the readers disagree: {fact.observed} by the outline, {second.observed} by {second.reader} ({why})"
        )
    for status, facts in ((UNSUPPORTED, result.unsupported), (UNVERIFIABLE, result.unverifiable)):
        if facts:
            ids = abridge([fact.id for fact in facts])
            out.line((status, "yellow"), f", so left unchanged: {ids}. `audit validate` says why.")
    if result.unaccepted:
        ids = abridge([fact.id for fact in result.unaccepted])
        out.line(("reading not accepted", "yellow"), f", so left unchanged: {ids}.")
    render_findings(result.findings, out)
    old, new = result.dataset, result.corrected
    lineage = f", with its lineage in {result.sidecar}" if result.sidecar else ""
    wrote = f" Wrote {new.path}{lineage}." if result.sidecar is not UNSET else ""
    changed = f"{counted(len(result.changes), 'label')} changed." if result.kept is UNSET else decisions_text(result)
    if result.review and not wrote:
        out.line((f"No copy was written; with --out, {counted(len(result.changes), 'label')} would change.", "bold"))
    else:
        out.line((f"{changed}{wrote}", "bold"))
        out.line(f"fingerprint {old.fingerprint} -> {new.fingerprint}, label fingerprint {new.label_fingerprint}")
    if result.review:
        out.line(review_text(result.review))
    elif result.unsupported or result.unverifiable or result.disagreements:
        out.line("next: add --review SHEET to write what needs a person, with its witnesses")


def review_text(sheet: ReviewSheet) -> str:
    wrote = f"Wrote {counted(len(sheet.ids), 'row')} for review to {sheet.path}."
    return f"{wrote} Fill in its decisions, and apply it with --decisions." if sheet.ids else wrote


def render_drift(result: DriftOutput, out: Terminal) -> None:
    if result.references is not UNSET:
        code.render_reference_drift(result, out)
        return
    for fact in result.facts:
        now = f"  (now {fact.status})" if fact.status == UNSUPPORTED else ""
        out.line((fact.id, "bold"), "  ", (f"{fact.before} -> {fact.after}", "yellow"), f"  {fact.claim}{now}")
        for flip in fact.flips:
            step = f"  ({flip.before} -> {flip.after})" if len(fact.flips) > 1 else ""
            out.line("    ", (flip.commit[:7], "cyan"), f" {flip.date[:10]} {flip.subject}{step}")
        if not fact.flips:
            out.line(f"    {fact.detail}")
        _witnesses(fact.witnesses, out)
        out.line()
    if result.unverifiable:
        out.line((UNVERIFIABLE, "yellow"), f" at both revisions: {abridge(result.unverifiable)}")
    start = result.commit[:7] if result.commit else "their own commits"
    span = f"from {start} to {result.to[:7]}"
    out.line((f"{len(result.facts)} of {counted(result.dataset.count, 'fact')} changed {span}.", "bold"))


def _problems(facts: Sequence[FactReport], out: Terminal) -> None:
    """Each contradiction is told in full. So is any other problem, unless many facts have the same cause."""
    sizes = Counter(map(_cause, facts))
    single, groups = [], defaultdict(list)
    for fact in sorted(facts, key=lambda fact: (bool(fact.waived), _ORDER[fact.status])):
        if (fact.status in (MISLABELED, UNSUPPORTED) and not fact.waived) or sizes[_cause(fact)] <= _MOST_OF_A_CAUSE:
            single.append(fact)
        else:
            groups[_cause(fact)].append(fact)
    for fact in single[:_MOST_SHOWN]:
        _problem(fact, out)
    _rest(single, "facts", out)
    for (status, cause), own in groups.items():
        out.line(_tag(status), " ", (counted(len(own), "fact"), "bold"), f" ({cause}): {abridge([f.id for f in own])}")
        for fact in own[:_MOST_OF_A_CAUSE]:
            out.line("    ", (fact.id, "bold"), f"  {fact.claim}  ", (f"({fact.detail})" if fact.detail else "", "dim"))
            for line in interpretation_text(fact):
                out.line(f"        {line}")
            _witnesses(fact.witnesses[:1], out, indent=8)
        if not own[0].waived:
            out.line(f"    next: {own[0].advice}")
        out.line()


def _confirmed_by_readings(facts: Sequence[FactReport], out: Terminal) -> None:
    """A wrong reading can confirm a wrong label, so these are shown too."""
    for fact in facts[:_MOST_SHOWN]:
        out.line((CONFIRMED, "green"), " ", (fact.id, "bold"), f"  {fact.claim}")
        for line in interpretation_text(fact):
            out.line(f"    {line}")
        out.line()
    _rest(facts, "facts", out)


def _cause(fact: FactReport) -> tuple[str, str]:
    return ("waived", fact.waived) if fact.waived else (fact.status, fact.reason)


def _problem(fact: FactReport, out: Terminal) -> None:
    status = "waived" if fact.waived else fact.status
    place = f"({place_text(fact.location)})" if fact.location else ""
    out.line(_tag(status), " ", (fact.id, "bold"), f"  {fact.claim}  ", (place, "dim"))
    out.line(f"    {comparison_text(fact)}")
    for line in interpretation_text(fact):
        out.line(f"    {line}")
    _witnesses(fact.witnesses, out)
    out.line(f"    waived: {fact.waived}" if fact.waived else f"    next: {fact.advice}")
    out.line()


def _witnesses(witnesses: Sequence[WitnessLine], out: Terminal, indent: int = 4) -> None:
    for witness in witnesses:
        out.line(" " * indent, (place_text(witness), "cyan"), f"  {witness.text}".rstrip())


def _rest(items: Sequence[object], noun: str, out: Terminal) -> None:
    if len(items) > _MOST_SHOWN:
        out.line(f"... and {len(items) - _MOST_SHOWN} more {noun}; --format json lists them all.")
        out.line()


def _tag(word: str) -> Span:
    return word, _STYLES.get(word, "bold yellow")


def _category_row(category: Category) -> list[Span]:
    cells: list[Span] = [category.kind or "(none)", BOOLEAN.show(category.label)]
    for outcome, count in category.observed.items():
        agrees = status_of(category.label, outcome) == CONFIRMED
        cells.append((str(count), "green" if agrees else "bold red") if count else ("-", "dim"))
    return cells


def _identity(result: ValidateOutput) -> str:
    uncommitted = ", staged files" if result.staged else ", work tree" if result.worktree else ""
    where = f", commit {result.commit[:12]}" if result.commit else uncommitted
    return f"fingerprint {result.dataset.fingerprint}{where}, rules {' + '.join(result.rules.files)}"
