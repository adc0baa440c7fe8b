"""Documents in, one page out."""

import base64
import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from auditor.core.errors import AuditError
from auditor.core.facts import Document
from auditor.core.version import __version__
from auditor.files.atomic import write_atomically
from auditor.report.escape import printable
from auditor.report.html import agreement, facts, grades, runs, scores, sections, small
from auditor.report.html.blocks import Section
from auditor.report.html.generic import any_document
from auditor.results.base import output_types

TITLE = "Audit report"

_BUILDERS: dict[str, Callable[[Any], Section]] = {
    "validate": facts.validation,
    "correct": facts.correction,
    "drift": facts.drift,
    "fingerprint": small.fingerprint,
    "diff": small.diff,
    "generate": small.generated,
    "rules list": small.rule_list,
    "rules test": small.rule_cases,
    "probe": small.probe,
    "rescore": scores.rescoring,
    "run": runs.run,
    "run --dry-run": runs.run,
    "run scenarios": runs.run,
    "run scenarios --dry-run": runs.run,
    "run folder": runs.run_folder,
    "judge agreement": agreement.agreement,
    "judge estimate": agreement.estimate,
    "judge grade": grades.grading,
    "judge compare": grades.comparison,
}
# What reading a document raises when somebody has edited it.
_WRONG_SHAPE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)


def write_page(out: Path, documents: Iterable[tuple[str, Document]], title: str = TITLE) -> None:
    write_atomically(out, render_page(documents, title).encode())


def render_page(documents: Iterable[tuple[str, Document]], title: str = TITLE) -> str:
    """Each document comes with the name that an error should call it. The same documents give the same page."""
    shown = [section for name, document in documents for section in _checked_sections(name, document)]
    return _template().render(title=title, sections=shown)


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


def _checked_sections(name: str, document: Document) -> list[Section]:
    try:
        return list(_sections(document))
    except _WRONG_SHAPE as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else f"a value is wrong ({error})"
        raise AuditError(
            f"{name}: not what `audit {document.get('command')}` prints, since {cause}; run that command again"
        ) from error


def _sections(document: Document) -> Iterator[Section]:
    if document["command"] == "demo":
        for step in document["steps"]:
            for section in _sections(step["output"]):
                section.title, section.shell = step["title"].removesuffix("."), step["shell"]
                yield section
        return
    if kind := output_types().get(document["command"]):
        section = sections.section(msgspec.convert(document, kind))
    else:
        section = _BUILDERS.get(document["command"], any_document)(document)
    section.warnings = list(dict.fromkeys([*document.get("warnings", ()), *section.warnings]))
    yield section


def _as_text(value: object) -> object:
    """Autoescape handles markup. Control characters and bidirectional overrides are made visible here."""
    return value if isinstance(value, Markup) else "" if value is None else printable(value)


def _asset(name: str) -> str:
    return (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
