"""A call's arguments against its function's schema."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match
from jsonschema.validators import extend
from referencing import Registry
from referencing.exceptions import Unresolvable

from auditor.checks.tools.calls import Computed
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.rows import Record
from auditor.files import patterns
from auditor.rules.expressions import CannotEvaluate

# Among accepted values, it says that the parameter may be left out.
_LEFT_OUT = ""
_SOURCE = re.compile(r"[^\W\d][\w.]*(?:[\[(].*[\])][\w.]*)?", re.DOTALL)


def _matches(pattern: str, text: str) -> bool:
    """A schema is a stranger's, so its patterns run under the time limit."""
    try:
        return patterns.search(f"(?-m:{pattern})", text) is not None
    except AuditError as problem:
        raise CannotEvaluate(str(problem)) from None


def _pattern(_: Any, pattern: str, value: Any, __: Record) -> Iterator[ValidationError]:
    if isinstance(value, str) and not _matches(pattern, value):
        yield ValidationError(f"{_shown(value)} does not match {pattern}")


def _pattern_properties(validator: Any, schemas: Record, value: Any, _: Record) -> Iterator[ValidationError]:
    for key, pattern in product(value if isinstance(value, dict) else (), schemas):
        if _matches(pattern, key):
            yield from validator.descend(value[key], schemas[pattern], path=key)


def _additional_properties(validator: Any, others: Any, value: Any, schema: Record) -> Iterator[ValidationError]:
    if "patternProperties" not in schema:
        yield from Draft202012Validator.VALIDATORS["additionalProperties"](validator, others, value, schema)


_Validator = extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    {"pattern": _pattern, "patternProperties": _pattern_properties, "additionalProperties": _additional_properties},
)


class Misfit(NamedTuple):
    path: str
    problem: str
    # Whether it leaves no call that both the gold and the schema allow.
    is_fatal: bool = True


