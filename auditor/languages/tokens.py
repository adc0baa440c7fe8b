"""A second account of where a word stands, from Pygments' lexers.

It shares no parser, outline or rule with the first reader, and knows a language only by its tokens. So it accounts for
less than the first reader does, and a mistake would have to be made twice.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, String

from auditor.languages.search import Focus
from auditor.languages.source import SourceFile

_DECLARING_WORDS = "def class type fn func function struct enum trait interface record mod const let var"
_DECLARING = frozenset(_DECLARING_WORDS.split())
_BINDING_BEFORE = ("for", "as", "lambda")
_QUALIFYING = (".", "::", "?.")
_PATH = re.compile(r"[\w.:]+")


class Lexeme(NamedTuple):
    kind: Any
    text: str
    line: int
    # The brackets open around it.
    depth: int
    in_import: bool


@lru_cache(maxsize=8)
def _tokens(text: str, language: str, import_words: tuple[str, ...]) -> list[Lexeme]:
    """All but blanks and comments."""
    tokens = []
    line, depth, in_import, starts = 1, 0, False, True
    lexed: Iterator[tuple[int, Any, str]] = get_lexer_by_name(language).get_tokens_unprocessed(text + "\n")
    for _, kind, part in lexed:
        if part.strip() and (kind not in Comment or kind in Comment.Preproc):
            in_import = in_import or (kind in Keyword and part.strip() in import_words) or (starts and part == "from")
            if kind not in String:
                depth = max(depth + sum(map(part.count, "([")) - sum(map(part.count, ")]")), 0)
            tokens.append(Lexeme(kind, part.strip(), line, depth, in_import))
            starts = False
        if "\n" in part:
            line += part.count("\n")
            if not depth and not (tokens and tokens[-1].text in ("\\", ",", "{")):
                in_import, starts = False, True
    return tokens


def _tokens_of(file: SourceFile) -> list[Lexeme]:
    return _tokens(unicodedata.normalize("NFKC", file.text), file.analyser.name, file.analyser.import_words)


def is_code_line(file: SourceFile, line: int) -> bool:
    """Whether a witness is more than a comment or the inside of a string."""
    tokens = _tokens_of(file)
    here = tokens[bisect_left(tokens, line, key=_line_of) : bisect_left(tokens, line + 1, key=_line_of)]
    return any(token.kind not in String or token.in_import for token in here)


def unexplained_lines(file: SourceFile, name: Sequence[str], focus: Focus) -> Iterator[int]:
    """The lines where the name's last part stands, and tokens do not show that the claim is about something else."""
    word = re.compile(rf"(?<!\w){re.escape(name[-1])}(?!\w)")
    if name[-1] not in file.text and file.text.isascii():
        return
    if not word.search(unicodedata.normalize("NFKC", file.text)):
        return
    tokens = _tokens_of(file)
    places = [at for at, token in enumerate(tokens) if name[-1] in token.text and word.search(token.text)]
    account = _Account(tokens, places, name, file.analyser.standard_modules)
    yield from (tokens[at].line for at in places if not account.explains(at, focus))


class _Account:
    def __init__(self, tokens: list[Lexeme], places: list[int], name: Sequence[str], standard: Collection[str]) -> None:
        self._tokens, self._name, self._standard = tokens, name, standard
        in_code = [at for at in places if tokens[at].kind not in String]
        self._is_a_variable = any(map(self._binds, in_code)) and not any(tokens[at].in_import for at in places)

    def explains(self, at: int, focus: Focus) -> bool:
        token = self._tokens[at]
        if token.kind in String:
            return token.kind in String.Doc or not self._is_named_by(token, focus)
        if focus is Focus.DEFINITIONS:
            return not self._may_define(at)
        if focus is Focus.IMPORTS:
            return not token.in_import or self._has_another_owner(at)
        if focus is Focus.CALLS:
            is_called = self._text(at + 1).startswith(("(", "!", "<")) or self._text(at - 1) in ("=", "new")
            is_applied = token.kind in Name.Decorator
            return token.in_import or self._declares(at) or self._has_another_owner(at) or not (is_called or is_applied)
        if focus is Focus.USES:
            is_member = self._text(at - 1) in _QUALIFYING or token.text != self._name[-1]
            return self._has_another_owner(at) if is_member else self._is_a_variable
        return False

    def _text(self, at: int) -> str:
        return self._tokens[at].text if 0 <= at < len(self._tokens) else ""

    def _is_named_by(self, token: Lexeme, focus: Focus) -> bool:
        text = token.text.strip("'\"`")
        if token.in_import:
            return focus is not Focus.DEFINITIONS and re.split(r"[./]", text)[-len(self._name) :] == list(self._name)
        is_file_name = self._name[0] in self._standard and len(self._name) == 1 and not text.startswith(self._name[0])
        return focus is Focus.WORDS or (_PATH.fullmatch(text) is not None and not is_file_name)

    def _declares(self, at: int) -> bool:
        return self._text(at - 1) in _DECLARING or (
            self._tokens[at].kind in Name.Class and not self._tokens[at].in_import
        )

    def _binds(self, at: int) -> bool:
        """As an assignment's target, an argument's keyword, a loop's variable or a parameter."""
        if self._text(at - 1) in _QUALIFYING:
            return False
        if self._text(at + 1) in ("=", ":=") or self._text(at - 1) in _BINDING_BEFORE:
            return True
        depth, opening = self._tokens[at].depth, at
        while opening and self._tokens[opening - 1].depth >= depth > 0:
            opening -= 1
        return depth > 0 and self._text(opening - 2) in _DECLARING

    def _may_define(self, at: int) -> bool:
        token = self._tokens[at]
        if token.in_import:
            return False
        owner = self._name[-2] if len(self._name) > 1 and self._name[-2][:1].isupper() else None
        if owner is not None and not any(each.text == owner for each in self._tokens):
            return False
        starts_line = at == 0 or self._tokens[at - 1].line < token.line
        is_target = self._text(at + 1) in ("=", ":=") or (starts_line and self._text(at + 1) in (":", ","))
        is_function = token.kind in Name.Function and self._text(at - 1) not in _QUALIFYING
        return self._declares(at) or is_function or (is_target and not token.depth)

    def _has_another_owner(self, at: int) -> bool:
        """`event.time` is not the module `time`, and `pickle.loads` is not `json.loads`."""
        parts = self._tokens[at].text.split(".")
        before = parts[: parts.index(self._name[-1])] if self._name[-1] in parts else []
        owner = before[-1] if before else self._text(at - 2) if self._text(at - 1) in _QUALIFYING else None
        if owner is None:
            return False
        if len(self._name) == 1:
            return self._name[0] in self._standard
        return owner in self._standard and owner not in self._name


def _line_of(token: Lexeme) -> int:
    return token.line
