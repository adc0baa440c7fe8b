"""What the relations about manifests share: which of them speak for a subject."""

import posixpath
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from auditor.core.observations import Observation, any_of
from auditor.languages import manifests
from auditor.languages.project import Project
from auditor.languages.source import SourceFile
from auditor.relations.query import Query
from auditor.relations.relation import Question, Relation, Site
from auditor.subjects.scope import Member

if TYPE_CHECKING:
    from auditor.languages.manifests.manifest import Manifest


class Manifests(NamedTuple):
    """The paths of a subject's."""

    # Those that the claim itself gives.
    named: Sequence[str]
    own: Sequence[str]
    # Those of folders inside it.
    inner: Sequence[str] = ()


class ManifestRelation(Relation):
    spans_files = True
    watched = manifests.GLOBS
    subject_kinds = ("module",)

    @abstractmethod
    def search(self, project: Project, query: Query, paths: Manifests) -> Observation: ...

    def check(self, file: SourceFile, query: Query) -> Observation:
        assert query.project is not None
        return self.search(query.project, query, Manifests([file.path], [file.path]))

    def observe(self, site: Site, question: Question) -> Observation:
        scope = site.scope(question.subject)
        if not scope.members and not scope.gaps:
            return site.no_subject(question)
        paths = self.manifests_of(site, question)
        seen = self.search(site.project, Query(question.value, options=question.options), paths)
        # A part that cannot be read, such as a submodule, is another project.
        return seen if paths.own else any_of([*(gap.observation for gap in scope.gaps), seen], seen)

    def manifests_of(self, site: Site, question: Question) -> Manifests:
        patterns = site.patterns(question.subject)
        named, is_glob = [each.path for each in patterns], any(each.is_glob for each in patterns)
        paths = [member.entry.path for member in self.files_read(site, question)]
        own = [path for path in paths if is_glob or path in named or manifests.folder_of(path) in named]
        return Manifests(named, own, [path for path in paths if path not in own])

    def files_read(self, site: Site, question: Question) -> Iterable[Member]:
        members = site.scope(question.subject).members
        return [
            each
            for each in members
            if manifests.is_manifest(each.entry.path) or posixpath.basename(each.entry.path) in manifests.UNREAD
        ]


def read_all(project: Project, paths: Iterable[str]) -> list[tuple[SourceFile, "Manifest"]]:
    """Raises Unknowable if one is broken."""
    from auditor.languages.manifests.reader import read_manifest

    readable = (path for path in paths if manifests.is_manifest(path) or posixpath.basename(path) in manifests.PROGRAMS)
    return [(file, read_manifest(file)) for file in map(project.file_at, readable)]
