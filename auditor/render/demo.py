"""Text for `audit demo`."""

from auditor.render.facts import render_correction, render_validation
from auditor.render.rescore import render_changes, render_notices, render_scores
from auditor.render.terminal import Terminal
from auditor.results.correct import CorrectOutput
from auditor.results.demo import DemoOutput
from auditor.results.rescore import RescoreOutput
from auditor.results.validate import ValidateOutput


def render_demo(result: DemoOutput, out: Terminal) -> None:
    out.line("A generator made false facts by giving each file a module that another file imports.")
    out.line("It never checked whether the file uses that module too.")
    for number, step in enumerate([*result.steps, *result.item_steps], 1):
        out.heading(f"{number}. {step.title}")
        out.line((f"$ {step.shell}", "dim"))
        out.line()
        match step.output:
            case ValidateOutput():
                render_validation(step.output, out)
            case CorrectOutput():
                render_correction(step.output, out)
            case RescoreOutput():
                render_notices(step.output, out)
                render_scores(step.output, out)
                render_changes(step.output, out)
    if result.report:
        out.line()
        out.line("All of this on one page: ", (result.report, "bold"))
