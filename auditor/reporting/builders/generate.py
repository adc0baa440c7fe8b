"""`audit generate`."""

from auditor.reporting.blocks import Conclusion, Detail, Entries, Fields, Headline, Paragraph, Report, titled
from auditor.reporting.build import builder
from auditor.reporting.builders.common import dataset_identity, finding_entry
from auditor.results.base import to_plain
from auditor.results.generate import GenerateOutput


@builder.register
def generated(result: GenerateOutput) -> Report:
    dataset, facts, findings = result.dataset, result.generator.count, result.findings
    each = dataset.count // facts
    kinds = ", ".join(f"{claims // each} {kind}" for kind, claims in result.kinds.items())
    as_claims = f", as {dataset.count} claims" if each > 1 else ""
    dropped = ", ".join(f"{count} {reason}" for reason, count in result.dropped.items())
    recipe = {
        name: ", ".join(value) if isinstance(value, list) else value
        for name, value in to_plain(result.generator).items()
    }
    details = [
        *(Conclusion(finding.message) for finding in findings),
        *map(Conclusion, result.warnings),
        Entries(map(finding_entry, findings), "Findings"),
        *titled("Recipe", Fields(recipe)),
    ]
    blocks = [
        Headline(
            f"Wrote {dataset.path}: {facts} facts ({kinds}){as_claims}.",
            "warn" if findings or result.warnings else "plain",
        ),
        Paragraph(f"Dropped proposals: {dropped}") if dropped else None,
        Detail(details, [Paragraph(f"commit {result.commit[:12]}, label fingerprint {dataset.label_fingerprint}")]),
    ]
    return Report("Generated dataset", blocks, dataset.path, {**dataset_identity(dataset), "Commit": result.commit})
