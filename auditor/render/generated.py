"""Text for `audit generate`."""

from auditor.render.terminal import Terminal
from auditor.results.generate import GenerateOutput


def render_generated(result: GenerateOutput, out: Terminal) -> None:
    dataset, facts = result.dataset, result.generator.count
    each = dataset.count // facts
    kinds = ", ".join(f"{claims // each} {kind}" for kind, claims in result.kinds.items())
    as_claims = f", as {dataset.count} claims" if each > 1 else ""
    out.line((f"Wrote {dataset.path}: {facts} facts ({kinds}){as_claims}.", "bold"))
    if result.dropped:
        out.line("Dropped proposals: " + ", ".join(f"{count} {reason}" for reason, count in result.dropped.items()))
    out.line(f"commit {result.commit[:12]}, label fingerprint {dataset.label_fingerprint}")
