"""`requires`: a manifest declares the package as a dependency."""

import posixpath
import re
from collections.abc import Iterator

from auditor.core.observations import Observation, Reason, Unknowable
from auditor.languages import manifests
from auditor.languages.project import Project
from auditor.languages.source import SourceFile
from auditor.relations.declared import settled
from auditor.relations.manifest_relation import ManifestRelation, Manifests
from auditor.relations.proof import UNQUOTED
from auditor.relations.query import Query
from auditor.relations.relation import Statement

_PACKAGE = re.compile(r"@?\w[\w./:+-]*(?: [A-Za-z][\w.-]*)*")


class Requires(ManifestRelation):
    name = "requires"
    caption = "Dependencies"
    wording = "`{subject}` requires `{value}`."
    ambiguities = {
        manifests.OPTIONAL_DEPENDENCY: "it is only optional, indirect or for development",
        manifests.INNER_MANIFEST: "only a project inside the folder has it",
    }
    advice = {
        manifests.NO_MANIFEST: f"give a requirements file, {', '.join(manifests.NAMES)} or its folder as the subject",
        manifests.UNREAD_MANIFEST: "read the file yourself, or state the fact with `contains`",
    }

    def search(self, project: Project, query: Query, paths: Manifests) -> Observation:
        from auditor.languages.manifests.search import PackageSearch

        if not _PACKAGE.fullmatch(query.value):
            raise Unknowable(Reason.NOT_A_NAME, f"'{query.value}' is not a package's name; leave out any version")
        search = PackageSearch(project, query.value, paths.named, bool(query.options.get(UNQUOTED)))
        return settled(search.observe(paths.own, paths.inner), query)

    def statements(self, file: SourceFile) -> Iterator[Statement]:
        from auditor.languages.manifests.manifest import Need
        from auditor.languages.manifests.reader import read_manifest

        for name, line, need, *_ in read_manifest(file).dependencies if manifests.is_manifest(file.path) else ():
            if need is Need.REQUIRED:
                yield Statement("", name, line, posixpath.splitext(file.path)[1])
            else:
                yield Statement("", f"{name} ({need.value})", line, None)


RELATION = Requires()
