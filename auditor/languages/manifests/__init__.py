"""The files in which projects declare their dependencies. Every run imports this, so the readers are elsewhere."""

import posixpath
import re

OPTIONAL_DEPENDENCY, INNER_MANIFEST = "optional-dependency", "inner-manifest"
NO_MANIFEST, UNREAD_MANIFEST = "no-manifest", "unread-manifest"

NAMES = ("pyproject.toml", "setup.cfg", "package.json", "go.mod", "Cargo.toml", "pom.xml")
# These declare dependencies too, in a program or a format that is not read whole.
PROGRAMS = ("setup.py", "build.gradle", "build.gradle.kts")
UNREAD = (*PROGRAMS, "Pipfile", "environment.yml", "Gemfile", "composer.json")
GLOBS = tuple(f"**/{name}" for name in (*NAMES, *UNREAD, "*requirements*"))

_REQUIREMENTS = re.compile(r"(?:^|/)(?:[^/]*requirements[^/]*|requirements/[^/]+)\.(?:txt|in|pip)$")


def is_manifest(path: str) -> bool:
    return posixpath.basename(path) in NAMES or is_requirements_file(path)


def is_requirements_file(path: str) -> bool:
    return _REQUIREMENTS.search(path) is not None


def folder_of(path: str) -> str:
    """That of the project which a manifest is about."""
    return posixpath.dirname(re.sub(r"(?<![^/])requirements/(?=[^/]+$)", "", path))
