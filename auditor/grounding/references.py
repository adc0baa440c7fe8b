"""Settles each citation: it is there, it has moved or gone, or history never held it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby
from typing import TypeVarTuple

from auditor.core.observations import Unknowable
from auditor.grounding.citations import Citation
from auditor.grounding.cited_paths import Paths
from auditor.grounding.cited_symbols import CitedSymbols
from auditor.grounding.departures import Departures
from auditor.grounding.removed_words import RemovedWords
from auditor.grounding.resolution import NEVER_HELD, CitationContext, Resolution
from auditor.grounding.tree import Tree
from auditor.results.code import ReferenceStatus as Status
from auditor.subjects.repository import Repository

_Given = TypeVarTuple("_Given")

_OWN_OBJECT = ("self", "this", "cls", "Self")


class ReferenceResolver:
    """For one revision."""

    def __init__(self, repository: Repository, tree: Tree, removed: RemovedWords) -> None:
        departures = Departures(repository, tree, removed)
        self._tree = tree
        self._paths = Paths(tree, departures)
        self._symbols = CitedSymbols(tree, departures)

    def resolve(self, citations: Sequence[Citation], setting: CitationContext) -> list[Resolution]:
        """The citations of one text, which give each other context."""
        places: dict[int, Resolution] = {}
        folders: dict[int, dict[str, None]] = {}
        for _, drawn in groupby((each for each in citations if each.is_drawn), lambda each: each.block):
            places |= self._diagram(list(drawn), setting)
        paths = (each for each in citations if each.path and not each.is_drawn)
        # Whole paths come first, since a short one may count from a folder that its paragraph names.
        for citation in sorted(paths, key=lambda each: -each.path.count("/")):
            nearby = folders.setdefault(citation.block, {})
            place = places[id(citation)] = _or_unknown(self._paths.resolve, citation, setting, nearby)
            if place.status is Status.FOUND and place.path and not setting.is_gold:
                nearby |= dict.fromkeys(_folders_above(place.path))
        whole = (
            seen.path for each in citations if (seen := places.get(id(each))) and seen.path == each.path.rstrip("/")
        )
        named = {
            folder for path in whole for folder in _folders_above(path or "") if "/" in folder and not setting.is_gold
        }
        places |= {id(each): short for each in citations if (short := _as_shorthand(each, places.get(id(each)), named))}
        cited = {place.path for place in places.values() if place.path}
        return [_or_unknown(self._settle, citation, places, cited) for citation in citations]

    def _diagram(self, drawn: Sequence[Citation], setting: CitationContext) -> dict[int, Resolution]:
        """A folder that has left speaks for all that is drawn in it."""
        places, stale, wholes = {}, set[str](), list[str | None]([None] * len(drawn))
        with suppress(Unknowable):
            wholes = self._paths.placed([each.path for each in drawn], setting)
        for citation, path in zip(drawn, wholes, strict=True):
            place = NEVER_HELD if path is None else _or_unknown(self._paths.drawn, citation, path)
            places[id(citation)] = place._replace(is_implied=not stale.isdisjoint(_folders_above(citation.path)[1:]))
            stale |= {citation.path} if place.status.is_stale else set()
        return places

    def _settle(self, citation: Citation, places: dict[int, Resolution], cited: set[str]) -> Resolution:
        if not citation.symbol:
            return places[id(citation)]
        place = places.get(id(citation.beside or citation))
        file = self._tree.file(place.path) if place and place.path and place.status is Status.FOUND else None
        if citation.path:
            assert place is not None
            if file is None:
                return self._symbols.with_unsettled_file(citation, place)
            resolution = self._symbols.in_file(file, citation.symbol.split("."), is_explicit=True)
        else:
            names = [name for name in citation.symbol.split(".") if name not in _OWN_OBJECT] or [citation.symbol]
            resolution = (
                self._symbols.in_file(file, names, is_explicit=False) if file and file.is_analysed else NEVER_HELD
            )
            if resolution.status is Status.UNKNOWN:
                file, resolution = None, self._symbols.anywhere(names, citation, cited)
        lines = citation.lines or (citation.beside and citation.beside.lines)
        if resolution.status is Status.FOUND and lines and (file or not citation.beside):
            return resolution._replace(
                misplaced=self._symbols.misplaced(citation.symbol.split("."), lines, file, cited)
            )
        return resolution


def _or_unknown(settle: Callable[[*_Given], Resolution], *arguments: *_Given) -> Resolution:
    try:
        return settle(*arguments)
    except Unknowable as problem:
        return Resolution(Status.UNKNOWN, detail=problem.detail, problem=problem)


def _as_shorthand(citation: Citation, place: Resolution | None, named: set[str]) -> Resolution | None:
    """`mcp/tools/` still leads to `src/app/mcp/tools` in a text that names `src/app`. A command must be exact."""
    is_loose = citation.entered is None and not (citation.is_link or citation.is_drawn or citation.lines)
    if place and place.status is Status.MOVED and place.path and is_loose:
        folder = place.path.removesuffix(f"/{citation.path.rstrip('/')}")
        return Resolution(Status.FOUND, place.path) if folder != place.path and folder in named else None
    return None


def _folders_above(path: str) -> list[str]:
    names = path.split("/")
    return ["/".join(names[:count]) for count in range(len(names), 0, -1)]
