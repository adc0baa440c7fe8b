"""A builder turns one type of result into its report, and registers itself here."""

from functools import singledispatch

from auditor.reporting.blocks import Report
from auditor.results.base import Output


@singledispatch
def builder(result: Output) -> Report:
    raise NotImplementedError(f"no builder takes a {type(result).__name__}")


def warned(report: Report, result: Output) -> Report:
    """With the result's own warnings first."""
    report.warnings = list(dict.fromkeys([*getattr(result, "warnings", ()), *report.warnings]))
    return report
