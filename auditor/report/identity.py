"""Text for `audit fingerprint` and `audit diff`."""

from auditor.core.facts import Document, Label
from auditor.report.terminal import Terminal

_CHANGES = ("added", "removed", "relabelled", "reworded")


def label_text(label: Label) -> str:
    return "null" if label is None else str(label).lower()


def render_fingerprint(document: Document, out: Terminal) -> None:
    for key in ("fingerprint", "label_fingerprint", "claim_fingerprint", "count", "commit"):
        if document[key] is not None:
            out.line(f"{key:<19}", (str(document[key]), "bold"))
    if document["ancestors"]:
        out.line(f"{'corrected_from':<19}", ", ".join(document["ancestors"]))


def render_diff(document: Document, out: Terminal) -> None:
    for change, style in (("added", "green"), ("removed", "red")):
        for fact in document[change]:
            out.line((f"{change:<11}", style), f"{fact['id']}  {fact['claim']}")
    for fact in document["relabelled"]:
        flip = f"{label_text(fact['before'])} -> {label_text(fact['after'])}"
        out.line(("relabelled ", "yellow"), f"{fact['id']}  {flip}  {fact['claim']}")
    for fact in document["reworded"]:
        for field, values in fact["fields"].items():
            out.line(("reworded   ", "yellow"), f"{fact['id']}  {field}: '{values['before']}' -> '{values['after']}'")
    counts = ", ".join(f"{len(document[change])} {change}" for change in _CHANGES)
    out.line((f"{document['old']['fingerprint']} -> {document['new']['fingerprint']}: {counts}", "bold"))
    if document["reworded"]:
        out.line("Saved answers to the reworded facts can no longer be scored.")
