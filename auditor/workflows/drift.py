"""`audit drift`: the commit that changed each fact between two revisions."""

from typing import TYPE_CHECKING, NamedTuple

from msgspec import UNSET

from auditor.core.errors import AuditError
from auditor.core.observations import CONFIRMED, UNVERIFIABLE, Observation, Outcome, Reason, Unknowable, status_of
from auditor.core.rows import Kind, Row
from auditor.engine.engine import Progress
from auditor.engine.past import stamped
from auditor.engine.planned_facts import PlannedFacts
from auditor.engine.repositories import Repositories
from auditor.engine.setting import Place
from auditor.quality.waivers import Waivers
from auditor.results.code import CITED, ReferenceDrift, ReferenceStatus
from auditor.results.drift import DriftedFact, DriftOutput, Flip, commit_text
from auditor.results.findings import witness_lines
from auditor.rules.plan import Check
from auditor.rules.runner import run_rules
from auditor.workflows.subject import Workspace
from auditor.workflows.verdicts import weigh_label

if TYPE_CHECKING:
    from auditor.checks.cited_rows import Cited

_NO_CAUSE = "no one commit is known to be the cause: the history is shallow, damaged or unrelated"


class Staleness(NamedTuple):
    phrase: str
    # The commit that made the label wrong.
    since: str | None = None


def find_drift(workspace: Workspace, to: str, progress: Progress | None = None) -> DriftOutput:
    if workspace.options.is_uncommitted:
        raise AuditError("drift compares two commits, so it cannot go with --worktree or --staged")
    if workspace.opened.kind is not Kind.FACTS:
        return _reference_drift(workspace, to, progress)
    facts = workspace.opened.dataset.rows
    starts = [workspace.planned.task(fact) for fact in facts]
    repos = dict.fromkeys(place.repo for place, _ in starts)
    targets = {repo: workspace.repositories.engine.observer(repo).repository.resolve(to) for repo in repos}
    ends = [(Place(place.repo, targets[place.repo]), check) for place, check in starts]
    seen = workspace.repositories.engine.observe_all([*starts, *ends], progress)
    changed = [row for row in range(len(facts)) if seen[row].outcome != seen[len(facts) + row].outcome]
    entries = {}
    # Facts about one subject share their walk through history.
    for row in sorted(changed, key=lambda row: facts[row].claim.subject or ""):
        (place, check), before, after = starts[row], seen[row], seen[len(facts) + row]
        flips = _flips(workspace.repositories, place, check, targets[place.repo])
        sides = (stamped(before, place.commit), stamped(after, targets[place.repo]))
        entries[row] = DriftedFact(
            id=facts[row].id,
            claim=facts[row].claim.text,
            label=facts[row].label,
            before=before.outcome,
            after=after.outcome,
            status=weigh_label(workspace.planned, facts[row], after, ends[row][0])[0],
            reason=after.reason,
            commit=flips[-1].commit if flips else None,
            date=flips[-1].date if flips else None,
            subject=flips[-1].subject if flips else None,
            flips=flips,
            detail=UNSET if flips else _NO_CAUSE,
            witnesses=witness_lines(witness for side in sides for witness in side.witnesses),
        )
        if progress:
            progress(len(entries), len(changed))
    waivers = Waivers(workspace.opened.rules.waivers)
    unknown = [
        fact
        for fact in facts
        if seen[fact.position].outcome == seen[len(facts) + fact.position].outcome == UNVERIFIABLE
    ]
    return DriftOutput(
        ok=not changed
        and all(waivers.reason_for_fact(fact.id, workspace.planned.plans[fact.position].rule) for fact in unknown),
        dataset=workspace.opened.dataset.identify(),
        commit=workspace.repositories.commit,
        to=next(iter(targets.values())) if len(targets) == 1 else to,
        unverifiable=[fact.id for fact in unknown],
        facts=[entries[row] for row in changed],
    )


