"""From a result to its report, through the builder that takes its type."""

import pkgutil
from importlib import import_module

from auditor.reporting import builders
from auditor.reporting.blocks import Report
from auditor.reporting.build import builder, warned
from auditor.reporting.builders.unknown import any_document
from auditor.results.base import Output, to_plain


def report_of(result: Output) -> Report:
    return warned(builder(result) if _import_builder(type(result)) else any_document(to_plain(result)), result)


def _import_builder(kind: type[Output]) -> bool:
    """The module with the name of the result's own comes first, so that a command seldom imports any other."""
    names = [module.name for module in pkgutil.iter_modules(builders.__path__)]
    names.sort(key=lambda name: kind.__module__.endswith(f".{name}"))
    while builder.dispatch(kind) is builder.registry[object]:
        if not names:
            return False
        import_module(f"{builders.__name__}.{names.pop()}")
    return True
