"""The findings that need no rule file. `severity:` and waivers name them as they do any rule."""

from typing import Any

from auditor.core.findings import Finding

# Each one's usual severity, and what it reports.
BUILT_IN = {
    "duplicate-id": ("error", "Two rows have the same id."),
    "contradictory-labels": ("error", "The same claim appears with opposite labels."),
    "duplicate-claim": ("warning", "The same claim appears twice."),
    "meta-count": ("warning", "A count in _meta disagrees with the rows."),
    "thin-category": ("warning", "A category has too few true or false facts to measure."),
    "value-not-code": ("warning", "A true fact's value is not code in its subject."),
    "label-leak": ("warning", "A field, the row order, or the claim's length or words predict the label."),
    "stale-waiver": ("warning", "A waiver no longer matches anything."),
    "unused-rule": ("warning", "A rule in your own file selects no row."),
    "no-subject-found": ("warning", "No fact's subject is in the repository."),
    "pin-ignored": ("warning", "A commit is pinned, but the folder has no history."),
    "fingerprint-mismatch": ("error", "The dataset is not the one that --expect-fingerprint names."),
}


def finding(rule: str, message: str, ids: tuple[str, ...] = (), **details: Any) -> Finding:
    return Finding(rule, BUILT_IN[rule][0], message, ids, details)
