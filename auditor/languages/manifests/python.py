"""`pyproject.toml`, `setup.cfg` and requirements files."""

import configparser
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from auditor.languages.manifests.manifest import Dependency, Included, Manifest, Need, line_of, listed_as, stated, table

_NAMED = re.compile(r"\s*([A-Za-z0-9](?:[\w.-]*\w)?)\s*(?:$|[\[(<>=!~;@\\]|--)")
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_VERSION = re.compile(r"[^<>=!~;@]*([<>=!~][^;)\\]*)")
_FIELDS = {"name": "name", "version": "version", "license": "license"}
_INCLUDE = re.compile(r"(?:-r|--requirement)[\s=]*(\S+)")
_COMMENT = re.compile(r"(?:^|\s)#.*")


def read_requirements(text: str) -> Manifest:
    dependencies, included = [], []
    for number, whole in enumerate(text.split("\n"), 1):
        line = _COMMENT.sub("", whole).strip()
        if other := _INCLUDE.match(line):
            included.append(Included(other[1]))
        elif named := _NAMED.match(re.sub(r"^(?:-e|--editable)\s+", "", line)) or _EGG.search(line):
            dependencies.append(Dependency(named[1], number, version=_version(line)))
    return Manifest(dependencies, included)


def read_pyproject(text: str) -> Manifest:
    document = tomllib.loads(text)
    project, tool = table(document, "project"), table(document, "tool")
    poetry, dynamic = table(tool, "poetry"), table(tool, "setuptools", "dynamic")
    lists: list[tuple[str, object, Need]] = [
        ("dependencies", project.get("dependencies"), Need.REQUIRED),
        ("requires", table(tool, "flit", "metadata").get("requires"), Need.REQUIRED),
        *((name, each, Need.OPTIONAL) for name, each in table(project, "optional-dependencies").items()),
        *((name, each, Need.DEVELOPMENT) for name, each in table(document, "dependency-groups").items()),
        *((name, each, Need.DEVELOPMENT) for name, each in table(tool, "pdm", "dev-dependencies").items()),
        ("dev-dependencies", table(tool, "uv").get("dev-dependencies"), Need.DEVELOPMENT),
        ("build-system", table(document, "build-system").get("requires"), Need.DEVELOPMENT),
    ]
    dependencies = [each for section, listed, need in lists for each in _listed(text, section, listed, need)]
    included = _files(table(dynamic, "dependencies"), Need.REQUIRED)
    extras = (_files(table(each), Need.OPTIONAL) for each in table(dynamic, "optional-dependencies").values())
    is_stated = bool(project) and "dependencies" not in _strings(project.get("dynamic"))
    licence = project.get("license")
    own = {**poetry, **project, **({"license": licence.get("text")} if isinstance(licence, dict) else {})}
    fields = stated(text, own, "project" if project else "poetry", {**_FIELDS, "requires-python": "python"})
    fields += stated(text, table(poetry, "dependencies"), "poetry.dependencies", {"python": "python"})
    offered = (
        table(project, "optional-dependencies"),
        table(dynamic, "optional-dependencies"),
        table(poetry, "extras"),
    )
    fields += listed_as("extra", text, (name for each in offered for name in each), "optional-dependencies")
    fields += listed_as("script", text, [*table(project, "scripts"), *table(poetry, "scripts")], "scripts")
    has_all_extras = bool(project or poetry) and "optional-dependencies" not in _strings(project.get("dynamic"))
    return Manifest(
        [*dependencies, *_of_poetry(text, poetry)],
        [*included, *(each for files in extras for each in files)],
        is_stated or bool(included) or "dependencies" in poetry or bool(table(tool, "flit", "metadata")),
        fields,
        ("extra",) if has_all_extras else (),
    )


def read_setup_cfg(text: str) -> Manifest:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(error.message) from None
    sections = {name: {key.replace("-", "_"): value for key, value in parser[name].items()} for name in parser}
    options = sections.get("options", {})
    needs = {"install_requires": Need.REQUIRED, "setup_requires": Need.DEVELOPMENT, "tests_require": Need.DEVELOPMENT}
    lists = [(key, options.get(key, ""), need) for key, need in needs.items()]
    lists += [(key, value, Need.OPTIONAL) for key, value in sections.get("options.extras_require", {}).items()]
    dependencies: list[Dependency] = []
    included: list[Included] = []
    for section, value, need in lists:
        if value.strip().startswith("file:"):
            included += (Included(path.strip(), need) for path in value.partition(":")[2].split(","))
        else:
            items = value.split("\n" if "\n" in value else ";")
            dependencies += _listed(text, section, [_COMMENT.sub("", item) for item in items], need)
    fields = stated(text, options, "options", {"python_requires": "python"})
    fields += stated(text, sections.get("metadata", {}), "metadata", {"name": "name", "license": "license"})
    fields += listed_as("extra", text, sections.get("options.extras_require", {}), "extras_require")
    return Manifest(dependencies, included, "install_requires" in options, fields)


def _listed(text: str, section: str, listed: object, need: Need) -> Iterator[Dependency]:
    for named in filter(None, map(_NAMED.match, _strings(listed))):
        yield Dependency(named[1], line_of(text, named[1], section), need, (), _version(named.string), section)


def _version(requirement: str) -> str:
    found = _VERSION.match(requirement)
    return found[1].strip() if found else ""


def _of_poetry(text: str, poetry: Mapping[str, Any]) -> Iterator[Dependency]:
    groups = [("poetry.dependencies", table(poetry, "dependencies"), Need.REQUIRED)]
    groups += [("dev-dependencies", table(poetry, "dev-dependencies"), Need.DEVELOPMENT)]
    groups += [(name, table(each, "dependencies"), Need.DEVELOPMENT) for name, each in table(poetry, "group").items()]
    for section, listed, need in groups:
        for name, spec in listed.items():
            is_optional = isinstance(spec, dict) and spec.get("optional")
            version = str(spec.get("version", "") if isinstance(spec, dict) else spec)
            yield Dependency(name, line_of(text, name, section), Need.OPTIONAL if is_optional else need, (), version)


def _files(stated: Mapping[str, Any], need: Need) -> list[Included]:
    return [Included(path, need) for path in _strings(stated.get("file"))]


def _strings(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
