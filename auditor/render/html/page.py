"""Results in, one page out."""

import base64
import hashlib
import pkgutil
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from importlib import import_module, resources
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

from auditor.core.errors import AuditError
from auditor.core.facts import Record
from auditor.core.version import __version__
from auditor.files.atomic import write_output
from auditor.render import html
from auditor.render.escape import printable
from auditor.render.html.blocks import Folded, Section
from auditor.render.html.generic import any_document
from auditor.render.html.sections import section
from auditor.render.html.transcripts import grid
from auditor.results.base import Output, output_types
from auditor.results.demo import DemoOutput
from auditor.results.transcripts import ShowOutput

TITLE = "Audit report"


Inputs = Iterable[tuple[str, Output | Record]]
# Gives the transcripts behind a result's scores, or None when it has none.
FindTranscripts = Callable[[Output], ShowOutput | None]

_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")


def write_page(out: Path, inputs: Inputs, title: str = TITLE, find: FindTranscripts | None = None) -> None:
    write_output(out, render_page(inputs, title, find).encode())


def render_page(inputs: Inputs, title: str = TITLE, find: FindTranscripts | None = None) -> str:
    """Each result, or its saved JSON, comes with the name that an error should call it."""
    _register_builders()
    shown = [each for name, given in inputs for each in _checked_sections(name, given, find)]
    for number, each in enumerate(shown, 1):
        if each.grid:
            each.grid.key = f"answers-{number}"
    return _template().render(title=title, sections=shown)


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
    environment.filters["prose"] = _prose
    style, script = _asset("page.css"), _asset("page.js")
    # The browser then runs nothing else and fetches nothing, even if some text did escape.
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; img-src data:"
    constants = {"version": __version__, "policy": policy, "style": Markup(style), "script": Markup(script)}
    return environment.get_template("page.html", globals=constants)


def _checked_sections(name: str, given: Output | Record, find: FindTranscripts | None) -> list[Section]:
    if isinstance(given, Output):
        return _sections(given, find)
    command = str(given["command"])
    try:
        if command not in output_types():  # From a later version.
            return [any_document(given)]
        result = msgspec.convert(given, output_types()[command])
    except msgspec.ValidationError as error:
        raise AuditError(f"{name}: not what `audit {command}` prints ({error}); run that command again") from None
    return _sections(result, find)


def _sections(result: Output, find: FindTranscripts | None) -> list[Section]:
    if isinstance(result, DemoOutput):
        return [
            replace(shown, title=step.title.removesuffix("."), shell=step.shell)
            for step in (*result.steps, *result.item_steps)
            for shown in _sections(step.output, find)
        ]
    shown = section(result)
    shown.warnings = list(dict.fromkeys([*getattr(result, "warnings", ()), *shown.warnings]))
    if find and (transcripts := find(result)):
        # After what is open, and before the folded details that end a section.
        place = max((at + 1 for at, block in enumerate(shown.blocks) if not isinstance(block, Folded)), default=0)
        shown.blocks[place:place] = grid(transcripts)
    return [shown]


def _prose(value: object) -> Markup:
    """Text in which backquotes mark code."""
    pieces = _CODE.split(printable("" if value is None else value))
    return Markup().join(Markup("<code>{}</code>").format(each) if at % 2 else each for at, each in enumerate(pieces))


def _as_text(value: object) -> object:
    """Autoescape handles markup. Control characters and bidirectional overrides are made visible here."""
    return value if isinstance(value, Markup) else "" if value is None else printable(value)


def _asset(name: str) -> str:
    return (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
