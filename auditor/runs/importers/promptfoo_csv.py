"""promptfoo's CSV: a row for each test, with its variables and then a group of columns for each provider and prompt."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from auditor.core.errors import AuditError
from auditor.datasets.formats.grid import HEADER_SEARCH_ROWS, filled, find_header
from auditor.datasets.table import fold
from auditor.files.text import split_lines
from auditor.runs.importers.log import FAILED
from auditor.runs.importers.promptfoo import Column, column_names
from auditor.runs.importers.recorder import Recorder, Said, Sample
from auditor.runs.importers.source import Source

_OUTPUT_COLUMN = re.compile(r"\[([^\]\n]+)\] (.+)", re.DOTALL)
# Before the Status column, the grade was written around the reply.
_GRADED_REPLY = re.compile(
    r"\[(PASS|FAIL|ERROR)\] ?(?:\([-\d.]+[^\n]*\)(?:\n|$))?(.*?)(?:\n(?:Pass|Fail) Reason: .*)?", re.DOTALL
)
_HEAD_CHARACTERS = 1_000_000


def recognises(source: Source) -> bool:
    return source.is_delimited and not source.stream_delimiter and _delimiter(source) is not None


def read(source: Source, recorder: Recorder) -> None:
    rows = _rows(source)
    header = next(cells for _, cells in rows if _outputs(cells))
    outputs, titles = _outputs(header), [fold(title) for title in header]
    names = column_names(outputs)
    ends = [at for at, _, _ in outputs[1:]] + [len(header)]
    for line, cells in rows:
        if len(cells) != len(header):
            raise AuditError(
                f"{source.path}:{line}: {len(cells)} cells under {len(header)} columns; the log is corrupt"
            )
        variables = cells[: outputs[0][0]]
        fields = dict(chain(zip(titles, variables, strict=False), zip(header, variables, strict=False)))
        for column, end in zip(outputs, ends, strict=True):
            start, provider, _ = column
            status = dict(zip(titles[start:end], cells[start:end], strict=True)).get("status")
            reply = cells[start]
            if status is None and (graded := _GRADED_REPLY.fullmatch(reply)):
                status, reply = graded.groups()
            if status or reply:  # Else this test was not run with this prompt.
                sample = Sample(*names[column], fields, None, fields.get("description") or f"line {line}")
                service = provider.partition(":")[0] if ":" in provider else None
                recorder.record(sample, Said(reply, ended=FAILED if status == "ERROR" else None, provider=service))


def _outputs(header: list[str]) -> list[Column]:
    matches = (_OUTPUT_COLUMN.fullmatch(title.strip()) for title in header)
    return [(at, found[1], found[2]) for at, found in enumerate(matches) if found and at]


def _delimiter(source: Source) -> str | None:
    """A spreadsheet may have saved the file again, under a title. None when no header is promptfoo's."""
    lines = split_lines(source.text[:_HEAD_CHARACTERS])
    for delimiter in ",;\t":
        rows = list(islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), HEADER_SEARCH_ROWS))
        start = find_header(list(enumerate(rows)))
        if rows and (outputs := _outputs(rows[start])):
            at = outputs[0][0]
            graded = any(_GRADED_REPLY.match(cells[at]) for cells in rows[start + 1 :] if at < len(cells))
            if graded or "status" in map(fold, rows[start][at:]):
                return delimiter
    return None


def _rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    lines, delimiter = split_lines(source.text), _delimiter(source) or ","
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader if filled(cells))
    except csv.Error as error:
        raise AuditError(f"{source.path}:{reader.line_num}: the log is truncated or corrupt ({error})") from None
