"""What `audit report` says once its page is written."""

from auditor.reporting.blocks import Headline, Report
from auditor.reporting.build import builder
from auditor.results.report import ReportOutput


@builder.register
def written(result: ReportOutput) -> Report:
    return Report("Report", [Headline(f"Wrote {result.out}.")])
