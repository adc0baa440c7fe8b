"""Results in, one page out."""

import base64
import hashlib
import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module, resources
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

from auditor.core.errors import AuditError
from auditor.core.facts import Record
from auditor.core.version import __version__
from auditor.files.atomic import write_atomically
from auditor.report import html
from auditor.report.escape import printable
from auditor.report.html.blocks import Section
from auditor.report.html.generic import any_document
from auditor.report.html.sections import sections
from auditor.results.base import Output, output_types

TITLE = "Audit report"


def write_page(out: Path, inputs: Iterable[tuple[str, Output | Record]], title: str = TITLE) -> None:
    write_atomically(out, render_page(inputs, title).encode())


def render_page(inputs: Iterable[tuple[str, Output | Record]], title: str = TITLE) -> str:
    """Each result, or its saved JSON, comes with the name that an error should call it."""
    _register_builders()
    return _template().render(title=title, sections=[each for name, given in inputs for each in _sections(name, given)])


@cache
def _register_builders() -> None:
    for module in pkgutil.iter_modules(html.__path__, f"{html.__name__}."):
        import_module(module.name)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style, script = _asset("page.css"), _asset("page.js")
    # The browser then runs nothing else and fetches nothing, even if some text did escape.
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; img-src data:"
    constants = {"version": __version__, "policy": policy, "style": Markup(style), "script": Markup(script)}
    return environment.get_template("page.html", globals=constants)


def _sections(name: str, given: Output | Record) -> list[Section]:
    if isinstance(given, Output):
        return sections(given)
    command = str(given["command"])
    try:
        if command not in output_types():  # From a later version.
            return [any_document(given)]
        result = msgspec.convert(given, output_types()[command])
    except msgspec.ValidationError as error:
        raise AuditError(f"{name}: not what `audit {command}` prints ({error}); run that command again") from None
    return sections(result)


def _as_text(value: object) -> object:
    """Autoescape handles markup. Control characters and bidirectional overrides are made visible here."""
    return value if isinstance(value, Markup) else "" if value is None else printable(value)


def _asset(name: str) -> str:
    return (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
