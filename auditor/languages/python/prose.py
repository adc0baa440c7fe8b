"""Tells from the text alone that a word stands only in comments and docstrings, which spares a syntax tree."""

import re
from bisect import bisect_right
from functools import lru_cache

from auditor.languages.mentions import EMBEDDED_CODE, stands_in
from auditor.languages.python.vocabulary import TYPE_COMMENT
from auditor.languages.source import SourceFile

_COMMENT_OR_STRING = re.compile(
    r"""\#[^\n]*
    | "{3} [^"\\]* (?: (?:\\.|"(?!"")) [^"\\]* )* "{3}  | '{3} [^'\\]* (?: (?:\\.|'(?!'')) [^'\\]* )* '{3}
    | " [^"\\\n]* (?: \\. [^"\\\n]* )* "                | ' [^'\\\n]* (?: \\. [^'\\\n]* )* '
    """,
    re.VERBOSE | re.DOTALL,
)
_SENTENCE = re.compile(r"\w \w")


@lru_cache(maxsize=4)
def _prose(text: str) -> list[int]:
    """Where each stretch starts and ends, in order."""
    edges: list[int] = []
    for found in _COMMENT_OR_STRING.finditer(text):
        start, part = found.start(), found[0]
        # A prefix may make it a format string, and what `exec` is given is code.
        is_plain = not text[start - 1 : start].isalpha() and "exec(" not in text[max(start - 40, 0) : start]
        if part[0] == "#" or (is_plain and _SENTENCE.search(part) and not text.endswith("eval(", 0, start)):
            edges += found.span()
    return edges


def is_only_in_prose(file: SourceFile, word: str) -> bool:
    at = file.find_word(word)
    while at >= 0 and bisect_right(_prose(file.text), at) % 2:
        at = file.find_word(word, at + 1)
    lines = (file.lines[number - 1] for number in file.word_lines(word))
    return at < 0 and not any(stands_in(each, line, word) for line in lines for each in (TYPE_COMMENT, EMBEDDED_CODE))
