"""`audit fingerprint` and `audit diff`."""

from collections.abc import Iterator

from msgspec import UNSET

from auditor.answers.base import show_answer
from auditor.core.errors import counted
from auditor.reporting.blocks import Conclusion, Detail, Entries, Entry, Fields, Headline, Paragraph, Report, Tone
from auditor.reporting.build import builder
from auditor.reporting.builders.common import dataset_identity
from auditor.results.identity import DiffOutput, FingerprintOutput


@builder.register
def fingerprint(result: FingerprintOutput) -> Report:
    keys = ("fingerprint", "label_fingerprint", "claim_fingerprint", "count", "encoding", "commit")
    fields = {key: value for key in keys if (value := getattr(result, key)) is not UNSET} | {
        "corrected_from": ", ".join(result.ancestors)
    }
    headline = Headline(f"{counted(result.count, 'fact')}, with the fingerprint {result.fingerprint}.")
    return Report("Fingerprint", [Detail([headline]), Fields(fields)], result.path)


@builder.register
def diff(result: DiffOutput) -> Report:
    counts = ", ".join(f"{len(getattr(result, key))} {key}" for key in ("added", "removed", "relabelled", "reworded"))
    counts += f", {len(result.edited)} edited" if result.edited else ""
    blocks = [
        Entries(_changes(result), "Changed facts"),
        Headline(f"{result.old.fingerprint} -> {result.new.fingerprint}: {counts}", "good" if result.same else "warn"),
        Conclusion("Saved answers to the reworded facts can no longer be scored.") if result.reworded else None,
    ]
    identity = dataset_identity(result.old, "Old") | dataset_identity(result.new, "New")
    return Report("Difference", blocks, result.new.path, identity)


def _changes(result: DiffOutput) -> Iterator[Entry]:
    for change, facts in (("added", result.added), ("removed", result.removed)):
        for fact in facts:
            yield _entry(change, "plain", fact.id, fact.claim, f"labelled {show_answer(fact.label)}")
    for flip in result.relabelled:
        labels = f"{show_answer(flip.before)} -> {show_answer(flip.after)}"
        yield _entry("relabelled", "warn", flip.id, f"{labels}  {flip.claim}")
    for rewording in result.reworded:
        for field, values in rewording.fields.items():
            yield _entry("reworded", "bad", rewording.id, f"{field}: '{values.before}' -> '{values.after}'")
    for edit in result.edited:
        for field, values in edit.fields.items():
            yield _entry("edited", "plain", edit.id, f"{field}: '{values.before}' -> '{values.after}'")


def _entry(change: str, tone: Tone, key: str, text: str, detail: str = "") -> Entry:
    form = "{status}" + " " * (len("relabelled") - len(change)) + " {name}  {text}"
    return Entry(change, tone, key, text, [Detail([Paragraph(detail)])] if detail else (), form=form)
