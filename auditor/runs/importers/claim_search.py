"""Finding a dataset's claims in the prompts of a log."""

import html
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

# A name goes on: `os` is not asked in a prompt about `os.path`, nor `a.py` in one about `lib/a.py`.
_NAME_CONTINUES = re.compile(r"[./-]?\w")
_FIRST_UNSPACED_SCRIPT = "\u0e00"
_WORD = re.compile(r"\w+")


class ClaimFinder:
    """Each claim is filed under its rarest word, so a prompt is never compared with the whole dataset."""

    def __init__(self, claims: Mapping[str, str]) -> None:
        self._ids: dict[str, set[str]] = {}
        for key, text in claims.items():
            self._ids.setdefault(plain(text), set()).add(key)
        counts = Counter(word for claim in self._ids for word in set(_WORD.findall(claim)))
        self._by_word: dict[str, list[str]] = {}
        for claim in self._ids:
            rarest = min(_WORD.findall(claim), key=counts.__getitem__, default="")
            self._by_word.setdefault(rarest, []).append(claim)

    def exactly(self, texts: Iterable[str]) -> set[str]:
        """The ids of the facts whose claim is one of these texts."""
        return {key for text in texts for key in self._ids.get(plain(text), ())}

    def within(self, messages: Sequence[str]) -> set[str]:
        """The ids of the facts whose claim is quoted, and not merely as part of a longer one."""
        found = self.quoted(messages)
        return self.exactly(claim for claim in found if sum(claim in other for other in found) == 1)

    def quoted(self, messages: Iterable[str]) -> set[str]:
        """The claims, as `plain` gives them, that stand in any of these."""
        return {
            claim
            for message in set(map(plain, messages))
            for word in set(_WORD.findall(message))
            for claim in self._by_word.get(word, ())
            if claim in message and _holds(message, claim)
        }


def plain(text: str) -> str:
    return " ".join((text if text.isascii() else unicodedata.normalize("NFC", text)).split())


def asks(message: str, claim: str) -> bool:
    """Templates may escape the claim as JSON or HTML."""
    if _holds(message, claim):
        return True
    forms = claim, json.dumps(claim)[1:-1], json.dumps(claim, ensure_ascii=False)[1:-1]
    return any(_holds(plain(text), plain(form)) for text in {message, html.unescape(message)} for form in set(forms))


def _holds(message: str, claim: str) -> bool:
    start = message.find(claim)
    while start >= 0:
        end = start + len(claim)
        before, after = message[max(0, start - 2) : start][::-1], message[end : end + 2]
        if not _joined(claim[:1], before) and not _joined(claim[-1:], after):
            return True
        start = message.find(claim, start + 1)
    return False


def _joined(edge: str, neighbours: str) -> bool:
    """Whether the claim's first or last word is only part of a longer name in the prompt."""
    spaced = max(edge + neighbours[:1], default="") < _FIRST_UNSPACED_SCRIPT
    return spaced and (edge.isalnum() or edge == "_") and bool(_NAME_CONTINUES.match(neighbours))
