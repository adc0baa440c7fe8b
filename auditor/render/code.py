"""Text for code benchmarks and cited code."""

from collections import Counter
from collections.abc import Iterator, Sequence

from auditor.core.errors import abridge, counted
from auditor.render.terminal import Terminal
from auditor.results.code import CodeReference, Coverage, ReferenceDrift, ReferenceKind, ReferenceStatus
from auditor.results.correct import CorrectOutput
from auditor.results.drift import DriftOutput
from auditor.results.validate import ValidateOutput

COVERAGE_HEADERS = ("rule", "passed", "failed", "not checked")
_UNKNOWN_PATHS_SHOWN = 30


def coverage_row(coverage: Coverage) -> list[object]:
    return [coverage.rule, coverage.passed, coverage.failed, coverage.not_checked]


def reference_sentences(references: Sequence[CodeReference]) -> Iterator[str]:
    counts = Counter(each.status for each in references)
    parts = ", ".join(f"{counts[status]} {status}" for status in ReferenceStatus if counts[status])
    yield f"{counted(len(references), 'reference')}{parts and f': {parts}'}."
    unknown = (each for each in references if each.status is ReferenceStatus.UNKNOWN)
    if paths := list(dict.fromkeys(each.text for each in unknown if each.kind is ReferenceKind.PATH)):
        yield f"Unknown paths: {abridge(paths, _UNKNOWN_PATHS_SHOWN)}."


def reference_place(reference: CodeReference | ReferenceDrift) -> str:
    return f"{reference.id}, line {reference.line}" if reference.line else reference.id


def correction_headline(result: CorrectOutput) -> str:
    updated, left = counted(len(result.references or ()), "reference"), len(result.still_stale or ())
    return f"{updated} updated{f', {left} still stale' if left else ''}."


def drift_headline(result: DriftOutput) -> str:
    start = result.commit[:7] if result.commit else "their own commits"
    return f"{counted(len(result.references or ()), 'reference')} changed from {start} to {result.to[:7]}."


def render_coverage(result: ValidateOutput, out: Terminal) -> None:
    if isinstance(result.references, list):
        for sentence in reference_sentences(result.references):
            out.line(sentence)
    elif result.coverage:
        out.table(COVERAGE_HEADERS, map(coverage_row, result.coverage))
        out.line()


def render_reference_correction(result: CorrectOutput, out: Terminal) -> None:
    for each in result.references or ():
        out.line((reference_place(each), "bold"), f"  {each.text} -> ", (each.replacement or "", "yellow"))
    for each in result.still_stale or ():
        out.line((reference_place(each), "bold"), "  ", ("left unchanged", "bold red"), f"  {each.text}: {each.detail}")
    _not_checked(result.not_checked or (), out)
    lineage = f", with its lineage in {result.sidecar}" if result.sidecar else ""
    out.line((f"{correction_headline(result)} Wrote {result.corrected.path}{lineage}.", "bold"))


def render_reference_drift(result: DriftOutput, out: Terminal) -> None:
    for each in result.references or ():
        out.line((reference_place(each), "bold"), "  ", (f"{each.before} -> {each.status}", "yellow"), f"  {each.text}")
        if each.detail:
            out.line(f"    {each.detail}")
    _not_checked(result.unverifiable, out)
    out.line((drift_headline(result), "bold"))


def _not_checked(ids: Sequence[str], out: Terminal) -> None:
    if ids:
        out.line(("not checked", "yellow"), f": {abridge(ids)}. `audit validate` says why.")
