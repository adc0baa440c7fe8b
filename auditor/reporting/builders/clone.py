"""`audit clone`."""

from auditor.core.errors import abridge, counted
from auditor.reporting.blocks import Entries, Entry, Headline, Paragraph, Report
from auditor.reporting.build import builder
from auditor.results.clone import CloneOutput


@builder.register
def clones(result: CloneOutput) -> Report:
    entries = (
        Entry(
            each.status,
            "good" if each.path else "bad",
            each.repo,
            f"({counted(each.rows, 'row')})  {each.path or each.detail}",
            [Paragraph(f"lacks {abridge(missing)}", "bad")] if missing else (),
            form="{status}  {name} {text}",
        )
        for each in result.repos
        for missing in [[commit[:12] for commit in each.missing_commits]]
    )
    there = sum(each.path is not None for each in result.repos)
    headline = f"{there} of {len(result.repos)} repositories in {result.into}; pass it as --repo."
    return Report("Clones", [Entries(entries), Headline(headline, "good" if result.ok else "bad")], result.into)
