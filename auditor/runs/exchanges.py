"""What was said in one trial, and the file in which a run folder keeps each distinct prompt once.

`prompts.jsonl` is append-only. Each line ties the `keys` of some trials to a `prompt_id`, and the first line of each
prompt also holds its `messages` and any `tools`. A folder made before this file existed gains it when it is resumed.
"""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from auditor.core.errors import AuditError
from auditor.core.rows import Record
from auditor.models.reply import dig
from auditor.models.tokens import content_text
from auditor.results.transcripts import Turn
from auditor.runs.folder import PROMPTS, JournalLine

_OUR_START = re.compile(rb'\{"prompt_id": ?"[0-9a-f]{16}", ?"keys"')


class Exchange(NamedTuple):
    # Empty when the log does not keep the prompt.
    prompt: tuple[Turn, ...] = ()
    reply: str | None = None
    reasoning: str | None = None
    error: str | None = None
    # Each as `name(arguments)`.
    tool_calls: tuple[str, ...] = ()


class PromptLine(msgspec.Struct, omit_defaults=True):
    prompt_id: str
    keys: list[str]
    messages: Sequence[Mapping[str, Any]] | None = None
    tools: Any = None


def turns(prompt: object) -> tuple[Turn, ...]:
    """From text, from chat messages, or from their JSON."""
    if isinstance(prompt, str):
        messages = _as_messages(prompt)
        return turns(messages) if messages else (Turn("user", prompt),) if prompt else ()
    if not isinstance(prompt, list | tuple):
        return () if prompt is None else (Turn("user", _as_text(prompt)),)
    return tuple(_turn(each) if isinstance(each, Mapping) else Turn("user", _as_text(each)) for each in prompt)


def call_texts(calls: object) -> tuple[str, ...]:
    """OpenAI nests a call's name and arguments under `function`; Inspect AI has the name there."""
    texts = []
    for call in calls if isinstance(calls, list) else ():
        function = dig(call, "function")
        name = dig(function, "name") or function or dig(call, "name")
        texts.append(f"{name}({_as_text(dig(function, 'arguments') or dig(call, 'arguments') or '')})")
    return tuple(texts)


def stored_prompts(folder: Path) -> dict[str, tuple[Turn, ...]]:
    """By the key of each trial."""
    by_id: dict[str, tuple[Turn, ...]] = {}
    by_key = {}
    for line in prompt_lines(folder):
        if line.messages is not None:
            offered = [Turn("tools", _as_text(line.tools))] if line.tools else []
            by_id[line.prompt_id] = (*offered, *turns(line.messages))
        by_key.update(dict.fromkeys(line.keys, by_id.get(line.prompt_id, ())))
    return by_key


def exchange_of(row: JournalLine, prompts: Mapping[str, tuple[Turn, ...]]) -> Exchange:
    said = (None if row.get(name) is None else _as_text(row[name]) for name in ("reply", "reasoning", "error"))
    return Exchange(prompts.get(row["key"], ()), next(said), next(said), next(said), call_texts(row.get("tool_calls")))


def prompt_lines(folder: Path) -> Iterator[PromptLine]:
    """A line that cannot be read is passed over. No answer depends on it, and resuming writes it again."""
    path, decoder = folder / PROMPTS, msgspec.json.Decoder(PromptLine)
    if not path.is_file():
        return
    try:
        with path.open("rb") as stream:
            for line in stream:
                try:
                    yield decoder.decode(line.removeprefix(codecs.BOM_UTF8))
                except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                    continue
    except OSError as error:
        raise AuditError(f"cannot read {path}: {error.strerror or error}") from error


def is_foreign(path: Path) -> bool:
    """Whether a file of this name is somebody else's, such as the very dataset, and must not be added to."""
    if not path.is_file():
        return path.exists()
    with path.open("rb") as stream:
        head = stream.read(64).removeprefix(codecs.BOM_UTF8)
    return not (_OUR_START.match(head) or b'{"prompt_id":"'.startswith(head))


def missing_lines(folder: Path, wanted: Iterable[PromptLine]) -> Iterator[Record]:
    """As much of each line as the folder does not hold yet."""
    held: set[str] = set()
    tied: set[str] = set()
    for line in prompt_lines(folder):
        if line.messages is not None:
            held.add(line.prompt_id)
        if line.prompt_id in held:
            tied.update(line.keys)
    for line in wanted:
        if keys := [key for key in line.keys if key not in tied]:
            whole = {"messages": line.messages, **({"tools": line.tools} if line.tools else {})}
            yield {"prompt_id": line.prompt_id, "keys": keys, **({} if line.prompt_id in held else whole)}


def _turn(message: Mapping[str, Any]) -> Turn:
    calls = (f"(calls {call})" for call in call_texts(message.get("tool_calls")))
    text = "\n".join(filter(None, (content_text(message.get("content")), *calls)))
    return Turn(str(message.get("role") or "user"), text)


def _as_messages(text: str) -> list[Any] | None:
    if not text.lstrip().startswith("["):
        return None
    try:
        value: list[Any] = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if all(isinstance(each, dict) and "role" in each for each in value) else None


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
