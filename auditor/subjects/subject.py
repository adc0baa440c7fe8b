"""What claims are checked against: a commit, the files on disk, or a row's own passage."""

from collections.abc import Callable
from typing import Protocol

from auditor.subjects.history import History
from auditor.subjects.snapshot import Snapshot


class Subject(Protocol):
    @property
    def identity(self) -> str | None:
        """Equal identities mean equal content. None for what can change while it is read."""

    def snapshot(self) -> Snapshot:
        """Its files."""

    def history(self) -> History | None:
        """The commits that lead to it, if it has any."""


# Gives the history of a commit. Subjects of one repository share what it has read.
Histories = Callable[[str], History]
