"""What `validate`, `correct` and `drift` say of code benchmarks and cited code."""

from collections import Counter
from collections.abc import Sequence

from auditor.core.errors import abridge, counted
from auditor.reporting.blocks import NAME_FIRST, NAME_ONLY, Blocks, Detail, Entries, Entry, Notice, Paragraph, table
from auditor.results.code import CodeReference, ReferenceDrift, ReferenceKind, ReferenceStatus
from auditor.results.validate import ValidateOutput

_UNKNOWN_PATHS_SHOWN = 30


def coverage(result: ValidateOutput) -> Blocks:
    rows = ([each.rule, each.passed, each.failed, each.not_checked] for each in result.coverage or ())
    checked = table(["rule", "passed", "failed", "not checked"], rows, title="Rows checked")
    if not isinstance(references := result.references, list):
        yield checked
        return
    yield Detail([checked, Entries(map(_cited, references), "References")])
    counts = Counter(each.status for each in references)
    parts = ", ".join(f"{counts[status]} {status}" for status in ReferenceStatus if counts[status])
    yield Paragraph(f"{counted(len(references), 'reference')}{parts and f': {parts}'}.")
    unknown = (each for each in references if each.status is ReferenceStatus.UNKNOWN)
    if paths := list(dict.fromkeys(each.text for each in unknown if each.kind is ReferenceKind.PATH)):
        yield Paragraph(f"Unknown paths: {abridge(paths, _UNKNOWN_PATHS_SHOWN)}.")


def updated(one: CodeReference) -> Entry:
    return Entry("updated", "warn", _place(one), f"{one.text} -> {one.replacement or ''}", form=NAME_ONLY)


def still_stale(one: CodeReference) -> Entry:
    return Entry("left unchanged", "bad", _place(one), f"{one.text}: {one.detail}", form=NAME_FIRST)


def drifted(one: ReferenceDrift) -> Entry:
    body = [Paragraph(one.detail)] if one.detail else []
    return Entry(f"{one.before} -> {one.status}", "warn", _place(one), one.text, body, form=NAME_FIRST)


def not_checked(ids: Sequence[str]) -> Notice | None:
    return Notice(f"not checked: {abridge(ids)}. `audit validate` says why.") if ids else None


def _cited(one: CodeReference) -> Entry:
    seen = one.detail or one.path
    body, facets = [Paragraph(seen)] if seen else [], {"file": [one.path]}
    return Entry(one.status, "bad" if one.status.is_stale else "plain", _place(one), one.text, body, facets=facets)


def _place(reference: CodeReference | ReferenceDrift) -> str:
    return f"{reference.id}, line {reference.line}" if reference.line else reference.id
