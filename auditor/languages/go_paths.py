"""Go's import paths, which both its code and `go.mod` hold."""

import re

_VERSION = re.compile(r"[/.]v\d+(?=/|$)")


def unversioned(path: str) -> str:
    return _VERSION.sub("", path)


def package_names(path: str) -> list[str]:
    """What an import with no alias is likely to be called, since only the package's own files say."""
    last, written = unversioned(path).rpartition("/")[2], path.rpartition("/")[2]
    name = re.sub(r"^go-|[-.]go$", "", last).replace("-", "")
    # Kubernetes has packages that really are called `v1`.
    return [each for each in dict.fromkeys((name, written)) if each.isidentifier()]
