"""What `audit report` says once its page is written."""

from auditor.render.terminal import Terminal
from auditor.results.report import ReportOutput


def render_written(result: ReportOutput, out: Terminal) -> None:
    out.line("Wrote ", (result.out, "bold"), ".")
