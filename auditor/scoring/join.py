"""Whether a log's answers are answers to this dataset's claims. Ids alone do not show it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import compress

from auditor.core.errors import abridge, counted
from auditor.core.facts import Claim, Fact
from auditor.datasets.dataset import Dataset
from auditor.datasets.fingerprints import QUESTION_FIELDS, question
from auditor.results.rescore import JoinMethod
from auditor.runs.importers.log import Log
from auditor.scoring.claim_search import ClaimFinder, asks, plain


@dataclass(frozen=True)
class Labelled:
    """A dataset whose ids are unique."""

    dataset: Dataset
    facts: Mapping[str, Fact]


@dataclass
class Join:
    method: JoinMethod
    # Why the join is unsafe, and the facts concerned.
    problem: str | None = None
    mismatched: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def check_join(log: Log, current: Labelled, baseline: Labelled | None) -> Join:
    """Where the log's ids are its harness's own, they are replaced by those of the facts that it asked."""
    warnings = []
    if not log.ids & current.facts.keys() and _adopt_ids(log, current.facts):
        warnings.append("none of its ids is in the dataset, so its trials were matched by their claims")
    ids = log.ids & current.facts.keys()
    if not ids:
        return Join(
            JoinMethod.ID,
            f"none of its ids ({abridge(sorted(log.ids), 5)}) is in {current.dataset.name} "
            f"({abridge(list(current.facts), 5)}); --log-field COLUMN=id names the field that holds them",
        )
    join = _check_text(log, current)
    unchecked = sorted(ids - {asked[0] for asked in (*log.claims, *log.prompts)})
    if 0 < len(unchecked) < len(ids):  # A failed call may keep no prompt, and has no answer to misplace.
        unchecked = sorted(log.replied_ids().intersection(unchecked))
    if unchecked and not join.problem:
        if log.fingerprints:
            join = _check_fingerprints(log, unchecked, current, baseline)
        else:
            join = Join(JoinMethod.ID)
            which = "its trials" if len(unchecked) == len(ids) else abridge(unchecked)
            warnings.append(
                f"holds no claim, prompt or dataset fingerprint for {which}, so the join is by id alone "
                "and nothing shows that the same questions were asked"
            )
    join.warnings = warnings
    return join


def reworded(old: Labelled, new: Labelled, ids: Iterable[str]) -> list[str]:
    """A field that one of the two lacks, such as `subject`, is not a difference."""
    shared = [name in old.dataset.columns and name in new.dataset.columns for name in QUESTION_FIELDS]
    pairs = ((old.facts[key].claim, new.facts[key].claim) for key in ids if key in old.facts and key in new.facts)
    return [now.id for was, now in pairs if was != now and _differ(was, now, shared)]


def _differ(was: Claim, now: Claim, shared: list[bool]) -> bool:
    fields = compress(zip(question(was), question(now), strict=True), shared)
    return any(old != new and old and new and plain(old) != plain(new) for old, new in fields)


def _check_text(log: Log, current: Labelled) -> Join:
    wrong: dict[str, str] = {}
    for key, text, tense in log.claims:
        if fact := current.facts.get(key):
            if text != fact.claim.text and plain(text) != plain(fact.claim.text):
                wrong[key] = min(text, wrong.get(key, text))
            elif tense and tense != fact.claim.tense and "tense" in current.dataset.columns:
                wrong[key] = f"{text} (tense: {tense})"
    for key, messages in log.prompts:
        if (fact := current.facts.get(key)) and not any(asks(message, fact.claim.text) for message in messages):
            wrong[key] = min(messages[-1], wrong.get(key, messages[-1]))
    method = JoinMethod.CLAIM if log.claims else JoinMethod.PROMPT
    if not wrong:
        return Join(method)
    ids = sorted(wrong)
    problem = (
        f"it asked other claims than {current.dataset.name} holds under {counted(len(ids), 'id')}: {abridge(ids)}. "
        f"For {ids[0]} the log has {wrong[ids[0]][:200]!r} and the dataset has {current.facts[ids[0]].claim.text!r}"
    )
    return Join(method, problem, ids)


def _check_fingerprints(log: Log, ids: list[str], current: Labelled, baseline: Labelled | None) -> Join:
    dataset, method = current.dataset, JoinMethod.FINGERPRINT
    for fingerprint in sorted(log.fingerprints - {dataset.fingerprint}):
        if baseline and fingerprint in (baseline.dataset.fingerprint, *baseline.dataset.ancestors):
            method = JoinMethod.BASELINE
            if changed := sorted({*reworded(baseline, current, ids), *(set(ids) - baseline.facts.keys())}):
                source = f"it was run on {baseline.dataset.name}, which asks other claims than {dataset.name}"
                return Join(method, f"{source} under {counted(len(changed), 'id')}: {abridge(changed)}", changed)
        elif fingerprint in dataset.ancestors:
            method = JoinMethod.LINEAGE
        else:
            problem = (
                f"it was run on the dataset {fingerprint}, which is neither {dataset.name} ({dataset.fingerprint}) "
                f"nor an ancestor of it, so the same ids may ask other claims: {abridge(ids)}. "
                "If only labels differ, pass the dataset of the run as --baseline"
            )
            return Join(JoinMethod.FINGERPRINT, problem, ids)
    return Join(method)


def _adopt_ids(log: Log, facts: Mapping[str, Fact]) -> bool:
    finder = ClaimFinder(facts)
    claimed = [(key, finder.exactly([text])) for key, text, _ in log.claims]
    quoted = {messages: finder.exactly(messages) or finder.within(messages) for _, messages in log.prompts}
    prompts_of: dict[str, set[tuple[str, ...]]] = {}
    for key, messages in log.prompts:
        prompts_of.setdefault(key, set()).add(messages)
    # A claim in the prompts of different questions is a worked example.
    questions = set(map(frozenset, prompts_of.values()))
    uses = Counter(match for own in questions for match in set().union(*(quoted[messages] for messages in own)))
    claimed += ((key, {match for match in quoted[messages] if uses[match] == 1}) for key, messages in log.prompts)
    candidates: dict[str, set[str]] = {}
    for key, matches in claimed:
        candidates.setdefault(key, set()).update(matches)
    new = {key: found.pop() for key, found in candidates.items() if len(found) == 1}
    log.rename(new)
    return bool(new)
