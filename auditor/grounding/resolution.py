"""What became of one citation."""

from typing import NamedTuple

from auditor.core.observations import Unknowable, Witness
from auditor.grounding.departures import Departure, Departures
from auditor.results.code import ReferenceStatus as Status


class Resolution(NamedTuple):
    status: Status
    path: str | None = None
    commit: str | None = None
    detail: str = ""
    # What to write in place of the path.
    new_text: str | None = None
    # The definition of a symbol that is cited with other lines than its own.
    misplaced: Witness | None = None
    # What kept it from being settled.
    problem: Unknowable | None = None
    # Whether it left with a folder that the same diagram draws, which has the finding.
    is_implied: bool = False


class CitationContext(NamedTuple):
    """Where the citations stand."""

    # For a document, its folder in the repository.
    folder: str | None = None
    # A gold field gives whole paths, and each is meant.
    is_gold: bool = False


NEVER_HELD = Resolution(Status.UNKNOWN)


def never_held(departures: Departures) -> Resolution:
    """Raises Unknowable where a part of history is missing."""
    if gap := departures.gap():
        raise gap
    return NEVER_HELD


def departed(departure: Departure, what: str) -> Resolution:
    commit, new_path = departure.commit, departure.new_path
    when = f"in {commit.id[:7]} ({commit.date[:10]}, {commit.subject})" if commit else "by an uncommitted change"
    detail = f"{what} moved to {new_path} {when}" if new_path else f"{what} was removed {when}"
    if departure.last_path:
        detail = f"{what} moved to {departure.last_path}, and was removed from there {when}"
    return Resolution(Status.MOVED if new_path else Status.GONE, new_path, commit.id if commit else None, detail)
