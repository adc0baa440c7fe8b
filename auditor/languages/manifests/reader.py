"""The reader of each kind of manifest."""

import posixpath
from collections.abc import Callable
from functools import lru_cache

from auditor.core.observations import Reason, Unknowable
from auditor.languages.manifests import PROGRAMS, cargo, go, javascript, maven, programs, python
from auditor.languages.manifests.manifest import Manifest
from auditor.languages.source import SourceFile

Reader = Callable[[str], Manifest]

_READERS: dict[str, Reader] = {
    "pyproject.toml": python.read_pyproject,
    "setup.cfg": python.read_setup_cfg,
    "package.json": javascript.read_package,
    "go.mod": go.read_module,
    "Cargo.toml": cargo.read_crate,
    "pom.xml": maven.read_pom,
    **dict.fromkeys(PROGRAMS, programs.read_program),
}


def read_manifest(file: SourceFile) -> Manifest:
    """A file of any other name is read as a list of requirements, since one may include it."""
    try:
        return _read(_READERS.get(posixpath.basename(file.path), python.read_requirements), file.text)
    except (ValueError, RecursionError) as error:
        raise Unknowable(Reason.SYNTAX_ERROR, f"{file.path} cannot be read: {str(error)[:200]}") from None


@lru_cache(maxsize=256)
def _read(reader: Reader, text: str) -> Manifest:
    return reader(text)
