"""A builder turns one type of result into its report, and registers itself here."""

from functools import singledispatch

from auditor.reporting.blocks import Report
from auditor.results.base import Output


@singledispatch
def builder(result: Output) -> Report:
    raise NotImplementedError(f"no builder takes a {type(result).__name__}")
