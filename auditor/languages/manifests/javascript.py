"""`package.json`."""

import json
import re
from collections.abc import Mapping
from typing import Any

from auditor.languages.manifests.manifest import Dependency, Manifest, Need, line_of, listed_as, stated, table

_NEEDS = {
    "dependencies": Need.REQUIRED,
    "peerDependencies": Need.REQUIRED,
    "optionalDependencies": Need.OPTIONAL,
    "devDependencies": Need.DEVELOPMENT,
}
_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")
_RENAMED = re.compile(r"npm:(@?[^@]+)")


def lenient_json(text: str) -> Mapping[str, Any]:
    """With the comments and last commas that `tsconfig.json` allows. Raises ValueError for what is no object."""
    try:
        return table(json.loads(_LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def read_package(text: str) -> Manifest:
    package = lenient_json(text)
    dependencies = []
    for section, need in _NEEDS.items():
        for name, version in table(package, section).items():
            is_optional = name in table(package, "optionalDependencies") or (
                section == "peerDependencies" and table(package, "peerDependenciesMeta", name).get("optional")
            )
            aliases = tuple(_RENAMED.findall(str(version)))
            wanted = Need.OPTIONAL if is_optional else need
            dependencies.append(Dependency(name, line_of(text, name, section), wanted, aliases, str(version), section))
    fields = stated(text, package, "name", {"name": "name", "version": "version", "license": "license"})
    engines = package.get("engines")
    fields += stated(text, engines, "engines", {name: name for name in engines}) if isinstance(engines, dict) else []
    scripts = package.get("scripts")
    fields += listed_as("script", text, scripts if isinstance(scripts, dict) else (), "scripts")
    return Manifest(dependencies, fields=fields, closed=("script",))
