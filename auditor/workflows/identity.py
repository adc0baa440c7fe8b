"""Identify a dataset, and compare two."""

from collections import Counter

import msgspec

from auditor.core.errors import AuditError, abridge
from auditor.core.facts import Fact
from auditor.datasets.dataset import Dataset
from auditor.datasets.fingerprints import QUESTION_FIELDS, question
from auditor.results.identity import DiffOutput, FieldChange, FingerprintOutput, ListedFact, Relabelling, Rewording


def fingerprint(dataset: Dataset) -> FingerprintOutput:
    identity = msgspec.structs.asdict(dataset.identify())
    return FingerprintOutput(**identity, commit=dataset.pinned_commit, ancestors=dataset.ancestors)


def diff(old: Dataset, new: Dataset) -> DiffOutput:
    before, after = facts_by_id(old), facts_by_id(new)
    pairs = [(before[key], fact) for key, fact in after.items() if key in before]
    added = [_listed(fact) for key, fact in after.items() if key not in before]
    removed = [_listed(fact) for key, fact in before.items() if key not in after]
    relabelled = [
        Relabelling(now.id, now.claim.text, was.label, now.label) for was, now in pairs if was.label != now.label
    ]
    reworded = [_rewording(was, now) for was, now in pairs if question(was.claim) != question(now.claim)]
    return DiffOutput(
        old=old.identify(),
        new=new.identify(),
        same=not (added or removed or relabelled or reworded),
        added=added,
        removed=removed,
        relabelled=relabelled,
        reworded=reworded,
    )


def facts_by_id(dataset: Dataset) -> dict[str, Fact]:
    """For work that joins on ids, and so cannot go on when one is used twice."""
    facts = {fact.id: fact for fact in dataset.facts}
    if len(facts) < len(dataset.facts):
        repeated = [key for key, count in Counter(fact.id for fact in dataset.facts).items() if count > 1]
        raise AuditError(f"{dataset.name}: these ids are used more than once: {abridge(repeated)}")
    return facts


def _listed(fact: Fact) -> ListedFact:
    return ListedFact(fact.id, fact.claim.text, fact.label)


def _rewording(was: Fact, now: Fact) -> Rewording:
    values = zip(QUESTION_FIELDS, question(was.claim), question(now.claim), strict=True)
    fields = {field: FieldChange(before, after) for field, before, after in values if before != after}
    return Rewording(now.id, was.claim.text, now.claim.text, fields)
