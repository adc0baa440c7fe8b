"""`audit suspects --reviewer`: a model reads items with their keys. Its opinion is recorded, and changes no label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from auditor.core.errors import AuditError, abridge, counted
from auditor.core.rows import Row
from auditor.datasets.fingerprints import fingerprint
from auditor.files.cache_folder import cache_folder
from auditor.judging.key_review import REPLY_SCHEMA, messages, quotes, read_review, rival_of
from auditor.models.options import EndpointOptions
from auditor.results.calls import TrialStatus
from auditor.results.rescore import Unit
from auditor.results.suspects import Fault, LooksLike, Review, Reviewing, ReviewStatus, Suspect, SuspectsOutput
from auditor.runs.folder import JournalLine, RunFolder
from auditor.runs.plan import Job, Trial
from auditor.runs.runner import Progress, Warn, estimate_calls, make_calls
from auditor.scoring.join import Labelled
from auditor.scoring.suspects import suspect_of

_KIND = "reviews"
_ARM = "with-key"
_SET_ASIDE = {
    ReviewStatus.MISQUOTED: "named a fault without quoting the item",
    ReviewStatus.UNREADABLE: "could not be read (try --json-mode schema)",
    ReviewStatus.CUT_OFF: "had the prompt or the reply cut off (see --max-tokens and --context-window)",
    ReviewStatus.UNANSWERED: "got no reply",
}
_NO_SUBJECT = "The reviewer sees each claim alone. It cannot check one about a repository: `audit validate` does that."

_Opinion = tuple[Review | None, ReviewStatus]


@dataclass(frozen=True)
class Reviewer:
    endpoint: EndpointOptions
    # Where its calls are kept.
    journal: Path | None = None
    dry_run: bool = False
    progress: Progress | None = None
    warn: Warn | None = None


def reviewer_of(
    endpoint: EndpointOptions,
    journal: Path | None,
    dry_run: bool,
    progress: Progress | None = None,
    warn: Warn | None = None,
) -> Reviewer | None:
    if len(endpoint.models) > 1:
        raise AuditError("name one model with --reviewer")
    if not endpoint.models and (journal or dry_run or endpoint != EndpointOptions()):
        raise AuditError("--dry-run, --journal and the options of a model service need --reviewer MODEL")
    return Reviewer(endpoint, journal, dry_run, progress, warn) if endpoint.models else None


def review_keys(
    result: SuspectsOutput, current: Labelled, reviewer: Reviewer, sheet: Path | None, top: int | None, every_item: bool
) -> None:
    """Give each suspect its review. With `every_item`, the suspects are those that the reviewer finds fault with."""
    keyed = [fact for fact in current.facts.values() if fact.accepted]
    if not keyed:
        raise AuditError(f"{current.dataset.name} holds no key to review")
    facts = keyed if every_item else [current.facts[each.id] for each in result.suspects]
    result.reviewer = summary = Reviewing(model=reviewer.endpoint.models[0], items=len(facts))
    if current.unit is Unit.FACT:
        result.notices.append(_NO_SUBJECT)
    job, keys = _job(facts, reviewer.endpoint)
    journal = reviewer.journal or _usual_journal(current, reviewer.endpoint, sheet)
    if reviewer.dry_run:
        summary.estimate = estimate_calls(job, journal)
        result.warnings += summary.estimate.warnings or ()
    if reviewer.dry_run or not facts:
        return
    summary.run = make_calls(job, journal, reviewer.progress, reviewer.warn)
    result.warnings += summary.run.warnings
    rows = {row["id"]: row for row in RunFolder.open(journal).trials() if row["model"] == summary.model}
    opinions = [_opinion(fact, rows.get(key)) for fact, key in zip(facts, keys, strict=True)]
    counts = Counter(status for _, status in opinions)
    summary.statuses = {status: counts[status] for status in ReviewStatus}
    if lost := [f"{counts[status]} {why}" for status, why in _SET_ASIDE.items() if counts[status]]:
        result.notices.append(f"Not all of the {counted(len(facts), 'review')} can be used: {'; '.join(lost)}.")
    passed = [(fact, own) for fact, (own, _) in zip(facts, opinions, strict=True) if own and own.fault is Fault.NONE]
    if torn := [fact.id for fact, review in passed if rival_of(fact, review) is not None]:
        result.notices.append(
            f"In {counted(len(torn), 'review')} the reviewer names no fault, yet its own answer is not the key: "
            f"{abridge(torn)}."
        )
    if every_item:
        faulted = _faulted(facts, opinions)
        result.checked = counts[ReviewStatus.READ] + counts[ReviewStatus.MISQUOTED]
        result.disputed, result.suspects = len(faulted), faulted[:top]
    else:
        for suspect, opinion in zip(result.suspects, opinions, strict=True):
            suspect.review, suspect.review_status = opinion


def _job(facts: Sequence[Row], endpoint: EndpointOptions) -> tuple[Job, list[str]]:
    """With each fact's trial. That is named by its prompt, so a changed key is read again and a duplicate is not."""
    prompts = list(map(messages, facts))
    keys = list(map(fingerprint, prompts))
    trials = {
        key: Trial(key, endpoint.models[0], _ARM, prompt, fields={"item": fact.id})
        for key, prompt, fact in zip(keys, prompts, facts, strict=True)
    }
    return Job(_KIND, list(trials.values()), endpoint, {}, _is_readable, REPLY_SCHEMA), keys


def _is_readable(_: Trial, reply: str) -> dict[str, object] | None:
    return None if read_review(reply) is None else {}


def _usual_journal(current: Labelled, endpoint: EndpointOptions, sheet: Path | None) -> Path:
    """Beside the sheet, or else in the cache. Whoever looks first, and asks for a sheet afterwards, pays once."""
    name = fingerprint([current.dataset.claim_fingerprint, endpoint.models[0], endpoint.endpoint.base_url])
    cached = cache_folder() / _KIND / name
    beside = sheet and sheet.with_name(f"{sheet.stem}.journal")
    return beside if beside and (beside.exists() or not cached.exists()) else cached


def _opinion(fact: Row, row: JournalLine | None) -> _Opinion:
    if row is None or row["status"] in (TrialStatus.FAILED, TrialStatus.BLOCKED):
        return None, ReviewStatus.UNANSWERED
    if row["status"] == TrialStatus.TRUNCATED:
        return None, ReviewStatus.CUT_OFF
    review = read_review(row["reply"] or "")
    if review is None:
        return None, ReviewStatus.UNREADABLE
    if not quotes(fact, review.quote):
        if review.fault is not Fault.NONE:
            return None, ReviewStatus.MISQUOTED
        review.quote = ""
    return review, ReviewStatus.READ


def _faulted(facts: Sequence[Row], opinions: Sequence[_Opinion]) -> list[Suspect]:
    """Wrong keys first, and otherwise in the dataset's order."""
    suspects = []
    for fact, (review, status) in zip(facts, opinions, strict=True):
        if review and review.fault is not Fault.NONE:
            suspect = suspect_of(fact, LooksLike.WRONG_KEY if review.fault is Fault.WRONG_KEY else LooksLike.UNCLEAR)
            suspect.proposed, suspect.review, suspect.review_status = rival_of(fact, review), review, status
            suspects.append(suspect)
    return sorted(suspects, key=lambda each: each.looks_like is not LooksLike.WRONG_KEY)
