"""The checks against the standard library's parser and pyflakes, on the real source of installed packages."""

import ast
import random
import re
import symtable

import pytest
from pyflakes import checker, messages

from auditor.languages.python import exact_reader, fast_reader
from auditor.languages.source import SourceFile
from tests.checks.installed import copy_of
from tests.support.facts import fact, observe

PACKAGES = ["click", "httpx", "networkx"]
FILES_A_PACKAGE = 25


@pytest.fixture(scope="module", params=PACKAGES)
def package(request, tmp_path_factory):
    """The folder that holds the package, and some of its files' text by path."""
    folder = copy_of(request.param, tmp_path_factory.mktemp("installed"))
    files = sorted(folder.rglob("*.py"))
    chosen = random.Random(0).sample(files, min(FILES_A_PACKAGE, len(files)))
    return folder.parent, {file.relative_to(folder.parent).as_posix(): file.read_text("utf-8") for file in chosen}


def disputes(root, expected):
    """`expected` gives the outcomes that the oracle allows for each (relation, subject, value)."""
    assert len(expected) > 50
    seen = observe(root, *(fact(*key) for key in expected))
    pairs = zip(expected.items(), seen, strict=True)
    return {
        key: (entry["observed"], entry["reason"]) for (key, allowed), entry in pairs if entry["observed"] not in allowed
    }


def bound_imports(tree):
    """Each name that an absolute import binds, with its top-level module."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.asname or alias.name.split(".")[0], alias.name.split(".")[0]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from ((alias.asname or alias.name, node.module.split(".")[0]) for alias in node.names)


def names_in_imports(tree):
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    texts = [
        text
        for node in nodes
        for alias in node.names
        for text in (alias.name, alias.asname, getattr(node, "module", ""))
    ]
    return {word for text in texts if text for word in text.split(".")}


def words_in_strings(tree):
    """Of the strings that are no prose, and so may name something."""
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return {word for text in texts if not re.search(r"\w\s+\w", text) for word in re.findall(r"\w+", text)}


def test_imports_agree_with_ast(package):
    root, sources = package
    trees = {path: ast.parse(text) for path, text in sources.items()}
    imported = {path: {module for _, module in bound_imports(tree)} for path, tree in trees.items()}
    expected = {}
    for path, tree in trees.items():
        unnamed = set().union(*imported.values()) - names_in_imports(tree) - set(path.split("/"))
        expected |= {("imports", path, module): {"true"} for module in imported[path]}
        expected |= {("imports", path, module): {"false"} for module in sorted(unnamed - words_in_strings(tree))}
    assert disputes(root, expected) == {}


class WithoutAnnotations(ast.NodeTransformer):
    """What is left is executable code, so an import that pyflakes then calls used is used in the contract's sense."""

    def generic_visit(self, node):
        for field in ("annotation", "returns"):
            if getattr(node, field, None) is not None:
                setattr(node, field, ast.copy_location(ast.Constant(None), getattr(node, field)))
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == "__all__":
            node.value = ast.copy_location(ast.List([], ast.Load()), node)
        return super().generic_visit(node)


def test_uses_agree_with_pyflakes(package):
    root, sources = package
    expected = {}
    for path, text in sources.items():
        tree = WithoutAnnotations().visit(ast.parse(text))
        bindings = []

        class Recorder(checker.Checker):
            def addBinding(self, node, value, bindings=bindings):
                bindings.append(value)
                super().addBinding(node, value)

            def handleStringAnnotation(self, *_):
                pass

        found = Recorder(tree, "module.py", withDoctest=False).messages
        if any(isinstance(message, messages.ImportStarUsed) for message in found):
            continue
        used = {}
        for binding in bindings:
            if isinstance(binding, checker.Importation) and not binding.fullName.startswith("."):
                module = binding.fullName.split(".")[0]
                used[module] = used.get(module, False) or bool(binding.used)
        # pyflakes credits a use to the last binding only, so it cannot speak for a name that is bound twice.
        rebound = {each.name for each in bindings if getattr(each, "fullName", ".").startswith(".")}
        for module in used.keys() - rebound - {"typing", "typing_extensions"} - set(path.split("/")):
            twice = any(each.name in rebound and getattr(each, "fullName", "").startswith(module) for each in bindings)
            expected["uses", path, module] = (
                {"true", "ambiguous"} if twice else {"true" if used[module] else "ambiguous"}
            )
        words = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} | names_in_imports(tree)
        words |= {getattr(node, "name", None) for node in ast.walk(tree)}
        expected |= {("uses", path, word): {"false"} for word in {"time", "json", "re", "string", "select"} - words}
    assert disputes(root, expected) == {}


