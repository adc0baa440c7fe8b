"""The three identities of a dataset. Stored runs depend on these exact schemes."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from auditor.core.facts import Claim, Fact


def fingerprint(document: Any) -> str:
    text = json.dumps(document, sort_keys=True, ensure_ascii=False)
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def label_fingerprint(facts: Iterable[Fact]) -> str:
    words = {True: "true", False: "false", None: "null"}
    return fingerprint(sorted((fact.claim.id, words[fact.label]) for fact in facts))


def claim_fingerprint(facts: Iterable[Fact]) -> str:
    return fingerprint(sorted((fact.claim.id, *question(fact.claim)) for fact in facts))


QUESTION_FIELDS = ("claim", "relation", "subject", "value", "tense", "repo", "rev")


def question(claim: Claim) -> tuple[str, ...]:
    """What is asked, in the order of QUESTION_FIELDS."""
    subject = (claim.subject or "").replace("\\", "/")
    return claim.text, claim.relation or "", subject, claim.value or "", claim.tense, claim.repo or "", claim.rev or ""
