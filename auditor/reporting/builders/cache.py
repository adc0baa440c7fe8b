"""`audit cache`."""

from auditor.core import limits
from auditor.reporting.blocks import Headline, Report
from auditor.reporting.build import builder
from auditor.results.cache import CacheOutput


@builder.register
def cache(usage: CacheOutput) -> Report:
    size, limit = usage.bytes / limits.MIB, usage.limit // limits.MIB
    return Report("Cache", [Headline(f"{usage.path}: {usage.entries} outlines, {size:.1f} of {limit} MiB")])
