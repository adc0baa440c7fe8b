"""What a rules grader asks of a response, under `checks`. Each is true, false, or None where it does not apply."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from pydantic import Field, model_validator

from auditor.datasets.fields import cell_text
from auditor.files import patterns
from auditor.files.config import Regex, Strict
from auditor.judging.graders.files import Token, Tokens
from auditor.judging.graders.text import bare, find_token, uses
from auditor.judging.items import Item
from auditor.judging.labels import label_key
from auditor.models.verdict import json_objects

_FIELD = re.compile(r"\$([^\W\d][\w-]*)")
_MISSING = object()


@dataclass(frozen=True)
class Candidate:
    """The response that a criterion looks at."""

    response: str
    item: Item
    mention_cues: Sequence[str]

    def values(self, tokens: Sequence[str]) -> list[str]:
        """`$name` stands for what the row holds in that field, which may be a list or nothing."""
        found = ((_FIELD.fullmatch(token), token) for token in tokens)
        return [value for field, token in found for value in (self.item.texts(field[1]) if field else [token])]

    def any_of(self, tokens: Sequence[str], holds: Callable[[str], object]) -> bool | None:
        values = self.values(tokens)
        return any(map(holds, values)) if values else None


class JsonCriterion(Strict):
    # A dotted path, such as action.name or calls.0.tool.
    field: Token
    # Without it, the field only has to be there.
    equals: Tokens | None = None

    def holds(self, candidate: Candidate) -> bool | None:
        paths = candidate.values([self.field])
        if not paths:
            return None
        found = [_descend(root, path) for root in json_objects(candidate.response) for path in paths]
        texts = [bare(cell_text(value) or "null") for value in found if value is not _MISSING]
        return bool(texts) if self.equals is None else candidate.any_of(self.equals, lambda value: bare(value) in texts)


class Criterion(Strict):
    # The check applies only to rows whose fields hold one of these values.
    when: dict[str, Tokens] = Field(default_factory=dict)
    exact: Tokens | None = None
    contains: Tokens | None = None
    uses: Tokens | None = None
    matches: Regex | None = None
    json_: JsonCriterion | None = Field(None, alias="json")
    all: list["Criterion"] | None = None
    any: list["Criterion"] | None = None
    not_: "Criterion | None" = Field(None, alias="not")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(getattr(self, name) is not None for name in type(self).model_fields if name != "when") != 1:
            raise ValueError("a check is exactly one of exact, contains, uses, matches, json, all, any and not")
        return self

    def holds(self, candidate: Candidate) -> bool | None:
        for field, wanted in self.when.items():
            if label_key(candidate.item.text(field) or "") not in map(label_key, wanted):
                return None
        response = candidate.response
        if self.exact is not None:
            return candidate.any_of(self.exact, lambda token: bare(token) == bare(response))
        if self.contains is not None:
            return candidate.any_of(self.contains, lambda token: find_token(token, response))
        if self.uses is not None:
            return candidate.any_of(self.uses, lambda token: uses(token, response, candidate.mention_cues))
        if self.matches is not None:
            return patterns.search(self.matches, response) is not None
        if self.json_ is not None:
            return self.json_.holds(candidate)
        results = [result for part in self._parts if (result := part.holds(candidate)) is not None]
        if not results:
            return None
        return not results[0] if self.not_ else all(results) if self.all else any(results)

    def fields(self) -> Iterator[str]:
        """The fields of a row that this check reads."""
        yield from self.when
        tokens = [*(self.exact or ()), *(self.contains or ()), *(self.uses or ())]
        tokens += [self.json_.field, *(self.json_.equals or ())] if self.json_ else []
        yield from (field[1] for field in map(_FIELD.fullmatch, tokens) if field)
        for part in self._parts:
            yield from part.fields()

    @property
    def _parts(self) -> Sequence["Criterion"]:
        return [self.not_] if self.not_ else self.all or self.any or []


def _descend(value: Any, path: str) -> Any:
    for step in path.lower().split("."):
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        elif isinstance(value, dict) and step in value:
            value = value[step]
        else:
            return _MISSING
    return value
