"""Identify a dataset, and compare two."""

from collections import Counter

import msgspec

from auditor.answers.base import show_answer
from auditor.answers.choice import answer_texts
from auditor.core.errors import AuditError, abridge
from auditor.core.facts import Answer, Fact
from auditor.datasets.dataset import Dataset
from auditor.datasets.fingerprints import differences
from auditor.datasets.ids import respelt_ids
from auditor.results.identity import DiffOutput, FieldChange, FingerprintOutput, ListedFact, Relabelling, Rewording


def fingerprint(dataset: Dataset) -> FingerprintOutput:
    identity = msgspec.structs.asdict(dataset.identify())
    return FingerprintOutput(**identity, commit=dataset.pinned_commit, ancestors=dataset.ancestors)


def diff(old: Dataset, new: Dataset) -> DiffOutput:
    before, after = facts_by_id(old), facts_by_id(new)
    respelt = respelt_ids(before, after)
    before = {respelt.get(key, key): fact for key, fact in before.items()}
    pairs = [(before[key], fact) for key, fact in after.items() if key in before]
    added = [_listed(fact) for key, fact in after.items() if key not in before]
    removed = [_listed(fact) for key, fact in before.items() if key not in after]
    relabelled = [
        Relabelling(now.id, now.claim.text, _key(was), _key(now)) for was, now in pairs if _is_relabelled(was, now)
    ]
    reworded = [rewording for was, now in pairs if (rewording := _rewording(was, now)).fields]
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


def _key(fact: Fact) -> Answer | None:
    return " | ".join(map(show_answer, fact.accepted)) if len(fact.accepted) > 1 else fact.answer


def _is_relabelled(was: Fact, now: Fact) -> bool:
    """A key that follows its choice to another place is the same key."""
    if was.claim.choices != now.claim.choices and sorted(was.claim.choices) == sorted(now.claim.choices):
        return set(answer_texts(was)) != set(answer_texts(now))
    return was.accepted != now.accepted and set(was.accepted) != set(now.accepted)


def _listed(fact: Fact) -> ListedFact:
    return ListedFact(fact.id, fact.claim.text, _key(fact))


def _rewording(was: Fact, now: Fact) -> Rewording:
    fields = {name: FieldChange(*values) for name, values in differences(was.claim, now.claim).items()}
    return Rewording(now.id, was.claim.text, now.claim.text, fields)
