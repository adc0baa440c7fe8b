"""Which language a file is written in, by its name."""

import posixpath
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from auditor.languages.language import Language
from auditor.languages.registry import all_languages

# The languages that ast-grep parses, for `matches`. One whose names are resolved may state its own.
_SUFFIXES = {
    "bash": "sh bash zsh",
    "c": "c h",
    "cpp": "cc cpp cxx hh hpp hxx cu",
    "csharp": "cs",
    "css": "css scss",
    "elixir": "ex exs",
    "go": "go",
    "haskell": "hs",
    "html": "html htm",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "json": "json",
    "kotlin": "kt kts",
    "lua": "lua",
    "php": "php",
    "ruby": "rb",
    "rust": "rs",
    "scala": "scala",
    "swift": "swift",
    "tsx": "tsx",
    "typescript": "ts mts cts",
    "yaml": "yaml yml",
}
LANGUAGES = ("python", *_SUFFIXES)
_TITLES = {"cpp": "C++", "csharp": "C#", "php": "PHP"}
_DATA_LANGUAGES = ("css", "html", "json", "yaml")
_UNPARSED_CODE = "pyx pxd ipynb r jl pl pm m mm dart vue svelte zig nim ml erl clj groovy fs vb ps1 f90 sol"
_UNPARSED_SUFFIXES = frozenset(f".{suffix}" for suffix in _UNPARSED_CODE.split())


@lru_cache(maxsize=8192)
def suffix_of(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def language_of(path: str, head: bytes = b"") -> str | None:
    """`head` is the start of the file, whose `#!` line settles a script with no suffix."""
    suffix = suffix_of(path)
    if not suffix and head.startswith(b"#!"):
        first_line = head.partition(b"\n")[0]
        return next((name for name, language in all_languages().items() if language.runs_script(first_line)), None)
    return _language_by_suffix().get(suffix)


def analyser_of(path: str) -> Language[Any] | None:
    return all_languages().get(language_of(path) or "")


def title_of(path: str) -> str:
    """What people call the language of a program that is not analysed."""
    name = language_of(path)
    return _TITLES.get(name, name.capitalize()) if name else f"`{suffix_of(path)}`"


def is_code(path: str) -> bool:
    """Whether the name is a program's, as opposed to prose, data or an image."""
    suffix = suffix_of(path)
    return suffix in _UNPARSED_SUFFIXES or _language_by_suffix().get(suffix, "json") not in _DATA_LANGUAGES


@cache
def _language_by_suffix() -> Mapping[str, str]:
    parsed = {f".{suffix}": name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
    return parsed | {suffix: name for name, language in all_languages().items() for suffix in language.suffixes}
