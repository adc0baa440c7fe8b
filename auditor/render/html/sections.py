"""From a result to its section of the page. Each builder registers itself for the type that it takes."""

from functools import singledispatch

from auditor.render.html.blocks import Section
from auditor.render.html.generic import any_document
from auditor.results.base import Output, to_plain


@singledispatch
def section(result: Output) -> Section:
    return any_document(to_plain(result))
