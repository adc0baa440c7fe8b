"""The other names under which a project's modules pass a name on, so that files which never spell it are asked too."""

import re
from collections.abc import Iterator
from contextlib import suppress

from auditor.core.observations import Unknowable
from auditor.languages.code_tree import CodeTree
from auditor.languages.index import OutlineIndex
from auditor.languages.outline import DEFAULT, EXPORT
from auditor.languages.source import SourceFile
from auditor.languages.symbols import Symbols

_WORD = re.compile(r"\w+")
_SET_TO_A_NAME = re.compile(r"=\s*([\w.:]+)\s*;?\s*(?:#.*|//.*)?\Z")


class SecondNames:
    """A guess from imports, exports and assignments. It chooses the files to ask, and settles nothing."""

    def __init__(self, project: CodeTree, symbols: Symbols) -> None:
        self._symbols = symbols
        self._project = project
        self._known: dict[str, list[str]] = {}

    def of(self, word: str) -> list[str]:
        if word not in self._known:
            renamed = [word]
            taken: set[str] = set()
            for name in renamed:
                for file in self._symbols.files_with(name):
                    with suppress(Unknowable):
                        index = self._project.index(file)
                        for old, new in _renamings(file, index, name):
                            other = old if new == name else new
                            # Going back from a name that was only reached would join all that share a short alias.
                            renamed += [other] if other not in renamed and (new != name or name == word) else []
                        taken.update(_taken_from(file, index, word) if name == word else ())
            self._known[word] = sorted({*renamed, *taken} - {word})
        return self._known[word]


def _renamings(file: SourceFile, index: OutlineIndex, word: str) -> Iterator[tuple[str, str]]:
    """The old and the new name, where one of them is the word."""
    for record in index.imports:
        if record.alias and (words := _WORD.findall(record.target)) and word in (*words, record.alias):
            yield word if word in words else words[-1], record.alias
    for use in index.outer_references(word):
        if use.role == EXPORT and use.written:
            # What a module is, each importer names for itself. They all spell the module.
            yield (
                use.name.rpartition(".")[2],
                file.module[-1] if use.written == DEFAULT and file.module else use.written,
            )
    lines = set(file.word_lines(word))
    for each in index.outer_definitions:
        is_candidate = each.kind == "variable" and each.last in lines and "." not in each.name
        if is_candidate and (value := _SET_TO_A_NAME.search(file.lines[each.last - 1])):
            words = _WORD.findall(value[1]) or [each.name]
            yield word if word in words else words[-1], each.name


def _taken_from(file: SourceFile, index: OutlineIndex, module: str) -> Iterator[str]:
    """After `from json import loads`, the file's importers can use `json` as `loads`."""
    for record in index.imports:
        if record.name and module in _WORD.findall(record.module):
            yield from file.module[-1:] if record.name == "*" else [record.name]
