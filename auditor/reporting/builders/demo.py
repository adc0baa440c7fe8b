"""`audit demo` as text. On a page, each step is a report of its own."""

from auditor.reporting.blocks import Blocks, Heading, Paragraph, Report
from auditor.reporting.build import builder
from auditor.reporting.builders import correct, rescore, validate
from auditor.results.correct import CorrectOutput
from auditor.results.demo import DemoOutput
from auditor.results.rescore import RescoreOutput


@builder.register
def demo(result: DemoOutput) -> Report:
    return Report("Demo", _blocks(result), result.folder)


def _blocks(result: DemoOutput) -> Blocks:
    yield Paragraph("A generator made false facts by giving each file a module that another file imports.")
    yield Paragraph("It never checked whether the file uses that module too.")
    for number, step in enumerate([*result.steps, *result.item_steps], 1):
        yield from (Heading(f"{number}. {step.title}"), Paragraph(f"$ {step.shell}", "muted"))
        if isinstance(step.output, RescoreOutput):
            yield from (*rescore.notices(step.output), *rescore.in_short(step.output), *rescore.changes(step.output))
            yield rescore.recounts(step.output)
        elif isinstance(step.output, CorrectOutput):
            yield from correct.correction(step.output).blocks
        else:
            yield from validate.validation(step.output).blocks
    yield Heading(f"All of this on one page: {result.report}") if result.report else None
