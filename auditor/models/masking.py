"""Keeping keys out of what is stored or shown."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import unquote

HIDDEN = "[hidden]"
# Local servers take placeholders such as "none" for a key; masking those would damage replies.
_SHORTEST_SECRET = 8
# Azure's, which is a date that a reply may well hold.
_PUBLIC_PARAMETERS = ("api-version",)
_ENTITIES = {"&": "amp", '"': "quot", "'": "apos", "<": "lt", ">": "gt"}
_SECRET_NAME = re.compile(
    r"(?:key|(?<!os_)(?<!stop_)token|secret|passw(?:or)?d|auth(?:orization)?|credential|cookie|signature)s?$", re.I
)
_SECRET_VALUE = re.compile(r"(?:Bearer |Basic |sk-|hf_|gsk_|AIza)\S{8,}$|\w+://\S*(?:@|(?i:key|token|sig)=)")


def without_secrets(value: Any, name: str = "") -> Any:
    """A request body, with whatever is named or spelt like a key hidden, at any depth."""
    if isinstance(value, Mapping):
        return {key: without_secrets(each, _inner_name(name, key)) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [without_secrets(each, name) for each in value]
    return HIDDEN if any(secrets_in(value, name)) else value


def secrets_in(value: Any, name: str = "") -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, each in value.items():
            yield from secrets_in(each, _inner_name(name, key))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from secrets_in(each, name)
    elif isinstance(value, str) and (_SECRET_NAME.search(name) or _SECRET_VALUE.match(value)):
        yield from (value, value.rpartition(" ")[2])  # A server may echo a token without its "Bearer".


def _inner_name(outer: str, key: object) -> str:
    """All that stands under `credentials` is secret."""
    return outer if _SECRET_NAME.search(outer) else str(key)


class Mask:
    """Servers echo keys in their errors: whole or alone, and escaped for JSON, HTML or a URL."""

    def __init__(self, keys: Iterable[str], query: str) -> None:
        pairs = [pair.partition("=") for pair in query.split("&")]
        private = [(name + equals + value, value) for name, equals, value in pairs if name not in _PUBLIC_PARAMETERS]
        secrets = {*keys, *(unquote(text) for text in (query, *(text for pair in private for text in pair)))}
        longest_first = sorted((text for text in secrets if len(text) >= _SHORTEST_SECRET), key=len, reverse=True)
        spellings = "|".join("".join(map(_spellings, secret)) for secret in longest_first)
        self._pattern = re.compile(spellings) if spellings else None

    def __call__(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, text) if self._pattern else text


def _spellings(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    in_url = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode(errors="replace"))
    escapes = [in_url, rf"\\{{1,4}}u{code:04x}", f"&#0*{code};", f"&#x0*{code:x};"]
    if character in _ENTITIES:
        escapes.append(rf"(?:&|\\{{1,4}}u0026){_ENTITIES[character]};")
    itself = "[+ ]" if character in "+ " else rf"\\{{0,3}}{re.escape(character)}"
    return f"(?i:{'|'.join([*escapes, itself])})"