def test_definitions_agree_with_symtable(package):
    root, sources = package
    expected = {}
    for path, text in sources.items():
        table, tree = symtable.symtable(text, path, "exec"), ast.parse(text)
        assigned = {
            node.targets[0].id
            for node in tree.body
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        }
        anywhere = {getattr(node, "name", None) for node in ast.walk(tree) if not isinstance(node, ast.alias)}
        anywhere |= words_in_strings(tree) | {getattr(node, "asname", None) for node in ast.walk(tree)}
        anywhere |= {
            node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }
        for symbol in table.get_symbols():
            name = symbol.get_name()
            if symbol.is_namespace() or name in assigned:
                expected["defines", path, name] = {"true"}
            elif not symbol.is_assigned() and not symbol.is_declared_global() and name not in anywhere:
                expected["defines", path, name] = {"false"}
        for owner in (child for child in table.get_children() if child.get_type() == "class"):
            methods = (each.get_name() for each in owner.get_symbols() if each.is_namespace())
            mangled = f"_{owner.get_name().lstrip('_')}__"
            for method in (name for name in methods if not name.startswith(mangled)):
                expected["defines", path, f"{owner.get_name()}.{method}"] = {"true"}
                expected.setdefault(("defines", path, method), {"ambiguous"})
    assert disputes(root, expected) == {}


def test_calls_agree_with_ast(package):
    root, sources = package
    expected = {}
    for path, text in sources.items():
        functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
        names = [node.name for node in functions]
        # A function that is stored in a variable may be called through it.
        values = (node.value for node in ast.parse(text).body if getattr(node, "value", None))
        held = {getattr(node, "id", None) for value in values for node in ast.walk(value)}
        for function in (node for node in functions if names.count(node.name) == 1):
            nodes = list(ast.walk(function))
            stored = {node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
            stored |= {node.arg for node in nodes if isinstance(node, ast.arg)}
            called = {node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)}
            named = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
            named |= held
            subject = f"{path}::{function.name}"
            expected |= {("calls", subject, name): {"true"} for name in sorted(called - stored)}
            expected |= {
                ("calls", subject, name): {"false"} for name in names[:5] if name not in named and name[:2] != "__"
            }
    assert disputes(root, expected) == {}


def test_the_two_readers_give_the_same_outline(package):
    small = sorted(package[1].values(), key=lambda text: abs(len(text) - 6000))[:5]
    for text in small:
        fast, exact = fast_reader.read_outline(text), exact_reader.read_outline(text)
        assert (fast.imports, fast.definitions) == (exact.imports, exact.definitions)
        if all(reference.origin != "unsettled" for reference in fast.references):
            # Of a function's identical references each reader keeps one, not always that of the same line.
            assert sorted(each._replace(line=0) for each in fast.references) == sorted(
                each._replace(line=0) for each in exact.references
            )
            same = set(fast.references) & set(exact.references)
            assert len(same) >= 0.95 * len(fast.references)


def test_reading_bodies_on_demand_finds_what_a_whole_read_does(package):
    for path, text in list(package[1].items())[:10]:
        whole = fast_reader.read_outline(text)
        words = sorted({part for each in whole.references for part in each.name.split(".") if part.isidentifier()})
        for word in random.Random(0).sample(words, min(len(words), 8)):
            index = SourceFile(path, text.encode()).index
            named = [each for each in whole.references if word in f"{each.name}.{each.written}".split(".")]
            spelt = {
                each for each in named if each.origin != "member" or word in (each.written or each.name).split(".")
            }
            assert set(index.references(word)) == spelt
            assert set(index.definitions(word)) == {
                each for each in whole.definitions if each.name.split(".")[-1] == word
            }
