"""The section for `audit generate`."""

from auditor.core.errors import counted
from auditor.render.html import blocks as html
from auditor.render.html.blocks import Section
from auditor.render.html.facts import finding_entry
from auditor.render.html.sections import section
from auditor.results.base import to_plain
from auditor.results.generate import GenerateOutput


@section.register
def generated(result: GenerateOutput) -> Section:
    dataset, dropped = result.dataset, result.dropped
    findings = list(map(finding_entry, result.findings))
    recipe = {
        name: ", ".join(value) if isinstance(value, list) else value
        for name, value in to_plain(result.generator).items()
    }
    return Section(
        "Generated dataset",
        f"{counted(dataset.count, 'claim')} written.",
        "warn" if findings else "plain",
        points=[each.text for each in findings],
        blocks=[
            *html.titled("Categories", html.table(["category", "claims"], result.kinds.items())),
            *html.titled("Dropped proposals", html.table(["reason", "count"], dropped.items()) if dropped else None),
            *html.titled("Findings", html.entries(findings)),
            *html.titled("Recipe", html.Pairs(recipe)),
        ],
        subject=dataset.path,
        identity={
            "Dataset": dataset.path,
            "Label fingerprint": dataset.label_fingerprint,
            "Claim fingerprint": dataset.claim_fingerprint,
            "Commit": result.commit,
        },
    )
