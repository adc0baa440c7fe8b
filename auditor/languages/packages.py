"""People call a package by its distribution's name, which code may spell otherwise: PyYAML is `yaml`."""

import re
from functools import lru_cache

from auditor.languages.registry import all_languages

_SEPARATORS = re.compile(r"[\W_]+")


@lru_cache(maxsize=8192)
def package_key(name: str) -> str:
    """Equal for the spellings of one package's name."""
    key = _SEPARATORS.sub("", name.lower())
    for language in all_languages().values():
        key = language.package_key(key)
    return key.rstrip("0123456789") or key
