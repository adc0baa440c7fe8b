"""`audit report`."""

from auditor.results.base import Output, Part


class ReportInput(Part):
    path: str
    command: str


class ReportOutput(Output, tag="report", kw_only=True):
    out: str
    inputs: list[ReportInput]
