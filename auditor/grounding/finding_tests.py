"""Whether a tree holds the test that an id names. It reads the code, and runs nothing."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from auditor.core.errors import abridge
from auditor.core.observations import Outcome, Unknowable, Witness
from auditor.grounding.runner_ids import Form, TestId
from auditor.grounding.tree import Tree, is_test
from auditor.languages import outline as o
from auditor.languages.project import Symbol
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import is_code
from auditor.languages.symbols import Defined
from auditor.subjects.snapshot import Entry

# Bases and decorators from these add no tests.
_HARMLESS = re.compile(
    r"(?:builtins\.)?(?:object|staticmethod|classmethod|property)$"
    r"|(?:pytest|_pytest|unittest|unittest2|mock|abc|typing|django\.test)\."
)
_MAKES_NAMES = re.compile(r"(?:builtins\.)?(?:setattr|globals|locals|vars|exec)$|sys\.modules")
_HOOK = re.compile(r"__init_subclass__|__set_name__|load_tests|pytest_\w*collect")
_EXPANDS = re.compile(r"param|expand|data|cases|each|generat|variant|scenario|combin", re.IGNORECASE)
_COLLECTED = re.compile(r"test|Test|.*(?:Tests?|TestCase)$")


class FoundTest(NamedTuple):
    # True, false, or unverifiable for a test that may be made at run time.
    outcome: Outcome
    detail: str = ""
    witness: Witness | None = None


_FOUND = FoundTest(Outcome.TRUE)


class TestSearch:
    def __init__(self, tree: Tree, patched: Sequence[str]) -> None:
        """A test that is named without its file is looked for in the `patched` files first."""
        self._tree = tree
        self._symbols = tree.project.symbols
        self._patched = patched
        self._known: dict[tuple[object, ...], FoundTest] = {}

    def find(self, test: TestId) -> FoundTest:
        # The cases of one function share an answer: parameters are only known at run time.
        key = (test.form, test.path, test.names or test.text)
        if key not in self._known:
            try:
                self._known[key] = self._find(test)
            except Unknowable as problem:
                self._known[key] = _unsure(problem.detail)
        return self._known[key]

    def _find(self, test: TestId) -> FoundTest:
        if test.form is Form.NODE:
            return self._by_path(test.path, test.names)
        if test.form is Form.DOTTED:
            return self._by_module(test.names)
        if test.form is Form.NAME:
            return self._by_name(test.names[0])
        text = test.text.strip()
        described = any(text in file.text for file in self._files(self._patched)) or self._test_files_with(text)
        return _FOUND if described else _unsure("it is a description, and no test file has it")

    def _by_path(self, path: str, names: Sequence[str]) -> FoundTest:
        # An id counts from pytest's root folder, which need not be the repository's.
        files = list(self._files([path])) or list(self._files(self._tree.ends.ending(path)))
        if not files and path.startswith("/"):
            return _unsure("its path is absolute")
        if not files:
            return self._absent(f"there is no {path}")
        return _best(self._in_file(file, names) for file in files) if names else _FOUND

    def _by_module(self, names: Sequence[str]) -> FoundTest:
        if names[0] in ("unittest", "doctest"):
            return _unsure("the runner made it")
        for length in range(len(names) - 1, 0, -1):
            if entries := self._symbols.modules(".".join(names[:length])) or self._module_files(names[:length]):
                return _best(self._in_module(self._tree.project.file(entry), names[length:]) for entry in entries)
        return self._absent(f"there is no module {'.'.join(names[:-2] or names[:1])}")

    def _in_module(self, file: SourceFile, names: Sequence[str]) -> FoundTest:
        """unittest prints the name that a class has when it runs, and a variant of a class is named after it."""
        if len(names) > 1 and file.is_analysed and not self._symbols.in_file(file.path, names[0]):
            classes = (each.name for each in file.index.outer_definitions if each.kind == "class")
            if original := next((name for name in classes if f"_{name}_" in f"_{names[0]}_"), None):
                return _unsure(f"{names[0]} may be made from {original}")
        return self._in_file(file, names)

    def _module_files(self, names: Sequence[str]) -> list[Entry]:
        found = (self._tree.snapshot.find(path) for path in self._tree.modules(names))
        return [entry for entry in found if entry and is_code(entry.path)]

    def _by_name(self, name: str) -> FoundTest:
        patched = [file for file in self._files(self._patched) if file.is_analysed]
        if any(any(file.index.definitions(name)) for file in patched):
            return _FOUND
        holders = self._test_files_with(name)
        if any(file.is_analysed and any(file.index.definitions(name)) for file in holders):
            return _FOUND
        for file in [*patched, *holders]:
            if doubt := self._doubt(file, name, ""):
                return doubt
        return self._absent(f"no test file defines {name}")

    def _in_file(self, file: SourceFile, names: Sequence[str]) -> FoundTest:
        if not file.is_analysed or not all(map(str.isidentifier, names)):
            return _unsure(f"a plugin collects it from {file.path}")
        meanings = [] if (own := self._symbols.in_file(file.path, names[0])) else self._symbols.resolve(file, names[0])
        scopes = own or [each for symbol in meanings for each in self._symbols.definitions(symbol)]
        if not scopes:
            if not _COLLECTED.match(names[0]) and len(names) == 1:
                return _unsure(f"a plugin may collect it from {file.path}")
            return self._doubt(file, names[0], "") or FoundTest(Outcome.FALSE, f"{file.path} has no {names[0]}")
        return _best(self._in_class(scope, names[1:]) for scope in scopes)

    def _in_class(self, owner: Defined, names: Sequence[str]) -> FoundTest:
        if not names:
            return _FOUND
        if owner.definition.kind != "class":
            return _unsure(f"{owner.definition.name} is made at run time")
        member = self._symbols.member(owner, names[0])
        if member.found:
            return _best(self._in_class(each, names[1:]) for each in member.found)
        if unread := [base for base in member.unread if not _HARMLESS.match(base)]:
            return _unsure(f"it may be inherited from {abridge(unread, 3)}")
        for symbol in [owner.symbol, *(each.symbol for each in self._symbols.ancestors(owner))]:
            if _is_harmless(symbol) or not symbol.path:
                continue
            if doubt := self._doubt(self._tree.project.file_at(symbol.path), names[0], symbol.name):
                return doubt
        witness = self._tree.project.file_at(owner.path).witness(owner.definition.line)
        return FoundTest(Outcome.FALSE, f"{owner.definition.name} and its bases have no {names[0]}", witness)

    def _doubt(self, file: SourceFile, name: str, scope: str) -> FoundTest | None:
        """A way in which a module, or the class `scope`, could gain a name that it does not define."""
        if not file.is_analysed:
            return _unsure(f"{file.path} is in a language that is not read")
        outline = file.outline
        if outline.damage:
            return _unsure(f"{file.path} cannot be parsed at line {outline.damage[0][0]}")
        if not scope and any(name in (each.alias, each.name) or self._is_open(file, each) for each in outline.imports):
            return _unsure(f"{file.path} may import it")
        for reference in _run_on_import(outline):
            if _MAKES_NAMES.match(reference.name) or _hands_over(reference, scope):
                return _unsure(f"{file.path}:{reference.line} may generate it")
        for each in outline.definitions:
            owner, _, own = each.name.rpartition(".")
            if each.name == scope:
                header = " ".join(file.lines[each.line - 1 : each.line + 2])
                generates = bool(self._foreign_decorators(file, each)) or "metaclass" in header
            else:
                # A decorator on a test adds cases that are named after it.
                decorators = self._foreign_decorators(file, each) if owner == scope and name.startswith(own) else []
                is_numbered = name.removeprefix(own).lstrip("_")[:1].isdigit()
                generates = any(is_numbered or _EXPANDS.search(decorator) for decorator in decorators)
            if generates:
                return _unsure(f"{file.path}:{each.first} may generate it")
        return None

    def _is_open(self, file: SourceFile, record: o.Import) -> bool:
        return record.name == "*" and not self._tree.project.imported(file, record) and is_test(record.module)

    def _foreign_decorators(self, file: SourceFile, definition: o.Definition) -> list[str]:
        written = (each.text for each in file.declaration(definition).decorators or ())
        others = (text for text in written if not _HARMLESS.match(text))
        return [text for text in others if not all(map(_is_harmless, self._symbols.resolve(file, text)))]

    def _absent(self, detail: str) -> FoundTest:
        return _unsure(self._tree.gap.detail) if self._tree.gap else FoundTest(Outcome.FALSE, detail)

    def _test_files_with(self, text: str) -> list[SourceFile]:
        wanted = text.encode(errors="replace")
        return [file for file in self._test_files if wanted in file.data]

    @cached_property
    def _test_files(self) -> list[SourceFile]:
        entries = (entry for entry in self._tree.entries if is_code(entry.path) and is_test(entry.path))
        return list(map(self._tree.project.file, entries))

    def _files(self, paths: Iterable[str]) -> Iterator[SourceFile]:
        return filter(None, map(self._tree.file, paths))


def _is_harmless(symbol: Symbol) -> bool:
    """The test framework may be the very repository."""
    return _HARMLESS.match(symbol.path.removeprefix("src/").replace("/", ".") or symbol.name) is not None


def _run_on_import(outline: o.Outline) -> list[o.Reference]:
    """The references outside functions, and in the functions that those lead to. The rest come too late."""
    functions = [each for each in outline.definitions if each.kind == "function" and each.placement != o.NESTED]
    starts = [each.line for each in functions]
    inside: dict[str, list[o.Reference]] = defaultdict(list)
    reached: list[o.Reference] = []
    for reference in outline.references:
        function = functions[position - 1] if (position := bisect_right(starts, reference.line)) else None
        name = function.name.rpartition(".")[2] if function and reference.line <= function.last else None
        (reached if name is None or _HOOK.match(name) else inside[name]).append(reference)
    for reference in reached:
        reached += inside.pop(reference.name.rpartition(".")[2], ())
    return reached


def _hands_over(reference: o.Reference, scope: str) -> bool:
    """`add_cases(TestA)` or `TestA.test_b = ...`, but not `class TestB(TestA)`."""
    if reference.name == scope:
        return reference.role != o.INSPECT
    return reference.name.startswith(f"{scope}.test") and reference.role == o.INSPECT


def _unsure(detail: str) -> FoundTest:
    return FoundTest(Outcome.UNVERIFIABLE, detail)


def _best(sightings: Iterable[FoundTest]) -> FoundTest:
    order = (Outcome.TRUE, Outcome.UNVERIFIABLE, Outcome.FALSE)
    return min(sightings, key=lambda each: order.index(each.outcome))
