"""What a solution and its tests show without being run."""

import ast
import builtins
import doctest
import re
import symtable
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from auditor.core import limits
from auditor.core.errors import did_you_mean
from auditor.core.findings import Finding, fault
from auditor.core.observations import Unknowable, Witness

# Python 3.11 cannot build two syntax trees at once, and warnings are filtered for the whole process.
_PARSING = threading.Lock()
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_ALWAYS_THERE = {*dir(builtins), "__file__", "__builtins__", "__annotations__", "__conditional_annotations__"}


class Example(NamedTuple):
    line: int
    # The statements before it in its docstring, and then its own expression.
    steps: list[str]
    wanted: str


class Task(NamedTuple):
    faults: list[Finding]
    # With each `assert a == b` as `assert __equal__(a, b)`, on the same lines.
    tests: str = ""
    examples: tuple[Example, ...] = ()
    # The solution's functions that the tests name, each after its class or "".
    targets: tuple[tuple[str, str], ...] = ()


def witness(part: str, source: str, line: int) -> Witness:
    return Witness(part, line, "".join(source.split("\n")[line - 1 : line]).strip()[:300])


def read_task(solution: str, tests: str) -> Task:
    if len(solution) + len(tests) > limits.SOURCE_FILE_BYTES:
        raise Unknowable(
            "past-the-limit", f"the code is over the limit of {limits.SOURCE_FILE_BYTES // limits.MIB} MiB"
        )
    with _PARSING, warnings.catch_warnings(action="ignore"):
        try:
            return _read(solution, tests)
        except (RecursionError, MemoryError):
            raise Unknowable("past-the-limit", "the code is nested too deeply to be read") from None


