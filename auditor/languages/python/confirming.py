"""Bears out the usual sightings with the standard library's parser, fifty times faster than LibCST.

It shares no code with the first reader, and only ever agrees: whatever it is not sure of is left to LibCST.
"""

import ast
import warnings
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from auditor.core.limits import MIB
from auditor.core.observations import TRUE, Observation, Reason
from auditor.languages.search import Focus, Span, within
from auditor.languages.source import SourceFile

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# An annotation is a use of these.
_TYPING = ("typing", "typing_extensions")
_UNUSED = (Reason.IMPORT_ONLY, Reason.ANNOTATION_ONLY, Reason.RE_EXPORT)
# For each name that a scope binds: an import's dotted target, "def", or None for any other binding.
_Scope = dict[str, set[str | None]]


class _Use(NamedTuple):
    # The first is "" when the chain starts from an expression.
    parts: list[str]
    first: int
    last: int
    is_called: bool
    # Innermost last.
    scopes: tuple[_Scope, ...]

    def meanings(self) -> list[list[str] | None]:
        """None where it starts from a variable or an expression."""
        root, *rest = self.parts
        bound = next((scope[root] for scope in reversed(self.scopes) if root in scope), {"def"} if root else {None})
        return [None if each is None else self.parts if each == "def" else each.split(".") + rest for each in bound]


class _Module:
    def __init__(self, tree: ast.Module, package: tuple[str, ...]) -> None:
        self._package = package
        self.annotations: list[_Use] = []
        self.imports: list[tuple[int, list[str]]] = []
        self.definitions: list[tuple[int, str]] = []
        self.uses: list[_Use] = []
        top: _Scope = defaultdict(set)
        self._visit(tree, (top,), top, "", "")

    def _visit(self, node: ast.AST, visible: tuple[_Scope, ...], own: _Scope, prefix: str, owner: str) -> None:
        """`own` gets the bindings, and `owner` is the class that the innermost method belongs to."""
        if isinstance(node, ast.Name | ast.Attribute | ast.Call):
            self._expression(node, visible, own, prefix, owner)
            return
        if isinstance(node, (*_FUNCTIONS, ast.ClassDef, ast.Lambda)):
            self._definition(node, visible, own, prefix, owner)
            return
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = [part for part in (getattr(node, "module", None) or "").split(".") if part]
            if level := getattr(node, "level", 0):
                module = [*self._package[: max(len(self._package) - level + 1, 0)], *module]
            for item in node.names:
                target = module + item.name.split(".")
                self.imports.append((item.lineno, [*target, item.asname or ""]))
                is_whole = item.asname or isinstance(node, ast.ImportFrom)
                own[item.asname or item.name.partition(".")[0]].add(".".join(target) if is_whole else target[0])
            return
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            own = defaultdict(set)
            visible = (*visible, own)
        elif isinstance(name := getattr(node, "name", None) or getattr(node, "rest", None), str):
            own[name].add(None)  # By `except` or `case`.
        for child in ast.iter_child_nodes(node):
            if child is getattr(node, "annotation", None):
                self._annotation(child, visible)
            elif not isinstance(child, ast.Constant):
                self._visit(child, visible, own, prefix, owner)

    def _annotation(self, node: ast.AST | None, visible: tuple[_Scope, ...]) -> None:
        if node is not None:
            executed, self.uses = self.uses, self.annotations
            self._visit(node, visible, defaultdict(set), "", "")
            self.uses = executed

    def _expression(self, node: ast.expr, visible: tuple[_Scope, ...], own: _Scope, prefix: str, owner: str) -> None:
        head = base = node.func if isinstance(node, ast.Call) else node
        parts: list[str] = []
        while isinstance(base, ast.Attribute):
            parts.insert(0, base.attr)
            base = base.value
        if isinstance(getattr(head, "ctx", None), ast.Store):
            if not parts and isinstance(base, ast.Name):
                own[base.id].add(None)
                self.definitions.append((node.lineno, prefix + base.id))
                return
            self.definitions.append((node.lineno, f"{owner}.{parts[-1]}"))
        root = base.id if isinstance(base, ast.Name) else ""
        self.uses.append(_Use([root, *parts], node.lineno, node.end_lineno or 0, head is not node, visible))
        arguments = [*node.args, *node.keywords] if isinstance(node, ast.Call) else []
        for child in arguments if root else [base, *arguments]:
            self._visit(child, visible, own, prefix, owner)

    def _definition(self, node: ast.AST, visible: tuple[_Scope, ...], own: _Scope, prefix: str, owner: str) -> None:
        assert isinstance(node, (*_FUNCTIONS, ast.ClassDef, ast.Lambda))
        inner: _Scope = defaultdict(set)
        outside: list[ast.AST | None] = [*getattr(node, "decorator_list", ())]
        if isinstance(node, ast.ClassDef):
            outside += [*node.bases, *node.keywords]
        else:
            outside += [*node.args.defaults, *node.args.kw_defaults]
            self._annotation(getattr(node, "returns", None), visible)
            for parameter in (each for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)):
                inner[parameter.arg].add(None)
                self._annotation(parameter.annotation, visible)
        for child in filter(None, outside):
            self._visit(child, visible, own, prefix, owner)
        if not isinstance(node, ast.Lambda):
            own[node.name].add("def")
            self.definitions.append((node.lineno, prefix + node.name))
            prefix = f"{prefix}{node.name}."
        # A function does not see the names of the class around it.
        around = tuple(scope for scope in visible if "class" not in scope)
        if isinstance(node, ast.ClassDef):
            inner["class"], owner = set(), prefix[:-1]
        for child in node.body if isinstance(node.body, list) else [node.body]:
            self._visit(child, (*around, inner), inner, prefix, owner)


