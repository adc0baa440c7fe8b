"""Text for `audit generate`."""

from auditor.core.facts import Document
from auditor.report.terminal import Terminal


def render_generated(document: Document, out: Terminal) -> None:
    dataset, facts = document["dataset"], document["generator"]["count"]
    each = dataset["count"] // facts
    kinds = ", ".join(f"{claims // each} {kind}" for kind, claims in document["kinds"].items())
    as_claims = f", as {dataset['count']} claims" if each > 1 else ""
    out.line((f"Wrote {dataset['path']}: {facts} facts ({kinds}){as_claims}.", "bold"))
    if document["dropped"]:
        out.line(
            "Dropped proposals: " + ", ".join(f"{count} {reason}" for reason, count in document["dropped"].items())
        )
    out.line(f"commit {document['commit'][:12]}, label fingerprint {dataset['label_fingerprint']}")
