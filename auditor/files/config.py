"""YAML configuration checked by pydantic, with each mistake given a file, a line and a suggestion."""

import re
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from auditor.core.errors import AuditError, did_you_mean
from auditor.files.patterns import compile_pattern
from auditor.files.strict_yaml import Location, YamlDocument, read_yaml


class Strict(BaseModel):
    """Base of every configuration model: unknown keys are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)


Model = TypeVar("Model", bound=BaseModel)
# Compiled on loading, so that a mistake gets its line.
Regex = Annotated[str, AfterValidator(lambda pattern: compile_pattern(pattern).pattern)]


def load_config(path: Path, model: type[Model]) -> Model:
    return parse_config(read_yaml(path), model)


def parse_config(document: YamlDocument, model: type[Model]) -> Model:
    if document.value is None:
        raise document.error((), "the file is empty")
    if not isinstance(document.value, dict):
        raise document.error((), "expected a mapping of keys to values at the top of the file")
    try:
        return model.model_validate(document.value)
    except ValidationError as failure:
        # A misspelt key also makes the right one missing; the misspelling is the useful message.
        errors = sorted(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        messages: dict[Location, str] = {}
        for error in errors:
            location = _written_location(document.value, error["loc"])
            if not any(known[: len(location)] == location for known in messages):
                messages[location] = str(document.error(location, _describe(error, location, model)))
        raise AuditError("\n".join(messages.values())) from None


def _written_location(value: Any, steps: Location) -> Location:
    """Drop the steps that pydantic adds for unions, which are not in the file."""
    location: list[str | int] = []
    for step in steps:
        in_list = isinstance(value, list) and isinstance(step, int) and step < len(value)
        if in_list or (isinstance(value, dict) and step in value):
            location.append(step)
            value = value[step]
    return tuple(location)


def _describe(error: ErrorDetails, location: Location, model: type[BaseModel]) -> str:
    key = str(error["loc"][-1]) if error["loc"] else ""
    if error["type"] == "extra_forbidden":
        return f"unknown key '{key}'{did_you_mean(key, _known_keys(model) - {key})}"
    where = ".".join(map(str, location)) or "the file"
    if error["type"] == "missing":
        return f"{where} needs the key '{key}'"
    if error["input"] is None:
        return f"{where} has no value; give it one, or remove the key"
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] == "literal_error" and isinstance(error["input"], str) and error["input"].isdigit():
        return f"{where}: {message}, without quotes"
    if error["type"] in ("literal_error", "enum"):
        message += f", not '{error['input']}'" + did_you_mean(str(error["input"]), re.findall("'([^']*)'", message))
    return f"{where}: {message}"


def _known_keys(model: type[BaseModel]) -> set[str]:
    schema = model.model_json_schema()
    return {key for part in (schema, *schema.get("$defs", {}).values()) for key in part.get("properties", ())}
