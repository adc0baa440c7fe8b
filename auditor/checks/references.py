"""The paths, symbols and lines that a row cites, and the fixes for those that have moved."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from auditor.checks.cited_rows import CitationReaders, Cited
from auditor.core.findings import Finding, Fix, Severity, fault
from auditor.datasets.dataset import Dataset
from auditor.files.text import Decoded
from auditor.grounding.gold import is_empty, names_only_files, with_texts_replaced
from auditor.results.code import CITED, CITING_FIELDS, ReferenceStatus
from auditor.results.findings import Location
from auditor.rules.builtin import finding
from auditor.rules.runner import Remarks
from auditor.rules.selectors import field_of
from auditor.rules.variables import Current

_NOTE = "Only what is cited was checked, not what is said of it. An unknown reference may be an example or a mistake."
_ADVICE = {
    ReferenceStatus.MOVED: "cite the new place",
    ReferenceStatus.GONE: "remove it, or cite what replaced it",
    ReferenceStatus.OUT_OF_RANGE: "cite the right lines, or check the revision",
}


def references_hold(
    text: Sequence[str] = (),
    locations: Sequence[str] = (),
    except_for: Sequence[str] = (),
    *,
    current: Current,
    readers: CitationReaders,
    remarks: Remarks,
) -> Iterator[Finding]:
    """What the fields of text and of gold locations cite is still there. `*` stands for any part of a field's name."""
    reader = readers.reader(tuple(text), tuple(locations), tuple(except_for))
    remarks.notes[_NOTE] = None
    remarks.lists[CITING_FIELDS] = readers.fields
    listed = remarks.lists.setdefault(CITED, [])
    cited = reader.resolve(current.row)
    for field in dict.fromkeys(each.field for each in cited):
        in_field, fixes = _mended([each for each in cited if each.field == field], current.dataset)
        listed += in_field
        for each in in_field:
            yield from _lesser_findings(each)
            if each.resolution.status.is_stale and not (each.resolution.is_implied or each.citation.is_said_gone):
                yield replace(_stale(each), fixes=fixes if each.is_mended else ())
    if problem := next((each.resolution.problem for each in cited if each.resolution.problem), None):
        raise problem


def gold_fields(names: Sequence[str], *, readers: CitationReaders) -> list[str]:
    """The fields with one of these names that list locations in code. Failing those, any that do."""
    return readers.gold_fields(tuple(names))


def not_empty(fields: Sequence[str], *, current: Current) -> Iterator[Finding]:
    """Each list or map has an entry, also where a flat file holds it as text. A map of paths alone is a warning."""
    for field in current.some_of(fields):
        if is_empty(field_of(current.row, field)):
            yield fault(f"{field} is empty", field=field)
        elif names_only_files(field_of(current.row, field)):
            message = f"{field} is empty but for its paths: it lists no symbol or line in them"
            yield fault(message, severity=Severity.WARNING, field=field)


def _mended(cited: Sequence[Cited], dataset: Dataset) -> tuple[Sequence[Cited], tuple[Fix, ...]]:
    """Only the characters of a path that has moved are changed. All of `cited` are in one cell."""
    if not (moves := _moves(cited)):
        return cited, ()
    row, column = cited[0].row.position, dataset.columns[cited[0].field]
    column = column if column in dataset.table.columns else column.partition(".")[0]
    cell = dataset.table.records[row][column]
    if (new_cell := with_texts_replaced(cell, _new_texts(moves))) == cell:
        return cited, ()
    # The symbols that a map lists under a path move with it.
    renamed = {each.citation.path for each in moves if each.is_gold and not each.citation.symbol}
    marked = [
        each._replace(is_mended=each in moves or bool(each.resolution.new_text and each.citation.path in renamed))
        for each in cited
    ]
    return marked, (Fix(row, column, new_cell),)


def _moves(cited: Sequence[Cited]) -> list[Cited]:
    """A paragraph that also names the new place is telling of the move, and must keep the old name."""
    current = (each for each in cited if each.citation.path and each.resolution.status is ReferenceStatus.FOUND)
    named = {(each.citation.block, each.resolution.path) for each in current}
    movable = (each for each in cited if each.resolution.new_text and each.written and not each.citation.is_said_gone)
    return [each for each in movable if each.is_gold or (each.citation.block, each.resolution.path) not in named]


def _new_texts(moves: Sequence[Cited]) -> dict[str, str]:
    splices = defaultdict(set)
    for each in moves:
        splices[each.written].add((each.citation.start, each.citation.path_end, each.resolution.new_text or ""))
    return {text: Decoded(text).spliced(changes) for text, changes in splices.items()}


def _stale(cited: Cited) -> Finding:
    status, written = cited.resolution.status, cited.citation.text
    cited_lines = f", cited at {_lines(cited)}," if status is ReferenceStatus.OUT_OF_RANGE else ""
    return fault(
        f"{_prefix(cited)}{written}{cited_lines} is stale: {cited.resolution.detail}",
        [cited.row.id],
        advice="`audit correct` writes a copy with the new path" if cited.is_mended else _ADVICE[status],
        commit=cited.resolution.commit,
        status=str(status),
        **_place(cited),
    )


def _lesser_findings(cited: Cited) -> Iterator[Finding]:
    citation, resolution, ids = cited.citation, cited.resolution, (cited.row.id,)
    if witness := resolution.misplaced:
        message = f"{citation.text} is cited at {_lines(cited)}, but is at {witness.path}:{witness.line}"
        yield finding("misplaced-symbol", _prefix(cited) + message, ids, witnesses=[witness], **_place(cited))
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
