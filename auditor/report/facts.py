"""Text for `audit validate`, `audit correct` and `audit drift`."""

from collections.abc import Sequence

from auditor.core.errors import abridge, counted
from auditor.core.facts import Document
from auditor.core.observations import CONFIRMED, FALSE, OUTCOMES, STATUSES, UNVERIFIABLE, status_of
from auditor.report.identity import label_text
from auditor.report.terminal import Span, Terminal

_STYLES = {"mislabeled": "bold red", "error": "bold red", "info": "dim", "waived": "dim"}
_ORDER = {status: position for position, status in enumerate(STATUSES)}
_MOST_SHOWN = 100


def place_text(place: Document) -> str:
    at = f"{place['path']}:{place['line']}" if place.get("line") else str(place["path"])
    return f"{place['commit'][:7]}:{at}" if place.get("commit") else at


def verdict_text(fact: Document) -> str:
    """Label against observation, in one phrase."""
    read = f"not found in {abridge(fact['subjects'], 3)}" if fact["observed"] == FALSE and fact.get("subjects") else ""
    why = fact.get("detail") or (read if fact["reason"] == "absent" else "")
    said = f"labelled {label_text(fact['label'])}, observed {fact['observed']} ({fact['reason']}{why and f': {why}'})"
    return f"{said}; {fact['stale']}" if fact.get("stale") else said


def summary_text(document: Document) -> str:
    count, summary = document["dataset"]["count"], document["summary"]
    parts = [f"{summary[key]} {key}" for key in (*STATUSES, "waived") if summary[key] or key == CONFIRMED]
    head = f"{counted(count, 'fact')}: {', '.join(parts)}" if document["facts"] else counted(count, "row")
    errors, warnings = (sum(each["severity"] == name for each in document["findings"]) for name in ("error", "warning"))
    return f"{head}; {counted(errors, 'error')}, {counted(warnings, 'warning')}"


def render_validation(document: Document, out: Terminal) -> None:
    problems = [fact for fact in document["facts"] if fact["status"] != CONFIRMED]
    problems.sort(key=lambda fact: (bool(fact["waived"]), _ORDER[fact["status"]]))
    for fact in problems[:_MOST_SHOWN]:
        _problem(fact, out)
    _rest(problems, "facts", out)
    for finding in document["findings"][:_MOST_SHOWN]:
        waived = f" (waived: {finding['waived']})" if finding.get("waived") else ""
        out.line(_tag(finding["severity"]), f" [{finding['rule']}] {finding['message']}{waived}")
        _witnesses(finding.get("witnesses", ()), out)
    _rest(document["findings"], "findings", out)
    if document["findings"]:
        out.line()
    if document["categories"]:
        out.table(["category", "label", *OUTCOMES], map(_category_row, document["categories"]), text_columns=2)
        out.line()
    out.line((summary_text(document), "bold green" if document["ok"] else "bold red"))
    out.line(_identity(document))


def render_correction(document: Document, out: Terminal) -> None:
    for change in document["changes"][:_MOST_SHOWN]:
        flip = f"{label_text(change['before'])} -> {label_text(change['after'])}"
        out.line((change["id"], "bold"), "  ", (flip, "yellow"), f"  {change['claim']}")
        _witnesses(change["witnesses"][-1:], out)
    _rest(document["changes"], "changes", out)
    for fact in document["disagreements"]:
        second = fact["second_reader"]
        out.line((fact["id"], "bold"), "  ", ("left unchanged", "bold red"), f"  {fact['claim']}")
        why = second["detail"] or second["reason"]
        out.line(f"    the readers disagree: {fact['observed']} by the outline, {second['observed']} by LibCST ({why})")
    if document["unverifiable"]:
        ids = abridge([fact["id"] for fact in document["unverifiable"]])
        out.line((UNVERIFIABLE, "yellow"), f", so left unchanged: {ids}. `audit validate` says why.")
    old, new = document["dataset"], document["corrected"]
    lineage = f", with its lineage in {document['sidecar']}" if document.get("sidecar") else ""
    wrote = f" Wrote {new['path']}{lineage}." if "sidecar" in document else ""
    out.line((f"{counted(len(document['changes']), 'label')} changed.{wrote}", "bold"))
    out.line(f"fingerprint {old['fingerprint']} -> {new['fingerprint']}, label fingerprint {new['label_fingerprint']}")


def render_drift(document: Document, out: Terminal) -> None:
    for fact in document["facts"]:
        out.line((fact["id"], "bold"), "  ", (f"{fact['before']} -> {fact['after']}", "yellow"), f"  {fact['claim']}")
        for flip in fact["flips"]:
            step = f"  ({flip['before']} -> {flip['after']})" if len(fact["flips"]) > 1 else ""
            out.line("    ", (flip["commit"][:7], "cyan"), f" {flip['date'][:10]} {flip['subject']}{step}")
        if not fact["flips"]:
            out.line(f"    {fact['detail']}")
        _witnesses(fact["witnesses"], out)
        out.line()
    if document["unverifiable"]:
        out.line((UNVERIFIABLE, "yellow"), f" at both revisions: {abridge(document['unverifiable'])}")
    start = document["commit"][:7] if document["commit"] else "their own commits"
    span = f"from {start} to {document['to'][:7]}"
    out.line((f"{len(document['facts'])} of {counted(document['dataset']['count'], 'fact')} changed {span}.", "bold"))


def _problem(fact: Document, out: Terminal) -> None:
    status = "waived" if fact["waived"] else fact["status"]
    out.line(
        _tag(status), " ", (fact["id"], "bold"), f"  {fact['claim']}  ", (f"({place_text(fact['location'])})", "dim")
    )
    out.line(f"    {verdict_text(fact)}")
    _witnesses(fact["witnesses"], out)
    out.line(f"    waived: {fact['waived']}" if fact["waived"] else f"    next: {fact['advice']}")
    out.line()


def _witnesses(witnesses: Sequence[Document], out: Terminal) -> None:
    for witness in witnesses:
        out.line("    ", (place_text(witness), "cyan"), f"  {witness['text']}".rstrip())


def _rest(items: Sequence[Document], noun: str, out: Terminal) -> None:
    if len(items) > _MOST_SHOWN:
        out.line(f"... and {len(items) - _MOST_SHOWN} more {noun}; --format json lists them all.")
        out.line()


def _tag(word: str) -> Span:
    return word, _STYLES.get(word, "bold yellow")


def _category_row(category: Document) -> list[Span]:
    cells: list[Span] = [category["kind"] or "(none)", label_text(category["label"])]
    for outcome, count in category["observed"].items():
        agrees = status_of(category["label"], outcome) == CONFIRMED
        cells.append((str(count), "green" if agrees else "bold red") if count else ("-", "dim"))
    return cells


def _identity(document: Document) -> str:
    where = (
        f", commit {document['commit'][:12]}" if document["commit"] else ", work tree" if document["worktree"] else ""
    )
    return f"fingerprint {document['dataset']['fingerprint']}{where}, rules {' + '.join(document['rules']['files'])}"
