"""Token counts without a tokenizer, and prompts that a server cut without saying so."""

import json
import re
from collections.abc import Sequence

from auditor.models.options import Message

# Byte-pair tokenizers first split text into pieces like these, and spend at least about one token on each.
_PIECE = re.compile(r"[^\r\n\w]?[^\W\d_]+|_[^\W\d_]+|\d{1,3}| ?[^\s\w]+[\r\n]*|\s+|_+")
# Thai to Khmer, kana and Han put no space between words, and no tokenizer fits more than about four signs in a token.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{4}")
_TOKENS_PER_PIECE = 1.25
_TOKENS_PER_EXTRA_BYTE = 0.25
_TOKENS_PER_MESSAGE = 6
_SURELY_SHORT = 0.75
_SMALLEST_USUAL_CONTEXT = 2048
_MOST_KEPT = 8
_FEWEST_LETTERS_PER_TOKEN = 2.5
_LONGEST_WORD = 16
# An unknown server may report a placeholder instead of a count; no real context is this small.
_SMALLEST_BELIEVABLE_CUT = 1000


def estimate_tokens(messages: Sequence[Message], tools: object = None) -> int:
    text = _text(messages) + (json.dumps(tools, ensure_ascii=False) if tools else "")
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    body = len(_PIECE.findall(text)) * _TOKENS_PER_PIECE + extra_bytes * _TOKENS_PER_EXTRA_BYTE
    return round(body) + _TOKENS_PER_MESSAGE * len(messages)


def cut_prompt(
    messages: Sequence[Message], read: int | None, context_window: int | None, is_ollama: bool
) -> str | None:
    """Why the prompt looks cut, given how many tokens the server says it read; None when it looks whole."""
    if not read:
        return None
    if context_window and read >= context_window:
        return f"the prompt filled the context window of {context_window} tokens"
    if not is_ollama and read < _SMALLEST_BELIEVABLE_CUT:
        return None
    text = _text(messages)
    fewest = len(_PIECE.findall(text)) + (0 if text.isascii() else len(_UNSPACED.findall(text)))
    if read < fewest * _SURELY_SHORT:
        return f"the server read {read} tokens of a prompt of at least {fewest}"
    if is_ollama and not context_window and read >= _SMALLEST_USUAL_CONTEXT and read.bit_count() == 1:
        return f"the server read exactly {read} tokens, the size of a context window"
    # Since 0.30.11, Ollama cuts a prompt that overflows to half the window, plus half of the few tokens that it keeps.
    window = context_window or (1 << read.bit_length() if is_ollama and 2 * read >= _SMALLEST_USUAL_CONTEXT else 0)
    if window and 0 < read - window // 2 <= _MOST_KEPT // 2 and _most_tokens(text) >= window:
        return f"the server read {read} tokens, half of a context window of {window}"
    return None


def _most_tokens(text: str) -> float:
    """More than any tokenizer needs. It tells a whole prompt that happens to fill half a window from a cut one."""
    return sum(
        max(1, len(piece) / _FEWEST_LETTERS_PER_TOKEN)
        if piece.isascii() and len(piece) <= _LONGEST_WORD
        else len(piece.encode(errors="replace"))
        for piece in _PIECE.findall(text)
    )


def _text(messages: Sequence[Message]) -> str:
    return "\n".join(content_text(message.get("content")) for message in messages)


def content_text(content: object) -> str:
    """A message's content, which is text, null or a list of parts."""
    if isinstance(content, list):
        parts = [part for part in content if isinstance(part, dict) and part.get("type", "text") == "text"]
        return "".join(content_text(part.get("text")) for part in parts)
    return content if isinstance(content, str) else ""
