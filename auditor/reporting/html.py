"""Reports as one page that needs no network."""

import base64
import hashlib
import json
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import resources
from itertools import product

import jinja2
from markupsafe import Markup, escape

from auditor.core.version import __version__
from auditor.reporting import blocks as model
from auditor.reporting.blocks import Block, Blocks, Entries, Entry, Report, on_a_page
from auditor.reporting.escape import one_line, printable
from auditor.reporting.highlight import highlighted

_CODE = re.compile(r"(?<!`)`[^`\n]+`(?!`)")
_INDENTED = re.compile(r"\n(?:\t|  )")
_MOST_IN_A_MENU = 5000
_MACROS = ("blocks.html", "review.html")
_STYLES = ("page.css", "review.css")
# A review prepares the lists that page.js then filters.
_SCRIPTS = ("workbook.js", "decisions.js", "review.js", "page.js")


class Section:
    """One report on a page. Its headline, notices and conclusions are drawn at the top of the page."""

    def __init__(self, report: Report, more: Blocks = ()) -> None:
        """`more` goes after what is open, and before the folded details that end a section."""
        self.report = report
        # The command that gives this report, where the page should show it.
        self.shell = ""
        self.headline = model.Headline("")
        self.notices: list[model.Notice] = []
        self.conclusions: list[str] = []
        self.blocks: list[Block] = []
        for block in on_a_page(report.blocks):
            match block:
                case model.Headline() if not self.headline.text:
                    self.headline = block
                case model.Headline() | model.Conclusion():
                    self.conclusions.append(block.text)
                case model.Conclusions():
                    # Far from its heading, a sentence starts with it.
                    label = "" if block.title in ("", "Conclusions") else f"{block.title}: "
                    self.conclusions += (label + text for text in block.items)
                case model.Notice():
                    self.notices.append(block)
                case _:
                    self.blocks.append(block)
        place = max((at + 1 for at, block in enumerate(self.blocks) if not isinstance(block, model.Folded)), default=0)
        self.blocks[place:place] = on_a_page(more)
        self.identity = model.Fields(report.identity)
        self.grid = next((block for block in self.blocks if isinstance(block, model.Grid)), None)
        self.decisions = next((block for block in self.blocks if isinstance(block, model.Decisions)), None)

    @property
    def byline(self) -> str:
        commit = self.report.identity.get("Commit")
        return " · ".join(str(part) for part in (self.report.subject, commit and f"commit {commit!s:.7}") if part)

    def terms_in(self, sentences: Iterable[str]) -> dict[str, str]:
        """The terms that these sentences use, for where they stand far above the figures that explain them."""
        text = " ".join(sentences)
        return {
            term: meaning
            for block in self.blocks
            if isinstance(block, model.Glossary)
            for term, meaning in block.present.items()
            if re.search(rf"(?<![\w+-]){re.escape(term)}(?![\w+-])", text)
        }


def page_of(sections: Sequence[Section], title: str) -> str:
    for number, each in enumerate(sections, 1):
        if each.grid:
            each.grid.key = f"answers-{number}"
        if each.decisions:
            each.decisions.anchor = f"review-{number}"
        for at, item in enumerate(_items(each.blocks), 1):
            item.anchor = f"item-{number}-{at}"
    for answered, reviewed in product(sections, sections):
        claims = answered.report.identity.get("Claim fingerprint")
        if answered.grid and reviewed.decisions and reviewed.decisions.claim_fingerprint == claims:
            _link_answers(_items(reviewed.blocks), answered.grid)
    return _template().render(title=title, sections=sections)


def _link_answers(items: Iterable[model.Item], grid: model.Grid) -> None:
    trials = {row.name: [trial for cell in row.cells for trial in cell] for row in grid.rows}
    for item in items:
        if item.id in trials:
            item.body.append(model.GridAnswers(grid, trials[item.id]))


def _items(blocks: Blocks) -> Iterator[model.Item]:
    for block in blocks:
        match block:
            case model.Item():
                yield block
            case model.Items():
                yield from _items(block.items)
            case Entries():
                yield from (item for entry in block.items for item in _items(entry.body))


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
    environment.filters |= {"prose": _prose, "highlighted": highlighted, "facets": _facets, "menus": _menus}
    environment.filters |= {"exact": json.dumps, "shell": shlex.join, "if_code": _if_code}
    environment.tests["altered"] = lambda text: printable(text) != text
    style, script = "".join(map(_asset, _STYLES)), '"use strict";\n' + "".join(map(_asset, _SCRIPTS))
    # The browser then runs nothing else and fetches nothing, even if some text did escape.
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; img-src data:"
    constants = {"version": __version__, "policy": policy, "style": Markup(style), "script": Markup(script)}
    environment.globals["macro_of"] = lambda block: _macro(environment, type(block).__name__)
    return environment.get_template("page.html", globals=constants)


@cache
def _macro(environment: jinja2.Environment, name: str) -> object:
    modules = (environment.get_template(file).module for file in _MACROS)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def _if_code(text: str) -> str:
    """The class that keeps indented lines in step."""
    return " code" if _INDENTED.search(text) else ""


def _facets(entry: Entry) -> dict[str, list[str]]:
    """Each value is one line, so that an attribute can hold several."""
    facets = {"status": [entry.status], **entry.facets}
    named = {key: list(dict.fromkeys(map(one_line, filter(None, values)))) for key, values in facets.items()}
    return {key: values for key, values in named.items() if values}


def _menus(block: Entries) -> dict[str, list[tuple[str, int]]]:
    """The values and counts of each facet that can narrow the list. Statuses keep their order."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    entries = [*block.items, *block.others]
    for entry in entries:
        for key, values in _facets(entry).items():
            counts[key].update(values)
    return {
        key: list(own.items()) if key == "status" else sorted(own.items())
        for key, own in counts.items()
        if min(own.values()) < len(entries) and len(own) <= _MOST_IN_A_MENU
    }


def _prose(value: object) -> Markup:
    """What stands in backticks is set as code. The backticks stay, since they may be part of a user's text."""
    return Markup(_CODE.sub(r"<code>\g<0></code>", str(escape(_as_text(value)))))


def _as_text(value: object) -> object:
    """Autoescape handles markup. Control characters and bidirectional overrides are made visible here."""
    return value if isinstance(value, Markup) else "" if value is None else printable(value)


def _asset(name: str) -> str:
    return (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
