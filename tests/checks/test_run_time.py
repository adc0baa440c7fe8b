"""The checks against what five installed libraries really do and have when they run."""

import ast
import enum
import importlib
import inspect
import json
import random
import subprocess
import sys
from collections import Counter
from functools import cache, cached_property
from pathlib import Path

import pytest

from auditor.engine.engine import Engine
from auditor.engine.setting import Place, Setting
from auditor.rules.plan import Check
from tests.checks.installed import copy_of

PACKAGES = ("click", "httpx", "jinja2", "rich", "yaml")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    for package in PACKAGES:
        copy_of(package, folder)
    return folder


@pytest.fixture(scope="module")
def ask(root):
    """From (relation, subject, value) to what is observed."""
    with Engine(Setting()) as engine:

        def observe(facts):
            facts = sorted(facts)
            checks = [(Place(root, None), Check(relation, value, subject)) for relation, subject, value in facts]
            seen = dict(zip(facts, engine.observe_all(checks), strict=True))
            assert [fact for fact, each in seen.items() if each.reason == "check-failed"] == []
            return seen

        yield observe


@pytest.fixture(scope="module")
def modules(root):
    found = {}
    for file in sorted(root.rglob("*.py")):
        path = file.relative_to(root).as_posix()
        if "main" not in file.stem and "win" not in file.stem and "_unicode_data" not in path:
            found[path] = importlib.import_module(path.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
    return found


def with_outcome(seen, outcome):
    return {fact: (each.reason, each.detail) for fact, each in seen.items() if each.outcome == outcome}


def told(facts):
    return "\n".join(f"{' '.join(fact)}: {reason} {detail}" for fact, (reason, detail) in list(facts.items())[:40])


def test_calls_that_were_made(ask):
    script = Path(__file__).with_name("workloads.py")
    made = json.loads(subprocess.run([sys.executable, script], capture_output=True, check=True).stdout)
    seen = ask(("calls", caller, callee) for caller, callee in made)
    print(Counter(each.outcome for each in seen.values()))
    assert len(seen) > 800
    assert not told(with_outcome(seen, "false"))
    assert len(with_outcome(seen, "true")) >= 0.85 * len(seen)


@cache
def own_members(module):
    return list(_own_members(module))


def _own_members(module):
    """Each class and function that a module defines, and each method, by its qualified name."""
    # Not by `__module__`, which httpx rewrites.
    statements = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    defined = {node.name for node in ast.parse(inspect.getsource(module)).body if isinstance(node, statements)}
    for name, value in vars(module).items():
        if name in defined and getattr(value, "__qualname__", None) == name:
            yield name, value
            for word, member in vars(value).items() if inspect.isclass(value) else ():
                function = getattr(member, "__func__", None) or getattr(member, "fget", member)
                function = function.func if isinstance(function, cached_property) else function
                if inspect.isfunction(function) and function.__qualname__ == f"{name}.{word}":
                    yield function.__qualname__, function


def test_imports_and_attributes_that_exist(ask, modules):
    facts = set()
    for path, module in modules.items():
        members = dict(own_members(module))
        for name, value in vars(module).items():
            if inspect.ismodule(value) and not value.__name__.startswith(f"{module.__name__}."):
                facts.add(("imports", path, value.__spec__.name if name != "path" else "os.path"))
            elif (
                (inspect.isclass(value) or inspect.isfunction(value))
                and value.__name__ == name not in members
                and value.__module__ != module.__name__
            ):
                facts.add(("imports", path, name))
        for name, value in members.items():
            facts.add(("defines", path, name))
            if inspect.isclass(value):
                facts |= {("defines", path, f"{name}.{each}") for each in dir(value) if not each.startswith("_")}
    import click, httpx, jinja2, rich.console, yaml  # noqa: E401, I001

    for made in (
        click.Context(click.Command("a")),
        httpx.Response(200),
        jinja2.Environment(),
        rich.console.Console(),
        yaml.SafeLoader(""),
    ):
        path = next(path for path, module in modules.items() if type(made).__name__ in dict(own_members(module)))
        facts |= {("defines", path, f"{type(made).__name__}.{each}") for each in vars(made)}
    seen = ask(random.Random(0).sample(sorted(facts), 3000))
    print(Counter(each.reason if each.reason == "inherited" else each.outcome for each in seen.values()))
    assert not told(with_outcome(seen, "false"))
    settled = [each for each in seen.values() if each.outcome == "true" or each.reason == "inherited"]
    assert len(settled) >= 0.85 * len(seen)


def is_literal(value):
    return type(value) in (int, float, str, bytes, bool, type(None)) and len(repr(value)) < 200


def facts_by_inspect(modules):
    """Each fact with its truth. A false one takes its value from a neighbour."""
    rng = random.Random(0)
    classes = [value for module in modules.values() for _, value in own_members(module) if inspect.isclass(value)]
    for path, module in modules.items():
        members = dict(own_members(module))
        signatures = {
            name: inspect.signature(value).parameters
            for name, value in members.items()
            if inspect.isfunction(value) and inspect.unwrap(value).__code__.co_filename == module.__file__
        }
        signatures |= {
            name: inspect.signature(value).parameters
            for name, value in members.items()
            if hasattr(value, "__dataclass_fields__") or hasattr(value, "_fields")
        }
        neighbours = [each for parameters in signatures.values() for each in parameters.values()]
        defaults = [each.default for each in neighbours if is_literal(each.default)]
        for name, parameters in signatures.items():
            subject = f"{path}::{name}"
            for each in [*parameters.values(), *rng.sample(neighbours, min(1, len(neighbours)))]:
                yield ("has_parameter", subject, each.name), each.name in parameters
            for each in (each for each in parameters.values() if is_literal(each.default)):
                for value in (each.default, rng.choice(defaults)):
                    yield ("has_default", subject, f"{each.name}={value!r}"), value == each.default
        for name, value in members.items():
            if inspect.isclass(value):
                bases = {base.__name__ for base in value.__mro__[1:]}
                written = {getattr(base, "__name__", "") for base in getattr(value, "__orig_bases__", ())}
                for base in sorted(bases | {each.__name__ for each in rng.sample(classes, 2)} | {"Exception", "dict"}):
                    if base in bases or base not in written:
                        yield ("inherits", f"{path}::{name}", base), base in bases
            elif name in signatures and inspect.isclass(returned := value.__annotations__.get("return")):
                for other in (returned, rng.choice([str, bytes, rng.choice(classes)])):
                    yield ("returns", f"{path}::{name}", other.__name__), other.__name__ == returned.__name__
        owners = {"": module} | {f"{name}.": value for name, value in members.items() if inspect.isclass(value)}
        constants = {
            prefix + name: value.value if isinstance(value, enum.Enum) and prefix else value
            for prefix, owner in owners.items()
            for name, value in vars(owner).items()
            if not name.startswith("__")
        }
        constants = {name: value for name, value in constants.items() if is_literal(value)}
        for name, value in constants.items():
            for other in (value, rng.choice(list(constants.values()))):
                yield ("has_value", f"{path}::{name}", repr(other)), other == value


def test_declarations_agree_with_inspect(ask, modules):
    expected = dict(facts_by_inspect(modules))
    seen = ask(random.Random(0).sample(sorted(expected), 6000))
    print(Counter(each.outcome for each in seen.values()))
    assert not told({fact: why for fact, why in with_outcome(seen, "true").items() if not expected[fact]})
    assert not told({fact: why for fact, why in with_outcome(seen, "false").items() if expected[fact]})
    settled = Counter(each.outcome for each in seen.values() if each.outcome in ("true", "false"))
    assert settled.total() >= max(5000, 0.85 * len(seen))
    assert settled["false"] >= 1200
