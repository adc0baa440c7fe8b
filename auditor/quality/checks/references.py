"""The paths, symbols and lines that a row cites are still there."""

from collections.abc import Iterable, Iterator
from typing import Any

from auditor.core.facts import Fact
from auditor.core.findings import Finding
from auditor.quality.cited_rows import Arguments as Arguments
from auditor.quality.cited_rows import Cited, Survey
from auditor.quality.code_rows import Ledger
from auditor.quality.row_rules import RowRule
from auditor.results.code import ReferenceStatus
from auditor.results.findings import Location, witness_lines
from auditor.rules.builtin import finding

_ADVICE = {
    ReferenceStatus.MOVED: "cite the new place",
    ReferenceStatus.GONE: "remove it, or cite what replaced it",
    ReferenceStatus.OUT_OF_RANGE: "cite the right lines, or check the revision",
}


def run(rule: RowRule, arguments: Arguments) -> Iterable[Finding]:
    survey = rule.workspace.shared(Survey)
    reader = survey.reader(arguments, rule.rows)
    lesser: list[Finding] = []

    def examine(row: Fact) -> Iterator[Finding]:
        cited = reader.resolve(row)
        survey.cited += cited
        for each in cited:
            lesser.extend(_lesser_findings(each))
            if each.resolution.status.is_stale:
                yield stale_finding(rule, each)
        if problem := next((each.resolution.problem for each in cited if each.resolution.problem), None):
            raise problem

    return [*rule.workspace.shared(Ledger).check(rule, examine), *lesser]


def stale_finding(rule: RowRule, cited: Cited) -> Finding:
    status, written = cited.resolution.status, cited.citation.text
    cited_lines = f", cited at {_lines(cited)}," if status is ReferenceStatus.OUT_OF_RANGE else ""
    advice = "`audit correct` writes a copy with the new path" if cited.resolution.new_text else _ADVICE[status]
    return rule.finding(
        f"{_prefix(cited)}{written}{cited_lines} is stale: {cited.resolution.detail}",
        [cited.row.id],
        advice=rule.loaded.rule.message or advice,
        commit=cited.resolution.commit,
        status=str(status),
        **_place(cited),
    )


def _lesser_findings(cited: Cited) -> Iterator[Finding]:
    citation, resolution, ids = cited.citation, cited.resolution, (cited.row.id,)
    if witness := resolution.misplaced:
        message = f"{citation.text} is cited at {_lines(cited)}, but is at {witness.path}:{witness.line}"
        yield finding(
            "misplaced-symbol", _prefix(cited) + message, ids, witnesses=witness_lines([witness]), **_place(cited)
        )
    is_unknown = resolution.status is ReferenceStatus.UNKNOWN and not resolution.problem
    if is_unknown and cited.is_gold and cited.written and not citation.symbol:
        message = f"{cited.field} names {citation.text}, which history has never held; the task may create it"
        yield finding("unknown-location", _prefix(cited) + message, ids, **_place(cited))


def _prefix(cited: Cited) -> str:
    return "" if cited.is_document else f"{cited.row.id}: "


def _place(cited: Cited) -> dict[str, Any]:
    return {"field": cited.field, "location": Location(cited.file, cited.line), "reference": cited.citation.text}


def _lines(cited: Cited) -> str:
    citation = cited.citation
    first, last = citation.lines or (citation.beside and citation.beside.lines) or (0, 0)
    return f"line {first}" if first == last else f"lines {first}-{last}"