class Arguments:
    def __init__(self, schema: Record) -> None:
        self._schema, self._root = schema, _Validator(schema, registry=Registry())

    def given(self, name: str, arguments: Mapping[str, Any], has_padding: bool) -> Iterator[Misfit]:
        """With `has_padding`, a null may be a file format's way to say that a key is absent."""
        return self._value(_without_nulls(arguments) if has_padding else arguments, self._schema, name)

    def accepted(self, name: str, arguments: Mapping[str, Any]) -> Iterator[Misfit]:
        """Each parameter lists the values that are right, and so does each key of an object among them."""
        return self._object(arguments, self._schema, name, 0)

    def _value(self, value: Any, schema: Any, path: str) -> Iterator[Misfit]:
        try:
            errors = list(self._root.evolve(schema=schema).iter_errors(value))
        except Unresolvable as problem:
            raise CannotEvaluate(f"the schema of {path} refers to {problem.ref:.200}, which it lacks") from None
        mistyped = {error.json_path for error in errors if error.validator == "type"}
        for error in errors:
            is_said = error.validator == "additionalProperties" or (
                error.validator != "type" and error.json_path in mistyped
            )
            if not (is_said or isinstance(error.instance, Computed)):
                yield _misfit(best_match([error]) or error, path)
        yield from self._unknown_keys(value, schema, path)

    def _unknown_keys(self, value: Any, schema: Any, path: str) -> Iterator[Misfit]:
        schema = self._resolved(schema)
        if isinstance(value, list):
            for at, each in enumerate(value if "prefixItems" not in schema else ()):
                yield from self._unknown_keys(each, schema.get("items"), f"{path}[{at}]")
        for key, each in value.items() if isinstance(value, dict) else ():
            if problem := _unknown(key, schema):
                yield Misfit(f"{path}.{key}", problem, self._is_closed(schema))
            else:
                yield from self._unknown_keys(each, _of_key(key, schema), f"{path}.{key}")

    def _is_closed(self, schema: Record) -> bool:
        """A function takes no other parameter. An object within may have other keys, unless its schema says not."""
        return schema is self._schema or schema.get("additionalProperties") is False

    def _resolved(self, schema: Any) -> Record:
        if not isinstance(schema, dict):
            return {}
        _, *steps = str(schema.get("$ref", "")).split("/")
        found = self._schema.get(steps[0], {}).get(steps[1]) if len(steps) == 2 else None
        return found if isinstance(found, dict) and "properties" not in schema else schema

    def _object(self, gold: Mapping[str, Any], schema: Record, path: str, depth: int) -> Iterator[Misfit]:
        required = schema.get("required", ())
        for key in required:
            if key not in gold:
                yield Misfit(path, f"'{key}' is required, and the gold does not allow it")
        for key, options in gold.items():
            here, own = f"{path}.{key}", self._resolved(_of_key(key, schema))
            if not isinstance(options, list):
                if depth < 2:
                    yield Misfit(here, f"{_shown(options)} is not a list of accepted values", depth == 0)
                options = [options]
            may_be_left_out = _LEFT_OUT in options and key not in required
            if problem := _unknown(key, schema):
                yield Misfit(here, problem, self._is_closed(schema) and not may_be_left_out)
            elif not options:
                yield Misfit(here, "no value is accepted, and it may not be left out")
            elif depth < 2 or any(self._value(options, own, here)):
                yield from self._options(options, own, here, may_be_left_out, depth)

    def _options(
        self, options: list[Any], schema: Record, path: str, may_be_left_out: bool, depth: int
    ) -> Iterator[Misfit]:
        # A null, or a word that is the default of a text, is another way to leave it out.
        default = schema.get("default") if "string" in schema.get("type", ()) else None
        unset = [_LEFT_OUT, *([None, default] if may_be_left_out else [])]
        values = [each for each in options if each not in unset]
        judged = [list(self._option(each, schema, path, depth)) for each in values]
        is_optional = _LEFT_OUT in options
        can_score = may_be_left_out or any(not any(each.is_fatal for each in own) for own in judged)
        if is_optional and not may_be_left_out:
            can_score = can_score or not any(self._value("", schema, path))
            yield Misfit(path, "it is required, but the gold says that it may be left out", not (can_score or values))
        for misfit in min(filter(None, judged), key=len, default=()):
            yield misfit._replace(is_fatal=misfit.is_fatal and not can_score)

    def _option(self, value: Any, schema: Record, path: str, depth: int) -> Iterator[Misfit]:
        types = schema.get("type", ())
        if isinstance(value, dict) and (not types or "object" in types):
            yield from self._object(value, schema, path, depth + 1)
        elif isinstance(value, list) and "array" in types and "prefixItems" not in schema:
            for at, each in enumerate(value):
                yield from self._option(each, self._resolved(schema.get("items")), f"{path}[{at}]", depth)
        else:
            # Such gold is matched whatever its case and punctuation.
            texts = (each for each in schema.get("enum", ()) if isinstance(each, str))
            if not (isinstance(value, str) and "string" in (types or ["string"]) and _bare(value) in map(_bare, texts)):
                is_fatal = not _names_a_variable(value, types)
                yield from (each._replace(is_fatal=is_fatal) for each in self._value(value, schema, path))


def _names_a_variable(value: Any, types: Collection[str]) -> bool:
    """Gold has a text for a variable of the question's. A plain word where a number belongs is none."""
    if not (isinstance(value, str) and types and "string" not in types and _SOURCE.fullmatch(value)):
        return False
    return bool(re.search(r"[._(\[]|[a-z][A-Z]", value)) or (value.islower() and bool({"array", "object"} & {*types}))


def _of_key(key: str, schema: Record) -> Any:
    return schema.get("properties", {}).get(key, schema.get("additionalProperties"))


def _unknown(key: str, schema: Record) -> str:
    known, others = schema.get("properties", {}), schema.get("additionalProperties")
    is_open = not known or schema.keys() & {"allOf", "anyOf", "oneOf", "if", "$ref", "patternProperties"}
    if key in known or (is_open if others is None else others is not False):
        return ""
    if any(_matches(pattern, key) for pattern in schema.get("patternProperties", ())):
        return ""
    return f"there is no such parameter{did_you_mean(key, known) or '; it has ' + (abridge(list(known), 8) or 'none')}"


def _misfit(error: ValidationError, path: str) -> Misfit:
    place, wanted = path + error.json_path[1:], error.validator_value
    if error.validator == "type" and isinstance(wanted, list):
        return Misfit(place, f"{_shown(error.instance)} is not of type {' or '.join(wanted)}")
    if error.validator == "enum":
        return Misfit(place, f"{_shown(error.instance)} is not in its enum, {_shown(wanted, 200)}")
    return Misfit(place, f"{error.message:.300}")


def _shown(value: Any, most: int = 100) -> str:
    text = json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= most else f"{text[:most]}…"


def _bare(text: str) -> str:
    return re.sub(r"[ ,./\-_*^]", "", text).lower()


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
