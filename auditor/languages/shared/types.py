"""The type of a value, where declarations state it: a field's type, or a function's result."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from auditor.core.observations import Unknowable
from auditor.languages import outline as o
from auditor.languages.project import Project, Symbol
from auditor.languages.shared.scopes import CALLED, UNWRAPPED, Chain
from auditor.languages.shared.syntax import WalkedSyntax
from auditor.languages.source import SourceFile
from auditor.languages.symbols import UNKNOWN, Defined

_OWN_TYPE = (("Self",), ("this",))
_MOST_DEPTH = 4


class Types:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._stated = lru_cache(None)(self._read_stated)

    def member(self, file: SourceFile, reference: o.Reference) -> list[Symbol]:
        """What the last step of a way such as `open.().read` leads to. Nothing where a step is not known."""
        record = next((each for each in file.index.imports if _supplies(each, reference)), None)
        head = record.target if record else reference.name.partition(".")[0]
        steps = [step for step in reference.name[len(head) :].split(".") if step]
        with suppress(Unknowable):
            start = o.Reference(
                head, o.IMPORT if record else o.UNBOUND, o.VALUE, reference.line, "", reference.import_line
            )
            return self._follow(self._project.symbols.of_reference(file, start), steps, _MOST_DEPTH)
        return []

    def _follow(self, found: list[Symbol], steps: Sequence[str], depth: int) -> list[Symbol]:
        symbols = self._project.symbols
        for at, step in enumerate(steps):
            if step == CALLED:
                found = [each for each in found if symbols.kind(each) != "variable"]  # Its type is not its result's.
                is_unwrapped = UNWRAPPED in steps[at + 1 : at + 2]
                found = self._agreed([self._type_of(each, is_unwrapped, depth) for each in found])
            elif step != UNWRAPPED:
                # A package's files are one module, and most of them lack any one name.
                owners = (
                    self._type_of(each, False, depth) if symbols.kind(each) == "variable" else [each] for each in found
                )
                found = [it for each in owners for owner in each for it in symbols.take(owner, [step]) if it != UNKNOWN]
        return found

    def _type_of(self, symbol: Symbol, is_unwrapped: bool, depth: int) -> list[Symbol]:
        """Of a variable, or of what calling a function or a class gives."""
        symbols = self._project.symbols
        if not symbol.path:
            return []
        if symbols.kind(symbol) == "class":
            return [symbol]
        ways = {self._stated(each, is_unwrapped) for each in symbols.definitions(symbol)}
        if len(ways) != 1 or not (way := ways.pop()) or not depth:
            return []
        file, owner = self._project.file_at(symbol.path), symbol.name.rpartition(".")[0]
        if way in _OWN_TYPE:
            return symbols.resolve(file, owner)
        size = way.index(CALLED) if CALLED in way else len(way)
        return self._follow(symbols.resolve(file, ".".join(way[:size]), owner), way[size:], depth - 1)

    def _read_stated(self, defined: Defined, is_unwrapped: bool) -> Chain:
        file = self._project.file_at(defined.path).code
        language = file.analyser
        if not isinstance(language, WalkedSyntax):
            return ()
        walker = language.parse(file.text)
        if (node := walker.node_of(defined.definition)) is None:
            return ()
        if defined.definition.kind == "variable":
            return walker.field_type(defined.definition.name)
        return language.declarations(walker, node, defined.definition).result_type(is_unwrapped)

    @staticmethod
    def _agreed(alternatives: list[list[Symbol]]) -> list[Symbol]:
        return alternatives[0] if alternatives and all(each == alternatives[0] for each in alternatives) else []


def _supplies(record: o.Import, reference: o.Reference) -> bool:
    return record.line == reference.import_line and f"{reference.name}.".startswith(f"{record.target}.")
