"""Tool definitions in the forms that services and datasets use, each as the JSON Schema of its arguments."""

import re
from collections.abc import Iterator
from typing import Any

from auditor.checks.tools.words import standard_type
from auditor.core.rows import Record
from auditor.datasets.item_keys import structure_in
from auditor.rules.expressions import CannotEvaluate

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema", "arguments")
_HOLDERS = ("function", "function_declarations", "functionDeclarations", "toolSpec", "tools", "functions", "content")
_SCHEMAS_BY_NAME = ("properties", "patternProperties", "$defs", "definitions")
_SCHEMAS = ("items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not", "if", "then", "else")
# The first two would choose another validator, or another base for `$ref`.
_NOT_KEPT = ("$schema", "$id", "unevaluatedProperties", "description")


def tools_in(value: Any) -> Iterator[tuple[str, Record]]:
    """Each definition, with its name."""
    if isinstance(value, str) and re.fullmatch(r"[\w.-]+", value):
        yield value, {}
    elif isinstance(value, str) and value.strip():
        if (spelt := structure_in(value) or structure_in(f"{{'tools': {value}}}")) is None:
            raise CannotEvaluate(f"the tools are not JSON: {value!r:.60}")
        yield from tools_in(spelt)
    elif isinstance(value, list):
        for each in value:
            yield from tools_in(each)
    elif isinstance(value, dict):
        if isinstance(value.get("name"), str):
            yield value["name"], value
        elif held := [value[key] for key in _HOLDERS if value.get(key) is not None]:
            yield from tools_in(held)
        elif isinstance(value.get("type"), str):
            yield value["type"], {}  # A service's own tool, such as a web search.
        else:
            raise CannotEvaluate(f"a tool has no name: {value!r:.60}")


def schema_of(tool: Record) -> Record:
    """A definition that says nothing of its parameters allows any."""
    given = next((tool[key] for key in _SCHEMA_KEYS if tool.get(key) is not None), None)
    if given is None:
        return {}
    given = structure_in(given) if isinstance(given, str) else given
    if isinstance(given, list) and all(isinstance(each, dict) and "name" in each for each in given):
        given = {each["name"]: each for each in given}
    if not isinstance(given, dict):
        raise CannotEvaluate(f"the parameters of {tool['name']} are no schema")
    if given.keys() == {"json"} and isinstance(given["json"], dict) and "properties" in given["json"]:
        given = given["json"]
    is_schema = isinstance(given.get("type"), str) or given.keys() & {"properties", "$ref", "anyOf", "oneOf", "allOf"}
    if not is_schema:
        by_name = {name: {"type": each} if isinstance(each, str) else each for name, each in given.items()}
        given = {"properties": by_name, "required": tool.get("required"), "additionalProperties": False}
    schema: Record = _standard(given)
    if schema.get("properties") == {}:
        schema.setdefault("additionalProperties", False)
    return schema


def _standard(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_standard, schema))
    if not isinstance(schema, dict):
        return schema if isinstance(schema, bool) else {}
    # Parquet gives every definition the keys of all the others, as nulls.
    found = {key: each for key, each in schema.items() if each is not None and key not in _NOT_KEPT}
    found |= {key: _standard(found[key]) for key in _SCHEMAS if key in found}
    for key in _SCHEMAS_BY_NAME:
        if isinstance(named := found.pop(key, None), dict):
            found[key] = {name: _standard(each) for name, each in named.items() if each is not None}
    if isinstance(found.get("items"), list):
        found["prefixItems"] = found.pop("items")
    own = schema.get("properties")
    flagged = (name for name, each in own.items() if _is_flagged(each)) if isinstance(own, dict) else ()
    required = found.pop("required", None)
    found["required"] = [*(required if isinstance(required, list) else ()), *flagged]
    is_nullable = bool(found.get("nullable")) or schema.get("default", 0) is None
    found |= _typed(found.pop("type", None), is_nullable, "items" in found)
    if found.get("type") == ["array"] and not any(isinstance(each, list) for each in found.get("enum") or [[]]):
        # The enum of a list is meant for its elements.
        found["items"] = {"enum": found.pop("enum")} | (found["items"] if isinstance(found.get("items"), dict) else {})
    return found


def _is_flagged(parameter: Any) -> bool:
    return isinstance(parameter, dict) and parameter.get("required") is True


def _typed(written: Any, nullable: bool, has_items: bool) -> Record:
    """Python's spellings too, such as `List[int]` and `str, optional`."""
    if isinstance(written, str) and (found := re.fullmatch(r"(\w+)(?:\[(.*)\])?(, *(?:optional|default).*)?", written)):
        name, inner, optional = found.groups()
        if name == "Optional":
            return _typed(inner, True, has_items)
        items = _typed(inner, False, False) if name.lower() == "list" and not has_items else None
        return _typed([name], nullable or bool(optional), has_items) | ({"items": items} if items else {})
    types = [standard_type(str(each)) for each in written] if isinstance(written, list) else []
    return {"type": [*types, *["null"] * nullable]} if types and all(types) else {}
