"""Tool calls, however they are written: as a service returns them, within messages, or as code."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from auditor.checks.tools.words import kind_of_column
from auditor.datasets.item_keys import structure_in

_ARGUMENT_KEYS = ("arguments", "input", "args", "kwargs", "parameters", "params")
_NAME_KEYS = ("name", "tool_name", "function_name", "tool", "function")
_HOLDERS = ("tool_calls", "function_call", "function", "functionCall", "toolUse", "content", "parts", "value")
_CALLERS = ("assistant", "gpt", "model", "ai", "function_call", "tool_call")
_TAGGED = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)
_CODE = re.compile(r"\[?\s*[^\W\d][\w.]*\(")
_JSON = re.compile(r"""\[?\s*\{\s*["']""")
_JSON_WORDS = {"true": True, "false": False, "null": None}


class Computed(str):
    """An argument that is code, so its value is not known."""


class Call(NamedTuple):
    name: str
    arguments: Mapping[str, Any] = {}
    positional: Sequence[Any] = ()
    # Why it cannot be read.
    problem: str = ""


def calls_in(value: Any, is_speech: bool = False) -> Iterator[Call]:
    """Prose holds none. In what a message says, only tagged calls count."""
    if isinstance(value, list):
        for each in value:
            yield from calls_in(each, is_speech)
    elif isinstance(value, str):
        yield from _in_text(value.strip(), is_speech)
    elif isinstance(value, dict):
        yield from _in_object({key: each for key, each in value.items() if each is not None}, is_speech)


def has_reply(value: Any) -> bool:
    """Whether it is a model's message, which may make no call."""
    return isinstance(value, dict) and value.get("role") in _CALLERS


def _in_object(value: Mapping[str, Any], is_speech: bool) -> Iterator[Call]:
    speaker = value.get("role") or value.get("from")
    name = next((value[key] for key in _NAME_KEYS if isinstance(value.get(key), str)), None)
    if isinstance(speaker, str):
        for key in _HOLDERS if speaker.lower() in _CALLERS else ():
            yield from calls_in(value.get(key), key in ("content", "value") and not speaker.endswith("_call"))
    elif str(value.get("type")).endswith(("result", "output", "text", "thinking", "server_tool_use")):
        yield from calls_in(value.get("text"), True)
    elif name is not None:
        yield _with_arguments(name, next((value[key] for key in _ARGUMENT_KEYS if key in value), {}))
    elif held := [key for key in _HOLDERS if key in value]:
        for key in held:
            yield from calls_in(value[key], is_speech)
    elif len(value) > 1:
        yield from calls_in([each for key, each in value.items() if kind_of_column(key) == "gold"], is_speech)
    elif not is_speech and value and isinstance(given := next(iter(value.values())), dict):
        yield _with_arguments(next(iter(value)), given)


def _with_arguments(name: str, given: Any) -> Call:
    if not isinstance(given, str):
        arguments = given
    elif (arguments := _structure(given.strip() or "{}")) is None:
        return Call(name, problem=f"its arguments are not JSON: {given!r:.120}")
    if not isinstance(arguments, dict):
        return Call(name, problem=f"its arguments are no object: {given!r:.120}")
    return Call(name, arguments)


def _structure(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        found = structure_in(text) if text.startswith("{") else structure_in(f"{{'all': {text}}}")
        return found if found is None or text.startswith("{") else found.get("all")


def _in_text(text: str, is_speech: bool) -> Iterator[Call]:
    if not is_speech and text.startswith(("[", "{")) and (spelt := _structure(text)) is not None:
        yield from calls_in(spelt)
    elif tagged := _TAGGED.findall(text):
        yield from calls_in(tagged)
    elif not is_speech and _CODE.match(text):
        yield from in_code(text)
    elif not is_speech and _JSON.match(text):
        yield Call("", problem=f"the call is not JSON: {text!r:.120}")


def in_code(text: str) -> Iterator[Call]:
    """One call in Python's syntax, or several. Nothing is run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(text.strip()).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        yield Call("", problem=f"{text!r:.160} does not parse: {getattr(error, 'msg', error)}")
        return
    values = [each.value if isinstance(each, ast.Expr | ast.Assign) else each for each in body]
    for node in (one for each in values for one in (each.elts if isinstance(each, ast.List | ast.Tuple) else [each])):
        if not isinstance(node, ast.Call):
            yield Call("", problem=f"{ast.unparse(node)!r:.160} is no call")
            continue
        name, named = ast.unparse(node.func), {each.arg or "**": _value(each.value) for each in node.keywords}
        if len(named) < len(node.keywords):
            yield Call(name, problem=f"a parameter is given twice in {text!r:.160}")
        else:
            yield Call(name, named, list(map(_value, node.args)))


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        return list(map(_value, node.elts))
    if isinstance(node, ast.Dict) and all(isinstance(key, ast.Constant) for key in node.keys):
        return {str(_value(key)): _value(each) for key, each in zip(node.keys, node.values, strict=True) if key}
    if isinstance(node, ast.Name) and node.id in _JSON_WORDS:
        return _JSON_WORDS[node.id]
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return Computed(ast.unparse(node))
