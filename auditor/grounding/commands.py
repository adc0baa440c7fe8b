"""The words of shell commands that may be paths which have to be there."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.relations.words import word_lists

WORDS = Path(__file__).with_name("words.yaml")

_TOKEN = re.compile(
    r"""(?P<comment>(?<!\S)#.*)|(?P<end>&&|[;|\n()])|\\\r?\n|(?P<word>>+|(?:"[^"\n]*"|'[^'\n]*'|[^\s;|&()>])+)"""
)
_PROGRAM = re.compile(r"[a-z][\w.+-]*|\.{0,2}[\w./\\-]*[/\\][\w.-]+")
_BEFORE_THE_PROGRAM = re.compile(r"[$%>]|sudo|time|env|\w+=.*")
# Go writes a folder and all below it as `./folder/...`.
_ARGUMENT = re.compile(r"""(?:--?[\w-]+=)?["']?(?P<path>[\w.*][\w@.*+/-]*?)(?:/\.\.\.)?["']?""")
_LONGEST_FOLDER = 300


class Argument(NamedTuple):
    start: int
    end: int
    # Where an earlier `cd` went.
    folder: str
    # False for what the command makes or removes.
    is_read: bool


def is_shell(language: str) -> bool:
    return not language or language.lower() in word_lists(WORDS)["shells"]


def arguments(text: str, start: int, end: int) -> Iterator[Argument]:
    """Those that are spelt like a path, bare words included only after `cd`."""
    lists, folder, has_cloned = word_lists(WORDS), "", False
    for words in _commands(text, start, end):
        said = [word[0] for word in words]
        has_cloned = has_cloned or "clone" in said
        named_from = next((at for at, each in enumerate(said) if at and each in lists["naming_words"]), len(said))
        for at, word in enumerate(words):
            found = _ARGUMENT.fullmatch(text, *word.span())
            is_entered = said[0] == "cd" and at == 1 and not has_cloned
            if found and (is_entered or "/" in word[0] or (at and "." in found["path"])):
                flag = word[0].partition("=")[0] if word[0].startswith("-") else said[at - 1]
                is_made = (
                    said[0] in lists["writers"]
                    or (said[0] in lists["copiers"] and at == len(said) - 1)
                    or at > named_from
                    or flag in lists["output_flags"]
                    or flag.startswith(">")
                )
                yield Argument(*found.span("path"), folder, not (at and is_made))
        if said[0] == "cd" and said[1:] and not has_cloned and len(folder) < _LONGEST_FOLDER:
            folder = posixpath.normpath(posixpath.join(folder, said[1].strip("\"'")))


def _commands(text: str, start: int, end: int) -> Iterator[Sequence[re.Match[str]]]:
    words: list[re.Match[str]] = []
    for token in (*_TOKEN.finditer(text, start, end), None):
        if token is None or token["end"]:
            if words and _PROGRAM.fullmatch(words[0][0]):
                yield words
            words = []
        elif token["word"] and (words or not _BEFORE_THE_PROGRAM.fullmatch(token[0])):
            words.append(token)
