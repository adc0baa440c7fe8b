"""Servers echo keys in their errors: whole or alone, and escaped for JSON, HTML or a URL."""

import re
from urllib.parse import unquote

HIDDEN = "[hidden]"
# Local servers take placeholders such as "none" for a key; masking those would damage replies.
_SHORTEST_SECRET = 8
# Azure's, which is a date that a reply may well hold.
_PUBLIC_PARAMETERS = ("api-version",)
_ENTITIES = {"&": "amp", '"': "quot", "'": "apos", "<": "lt", ">": "gt"}


class Mask:
    def __init__(self, key: str | None, query: str) -> None:
        pairs = [pair.partition("=") for pair in query.split("&")]
        private = [(name + equals + value, value) for name, equals, value in pairs if name not in _PUBLIC_PARAMETERS]
        secrets = {key or "", *(unquote(text) for text in (query, *(text for pair in private for text in pair)))}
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
