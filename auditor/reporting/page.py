"""Results, or their saved JSON, in; one page out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from auditor.core.errors import AuditError
from auditor.core.rows import Record
from auditor.files.atomic import write_output
from auditor.reporting.builders.transcripts import grid
from auditor.reporting.builders.unknown import any_document
from auditor.reporting.html import Section, page_of
from auditor.reporting.lookup import report_of
from auditor.results.base import Output, output_types
from auditor.results.demo import DemoOutput
from auditor.results.transcripts import ShowOutput

TITLE = "Audit report"

# Each result, or its saved JSON, with the name that an error should call it.
Inputs = Iterable[tuple[str, Output | Record]]
# Gives the transcripts behind a result's scores, or None when it has none.
FindTranscripts = Callable[[Output], ShowOutput | None]


def write_page(out: Path, inputs: Inputs, title: str = TITLE, find: FindTranscripts | None = None) -> None:
    write_output(out, render_page(inputs, title, find).encode())


def render_page(inputs: Inputs, title: str = TITLE, find: FindTranscripts | None = None) -> str:
    sections: list[Section] = []
    for name, given in inputs:
        sections += _sections(given, find) if isinstance(given, Output) else _saved_sections(name, given, find)
    return page_of(sections, title)


def _saved_sections(name: str, document: Record, find: FindTranscripts | None) -> list[Section]:
    command = str(document["command"])
    try:
        if command not in output_types():  # From a later version.
            return [Section(any_document(document))]
        return list(_sections(msgspec.convert(document, output_types()[command]), find))
    # Also where each field has its type, but they do not fit one another.
    except (msgspec.ValidationError, LookupError, ArithmeticError, ValueError) as error:
        raise AuditError(f"{name}: not what `audit {command}` prints ({error}); run that command again") from None


def _sections(result: Output, find: FindTranscripts | None) -> Iterator[Section]:
    if isinstance(result, DemoOutput):
        for step in (*result.steps, *result.item_steps):
            (section,) = _sections(step.output, find)
            section.report, section.shell = replace(section.report, title=step.title.removesuffix(".")), step.shell
            yield section
    else:
        transcripts = find(result) if find else None
        yield Section(report_of(result), grid(transcripts) if transcripts else ())
