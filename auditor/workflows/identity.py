"""Identify a dataset, and compare two."""

from collections import Counter

from auditor.core.documents import document
from auditor.core.errors import AuditError, abridge
from auditor.core.facts import Document, Fact
from auditor.datasets.dataset import Dataset
from auditor.datasets.fingerprints import QUESTION_FIELDS, question


def fingerprint(dataset: Dataset) -> Document:
    return document("fingerprint", **dataset.identity(), commit=dataset.pinned_commit, ancestors=dataset.ancestors)


def diff(old: Dataset, new: Dataset) -> Document:
    before, after = facts_by_id(old), facts_by_id(new)
    pairs = [(before[key], fact) for key, fact in after.items() if key in before]
    changes = {
        "added": [_summary(fact) for key, fact in after.items() if key not in before],
        "removed": [_summary(fact) for key, fact in before.items() if key not in after],
        "relabelled": [
            {"id": now.id, "claim": now.claim.text, "before": was.label, "after": now.label}
            for was, now in pairs
            if was.label != now.label
        ],
        "reworded": [_rewording(was, now) for was, now in pairs if question(was.claim) != question(now.claim)],
    }
    return document("diff", old=old.identity(), new=new.identity(), same=not any(changes.values()), **changes)


def facts_by_id(dataset: Dataset) -> dict[str, Fact]:
    """For work that joins on ids, and so cannot go on when one is used twice."""
    facts = {fact.id: fact for fact in dataset.facts}
    if len(facts) < len(dataset.facts):
        repeated = [key for key, count in Counter(fact.id for fact in dataset.facts).items() if count > 1]
        raise AuditError(f"{dataset.name}: these ids are used more than once: {abridge(repeated)}")
    return facts


def _summary(fact: Fact) -> Document:
    return {"id": fact.id, "claim": fact.claim.text, "label": fact.label}


def _rewording(was: Fact, now: Fact) -> Document:
    values = zip(QUESTION_FIELDS, question(was.claim), question(now.claim), strict=True)
    fields = {field: {"before": before, "after": after} for field, before, after in values if before != after}
    return {"id": now.id, "before": was.claim.text, "after": now.claim.text, "fields": fields}