@lru_cache(maxsize=2)
def _module(text: str, package: tuple[str, ...]) -> _Module | None:
    if len(text) > MIB:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Module(ast.parse(text), package)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def confirms(file: SourceFile, focus: Focus, name: list[str], spans: tuple[Span, ...], seen: Observation) -> bool:
    module = _module(file.text, tuple(file.package))
    if module is None or not seen.witnesses:
        return False
    lines, is_true = {each.line for each in seen.witnesses}, seen.outcome == TRUE
    if focus is Focus.IMPORTS or (focus is Focus.USES and name[0] == "__future__"):
        return is_true and any(at in lines and _holds(parts, name) for at, parts in module.imports)
    if focus is Focus.DEFINITIONS:
        full = ".".join(name)
        if seen.reason == Reason.METHOD_OR_NESTED:
            defined = [each for at, each in module.definitions if within(at, spans)]
            return full not in defined and any(each.endswith(f".{full}") for each in defined)
        return is_true and any((line, full) in module.definitions for line in lines)
    if is_true:
        uses = module.uses + module.annotations if name[0] in _TYPING and focus is Focus.USES else module.uses
        here = (use for use in uses if any(use.first <= line <= use.last for line in lines))
        return any(_is_of(use, name, focus) for use in here if use.is_called or focus is Focus.USES)
    if (
        focus is Focus.USES
        and seen.reason in _UNUSED
        and name[0] not in _TYPING
        and any(_holds(parts, name) for _, parts in module.imports)
    ):
        return not any(_may_be_of(use, name) for use in module.uses if within(use.first, spans))
    return False


def _holds(parts: list[str], name: list[str]) -> bool:
    return any(parts[at : at + len(name)] == name for at in range(len(parts)))


def _is_of(use: _Use, name: list[str], focus: Focus) -> bool:
    meanings = use.meanings()
    if meanings == [None]:
        # No parser shows a receiver's type. It does show a variable that hides the name.
        members = use.parts[-1:] if focus is Focus.CALLS else use.parts[1:]
        is_spelt_so = use.parts[0] == name[0] and any(
            name[0] in scope and None not in scope[name[0]] for scope in use.scopes
        )
        return len(use.parts) > 1 and name[-1] in members and not is_spelt_so
    if focus is Focus.CALLS:
        return all(parts and name in (parts[-len(name) :], use.parts) for parts in meanings)
    return all(parts and (_holds(parts, name) or _holds(use.parts, name)) for parts in meanings)


def _may_be_of(use: _Use, name: list[str]) -> bool:
    return name[-1] in use.parts or any(parts and name[-1] in parts for parts in use.meanings())
