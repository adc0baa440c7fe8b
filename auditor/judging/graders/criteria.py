"""What a rules grader asks of a response, under `checks`. Each is true, false, or None where it does not apply."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.files import patterns
from auditor.files.config import Regex, Strict
from auditor.judging.conversation import conversation, transcript
from auditor.judging.graders.files import Extended, Token, Tokens
from auditor.judging.graders.text import bare, find_token, uses
from auditor.judging.items import Item
from auditor.judging.labels import label_key
from auditor.judging.responses import Response
from auditor.judging.tools import ToolCall
from auditor.models.statements import json_objects

_FIELD = re.compile(r"\$([^\W\d][\w-]*)")
_KINDS = ("exact", "contains", "uses", "matches", "calls", "json_", "all", "any", "not_")

# The answer, the reasoning, or all the text that came, with any reasoning in it. Tool calls go with the answer.
Part = Literal["answer", "reasoning", "delivered"]


@dataclass(frozen=True)
class Candidate:
    """The response that a criterion looks at."""

    response: Response
    mention_cues: Sequence[str]
    # What the grader's `tokens` found in the row.
    found: Mapping[str, list[str]]
    part: Part = "answer"

    @property
    def text(self) -> str:
        response = self.response
        return {"answer": response.answer, "reasoning": response.reasoning, "delivered": response.delivered}[self.part]

    @property
    def calls(self) -> Sequence[ToolCall]:
        return () if self.part == "reasoning" else self.response.calls

    @property
    def acts(self) -> str:
        return self.response.acts if self.calls else ""

    def values(self, tokens: Sequence[str]) -> list[str]:
        """`$name` stands for what the row holds in that field, which may be a list or nothing."""
        named = ((_FIELD.fullmatch(token), token) for token in tokens)
        return [value for field, token in named for value in (self._field(field[1]) if field else [token])]

    def _field(self, name: str) -> list[str]:
        return self.found[name] if name in self.found else self.response.item.texts(name)

    def any_of(self, tokens: Sequence[str], holds: Callable[[str], object]) -> bool | None:
        values = self.values(tokens)
        return any(map(holds, values)) if values else None


class TokenSearch(Strict):
    """Picks tokens out of a row's own text, for rows that do not list them."""

    matches: Regex
    in_: Tokens = Field(alias="in")
    except_: Tokens = Field(default_factory=list, alias="except")

    def tokens(self, candidate: Candidate) -> list[str]:
        item = candidate.response.item
        texts = (transcript(conversation(item)) if name == "conversation" else item.text(name) for name in self.in_)
        left_out = set(map(bare, candidate.values(self.except_)))
        found = (token for text in texts if text for token in _every_match(self.matches, text))
        return list(dict.fromkeys(token for token in found if bare(token) not in left_out))


class JsonCriterion(Strict):
    # A dotted path, such as action.name or calls.0.tool.
    field: Token
    # Without it, the field only has to be there.
    equals: Tokens | None = None

    def holds(self, candidate: Candidate) -> bool | None:
        paths = candidate.values([self.field])
        if not paths:
            return None
        arguments = (cell_text(call.arguments) or "" for call in candidate.calls)
        roots = [root for text in (candidate.text, *arguments) for root in json_objects(text)]
        found = [follow(root, path.lower()) for root in roots for path in paths]
        texts = [bare(cell_text(value) or "null") for value in found if value is not ABSENT]
        return bool(texts) if self.equals is None else candidate.any_of(self.equals, lambda value: bare(value) in texts)


class Criterion(Extended):
    # The check applies only to rows whose fields hold one of these values.
    when: dict[str, Tokens] = Field(default_factory=dict)
    # And to rows whose fields match these, and that fill none of those.
    when_matches: dict[str, Regex] = Field(default_factory=dict)
    unless_filled: Tokens = Field(default_factory=list)
    in_: Part | None = Field(None, alias="in")
    exact: Tokens | None = None
    contains: Tokens | None = None
    uses: Tokens | None = None
    matches: Regex | None = None
    # The names of tools.
    calls: Tokens | None = None
    json_: JsonCriterion | None = Field(None, alias="json")
    all: list["Criterion"] | None = None
    any: list["Criterion"] | None = None
    not_: "Criterion | None" = Field(None, alias="not")

    later_keys: ClassVar[tuple[str, ...]] = ("when_matches", "unless_filled", "in_", "calls")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(getattr(self, name) is not None for name in _KINDS) != 1:
            raise ValueError("a check is exactly one of exact, contains, uses, matches, calls, json, all, any and not")
        return self

    def holds(self, candidate: Candidate) -> bool | None:
        candidate = replace(candidate, part=self.in_) if self.in_ else candidate
        text, acts = candidate.text, candidate.acts
        if not self._applies(candidate.response.item) or (candidate.part == "reasoning" and not text):
            return None
        if self.exact is not None:
            return candidate.any_of(self.exact, lambda token: bare(token) == bare(text))
        if self.contains is not None:
            return candidate.any_of(self.contains, lambda token: find_token(token, text) or find_token(token, acts))
        if self.uses is not None:
            # A tool call is an act, and never a mention.
            return candidate.any_of(
                self.uses, lambda token: find_token(token, acts) or uses(token, text, candidate.mention_cues)
            )
        if self.matches is not None:
            return any(patterns.search(self.matches, each) for each in ([text, acts] if acts else [text]))
        if self.calls is not None:
            return candidate.any_of(
                self.calls, lambda name: any(bare(name) == bare(call.name) for call in candidate.calls)
            )
        if self.json_ is not None:
            return self.json_.holds(candidate)
        results = [result for part in self._parts if (result := part.holds(candidate)) is not None]
        if not results:
            return None
        return not results[0] if self.not_ else all(results) if self.all else any(results)

    def _applies(self, item: Item) -> bool:
        return (
            all(label_key(item.text(field) or "") in map(label_key, wanted) for field, wanted in self.when.items())
            and all(patterns.search(pattern, item.text(field) or "") for field, pattern in self.when_matches.items())
            and not any(map(item.texts, self.unless_filled))
        )

    def fields(self) -> Iterator[str]:
        """The fields of a row that this check reads."""
        yield from (*self.when, *self.when_matches)
        tokens = [*(self.exact or ()), *(self.contains or ()), *(self.uses or ()), *(self.calls or ())]
        tokens += [self.json_.field, *(self.json_.equals or ())] if self.json_ else []
        yield from (field[1] for field in map(_FIELD.fullmatch, tokens) if field)
        for part in self._parts:
            yield from part.fields()

    @property
    def _parts(self) -> Sequence["Criterion"]:
        return [self.not_] if self.not_ else self.all or self.any or []


def _every_match(pattern: str, text: str) -> Iterator[str]:
    try:
        yield from (
            found[0]
            for found in patterns.compile_pattern(pattern).finditer(text, timeout=limits.REGEX_SECONDS)
            if found[0].strip()
        )
    except TimeoutError:
        raise AuditError(
            f"the regular expression '{pattern}' ran past the time limit of {limits.REGEX_SECONDS:g} s"
        ) from None
