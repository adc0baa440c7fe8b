"""`python tool_baseline.py FOLDER`: the first accepted value of each gold parameter, through `jsonschema.validate`."""

import json
import sys
from pathlib import Path

import jsonschema

_TYPES = {"dict": "object", "float": "number", "tuple": "array"}
_TYPES |= {name: name for name in ("string", "integer", "boolean", "array")}


def standard(schema: dict) -> dict:
    own = {key: schema[key] for key in ("enum", "required") if key in schema}
    own |= {"type": _TYPES[schema["type"]]} if schema.get("type") in _TYPES else {}
    own |= {"items": standard(schema["items"])} if "items" in schema else {}
    return own | {"properties": {name: standard(each) for name, each in schema.get("properties", {}).items()}}


def read(path: Path) -> dict[str, dict]:
    return {row["id"]: row for row in map(json.loads, path.read_text("utf-8").splitlines())}


def main(folder: Path) -> None:
    for path in sorted(folder.glob("possible_answer/*.json")):
        questions = read(folder / path.name)
        for key, gold in read(path).items():
            schemas = {each["name"]: each["parameters"] for each in questions[key].get("function", ())}
            for name, accepted in (pair for call in gold["ground_truth"] if schemas for pair in call.items()):
                given = {parameter: values[0] for parameter, values in accepted.items() if values and values[0] != ""}
                try:
                    jsonschema.validate(given, standard(schemas[name]))
                except (jsonschema.ValidationError, jsonschema.SchemaError) as error:
                    print(key, error.message)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
