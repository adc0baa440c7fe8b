"""Reading a verdict out of a model's reply. A reply that needs guessing has no verdict."""

import json
import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import Any


class Verdict(StrEnum):
    """What a model said of a claim."""

    TRUE = "true"
    FALSE = "false"
    UNKNOWN = "unknown"

    @classmethod
    def of(cls, truth: bool) -> "Verdict":
        return cls.TRUE if truth else cls.FALSE


VERDICTS = tuple(Verdict)

_BY_WORD = {verdict.value: verdict for verdict in Verdict}
_TAG = "(?:think|thinking|thought|reasoning|analysis|scratchpad)"
_REASONING_START = re.compile(rf"<{_TAG}>|\[THINK\]|<\|channel\|>analysis", re.IGNORECASE)
_REASONING_END = re.compile(rf"</{_TAG}>|\[/THINK\]|<\|channel\|>final<\|message\|>", re.IGNORECASE)
_DECORATION = r"""[\s*_`"']*+"""
_ONE_WORD = re.compile(
    rf"(?:```(?:json|text)\b)?{_DECORATION}(?:(?:verdict|answer){_DECORATION}:{_DECORATION})?"
    rf"(true|false|unknown){_DECORATION}[.!]?{_DECORATION}",
    re.IGNORECASE | re.ASCII,
)
_OBJECT_START = re.compile(r'\{\s*"')
# Each failed attempt may read to the end of the reply.
_MOST_BROKEN_OBJECTS = 200
_SHORT_REPLY = 200


def parse_verdict(reply: object) -> Verdict | None:
    """The verdict in JSON, fenced JSON or a lone word, after any reasoning block.

    None means unparsable: no verdict, or two that differ. It is never the same thing as "unknown".
    """
    if not isinstance(reply, str):
        return None
    return _parse_short(reply) if len(reply) <= _SHORT_REPLY else _parse(reply)


def without_reasoning(reply: str) -> str:
    """What follows the last reasoning block; nothing when the reasoning never ended."""
    reply = reply.lstrip("\ufeff").strip()
    if _is_one_object(reply):  # Its strings may quote a tag.
        return reply
    # Some chat templates put the opening tag in the prompt, so only the closing one is required.
    answer = _REASONING_END.split(reply)[-1].strip()
    return "" if _REASONING_START.search(answer) and not _is_one_object(answer) else answer


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """Each outermost JSON object in the text, bare, fenced or amid prose, with its keys in lower case."""
    position = broken = 0
    while broken < _MOST_BROKEN_OBJECTS and (start := _OBJECT_START.search(text, position)):
        try:
            found, position = _DECODER.raw_decode(text, start.start())
            yield found
        except (ValueError, RecursionError) as error:
            position = max(getattr(error, "pos", 0), start.end())
            broken += 1


def _parse(reply: str) -> Verdict | None:
    answer = without_reasoning(reply)
    if word := _ONE_WORD.fullmatch(answer):
        return _BY_WORD[word[1].lower()]
    stated = {_as_verdict(found["verdict"]) for found in json_objects(answer) if "verdict" in found}
    return stated.pop() if len(stated) == 1 else None


_parse_short = lru_cache(maxsize=4096)(_parse)


def _as_verdict(value: object) -> Verdict | None:
    return _BY_WORD.get(str(value).strip().lower()) if isinstance(value, str | bool) else None


def _is_one_object(text: str) -> bool:
    try:
        return text.startswith("{") and isinstance(_DECODER.decode(text), dict)
    except (ValueError, RecursionError):
        return False


def _fold_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key given two values keeps neither."""
    folded: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower()
        folded[name] = value if folded.get(name, value) == value else None
    return folded


# Models put raw line breaks inside strings.
_DECODER = json.JSONDecoder(object_pairs_hook=_fold_keys, strict=False)
