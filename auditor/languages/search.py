"""A search of one file for one name, and what a language reports back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol, cast

from auditor.languages.index import OutlineIndex
from auditor.languages.language import Focus as Focus
from auditor.languages.mentions import Mention
from auditor.languages.outline import Span as Span
from auditor.languages.project import LinkedLanguage, Project
from auditor.languages.source import SourceFile

WHOLE_FILE = ((1, 1 << 60),)


class Sighting(NamedTuple):
    outcome: str
    reason: str
    # The line that shows it comes last, after the import that explains it.
    lines: tuple[int, ...]
    # For people, where the reason does not say it all.
    detail: str = ""


@dataclass(slots=True)
class Search:
    file: SourceFile
    index: OutlineIndex
    project: Project
    # As the claim gives it, and as the language splits it.
    value: str
    name: list[str]
    # The definition that the subject is narrowed to, and its lines.
    symbol: str | None
    spans: tuple[Span, ...]
    # Only the slower reader may be asked.
    exact: bool
    focus: Focus

    @property
    def matcher(self) -> "Matcher":
        return cast("SearchableLanguage", self.file.analyser).matcher


class Matcher(Protocol):
    """Finds the places that bear on a claim. The relation weighs them, and decides what finding none means."""

    def uses(self, search: Search) -> Iterator[Sighting]: ...

    def imports(self, search: Search) -> Iterator[Sighting]: ...

    def defines(self, search: Search) -> Iterator[Sighting]: ...

    def calls(self, search: Search) -> Iterator[Sighting]: ...

    def may_be_named_by(self, search: Search, string: Mention) -> bool:
        """Whether the language lets a string that spells the name do what the claim says. No string defines in Go."""
        return True

    def accounts_for(self, search: Search, mention: Mention) -> bool:
        """Whether a place in code that gave no sighting is shown to be something else. If not, it is a near miss."""
        return False


class SearchableLanguage(LinkedLanguage, Protocol):
    """All that a language's package supplies."""

    @property
    def matcher(self) -> Matcher: ...


def within(line: int, spans: tuple[Span, ...]) -> bool:
    return spans is WHOLE_FILE or any(first <= line <= last for first, last in spans)
