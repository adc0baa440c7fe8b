"""The languages whose names are resolved: one for each package in this folder."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from auditor import languages
from auditor.languages.language import Language


@cache
def all_languages() -> Mapping[str, Language[Any]]:
    """By the name that ast-grep gives each."""
    found = (each.name for each in pkgutil.iter_modules(languages.__path__, f"{languages.__name__}.") if each.ispkg)
    return {each.name: each for package in found for each in getattr(import_module(package), "LANGUAGES", ())}


@cache
def titles() -> str:
    """For messages: "Go, Java or Python"."""
    *others, last = sorted({language.title for language in all_languages().values()})
    return f"{', '.join(others)} or {last}" if others else last
