"""What a file that is not the product's code shows of a technology: by its name, or as a manifest or a script."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from auditor.core.observations import AMBIGUOUS, TRUE, UNVERIFIABLE, Observation, Reason
from auditor.languages import manifests
from auditor.languages.manifests.manifest import Need
from auditor.languages.manifests.reader import read_manifest
from auditor.languages.source import SourceFile, per_file
from auditor.relations.technologies import name_key
from auditor.relations.wide import CONFIGURED, DECLARED, ITS_FILE
from auditor.relations.wide.wanted import UsedName

# `.prettierrc.json`, `jest.config.js`, `.pre-commit-config.yaml`, `tox.ini`, `Jenkinsfile` and `.husky/`.
_SETTINGS_FILE = re.compile(
    r"""(?:.*/)?\.([\w-]+?)(?:rc|[-_]config)?(?:\.(?:ya?ml|toml|jsonc?|ini|cfg|[cm]?js))?
    | (?:.*/)?([\w-]+)\.(?:config\.[cm]?[jt]s|ini|conf|toml)
    | (?:\.github/|\.config/)?([\w-]+)\.(?:ya?ml|json5?)
    | (?:.*/)?([A-Z]?[a-z]+)file
    | \.([\w-]+)/.*
    """,
    re.VERBOSE,
)
_PATHS_KEPT = 4096
_YAML = ("*.yml", "*.yaml")
_CI = (".github/workflows/*", ".github/actions/*", ".gitlab-ci.yml", ".circleci/*", ".travis.yml")
_SCRIPTS = (*_CI, "Makefile", "[Jj]ustfile", "Taskfile.y*ml", "tox.ini", "pyproject.toml", "package.json", "Dockerfile")
# The files in which a pattern's group names a tool, an image or a package.
_NAMING = {
    re.compile(r"\[+tool[.:]([\w-]+)"): ("pyproject.toml", "setup.cfg"),
    re.compile(r"^\[([\w-]+)"): ("setup.cfg", "tox.ini"),
    re.compile(r"- +id: *[\"']?([\w-]+)"): (".pre-commit-config.yaml",),
    re.compile(r"\buses: *[\"']?[\w.-]+/([\w.-]+)"): _CI,
    re.compile(r"\bimage: *[\"']?(?:[\w.-]+/)*([\w.-]+)"): _YAML,
    re.compile(r"^FROM +(?:--\S+ +)?(?:[\w.-]+/)*([\w.-]+)"): ("Dockerfile", "Dockerfile.*"),
    re.compile(r"[(\s][\"']([\w.-]+(?::[\w.-]+)?)(?::[^\"']*)?[\"']"): ("build.gradle", "build.gradle.kts"),
    re.compile(r"\b(?:module *= *\"|id *= *\")([\w.:-]+)"): ("libs.versions.toml",),
    re.compile(r"[\"']([\w.-]+)(?:\[[\w,]*\])? *(?:[<>=~!;][^\"']*)?[\"'] *[,\]]"): ("setup.py",),
    re.compile(r"^\s*gem +[\"']([\w-]+)"): ("Gemfile",),
}
_NO_COMMAND = re.compile(r"\s*(?:#|//|(?:- +)?name:|\"?(?:description|keywords)\b)")


@lru_cache(_PATHS_KEPT)
def is_its_file(path: str, wanted: UsedName) -> bool:
    if _fits(path, *wanted.technology.files):
        return True
    named = _SETTINGS_FILE.fullmatch(path)
    return named is not None and name_key(named[named.lastindex or 0]) in wanted.keys


@lru_cache(_PATHS_KEPT)
def may_name_tools(path: str) -> bool:
    return manifests.is_manifest(path) or any(_fits(path, *globs) for globs in (_SCRIPTS, *_NAMING.values()))


def in_settings(file: SourceFile, wanted: UsedName) -> Iterator[Observation]:
    """Raises Unknowable for a manifest that cannot be read."""
    if is_its_file(file.path, wanted):
        yield Observation(TRUE, ITS_FILE, (file.witness(first_line(file)),), f"{file.path} is a file of {wanted.name}")
    if manifests.is_manifest(file.path):
        yield from _in_manifest(file, wanted)
    yield from _named_on_lines(file, wanted)


@per_file
def _named_on_lines(file: SourceFile, wanted: UsedName) -> Sequence[Observation]:
    return list(_in_lines(file, wanted))


def _in_lines(file: SourceFile, wanted: UsedName) -> Iterator[Observation]:
    patterns = [pattern for pattern, globs in _NAMING.items() if _fits(file.path, *globs)]
    commands = wanted.technology.commands if _fits(file.path, *_SCRIPTS) else ()
    runs = [re.compile(rf"(?<![\w.-]){re.escape(each)}(?![\w/-])") for each in commands]
    is_for_tests = _fits(file.path, *_CI) and not wanted.technology.is_tool
    for number, line in enumerate(file.lines if patterns or runs else (), 1):
        code = "" if _NO_COMMAND.match(line) else line.partition(" #")[0]
        names = (name for pattern in patterns for name in pattern.findall(code))
        if any(run.search(code) for run in runs) or any(wanted.is_package(it) or wanted.is_client(it) for it in names):
            if is_for_tests and "image:" in code:
                yield Observation(AMBIGUOUS, manifests.OPTIONAL_DEPENDENCY, (file.witness(number),), "only CI runs it")
            else:
                yield Observation(TRUE, CONFIGURED, (file.witness(number),))


def _in_manifest(file: SourceFile, wanted: UsedName) -> Iterator[Observation]:
    for each in read_manifest(file).dependencies:
        witnesses, names = (file.witness(each.line),), (each.name, *each.aliases)
        is_itself = wanted.is_package(each.name) or any(name_key(alias) in wanted.keys for alias in each.aliases)
        if each.need is Need.INDIRECT:
            continue
        if is_itself or any(wanted.is_client(name.removesuffix("-binary")) for name in names):
            # A product that only the tests reach is not the project's, as their own tools are.
            is_of_tests = each.need is Need.DEVELOPMENT and wanted.clients and not wanted.technology.is_tool
            if is_of_tests or each.need is Need.PINNED:
                yield Observation(AMBIGUOUS, manifests.OPTIONAL_DEPENDENCY, witnesses, f"it is {each.need.value}")
            else:
                yield Observation(TRUE, DECLARED, witnesses, f"{file.path} declares `{each.name}`")
        elif wanted.resembles(each.name):
            detail = f"{file.path} has `{each.name}`, which may be what '{wanted.name}' means"
            yield Observation(UNVERIFIABLE, Reason.OTHER_SPELLING, witnesses, detail)


def renames(file: SourceFile, wanted: UsedName) -> Iterator[tuple[str, int]]:
    """What a manifest has code call the package, with the line that says so."""
    for each in read_manifest(file).dependencies:
        if name_key(each.name) != wanted.key and wanted.key in map(name_key, each.aliases):
            yield each.name, each.line


def _fits(path: str, *globs: str) -> bool:
    name = posixpath.basename(path)
    return any(fnmatchcase(f"/{path}", f"*/{glob}") if "/" in glob else fnmatchcase(name, glob) for glob in globs)


def first_line(file: SourceFile) -> int:
    return next((number for number, line in enumerate(file.lines, 1) if line.strip()[:1] not in ("", "#")), 1)
