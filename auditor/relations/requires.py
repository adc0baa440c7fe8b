"""`requires`: a manifest declares the package as a dependency."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from auditor.core.observations import Observation, Reason, Unknowable, any_of
from auditor.languages import manifests
from auditor.languages.project import Project
from auditor.languages.source import SourceFile
from auditor.relations.declared import settled
from auditor.relations.query import Query
from auditor.relations.relation import Question, Relation, Site, Statement
from auditor.subjects.scope import Member

_PACKAGE = re.compile(r"@?\w[\w./:+-]*(?: [A-Za-z][\w.-]*)*")


class Requires(Relation):
    name = "requires"
    caption = "Dependencies"
    wording = "`{subject}` requires `{value}`."
    spans_files = True
    watched = manifests.GLOBS
    subject_kinds = ("module",)
    ambiguities = {
        manifests.OPTIONAL_DEPENDENCY: "it is only optional, indirect or for development",
        manifests.INNER_MANIFEST: "only a project inside the folder has it",
    }
    advice = {
        manifests.NO_MANIFEST: f"give a requirements file, {', '.join(manifests.NAMES)} or its folder as the subject",
        manifests.UNREAD_MANIFEST: "read the file yourself, or state the fact with `contains`",
    }

    def check(self, file: SourceFile, query: Query) -> Observation:
        assert query.project is not None
        return _search(query.project, query, [file.path], [file.path], ())

    def observe(self, site: Site, question: Question) -> Observation:
        scope = site.scope(question.subject)
        if not scope.members and not scope.gaps:
            return site.no_subject(question)
        patterns = site.patterns(question.subject)
        named, is_glob = [each.path for each in patterns], any(each.is_glob for each in patterns)
        paths = [member.entry.path for member in self.files_read(site, question)]
        own = [path for path in paths if is_glob or path in named or manifests.folder_of(path) in named]
        seen = _search(site.project, Query(question.value, options=question.options), named, own, paths)
        # A part that cannot be read, such as a submodule, is another project.
        return seen if own else any_of([*(gap.observation for gap in scope.gaps), seen], seen)

    def statements(self, file: SourceFile) -> Iterator[Statement]:
        from auditor.languages.manifests.manifest import Need
        from auditor.languages.manifests.reader import read_manifest

        for name, line, need, _ in read_manifest(file).dependencies if manifests.is_manifest(file.path) else ():
            if need is Need.REQUIRED:
                yield Statement("", name, line, posixpath.splitext(file.path)[1])
            else:
                yield Statement("", f"{name} ({need.value})", line, None)

    def files_read(self, site: Site, question: Question) -> Iterable[Member]:
        members = site.scope(question.subject).members
        return [
            each
            for each in members
            if manifests.is_manifest(each.entry.path) or posixpath.basename(each.entry.path) in manifests.UNREAD
        ]


def _search(
    project: Project, query: Query, named: Sequence[str], own: Sequence[str], paths: Sequence[str]
) -> Observation:
    from auditor.languages.manifests.search import PackageSearch

    if not _PACKAGE.fullmatch(query.value):
        raise Unknowable(Reason.NOT_A_NAME, f"'{query.value}' is not a package's name; leave out any version")
    inner = [path for path in paths if path not in own]
    return settled(PackageSearch(project, query.value, named).observe(own, inner), query)


RELATION = Requires()
