"""One commit of a repository, read from git's objects."""

from dataclasses import dataclass

from auditor.subjects.history import History
from auditor.subjects.objects import ObjectStore
from auditor.subjects.snapshot import CommitSnapshot, Snapshot
from auditor.subjects.subject import Histories


@dataclass(frozen=True)
class CommitSubject:
    store: ObjectStore
    # The commit's full id.
    identity: str
    name: str
    histories: Histories

    def snapshot(self) -> Snapshot:
        return CommitSnapshot(self.store, self.identity, self.name)

    def history(self) -> History:
        return self.histories(self.identity)
