"""Sections for `audit fingerprint` and `audit diff`."""

from auditor.answers.base import show_answer
from auditor.core.errors import counted
from auditor.render.html import blocks as html
from auditor.render.html.blocks import Entry, Section
from auditor.render.html.sections import section
from auditor.render.identity import REWORDED
from auditor.results.identity import DiffOutput, FingerprintOutput


@section.register
def fingerprint(result: FingerprintOutput) -> Section:
    return Section(
        "Fingerprint",
        f"{counted(result.count, 'fact')}, with the fingerprint {result.fingerprint}.",
        subject=result.path,
        identity={
            **html.dataset_identity(result),
            "Commit": result.commit,
            "Corrected from": ", ".join(result.ancestors),
        },
    )


@section.register
def diff(result: DiffOutput) -> Section:
    entries = [
        Entry("relabelled", "warn", flip.id, flip.claim, [f"{show_answer(flip.before)} → {show_answer(flip.after)}"])
        for flip in result.relabelled
    ]
    for rewording in result.reworded:
        lines = [f"{name}: '{values.before}' → '{values.after}'" for name, values in rewording.fields.items()]
        entries.append(Entry("reworded", "bad", rewording.id, rewording.after, lines))
    for change, facts in (("added", result.added), ("removed", result.removed)):
        entries += (
            Entry(change, "plain", fact.id, fact.claim, [f"Labelled {show_answer(fact.label)}."]) for fact in facts
        )
    counts = (
        f"{len(result.relabelled)} relabelled, {len(result.reworded)} reworded, "
        f"{len(result.added)} added, {len(result.removed)} removed."
    )
    return Section(
        "Difference",
        "The two datasets have the same claims and labels." if result.same else counts,
        "good" if result.same else "warn",
        points=[REWORDED] if result.reworded else [],
        blocks=html.titled("Changed facts", html.entries(entries)),
        subject=result.new.path,
        identity={
            **html.dataset_identity(result.old, "Old"),
            **html.dataset_identity(result.new, "New"),
        },
    )
