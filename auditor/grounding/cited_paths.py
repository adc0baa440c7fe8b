"""Settles a cited path, and the lines that are cited with it."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from auditor.core.errors import abridge, counted
from auditor.core.observations import Unknowable
from auditor.grounding.citations import Citation
from auditor.grounding.departures import Departure, Departures
from auditor.grounding.resolution import NEVER_HELD, CitationContext, Resolution, departed, never_held
from auditor.grounding.tree import Tree, is_test
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import is_code
from auditor.results.code import ReferenceStatus as Status
from auditor.subjects.patterns import Pattern

_SAMPLE_FOLDER = re.compile(r"example|sample|fixtures/|testdata/")
_MOST_NAMESAKES = 8


class Paths:
    def __init__(self, tree: Tree, departures: Departures) -> None:
        self._tree = tree
        self._departures = departures

    def resolve(self, citation: Citation, setting: CitationContext, nearby: Iterable[str]) -> Resolution:
        """`nearby` are the folders that the same paragraph names."""
        written = posixpath.normpath(citation.path).lstrip("/")
        own = posixpath.normpath(posixpath.join(setting.folder or "", citation.path)).lstrip("/")
        if citation.is_link and setting.folder is not None:
            return self._link(citation, own, setting.folder)
        exact = [path for path in dict.fromkeys([own, written]) if _is_inside(path)]
        if citation.entered and (inside := self._after_cd(citation, setting)):
            return inside
        if "*" in written:
            return self._glob(exact, [written, *(f"{folder}/{written}" for folder in nearby)])
        for path in [*exact, *(f"{folder}/{written}" for folder in nearby if _is_inside(written))]:
            if self._tree.snapshot.holds(path):
                return self._within_range(citation, [path], is_exact=path in exact)
        longer = self._tree.ends.ending(written)
        # In an answer, the end of a path is shorthand, even if the file once lay at the top.
        is_whole = setting.is_gold or (setting.folder is not None and "/" in written)
        if longer and not (is_whole and self._were_held(exact)):
            return self._within_range(citation, longer, is_exact=False)
        departure = next(filter(None, map(self._departures.of_path, exact)), None) or self._departure_of_end(written)
        if departure is None or not (is_whole or "/" in written or self._is_meant(citation, departure, setting)):
            return never_held(self._departures)
        is_own = departure.old_path == own != written
        return self._stale(citation, departure, setting.folder if is_own else None, departure.old_path in exact)

    def placed(self, drawn: Sequence[str], setting: CitationContext) -> list[str | None]:
        """The whole paths of a diagram, whose top may be any folder or the project's name. None if it fits nowhere."""
        held, folder = self._departures.ends, setting.folder or ""
        top = drawn[0] if all(f"{path}/".startswith(f"{drawn[0]}/") for path in drawn) else ""
        inner = [path.removeprefix(top).lstrip("/") for path in drawn]
        first = top or next((path for path in drawn if held.ending(path)), "")
        deeper = (path if top else path.removesuffix(first) for path in sorted(held.ending(first))[:_MOST_NAMESAKES])
        bases = dict.fromkeys([posixpath.join(folder, top), top, *deeper, folder, ""])
        tries = [[posixpath.normpath(posixpath.join(base, path)) for path in inner] for base in bases]

        def fit(paths: Sequence[str]) -> int:
            return sum(path in held.paths or path in self._tree.ends.paths for path in paths[bool(top) :])

        best = max(tries, key=fit)
        # The layout of what a user will make, or of another project, shares only a few names with this one.
        return [*best] if 2 * fit(best) >= len(best) - bool(top) else [None] * len(best)

    def drawn(self, citation: Citation, path: str) -> Resolution:
        if not _is_inside(path):
            return Resolution(Status.FOUND)
        if "*" in path:
            return self._glob([path], ())
        # Only the last name is written, so only a change of that name can be mended.
        resolution = self._link(citation, path, "")._replace(new_text=None)
        folder, name = posixpath.split(resolution.path or "")
        is_renamed = resolution.status is Status.MOVED and folder == posixpath.dirname(path)
        if is_renamed and citation.end - citation.start == len(posixpath.basename(path)):
            return resolution._replace(new_text=name)
        return resolution

    def _after_cd(self, citation: Citation, setting: CitationContext) -> Resolution | None:
        """None if the folder never had it: the commands of one block are often alternatives, each run from the top."""
        for start in dict.fromkeys([setting.folder or "", ""]):
            folder = posixpath.normpath(posixpath.join(start, citation.entered or ""))
            path = posixpath.normpath(posixpath.join(folder, citation.path))
            if _is_inside(path) and _is_inside(folder) and not path.startswith("/"):
                if self._tree.snapshot.holds(path):
                    return self._within_range(citation, [path], is_exact=True)
                if self._were_held([path]) and not self._tree.snapshot.holds(posixpath.normpath(citation.path)):
                    return self._link(citation, path, folder) if self._tree.snapshot.holds(folder) else NEVER_HELD
        return None

    def _glob(self, exact: Sequence[str], ends: Sequence[str]) -> Resolution:
        """One that names no folder, such as `*.js`, is about a kind of file, and cannot go stale."""
        whole = [pattern for pattern in map(Pattern, exact) if pattern.base]
        if any(map(self._matches, exact)):
            return Resolution(Status.FOUND)
        # A glob counts from another folder only if it never matched from its own.
        once = sorted(path for pattern in whole for path in filter(pattern.covers, self._departures.ends.paths))
        if not once:
            is_found = any(self._matches(f"**/{end}") for end in ends)
            return Resolution(Status.FOUND) if is_found else never_held(self._departures)
        last = self._departures.last_of(once)
        if last is None or self._departures.is_ignored(last.old_path):
            return NEVER_HELD
        return departed(last, f"it matches nothing; its last match, {last.old_path},")._replace(
            status=Status.GONE, path=None
        )

    def _matches(self, glob: str) -> bool:
        return any(map(Pattern(glob).covers, self._tree.ends.paths))

    def _link(self, citation: Citation, path: str, folder: str) -> Resolution:
        """A document's link has one meaning."""
        if not _is_inside(path):
            return NEVER_HELD
        if self._tree.snapshot.holds(path):
            return self._within_range(citation, [path], is_exact=True)
        departure = self._departures.of_path(path)
        return self._stale(citation, departure, folder, is_exact=True) if departure else never_held(self._departures)

    def _stale(self, citation: Citation, departure: Departure, folder: str | None, is_exact: bool) -> Resolution:
        """`folder` is the one that the citation counts from, if not the top."""
        resolution = departed(departure, "it" if is_exact else departure.old_path)
        if departure.new_path:
            new_text = _respelt(citation, departure.new_path, folder)
            return (
                resolution._replace(new_text=new_text) if departure.is_certain and citation.is_spelt_out else resolution
            )
        if self._departures.is_ignored(departure.old_path):
            return Resolution(Status.UNKNOWN, detail="git ignores it now, so it is made when the code runs")
        if departure.old_path.startswith(".") and self._is_spelt_in_code(departure.old_path):
            return Resolution(Status.UNKNOWN, detail="it is hidden and the code names it, so a tool may make it")
        namesakes = self._tree.ends.ending(posixpath.basename(departure.old_path))
        hint = f"; {namesakes[0]} has its name" if len(namesakes) == 1 else ""
        return resolution._replace(detail=resolution.detail + hint)

    def _were_held(self, paths: Sequence[str]) -> bool:
        with suppress(Unknowable):
            return any(map(self._departures.of_path, paths))
        return False

    def _departure_of_end(self, end: str) -> Departure | None:
        """The one thing that a short path could have meant, under all the names that it had."""
        namesakes = self._departures.ends.ending(end)
        departures = list(filter(None, map(self._departures.of_path, namesakes[:_MOST_NAMESAKES])))
        if len(namesakes) > _MOST_NAMESAKES or len({each.new_path for each in departures}) != 1:
            return None
        return max(departures, key=lambda each: each.commit.date if each.commit else "now")

    def _is_meant(self, citation: Citation, departure: Departure, setting: CitationContext) -> bool:
        """Whether a name with no folder is a file of this repository, not an example or one that its code writes."""
        if _SAMPLE_FOLDER.search(departure.old_path) or (setting.folder is None and is_test(departure.old_path)):
            return False
        if citation.is_in_example:
            return False
        return not self._is_spelt_in_code(posixpath.normpath(citation.path).lstrip("/"))

    def _is_spelt_in_code(self, name: str) -> bool:
        wanted = name.encode(errors="replace")
        code = (entry for entry in self._tree.entries if is_code(entry.path))
        return any(wanted in self._tree.snapshot.read(entry) for entry in code)

    def _within_range(self, citation: Citation, paths: Sequence[str], is_exact: bool) -> Resolution:
        found = Resolution(Status.FOUND, paths[0])
        if len(paths) > 1:
            found = Resolution(Status.FOUND, detail=f"it is the end of {abridge(paths, 3)}")
        if citation.lines is None:
            return found
        others = [] if is_exact and "/" in citation.path else self._tree.ends.ending(posixpath.normpath(citation.path))
        files = [file for path in dict.fromkeys([*paths, *others]) if (file := self._tree.file(path))]
        longest = max(files, key=_line_count, default=None)
        if longest is None or citation.lines[1] <= _line_count(longest):
            return found
        # An editor shows one more line after the last line end, and a range often takes it in.
        if citation.lines[0] < citation.lines[1] == len(longest.lines):
            return found
        # A short path that only a sample project ends in is an example of a path.
        if not is_exact and _SAMPLE_FOLDER.search(longest.path.removesuffix(citation.path)):
            return NEVER_HELD
        return Resolution(
            Status.OUT_OF_RANGE, longest.path, detail=f"{longest.path} has {counted(_line_count(longest), 'line')}"
        )


def _is_inside(path: str) -> bool:
    return path not in ("", ".", "..") and not path.startswith("../")


def _line_count(file: SourceFile) -> int:
    return len(file.lines) - (not file.lines[-1])


def _respelt(citation: Citation, path: str, folder: str | None) -> str:
    """A new path, written as the old one was."""
    written = citation.text[: citation.path_end - citation.start]
    if written.startswith("/"):
        path = f"/{path}"
    elif folder is not None:
        path = posixpath.relpath(f"/{path}", f"/{folder}")
    if written.startswith(("./", ".\\")) and not path.startswith("../"):
        path = f"./{path}"
    if written.endswith(("/", "\\")):
        path += "/"
    if citation.is_link:
        return path.replace(" ", "%20")
    separator = re.search(r"\\+", written)
    return path.replace("/", separator[0]) if separator else path
