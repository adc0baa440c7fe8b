"""JSON Schema."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from auditor.core.findings import Finding, fault
from auditor.rules.expressions import CannotEvaluate


def fits_schema(value: Any, schema: Any) -> Iterator[Finding]:
    """The value is valid under the JSON Schema. No `$ref` is fetched."""
    try:
        error = best_match(_validator(json.dumps(schema, sort_keys=True)).iter_errors(value))
    except SchemaError as problem:
        raise CannotEvaluate(f"the schema is not valid at {problem.json_path}: {problem.message:.200}") from None
    except Unresolvable as problem:
        raise CannotEvaluate(
            f"the schema refers to {problem.ref:.200}, which is not in it and is not fetched"
        ) from None
    if error:
        yield fault(f"at {error.json_path}, {error.message:.300}")


@lru_cache(maxsize=1024)
def _validator(text: str) -> Validator:
    schema = json.loads(text)
    dialect = validator_for(schema, Draft202012Validator) if isinstance(schema, dict) else Draft202012Validator
    dialect.check_schema(schema)
    return dialect(schema, registry=Registry())