def _read(solution: str, tests: str) -> Task:
    trees, scopes = [], []
    for part, source in (("solution", solution), ("tests", tests)):
        try:
            trees.append(ast.parse(source))
            scopes.append(symtable.symtable(source, part, "exec"))
            compile(trees[-1], part, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            python, said = "Python {}.{}".format(*sys.version_info), getattr(error, "msg", error)
            place = witness(part, source, getattr(error, "lineno", 1) or 1)
            return Task([fault(f"{python} cannot parse the {part}: {said}", witnesses=[place])])
    nodes = list(ast.walk(trees[1]))
    faults = list(_undefined(trees[0], nodes, scopes, tests))
    # The harness runs such tests itself, and these would end it.
    runnable = re.sub(r"\b(unittest|pytest)\.main\(", "(lambda *_, **__: 0)(", _with_comparer(nodes, tests))
    return Task(faults, runnable, tuple(_examples(trees[0])), _targets(trees[0], nodes))


def _undefined(
    solution: ast.Module, tests: list[ast.AST], scopes: list[symtable.SymbolTable], source: str
) -> Iterator[Finding]:
    defined = {each.get_name() for scope in scopes for each in _globals(scope) if _is_bound(each)}
    used = {each.get_name() for each in _globals(scopes[1]) if each.is_referenced()}
    if not (missing := used - defined - _ALWAYS_THERE):
        return
    for node in (*ast.walk(solution), *tests):
        if getattr(node, "name", "") == "*" or getattr(node, "id", "") in ("globals", "exec", "__builtins__"):
            return  # Only running it shows what it defines.
    # A name does no harm where it may never be evaluated, as in a helper that nothing calls.
    named = {node.id for node in tests if isinstance(node, ast.Name)}
    idle = [each for each in tests if isinstance(each, _FUNCTIONS) and each.name not in named]
    unused: list[ast.AST] = [each for each in idle if not each.name.startswith("test")]
    unused += (each for each in tests if isinstance(each, ast.If | ast.IfExp | ast.Try))
    unused += (value for each in tests if isinstance(each, ast.BoolOp) for value in each.values[1:])
    unused += filter(None, (getattr(each, key, None) for each in tests for key in ("annotation", "returns", "msg")))
    passed_over = {node for each in unused for node in ast.walk(each)}
    uses = [node for node in tests if isinstance(node, ast.Name) and node.id in missing and node not in passed_over]
    own = [each.name for each in solution.body if isinstance(each, _FUNCTIONS)]
    for name in dict.fromkeys(node.id for node in uses):
        place = witness("tests", source, min(node.lineno for node in uses if node.id == name))
        if name in sys.stdlib_module_names:
            raise Unknowable("missing-module", f"the tests use `{name}`, which only their harness could import")
        hint = did_you_mean(name, own) or (f"; it defines {', '.join(own[:5])}" if own else "")
        yield fault(f"the tests use `{name}`, which the solution does not define{hint}", witnesses=[place])


def _globals(scope: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (each for each in scope.get_symbols() if each.is_global() or scope.get_type() == "module")
    for child in scope.get_children():
        yield from _globals(child)


def _is_bound(symbol: symtable.Symbol) -> bool:
    return symbol.is_assigned() or symbol.is_imported() or symbol.is_namespace()


def _with_comparer(nodes: list[ast.AST], source: str) -> str:
    lines = source.encode().split(b"\n")
    compared = [each.test for each in nodes if isinstance(each, ast.Assert) and isinstance(each.test, ast.Compare)]
    for test in sorted(compared, key=lambda each: (each.lineno, each.col_offset), reverse=True):
        if [type(each) for each in test.ops] == [ast.Eq] and test.lineno == test.end_lineno:
            line = lines[test.lineno - 1]
            left, right = (line[each.col_offset : each.end_col_offset] for each in (test.left, *test.comparators))
            call = b" __equal__((%b), (%b))" % (left, right)
            lines[test.lineno - 1] = line[: test.col_offset] + call + line[test.end_col_offset :]
    return b"\n".join(lines).decode()


def _targets(solution: ast.Module, tests: list[ast.AST]) -> tuple[tuple[str, str], ...]:
    """Of a test that hands a function to its checker, that function alone: the others are the checker's helpers."""
    functions = {each.name: "" for each in solution.body if isinstance(each, _FUNCTIONS)}
    classes = [each for each in solution.body if isinstance(each, ast.ClassDef)]
    methods = {each.name: owner.name for owner in classes for each in owner.body if isinstance(each, _FUNCTIONS)}
    called = {node.func for node in tests if isinstance(node, ast.Call)}
    named = [(node, "", node.id) for node in tests if isinstance(node, ast.Name) and node.id in functions]
    members = [node for node in tests if isinstance(node, ast.Attribute) and node.attr in methods]
    found = [*named, *((node, methods[node.attr], node.attr) for node in members)]
    handed = [each for each in found if each[0] not in called]
    return tuple(dict.fromkeys((owner, name) for _, owner, name in handed or found))


def _examples(solution: ast.Module) -> Iterator[Example]:
    """Those after `>>>` that state a literal value, on the next line or after `==`."""
    for node in ast.walk(solution):
        if not (isinstance(node, (*_FUNCTIONS, ast.ClassDef)) and ">>>" in (ast.get_docstring(node, False) or "")):
            continue
        before: list[str] = []
        with suppress(ValueError):
            for each in doctest.DocTestParser().get_examples(ast.get_docstring(node, False) or ""):
                source, wanted = each.source.strip(), each.want.strip()
                tree = _expression(source)
                if isinstance(tree, ast.Compare) and [type(op) for op in tree.ops] == [ast.Eq] and not wanted:
                    source, wanted = ast.unparse(tree.left), ast.unparse(tree.comparators[0])
                if tree and not each.options and _is_literal(wanted):
                    yield Example(node.body[0].lineno + each.lineno, [*before, source], wanted)
                before += [each.source] * (not wanted or bool(re.search(r"\.\w+\(", source)))


def _expression(source: str) -> ast.expr | None:
    try:
        return ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError):
        return None


def _is_literal(source: str) -> bool:
    try:
        ast.literal_eval(source)
    except (SyntaxError, ValueError, TypeError):
        return False
    return "..." not in source
