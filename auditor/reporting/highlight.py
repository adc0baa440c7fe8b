"""Witness lines, split into tokens by Pygments."""

from functools import cache, lru_cache
from pathlib import PurePosixPath

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType

from auditor.reporting.blocks import SourceLine
from auditor.reporting.escape import printable

# Lexers are regular expressions without a timeout, and some are slow on long lines.
_LONGEST_HIGHLIGHTED = 400
_CLASSES = (
    (Comment, "c"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (String, "s"),
    (Number, "s"),
    (Name.Function, "n"),
    (Name.Class, "n"),
    (Name.Namespace, "n"),
    (Name.Decorator, "n"),
    (Name.Tag, "n"),
)


def highlighted(line: SourceLine) -> tuple[tuple[str, str], ...]:
    """Pairs of a CSS class, which may be empty, and text."""
    return _tokens(_file_type(line.path), line.text) if line.path else (("", line.text),)


def _file_type(path: str) -> str:
    """A name that stands for every file of its type, since finding a lexer is slow."""
    file = PurePosixPath(path)
    return f"file{file.suffix}" if file.suffix else file.name


@lru_cache(maxsize=4096)
def _tokens(file_type: str, line: str) -> tuple[tuple[str, str], ...]:
    text = printable(line)
    lexer = _lexer(file_type) if 0 < len(text) <= _LONGEST_HIGHLIGHTED else None
    # Many lexers only see a comment that ends in a line feed.
    lexed = lexer.get_tokens_unprocessed(f"{text}\n") if lexer else ()
    tokens = tuple((_css_class(kind), part.removesuffix("\n")) for _, kind, part in lexed if part != "\n")
    # The line is evidence, so it stays plain if a lexer drops or changes any of it.
    return tokens if "".join(part for _, part in tokens) == text else (("", text),)


@cache
def _lexer(file_type: str) -> Lexer | None:
    found = find_lexer_class_for_filename(file_type)
    return found() if found else None


@cache
def _css_class(kind: _TokenType) -> str:
    return next((name for family, name in _CLASSES if kind[: len(family)] == family), "")
