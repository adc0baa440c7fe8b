"""The three identities of a dataset. Stored runs depend on these exact schemes."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from auditor.answers.base import show_answer
from auditor.answers.boolean import BOOLEAN
from auditor.answers.choice import letter
from auditor.core.rows import Claim, Key, Row
from auditor.datasets.cells import cell_list
from auditor.datasets.fields import cell_text
from auditor.datasets.table import fold

_as_json = json.JSONEncoder(sort_keys=True, ensure_ascii=False, check_circular=False).encode
_BATCH = 1_000


def fingerprint(document: Any) -> str:
    digest = hashlib.sha256()
    for piece in _json_pieces(document):
        digest.update(piece.encode(errors="surrogatepass"))
    return digest.hexdigest()[:16]


def _json_pieces(document: Any) -> Iterator[str]:
    """A long list is never held as one text."""
    if not isinstance(document, list):
        yield _as_json(document)
        return
    yield "["
    for start in range(0, len(document), _BATCH):
        yield (", " if start else "") + _as_json(document[start : start + _BATCH])[1:-1]
    yield "]"


def label_fingerprint(facts: Iterable[Row]) -> str:
    return fingerprint(
        sorted((fact.claim.id, *(_key(fact.key) if fact.key else [BOOLEAN.show(fact.label)])) for fact in facts)
    )


def claim_fingerprint(facts: Iterable[Row]) -> str:
    return fingerprint(
        sorted((fact.claim.id, *(_asked(fact.claim) if fact.key else question(fact.claim))) for fact in facts)
    )


def _key(key: Key) -> list[str]:
    return [_as_typed(show_answer(answer)) for answer in sorted(key.accepted)] or ["null"]


def _asked(claim: Claim) -> list[str]:
    return [_as_typed(text.strip()) for text in (claim.text, claim.context or "", *claim.choices)]


QUESTION_FIELDS = ("claim", "relation", "subject", "value", "tense", "repo", "rev")


def question(claim: Claim) -> tuple[str, ...]:
    """What is asked, in the order of QUESTION_FIELDS."""
    text, subject, value = claim.text, (claim.subject or "").replace("\\", "/"), claim.value or ""
    if not (text.isascii() and subject.isascii() and value.isascii()) or "\r" in text or "\r" in value:
        text, subject, value = map(_as_typed, (text, subject, value))
    return text, claim.relation or "", subject, value, claim.tense, claim.repo or "", claim.rev or ""


def differences(old: Claim, new: Claim) -> dict[str, tuple[str, str]]:
    """Each part of what is asked that has changed, before and after. A saved answer to the old is none to the new."""
    if old == new:
        return {}
    names = (*QUESTION_FIELDS, "choices", "context")
    parts = zip(names, (*question(old), *_shown_with(old)), (*question(new), *_shown_with(new)), strict=True)
    return {name: (before, after) for name, before, after in parts if before != after}


def wording(text: str, choices: Sequence[str] = (), context: str | None = None) -> tuple[str, ...]:
    """The same for two copies of an item, whatever their spacing or the order of their choices."""
    return spaced(text), spaced(context or ""), *sorted(map(spaced, choices))


def spaced(text: str) -> str:
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join((text if text.isascii() else unicodedata.normalize("NFC", text)).split())


def _shown_with(claim: Claim) -> tuple[str, str]:
    """The choices and the passage. A fact keeps them among its other columns."""
    others = {fold(name): cell for name, cell in claim.extra.items()}
    choices = claim.choices or cell_list(others.get("choices") or others.get("options")) or ()
    context = claim.context or others.get("context") or others.get("passage")
    listed = " | ".join(f"({letter(at)}) {cell_text(choice) or ''}" for at, choice in enumerate(choices))
    return _as_typed(listed), _as_typed(cell_text(context) or "")


def _as_typed(text: str) -> str:
    """Saving a file on another system may change its line ends and how accents are stored. Neither is a rewording."""
    if text.isascii() and "\r" not in text:
        return text
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
