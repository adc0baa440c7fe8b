"""From a result to its report. A builder registers itself for the type that it takes."""

import pkgutil
from functools import singledispatch
from importlib import import_module

from auditor.reporting import builders
from auditor.reporting.blocks import Report
from auditor.reporting.builders.unknown import any_document
from auditor.results.base import Output, to_plain


@singledispatch
def builder(result: Output) -> Report:
    return any_document(to_plain(result))


def report_of(result: Output) -> Report:
    _import_builder(type(result))
    report = builder(result)
    report.warnings = list(dict.fromkeys([*getattr(result, "warnings", ()), *report.warnings]))
    return report


def _import_builder(kind: type[Output]) -> None:
    """The module with the name of the result's own comes first, so that a command seldom imports any other."""
    names = [module.name for module in pkgutil.iter_modules(builders.__path__)]
    for name in sorted(names, key=lambda name: not kind.__module__.endswith(f".{name}")):
        if builder.dispatch(kind) is not builder.registry[object]:
            return
        import_module(f"{builders.__name__}.{name}")
