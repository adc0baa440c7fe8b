"""The three identities of a dataset. Stored runs depend on these exact schemes."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable
from typing import Any

from auditor.answers.boolean import BOOLEAN
from auditor.core.facts import Claim, Fact


def fingerprint(document: Any) -> str:
    text = json.dumps(document, sort_keys=True, ensure_ascii=False, check_circular=False)
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def label_fingerprint(facts: Iterable[Fact]) -> str:
    return fingerprint(sorted((fact.claim.id, BOOLEAN.show(fact.label)) for fact in facts))


def claim_fingerprint(facts: Iterable[Fact]) -> str:
    return fingerprint(sorted((fact.claim.id, *question(fact.claim)) for fact in facts))


QUESTION_FIELDS = ("claim", "relation", "subject", "value", "tense", "repo", "rev")


def question(claim: Claim) -> tuple[str, ...]:
    """What is asked, in the order of QUESTION_FIELDS."""
    text, subject, value = claim.text, (claim.subject or "").replace("\\", "/"), claim.value or ""
    if not (text.isascii() and subject.isascii() and value.isascii()) or "\r" in text or "\r" in value:
        text, subject, value = map(_as_typed, (text, subject, value))
    return text, claim.relation or "", subject, value, claim.tense, claim.repo or "", claim.rev or ""


def _as_typed(text: str) -> str:
    """Saving a file on another system may change its line ends and how accents are stored. Neither is a rewording."""
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
