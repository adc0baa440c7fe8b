"""One version of one file: its text, and for code its outline. Everything is read on first use."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property, lru_cache, wraps
from typing import Any, TypeVar

from auditor.core.observations import Reason, Unknowable, Witness
from auditor.files.text import split_bom
from auditor.languages.declarations import Declaration
from auditor.languages.index import OutlineIndex
from auditor.languages.language import Language
from auditor.languages.mentions import Mention
from auditor.languages.outline import Body, Definition, Outline, Sketch
from auditor.languages.outliner import EXACT, FAST, Outliner
from auditor.languages.packages import package_key
from auditor.languages.registry import all_languages, titles
from auditor.languages.suffixes import language_of
from auditor.subjects.secrets import without_secrets

_LONGEST_WITNESS = 240
_TEXTS_KEPT_AS_LINES = 64
_WORDS_REMEMBERED = 64

Key = TypeVar("Key", bound=Hashable)
Answer = TypeVar("Answer")


class SourceFile:
    def __init__(self, path: str, data: bytes, outliner: Outliner | None = None, root_package: str = "") -> None:
        self.path = path
        self.data = data
        # As ast-grep calls it.
        self.language = language_of(path, data[:200])
        self._analyser = all_languages().get(self.language or "")
        # Whether its names can be resolved.
        self.is_analysed = self._analyser is not None
        self._outliner = outliner or Outliner()
        self._root_package = root_package
        self._first_places: dict[str, int] = {}
        self._word_lines: dict[str, list[int]] = {}
        self._answers: dict[tuple[object, object], Any] = {}
        self._declarations: dict[Definition, Declaration] = {}
        # The file whose lines are shown, when this one is a form of it.
        self._shown: SourceFile | None = None

    @property
    def analyser(self) -> "Language[SourceFile]":
        if self._analyser is None:
            raise Unknowable(Reason.NO_ANALYSER, f"{self.path} is not {titles()}")
        return self._analyser

    @property
    def is_python(self) -> bool:
        """For custom checks, like `is_valid_python_3`."""
        return self.language == "python"

    @property
    def is_valid_python_3(self) -> bool:
        return self.is_python and self.is_read_exactly

    @cached_property
    def text(self) -> str:
        """Decoded as its language would, with every line end a line feed."""
        bom, announced = split_bom(self.data)
        body = self.data[len(bom) :]
        stated = next(filter(None, (each.stated_encoding(body) for each in all_languages().values())), None)
        try:
            text = body.decode(announced or stated or "utf-8")
            text.encode()  # Some codecs let lone surrogates through, which no parser takes.
        except (UnicodeError, LookupError):
            text = body.decode(errors="replace") if announced or b"\xc3" in body else body.decode("cp1252", "replace")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @property
    def lines(self) -> list[str]:
        return _lines_of(self.text)

    @cached_property
    def blob_id(self) -> str:
        return blob_id(self.data)

    @cached_property
    def package(self) -> list[str]:
        """The folders above the file, which its relative imports start from."""
        return [*filter(None, [self._root_package]), *self.path.split("/")[:-1]]

    @cached_property
    def module(self) -> list[str]:
        return self.analyser.module_of(self.path, self.package)

    @property
    def code(self) -> "SourceFile":
        """The file as its parser must see it. Nearly always it is the file itself."""
        return self._rewritten or self

    @cached_property
    def _rewritten(self) -> "SourceFile | None":
        text = self._analyser.as_parsed(self.text) if self._analyser and not self._shown else self.text
        return None if text == self.text else self.with_text(text)

    @cached_property
    def packages(self) -> dict[str, list[str]]:
        """The packages that it seems to import, by `package_key`."""
        found: dict[str, list[str]] = {}
        for module in self._analyser.guess_modules(self.text.encode()) if self._analyser else ():
            found.setdefault(package_key(module), []).append(module)
        return found

    def mentions(self, word: str) -> Iterable[Mention]:
        return self.analyser.mentions(self.code, word)

    def declaration(self, definition: Definition) -> Declaration:
        if definition not in self._declarations:
            self._declarations[definition] = self.analyser.declaration(self.code, definition)
        return self._declarations[definition]

    def with_text(self, text: str) -> "SourceFile":
        # The mark overrides any coding line in the text.
        other = SourceFile(self.path, text.encode("utf-8-sig"), self._outliner, self._root_package)
        other._shown = self._shown or self
        return other

    @property
    def masked(self) -> "SourceFile":
        """The file as it may be shown or sent. Nearly always it is the file itself."""
        return self._masked or self

    @cached_property
    def _masked(self) -> "SourceFile | None":
        text = without_secrets(self.path, self.text)
        if text == self.text:
            return None
        return SourceFile(self.path, text.encode("utf-8-sig"), self._outliner, self._root_package)

    def witness(self, line: int) -> Witness:
        lines = (self._shown or self).masked.lines
        text = lines[line - 1].strip() if 0 < line <= len(lines) else ""
        return Witness(self.path, line, text[:_LONGEST_WITNESS])

    def find_word(self, word: str, start: int = 0) -> int:
        """Where the text next stands as a whole word, or -1."""
        if len(self._first_places) > _WORDS_REMEMBERED:
            self._first_places.clear()
            self._word_lines.clear()
        if not start:  # One fact looks for its word several times, and several facts for the same word.
            if word not in self._first_places:
                self._first_places[word] = self._search(word, 0)
            return self._first_places[word]
        return self._search(word, start)

    def _search(self, word: str, start: int) -> int:
        text, size = self.text, len(word)
        at = text.find(word, start)
        while at >= 0 and (
            (at and _in_word(text[at - 1]) and _in_word(word[:1]))
            or (_in_word(text[at + size : at + size + 1]) and _in_word(word[-1:]))
        ):
            at = text.find(word, at + 1)
        return at

    def word_lines(self, word: str) -> Iterator[int]:
        """A line for each place. One fact asks several times, and may need only the first."""
        if word in self._word_lines:
            yield from self._word_lines[word]
            return
        lines, line, counted, at = [], 1, 0, self.find_word(word)
        while at >= 0:
            line += self.text.count("\n", counted, at)
            counted = at
            lines.append(line)
            yield line
            at = self._search(word, at + 1)
        self._word_lines[word] = lines

    @cached_property
    def outline(self) -> Outline:
        """With every function body read. Checks ask `index`, which reads only what a question needs."""
        for number in range(len(self._sketch.bodies)):
            self._read_body(number)
        return self._sketch.completed()

    @cached_property
    def index(self) -> OutlineIndex:
        return OutlineIndex(self._sketch, self._read_body, self.code.word_lines)

    @property
    def is_read_exactly(self) -> bool:
        return not self._exact_index.damage

    @property
    def exact_index(self) -> OutlineIndex:
        """The slower reader's. Raises Unknowable when it has none."""
        if damage := self._exact_index.damage:
            reader, title = self.analyser.exact_reader or "the parser", self.analyser.dialect or self.analyser.title
            raise Unknowable(
                Reason.SYNTAX_ERROR, f"{reader} reads only valid {title}, and stops at {self.path}:{damage[0][0]}"
            )
        return self._exact_index

    @cached_property
    def _exact_index(self) -> OutlineIndex:
        return OutlineIndex(
            self._outliner.sketch(self.analyser, self.blob_id, self.code.text, EXACT), self._read_body, self.word_lines
        )

    @cached_property
    def _sketch(self) -> Sketch:
        return self._outliner.sketch(self.analyser, self.blob_id, self.code.text, FAST)

    def _read_body(self, number: int) -> Body | None:
        return self._outliner.body(self.analyser, self.blob_id, self.code.text, self._sketch, number)


def per_file(read: Callable[[SourceFile, Key], Answer]) -> Callable[[SourceFile, Key], Answer]:
    """Keeps the latest answers with the file, which history asks again at every commit that has it."""

    @wraps(read)
    def remembering(file: SourceFile, key: Key) -> Answer:
        if (read, key) not in file._answers:
            if len(file._answers) > _WORDS_REMEMBERED:
                file._answers.clear()
            file._answers[read, key] = read(file, key)
        answer: Answer = file._answers[read, key]
        return answer

    return remembering


def blob_id(data: bytes) -> str:
    """The id that git gives these bytes."""
    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


@lru_cache(_TEXTS_KEPT_AS_LINES)
def _lines_of(text: str) -> list[str]:
    """Lines take several times the memory of their text, so most files do not keep theirs."""
    return text.split("\n")


def _in_word(character: str) -> bool:
    return character.isalnum() or character == "_"
