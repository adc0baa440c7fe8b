"""From a result to its section of the page. Each builder registers itself for the type that it takes."""

from dataclasses import replace
from functools import singledispatch

from auditor.report.html.blocks import Section
from auditor.report.html.generic import any_document
from auditor.results.base import Output, to_plain
from auditor.results.demo import DemoOutput


@singledispatch
def section(result: Output) -> Section:
    return any_document(to_plain(result))


@singledispatch
def sections(result: Output) -> list[Section]:
    """With the result's warnings."""
    shown = section(result)
    shown.warnings = list(dict.fromkeys([*getattr(result, "warnings", ()), *shown.warnings]))
    return [shown]


@sections.register
def _demo(result: DemoOutput) -> list[Section]:
    return [
        replace(shown, title=step.title.removesuffix("."), shell=step.shell)
        for step in result.steps
        for shown in sections(step.output)
    ]