def _reference_drift(workspace: Workspace, to: str, progress: Progress | None) -> DriftOutput:
    """The rules are run at each row's own commit and at `to`, and what they cite is compared."""
    dataset, later = workspace.opened.dataset, workspace.repositories.at(to)
    first = run_rules(workspace.opened.rules.active(), workspace.subjects(), progress)
    if "references_hold" not in first.called:
        raise AuditError(f"{dataset.name} holds no claims about a repository, so nothing in it can drift")
    last = run_rules(workspace.opened.rules.active(), workspace.subjects(later), progress)
    before, after = (run.remarks.lists.get(CITED, []) for run in (first, last))
    read = {each.row.position for each in before} & {each.row.position for each in after}
    pairs = zip(*([each for each in side if each.row.position in read] for side in (before, after)), strict=True)
    changed = [_drift(old, new) for old, new in pairs if _has_drifted(old, new)]
    unread = list(dict.fromkeys([*first.unchecked, *last.unchecked]))
    return DriftOutput(
        ok=not changed and not unread,
        dataset=dataset.identify(),
        commit=workspace.repositories.commit,
        to=later.commit or to,
        unverifiable=unread,
        facts=[],
        references=changed,
    )


def _has_drifted(before: "Cited", after: "Cited") -> bool:
    """An example that a later file happens to match has not."""
    old, new = before.resolution, after.resolution
    if old.status is new.status:
        return old.status is ReferenceStatus.FOUND and bool(new.misplaced) and not old.misplaced
    was_found = old.status is ReferenceStatus.FOUND and bool(before.citation.path)
    return old.status.is_stale or new.status.is_stale or was_found


def _drift(before: "Cited", after: "Cited") -> ReferenceDrift:
    now = after.resolution
    detail = f"it is now at {now.misplaced.path}:{now.misplaced.line}" if now.misplaced else now.detail
    return ReferenceDrift(
        text=after.citation.text,
        id=after.row.id,
        line=after.line,
        before=before.resolution.status,
        status=now.status,
        commit=now.commit,
        path=now.path,
        detail=detail,
    )


def staleness(planned: PlannedFacts, fact: Row, seen: Observation) -> Staleness | None:
    """For a label that fails now: whether it was right at the pinned commit, and what has changed it since."""
    if not planned.repositories.pinned or fact.claim.rev or seen.reason == Reason.REPO_NOT_FOUND:
        return None
    place, check = planned.task(fact)
    observer = planned.engine.observer(place.repo)
    if not observer.repository.has_history:
        return None
    pinned, tip = (
        observer.repository.store.resolve(planned.repositories.pinned),
        observer.view(place.commit).snapshot.commit,
    )
    if pinned in (None, place.commit) or tip is None:
        return None
    if status_of(fact.label, observer.observe(check, pinned).outcome) != CONFIRMED:
        return None
    if place.commit is None and status_of(fact.label, observer.observe(check, tip).outcome) == CONFIRMED:
        return Staleness("stale since changes that are not yet committed")
    history = observer.repository.subject(tip).history()
    is_later = history is not None and pinned in history.commits
    flips = _flips(planned.repositories, Place(place.repo, pinned), check, tip) if is_later else []
    if not flips:
        return Staleness(f"the label holds at the pinned commit {planned.repositories.pinned[:12]}")
    return Staleness(f"stale since {commit_text(flips[-1])}", flips[-1].commit)


def _flips(repositories: Repositories, start: Place, check: Check, end: str) -> list[Flip]:
    """The commits that changed the outcome, oldest first."""
    observer = repositories.engine.observer(start.repo)
    try:
        return [
            Flip(commit.id, commit.date, commit.subject, Outcome(flip.before), Outcome(flip.after))
            for flip in observer.timeline.between(check, start.commit or end, end)
            for commit in [observer.repository.store.commit(flip.commit)]
        ]
    except Unknowable:
        return []
