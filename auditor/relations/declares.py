"""`declares`: the value is `key=value`, and a manifest states that: `extra=redis`, `license=MIT`, `optional=click`."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from auditor.core.observations import FALSE, TRUE, UNVERIFIABLE, Observation, Proof, Reason, Unknowable, any_of
from auditor.languages.project import Project
from auditor.languages.source import SourceFile
from auditor.relations.declared import listed
from auditor.relations.manifest_relation import ManifestRelation, Manifests, read_all
from auditor.relations.proof import UNQUOTED
from auditor.relations.query import Query
from auditor.relations.relation import Question, Site

if TYPE_CHECKING:
    from auditor.languages.manifests.manifest import Dependency, Manifest

Read = Sequence[tuple[SourceFile, "Manifest"]]

NOT_LISTED, OTHER_VALUE = "not-listed", "other-value"
_LISTS = ("extra", "feature", "script")
_SINGLES = ("name", "version", "license", "edition")
_NEEDS = ("required", "optional", "development", "peer")
# Whoever uses the package supplies these, if they are needed at all.
_SUPPLIED = ("peerDependencies", "provided")
_LICENCE_NOISE = re.compile(r"\b(?:the|software|licen[sc]e|version)\b|\bv(?=\d)|\.0\b")


class Declares(ManifestRelation):
    name = "declares"

    def search(self, project: Project, query: Query, paths: Manifests) -> Observation:
        key, _, value = query.value.partition("=")
        own = read_all(project, paths.own)
        if key == "dependencies":
            return _any_dependency(project, own, paths)
        if key in _NEEDS or key.startswith("extra "):
            seen = _dependency(own, key, value, bool(query.options.get(UNQUOTED)))
            inner = _dependency(read_all(project, paths.inner), key, value, True) if seen.outcome == FALSE else seen
        elif key in (*_LISTS, *_SINGLES):
            seen = _field(own, key, value)
            inner = (
                _field(read_all(project, paths.inner), key, value) if seen.outcome == FALSE and key in _LISTS else seen
            )
        else:
            keys = ", ".join(("dependencies", *_NEEDS, *_LISTS, *_SINGLES))
            raise Unknowable(Reason.NOT_A_NAME, f"'{key}' is none of {keys}")
        if seen.outcome == FALSE and inner.outcome == TRUE:
            return Observation(
                UNVERIFIABLE, Reason.SEVERAL_SUBJECTS, inner.witnesses, "only a project inside it has that"
            )
        return seen

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """A script may be a file, a feature a thing that the program does, and "optional" what can be done without."""
        key = question.value.partition("=")[0]
        is_named = all("." in each for each in self.manifests_of(site, question).named)
        if key in _LISTS and (key == "extra" or is_named):
            return Proof.CLOSED_LIST if seen.reason == NOT_LISTED else super().proof(site, question, seen)
        return Proof.WITNESS if key == "edition" and seen.witnesses else None

    def search_term(self, value: str, options: object) -> str:
        return value.rpartition("=")[2]


def _field(read: Read, key: str, value: str) -> Observation:
    stated = [
        (each.value, file.witness(each.line)) for file, manifest in read for each in manifest.fields if each.key == key
    ]
    wanted, shown = _terms(key, value), listed("the manifest has", (text for text, _ in stated))
    for text, witness in stated:
        own = _terms(key, text)
        if wanted == own or (key == "license" and (wanted in map(_licence, text.split(" OR ")) or own[:1] == wanted)):
            return Observation(TRUE, "declared", (witness,))
        # "Version 2" of 2.1.0, "BSD-2" beside a licence that is only called BSD, a name without its scope.
        if (
            key in _SINGLES
            and key != "edition"
            and (
                set(wanted) <= set(own)
                or set(own) <= set(wanted)
                or (key == "license" and len(own) > 3 and " OR " not in text)
            )
        ):
            return Observation(UNVERIFIABLE, Reason.OTHER_SPELLING, (witness,), shown)
    if key in _SINGLES and stated:
        return Observation(FALSE, OTHER_VALUE, (stated[0][1],), shown)
    if closed := next((file for file, manifest in read if key in manifest.closed), None):
        return Observation(
            FALSE, NOT_LISTED, (stated[0][1] if stated else closed.witness(1),), shown or f"it has no {key}"
        )
    return Observation(UNVERIFIABLE, Reason.NOT_DECLARED, (), f"no manifest that is read gives the {key}")


def _terms(key: str, text: str) -> list[str]:
    return (
        _licence(text)
        if key == "license"
        else re.findall(r"[a-z0-9]+", text.lower().removeprefix("v" * (key == "version")))
    )


def _licence(text: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+", _LICENCE_NOISE.sub(" ", text.lower()))


def _dependency(read: Read, key: str, package: str, loosely: bool) -> Observation:
    from auditor.languages.manifests.search import is_called, may_mean

    found = [
        (file, each)
        for file, manifest in read
        for each in manifest.dependencies
        if may_mean(package, each.name) or is_called(each, package, loosely)
    ]
    for file, each in found:
        if is_called(each, package, loosely) and _has_need(file, each, key):
            return Observation(TRUE, "declared", (file.witness(each.line),))
    named = [(file, each) for file, each in found if is_called(each, package, loosely)]
    named = [(file, each) for file, each in named if not file.path.endswith((".txt", ".in"))] or named
    # Go does not tell them apart, and in Python an extra may be for development.
    is_vague = any(each.group in _SUPPLIED for _, each in named) or any(
        file.path.endswith(("go.mod", ".txt")) or (key == "development" and each.need.name == "OPTIONAL")
        for file, each in named
    )
    is_whole = any(manifest.is_complete for _, manifest in read) and not any(manifest.included for _, manifest in read)
    witnesses = tuple(file.witness(each.line) for file, each in (named or found)[:1])
    if is_vague or not (named or (is_whole and not found)):
        return Observation(
            UNVERIFIABLE, Reason.NOT_DECLARED, witnesses, "the manifests do not settle what it is needed for"
        )
    return Observation(
        FALSE, OTHER_VALUE, witnesses, f"it is {named[0][1].need.value}" if named else "it is not listed"
    )


def _has_need(file: SourceFile, dependency: "Dependency", key: str) -> bool:
    from auditor.languages.manifests.search import is_a_side_list

    if key.startswith("extra "):
        return _terms(key, dependency.group) == _terms(key, key)[1:] and dependency.need.name == "OPTIONAL"
    if key == "peer":
        return dependency.group == "peerDependencies"
    if key == "required" and dependency.group in _SUPPLIED:
        return False
    is_for_development = is_a_side_list(file.path) or dependency.group in ("dev", "test", "tests", "testing")
    return key == "development" if is_for_development and key != "optional" else dependency.need.name.lower() == key


def _any_dependency(project: Project, read: Read, paths: Manifests) -> Observation:
    """Whether anything is needed at run time. A requirements file may be the developers' own."""
    from auditor.languages.manifests import is_requirements_file

    main = [(file, manifest) for file, manifest in read if manifest.is_complete and not is_requirements_file(file.path)]
    if not main:
        return Observation(UNVERIFIABLE, Reason.NOT_DECLARED, (), "no manifest lists all the dependencies")
    none = Observation(FALSE, NOT_LISTED, (main[0][0].witness(1),), f"{main[0][0].path} requires nothing")
    is_a_workspace = any(re.search(r'"workspaces"|\[workspace\]|<modules>', file.text) for file, _ in main)
    if is_a_workspace or any(manifest.included for _, manifest in main):
        none = Observation(UNVERIFIABLE, Reason.NOT_DECLARED, (), "other manifests have a say in it")
    return any_of([*(each for file, manifest in main for each in _needed(project, file, manifest)), none], none)


def _needed(project: Project, file: SourceFile, manifest: "Manifest") -> Iterator[Observation]:
    languages = {each.key for each in manifest.fields}  # Poetry lists Python among the packages.
    for each in (
        each
        for each in manifest.dependencies
        if each.need.name == "REQUIRED" and each.name not in languages - {*_SINGLES, *_LISTS}
    ):
        witness = file.witness(each.line)
        if file.path.endswith("go.mod"):  # It lists what only the tests need, too.
            code = (project.file(entry) for entry in project.code if not entry.path.endswith("_test.go"))
            if any(f'"{each.name}' in other.text for other in code):
                yield Observation(TRUE, "declared", (witness,))
        elif ";" in witness.text or each.group in _SUPPLIED:
            yield Observation(
                UNVERIFIABLE, Reason.NOT_DECLARED, (witness,), f"{each.name} is not always installed with it"
            )
        else:
            yield Observation(TRUE, "declared", (witness,))


RELATION = Declares()
