"""`requires_version`: the value is a language or a package and a version, as in `Python 3.10` or `clap 4+`.

`kind` says how it is meant: `lowest` (the default, and any version with a `+`), `used` or `supported`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from auditor.core.observations import FALSE, TRUE, UNVERIFIABLE, Observation, Proof, Reason, Unknowable, Witness
from auditor.languages.manifests import is_requirements_file
from auditor.languages.project import Project
from auditor.relations.manifest_relation import ManifestRelation, Manifests, read_all
from auditor.relations.proof import UNQUOTED
from auditor.relations.query import Query
from auditor.relations.relation import Question, Site
from auditor.relations.words import word_lists

if TYPE_CHECKING:
    from auditor.languages.manifests.versions import Version

OUT_OF_RANGE, OTHER_LOWEST, IN_RANGE = "out-of-range", "other-lowest-version", "in-range"

# Before 1.21, Go did not enforce its own line.
_ADVISORY = re.compile(r"go 1\.(?:1?\d|20)\b")
_CLAIM = re.compile(r"(.+) v?(\d{1,9}(?:\.\d{1,9})*)(\+?)")


class RequiresVersion(ManifestRelation):
    name = "requires_version"

    def search(self, project: Project, query: Query, paths: Manifests) -> Observation:
        from auditor.languages.manifests.versions import version_of

        claim = _CLAIM.fullmatch(query.value)
        if claim is None:
            raise Unknowable(Reason.NOT_A_NAME, f"'{query.value}' is not a name and a version, such as `Go 1.22`")
        name = word_lists()["languages"].get(claim[1].lower(), claim[1])
        version = version_of(claim[2].removeprefix("1.") if name.lower() == "java" else claim[2])
        kind = str(query.options.get("kind") or "lowest")
        # A requirements file may pin what the project's own manifest leaves open.
        main = [path for path in paths.own if not is_requirements_file(path)]
        tiers = (list(_stated(project, query, each, name)) for each in (main, paths.own, paths.inner))
        stated = next(filter(None, tiers), [])
        answers = [_weigh(written, witness, version, kind, bool(claim[3])) for written, witness in stated]
        if not answers:
            return Observation(UNVERIFIABLE, Reason.NOT_DECLARED, (), f"no manifest gives a version of {name}")
        if len({each.reason for each in answers}) > 1:
            witnesses = tuple(witness for _, witness in stated[:4])
            return Observation(UNVERIFIABLE, Reason.SEVERAL_SUBJECTS, witnesses, f"{name} is given several versions")
        return answers[0]

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """A later version than the manifest's lowest may be needed to build the project, or to work on it."""
        is_own = bool(seen.witnesses) and seen.witnesses[0].path in self.manifests_of(site, question).own
        is_whole = is_own and "gradle" not in seen.witnesses[0].path and not _ADVISORY.match(seen.witnesses[0].text)
        # A family's name, such as Spring, may mean another of its artifacts.
        is_whole = is_whole and not (question.options.get(UNQUOTED) and "<artifactId>" in seen.witnesses[0].text)
        return Proof.WITNESS if is_whole and seen.reason == OUT_OF_RANGE else None

    def search_term(self, value: str, options: object) -> str:
        return value.rpartition(" ")[0]


def _stated(project: Project, query: Query, paths: Sequence[str], name: str) -> Iterator[tuple[str, Witness]]:
    from auditor.languages.manifests.search import is_called

    for file, manifest in read_all(project, paths):
        own = [(each.value, file.witness(each.line)) for each in manifest.fields if each.key == name.lower()]
        listed = [each for each in manifest.dependencies if is_called(each, name, bool(query.options.get(UNQUOTED)))]
        versioned = {each.name for each in listed if each.version}
        # One with no version of its own may be the one that is meant.
        listed = [each for each in listed if versioned and (each.version or each.name not in versioned)]
        yield from own or ((each.version, file.witness(each.line)) for each in listed)


def _weigh(written: str, witness: Witness, version: "Version", kind: str, is_open: bool) -> Observation:
    from auditor.languages.manifests.versions import ranges_of

    ranges, shown = ranges_of(written), f"the manifest has {written}"
    if not ranges:
        return Observation(UNVERIFIABLE, Reason.NOT_DECLARED, (witness,), f"{shown}, which sets no lowest version")
    if ranges[0].starts_at(version):
        return Observation(TRUE, "declared", (witness,))
    if not any(each.reaches(version) for each in ranges):
        return Observation(FALSE, OUT_OF_RANGE, (witness,), shown)
    if kind == "supported" and not is_open and not any(each.has_gaps for each in ranges):
        return Observation(TRUE, "declared", (witness,))
    if kind == "lowest" or (is_open and kind == "used"):
        return Observation(FALSE, OTHER_LOWEST, (witness,), shown)
    return Observation(UNVERIFIABLE, IN_RANGE, (witness,), f"{shown}, which allows that version and others")


RELATION = RequiresVersion()
