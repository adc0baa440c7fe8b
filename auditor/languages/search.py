"""A search of one file for one name, and what a language reports back."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple, Protocol

from auditor.languages.index import OutlineIndex
from auditor.languages.mentions import Mention

if TYPE_CHECKING:
    from auditor.languages.project import Project
    from auditor.languages.source import SourceFile

# Lines, first and last.
Span = tuple[int, int]

WHOLE_FILE = ((1, 1 << 60),)


class Focus(Enum):
    """What a relation is about, and so what evidence for it centres on."""

    DEFINITIONS = auto()
    IMPORTS = auto()
    CALLS = auto()
    USES = auto()
    WORDS = auto()


class Sighting(NamedTuple):
    outcome: str
    reason: str
    # The line that shows it comes last, after the import that explains it.
    lines: tuple[int, ...]
    # For people, where the reason does not say it all.
    detail: str = ""


@dataclass(slots=True)
class Search:
    file: "SourceFile"
    index: OutlineIndex
    project: "Project"
    # As the claim gives it, and as the language splits it.
    value: str
    name: list[str]
    # The definition that the subject is narrowed to, and its lines.
    symbol: str | None
    spans: tuple[Span, ...]
    # Only the slower reader may be asked.
    exact: bool
    focus: Focus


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


def within(line: int, spans: tuple[Span, ...]) -> bool:
    return spans is WHOLE_FILE or any(first <= line <= last for first, last in spans)
