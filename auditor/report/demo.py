"""Text for `audit demo`."""

from auditor.core.facts import Document
from auditor.report.facts import render_correction, render_validation
from auditor.report.rescore import render_changes, render_scores
from auditor.report.terminal import Terminal


def render_demo(document: Document, out: Terminal) -> None:
    out.line("A generator made false facts by giving each file a module that another file imports.")
    out.line("It never checked whether the file uses that module too.")
    renderers = {"validate": render_validation, "correct": render_correction, "rescore": _render_rescoring}
    for number, step in enumerate(document["steps"], 1):
        out.heading(f"{number}. {step['title']}")
        out.line((f"$ {step['shell']}", "dim"))
        out.line()
        renderers[step["output"]["command"]](step["output"], out)
    if document.get("report"):
        out.line()
        out.line("All of this on one page: ", (document["report"], "bold"))


def _render_rescoring(document: Document, out: Terminal) -> None:
    render_scores(document, out)
    render_changes(document, out)
