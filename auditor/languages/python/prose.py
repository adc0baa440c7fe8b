"""Tells from the text alone that a word stands only in comments and docstrings, which spares a syntax tree."""

import re
from bisect import bisect_right
from functools import lru_cache

from auditor.languages.mentions import EMBEDDED_CODE
from auditor.languages.python.vocabulary import TYPE_COMMENT
from auditor.languages.source import SourceFile

_COMMENT_OR_STRING = re.compile(
    r"""\#[^\n]*
    | "{3} [^"\\]* (?: (?:\\.|"(?!"")) [^"\\]* )* "{3}  | '{3} [^'\\]* (?: (?:\\.|'(?!'')) [^'\\]* )* '{3}
    | " [^"\\\n]* (?: \\. [^"\\\n]* )* "                | ' [^'\\\n]* (?: \\. [^'\\\n]* )* '
    """,
    re.VERBOSE | re.DOTALL,
)
_REACH = 120
_SENTENCE = re.compile(r"\w \w")


@lru_cache(maxsize=4)
def _prose(text: str) -> list[int]:
    """Where each stretch starts and ends, in order."""
    edges: list[int] = []
    for found in _COMMENT_OR_STRING.finditer(text):
        start, part = found.start(), found[0]
        # A prefix may make it a format string, and what `exec` is given is code.
        is_plain = not text[start - 1 : start].isalpha() and "exec(" not in text[max(start - 40, 0) : start]
        is_comment = part[0] == "#"
        is_prose = is_comment or (is_plain and _SENTENCE.search(part) and not text.endswith("eval(", 0, start))
        if is_prose and not (is_comment and TYPE_COMMENT.search(part)):
            edges += found.span()
    return edges


def _is_beside_code(text: str, at: int) -> bool:
    return EMBEDDED_CODE.search(text, max(at - _REACH, 0), at + _REACH) is not None


def is_only_in_prose(file: SourceFile, word: str) -> bool:
    at = file.find_word(word)
    while at >= 0 and bisect_right(_prose(file.text), at) % 2 and not _is_beside_code(file.text, at):
        at = file.find_word(word, at + 1)
    return at < 0
