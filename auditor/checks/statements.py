"""What a document says of its repository, where the source proves otherwise."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from auditor.core import limits
from auditor.core.findings import Finding, fault
from auditor.core.observations import FALSE, TRUE, Observation
from auditor.core.rows import Claim
from auditor.engine.proofs import prove
from auditor.engine.repositories import Repositories
from auditor.engine.setting import Place
from auditor.grounding.statements import Said, find_statements
from auditor.languages import manifests
from auditor.results.findings import Location
from auditor.rules import plan
from auditor.rules.loader import load_rules
from auditor.rules.plan import Check
from auditor.rules.planner import Planner
from auditor.rules.runner import Remarks
from auditor.rules.variables import Current

_NOTE = "Of what is said, only plain statements were checked, and only those that the source disproves are reported."


class Statements:
    """Settles sentences as `audit validate` settles claims, by the shipped wordings."""

    def __init__(self, repositories: Repositories) -> None:
        self.repositories = repositories

    @cached_property
    def _planner(self) -> Planner:
        return Planner(load_rules(), project_names=self.repositories.project_names)

    def disproof(self, said: Said, place: Place, folder: str) -> Observation | None:
        """`folder` is that of the project which the document is about."""
        planned = self._planner.plan(Claim("", said.claim))
        if not planned.is_sentence or not all(each.check for each in planned.clauses) or _is_dated(planned.check):
            return None
        engine, check = self.repositories.engine, _within(planned.check, folder)
        if (seen := engine.observe(place, check)).outcome != FALSE:
            return None
        proof, seen = prove(engine.observer(place.repo), check, place.commit, seen)
        if proof and (said.is_about_the_project or engine.observe(place, plan.ever(check)).outcome == TRUE):
            return seen
        return None

    def project_folder(self, document: str, place: Place) -> str:
        """The nearest above the document that has a manifest."""
        observer = self.repositories.engine.observer(place.repo)
        snapshot = observer.view(place.commit).snapshot
        folder = posixpath.dirname(observer.repository.relative(Path(document)) or "")
        while folder and not any(snapshot.holds(f"{folder}/{name}") for name in (*manifests.NAMES, *manifests.UNREAD)):
            folder = posixpath.dirname(folder)
        return folder


def statements_hold(field: str, *, current: Current, statements: Statements, remarks: Remarks) -> Iterator[Finding]:
    """No plain statement in the field's Markdown is disproved. That a word is not found disproves nothing."""
    row, text = current.row, current.row.claim.extra.get(current.some_of([field])[0])
    if not isinstance(text, str) or len(text) > limits.DOCUMENT_BYTES:
        return
    remarks.notes[_NOTE] = None
    place, (file, first_line) = statements.repositories.place(row.claim), current.dataset.table.place(row.position)
    folder = statements.project_folder(file, place)
    for said in dict.fromkeys(find_statements(text)):
        if seen := statements.disproof(said, place, folder):
            yield fault(
                f'"{said.written}" is not so: {seen.detail or "the source shows otherwise"}',
                field=field,
                location=Location(file, said.line if file == row.id else first_line),
                witnesses=list(seen.witnesses),
            )


def _is_dated(check: Check) -> bool:
    """What a document tells of the past may be older than the repository."""
    return check.op in (plan.EVER, plan.AT) or any(map(_is_dated, check.parts))


def _within(check: Check, folder: str) -> Check:
    if check.parts:
        return check._replace(parts=tuple(_within(part, folder) for part in check.parts))
    return check._replace(subject=folder) if folder and check.relation and check.subject in (None, ".") else check
