"""`go.mod`."""

import re

from auditor.languages.go_paths import package_names, unversioned
from auditor.languages.manifests.manifest import Dependency, Field, Manifest, Need


def read_module(text: str) -> Manifest:
    dependencies, fields, block = [], [], None
    for number, line in enumerate(text.split("\n"), 1):
        code, _, comment = line.partition("//")
        words = re.findall(r'[()]|[^\s()"`]+', code)
        if words[1:] == ["("]:
            block = words[0]
        elif words == [")"]:
            block = None
        elif len(words) == 2 and words[0] in ("go", "module") and block is None:
            is_the_language = words[0] == "go"
            fields.append(Field("go" if is_the_language else "name", ">=" * is_the_language + words[1], number))
        elif len(words := [block, *words] if block else words) == 3 and words[0] == "require" and words[1] != "(":
            path = unversioned(words[1])
            aliases = (path, path.partition("/")[2], path.rpartition("/")[2], *package_names(path))
            need = Need.INDIRECT if comment.strip().partition(";")[0] == "indirect" else Need.REQUIRED
            dependencies.append(Dependency(words[1], number, need, aliases, words[2]))
    if block is not None:
        raise ValueError(f"its `{block} (` is never closed")
    return Manifest(dependencies, fields=fields)
