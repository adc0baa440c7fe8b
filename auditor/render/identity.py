"""Text for `audit fingerprint` and `audit diff`."""

from auditor.answers.base import show_answer
from auditor.render.terminal import Terminal
from auditor.results.identity import DiffOutput, FingerprintOutput

REWORDED = "Saved answers to the reworded facts can no longer be scored."


def render_fingerprint(result: FingerprintOutput, out: Terminal) -> None:
    rows = {
        "fingerprint": result.fingerprint,
        "label_fingerprint": result.label_fingerprint,
        "claim_fingerprint": result.claim_fingerprint,
        "count": result.count,
        "commit": result.commit,
    }
    for name, value in rows.items():
        if value is not None:
            out.line(f"{name:<19}", (str(value), "bold"))
    if result.ancestors:
        out.line(f"{'corrected_from':<19}", ", ".join(result.ancestors))


def render_diff(result: DiffOutput, out: Terminal) -> None:
    for change, facts, style in (("added", result.added, "green"), ("removed", result.removed, "red")):
        for fact in facts:
            out.line((f"{change:<11}", style), f"{fact.id}  {fact.claim}")
    for flip in result.relabelled:
        labels = f"{show_answer(flip.before)} -> {show_answer(flip.after)}"
        out.line(("relabelled ", "yellow"), f"{flip.id}  {labels}  {flip.claim}")
    for rewording in result.reworded:
        for field, values in rewording.fields.items():
            out.line(("reworded   ", "yellow"), f"{rewording.id}  {field}: '{values.before}' -> '{values.after}'")
    counts = (
        f"{len(result.added)} added, {len(result.removed)} removed, "
        f"{len(result.relabelled)} relabelled, {len(result.reworded)} reworded"
    )
    out.line((f"{result.old.fingerprint} -> {result.new.fingerprint}: {counts}", "bold"))
    if result.reworded:
        out.line(REWORDED)
