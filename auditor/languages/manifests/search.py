"""What some manifests say of one package."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, UNVERIFIABLE, Observation, Reason, Unknowable, any_of
from auditor.languages.manifests import (
    INNER_MANIFEST,
    NO_MANIFEST,
    OPTIONAL_DEPENDENCY,
    PROGRAMS,
    UNREAD,
    UNREAD_MANIFEST,
    is_manifest,
    is_requirements_file,
)
from auditor.languages.manifests.manifest import Dependency, Included, Need
from auditor.languages.manifests.reader import read_manifest
from auditor.languages.packages import package_key
from auditor.languages.project import Project
from auditor.languages.source import SourceFile

_SEPARATORS = re.compile(r"[-_. ]+")
# The words in the name of a requirements file that is the product's own.
_MAIN_LIST = frozenset({"requirements", "base", "common", "main", "core", "prod", "production", "txt", "in", "pip"})


class PackageSearch:
    def __init__(self, project: Project, package: str, named: Collection[str], is_a_title: bool = False) -> None:
        """`named` holds the paths that the claim itself gives."""
        self._project, self._package, self._named = project, package, named
        self._is_a_title = is_a_title
        self._read: set[tuple[str, bool]] = set()

    def observe(self, own: Sequence[str], inner: Sequence[str]) -> Observation:
        """`own` are the subject's own files, and `inner` those of folders inside it."""
        manifests = list(filter(is_manifest, own))
        sightings = [seen for path in manifests for seen in self._in(path, self._is_for_development(path))]
        if declared := next((seen for seen in sightings if seen.outcome == TRUE), None):
            return declared
        # That it is optional says more than a doubt about another spelling.
        sightings = [seen for seen in sightings if seen.reason == OPTIONAL_DEPENDENCY] or sightings
        if not any(seen.reason == OPTIONAL_DEPENDENCY for seen in sightings):
            sightings += self._unread([path for path in own if posixpath.basename(path) in UNREAD], manifests)
            sightings += self._inside(inner)
        if not manifests:
            return any_of(
                sightings, Observation(UNVERIFIABLE, NO_MANIFEST, (), "the subject has no manifest that is read")
            )
        return any_of(sightings, Observation(FALSE, "not-declared", (), f"it is not in {', '.join(manifests)}"))

    def _in(self, path: str, is_optional: bool) -> Iterator[Observation]:
        if (path, is_optional) in self._read:
            return
        self._read.add((path, is_optional))
        try:
            file = self._project.file_at(path)
            manifest = read_manifest(file)
        except Unknowable as problem:
            is_missing = problem.reason == Reason.SUBJECT_NOT_FOUND
            yield Observation(UNVERIFIABLE, UNREAD_MANIFEST if is_missing else problem.reason, (), problem.detail)
            return
        yield from filter(None, (self._weigh(file, each, is_optional) for each in manifest.dependencies))
        for other in manifest.included:
            yield from self._included(path, other, is_optional)
        if line := _line_naming(file, self._package):
            yield Observation(
                AMBIGUOUS, Reason.NAMED_IN_STRING, (file.witness(line),), "it is named, but not as a dependency"
            )

    def _weigh(self, file: SourceFile, dependency: Dependency, is_optional: bool) -> Observation | None:
        name, line, need = dependency[:3]
        if is_called(dependency, self._package, self._is_a_title):
            need = Need.DEVELOPMENT if is_optional and need is Need.REQUIRED else need
            if need is Need.REQUIRED:
                return Observation(TRUE, "declared", (file.witness(line),))
            return Observation(AMBIGUOUS, OPTIONAL_DEPENDENCY, (file.witness(line),), f"it is {need.value}")
        if may_mean(self._package, name):
            detail = f"{file.path} has `{name}`, which may be what '{self._package}' means"
            return Observation(UNVERIFIABLE, Reason.OTHER_SPELLING, (file.witness(line),), detail)
        return None

    def _included(self, path: str, other: Included, is_optional: bool) -> Iterator[Observation]:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), other.path))
        if not other.may_be_absent or self._project.snapshot.find(target):
            yield from self._in(target, is_optional or other.need is not Need.REQUIRED)

    def _inside(self, paths: Sequence[str]) -> Iterator[Observation]:
        for seen in (seen for path in filter(is_manifest, paths) for seen in self._in(path, False)):
            if seen.witnesses and seen.reason != Reason.NAMED_IN_STRING:
                yield Observation(AMBIGUOUS, INNER_MANIFEST, seen.witnesses, "only a project inside the folder has it")
                return

    def _unread(self, paths: Sequence[str], manifests: Sequence[str]) -> Iterator[Observation]:
        """What may declare more than the manifests that were read do."""
        for file in map(self._project.file_at, paths):
            listed = read_manifest(file).dependencies if posixpath.basename(file.path) in PROGRAMS else ()
            if seen := next(filter(None, (self._weigh(file, each, False) for each in listed)), None):
                yield seen
            elif line := _line_naming(file, self._package):
                yield Observation(UNVERIFIABLE, UNREAD_MANIFEST, (file.witness(line),), f"{file.path} is not read")
        if (manifests or paths) and not any(map(self._is_complete, manifests)):
            detail = f"the dependencies are left to {paths[0] if paths else 'another file'}, which is not read"
            yield Observation(UNVERIFIABLE, UNREAD_MANIFEST, (), detail)

    def _is_complete(self, path: str) -> bool:
        try:
            return read_manifest(self._project.file_at(path)).is_complete and not self._is_for_development(path)
        except Unknowable:
            return False

    def _is_for_development(self, path: str) -> bool:
        """`requirements-dev.txt` is so for its folder, but not for a claim about that very file."""
        return path not in self._named and is_a_side_list(path)


def is_a_side_list(path: str) -> bool:
    return is_requirements_file(path) and not set(_SEPARATORS.split(posixpath.basename(path).lower())) <= _MAIN_LIST


def is_called(dependency: Dependency, package: str, loosely: bool) -> bool:
    """`loosely` also takes a Maven group's name for its artifacts, as people say SLF4J for `org.slf4j:slf4j-api`."""
    if _normal(package) in map(_normal, (dependency.name, *dependency.aliases)):
        return True
    group, _, artifact = dependency.name.partition(":")
    if loosely and not artifact:
        return _normal(package) == f"{_normal(dependency.name)}-py"
    return loosely and f"{artifact}-".startswith(f"{_normal(package)}-") and package.lower().split()[0] in group


def _normal(name: str) -> str:
    return _SEPARATORS.sub("-", name.lower())


def may_mean(package: str, name: str) -> bool:
    """`yaml` for PyYAML, `angular` for `@angular/core`, or a package inside a Go module."""
    parts = re.split(r"[/:]", name)
    groups = parts[0].split(".")[1:] if ":" in name else []
    is_inside = package.startswith((f"{name}/", f"{name}:", f"{name}."))
    return is_inside or package_key(package) in map(package_key, [name, *parts, *groups])


def _line_naming(file: SourceFile, package: str) -> int:
    """Where the name stands as a whole string, a key or the last part of an address, outside a comment."""
    name = "[-_.]".join(map(re.escape, _SEPARATORS.split(package)))
    naming = re.compile(rf"""(?:^[ \t-]*|["'>/:]){name}(?:$|["'<>=~!;@:\[]| +[=<>~]|\.git|-\d)""", re.IGNORECASE)
    lines = (number for number, line in enumerate(file.lines, 1) if naming.search(line))
    return next((line for line in lines if not file.lines[line - 1].lstrip().startswith(("#", "//", "<!--"))), 0)
