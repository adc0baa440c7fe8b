"""`audit drift`: the commit that changed each fact between two revisions."""

from auditor.core.documents import document
from auditor.core.errors import AuditError
from auditor.core.facts import Document, Fact
from auditor.core.observations import CONFIRMED, UNVERIFIABLE, Observation, Unknowable, status_of
from auditor.engine.engine import Progress
from auditor.engine.past import stamped
from auditor.engine.setting import Place
from auditor.quality.waivers import Waivers
from auditor.rules.plan import Check
from auditor.workflows.subject import Audit


def drift(audit: Audit, to: str, progress: Progress | None = None) -> Document:
    if audit.options.worktree:
        raise AuditError("drift compares two commits, so it cannot go with --worktree")
    facts = audit.dataset.facts
    starts = [audit.own_task(fact) for fact in facts]
    repos = dict.fromkeys(place.repo for place, _ in starts)
    targets = {repo: audit.engine.observer(repo).repository.resolve(to) for repo in repos}
    ends = [(Place(place.repo, targets[place.repo]), check) for place, check in starts]
    seen = audit.engine.observe_all([*starts, *ends], progress)
    changed = [row for row in range(len(facts)) if seen[row].outcome != seen[len(facts) + row].outcome]
    entries = {}
    # Facts about one subject share their walk through history.
    for row in sorted(changed, key=lambda row: facts[row].claim.subject or ""):
        (place, check), before, after = starts[row], seen[row], seen[len(facts) + row]
        entries[row] = {
            "id": facts[row].id,
            "claim": facts[row].claim.text,
            "label": facts[row].label,
            "before": before.outcome,
            "after": after.outcome,
            "reason": after.reason,
            **_cause(audit, place, check, targets[place.repo]),
            "witnesses": [
                witness.to_json()
                for side, commit in ((before, place.commit), (after, targets[place.repo]))
                for witness in stamped(side, commit).witnesses
            ],
        }
        if progress:
            progress(len(entries), len(changed))
    waivers = Waivers(audit.rules.waivers)
    unknown = [fact for fact in facts if seen[fact.row].outcome == seen[len(facts) + fact.row].outcome == UNVERIFIABLE]
    return document(
        "drift",
        ok=not changed and all(waivers.reason_for_fact(fact.id, audit.plans[fact.row].rule) for fact in unknown),
        dataset=audit.dataset.identity(),
        commit=audit.commit,
        to=next(iter(targets.values())) if len(targets) == 1 else to,
        unverifiable=[fact.id for fact in unknown],
        facts=[entries[row] for row in changed],
    )


def staleness(audit: Audit, fact: Fact, seen: Observation) -> Document:
    """For a label that fails now: whether it was right at the pinned commit, and what has changed it since."""
    if not audit.pinned or fact.claim.rev or seen.reason == "repo-not-found":
        return {}
    place, check = audit.own_task(fact)
    observer = audit.engine.observer(place.repo)
    if not observer.repository.has_history:
        return {}
    pinned, tip = observer.repository.store.resolve(audit.pinned), observer.view(place.commit).snapshot.commit
    if pinned in (None, place.commit) or tip is None:
        return {}
    if status_of(fact.label, observer.observe(check, pinned).outcome) != CONFIRMED:
        return {}
    if place.commit is None and status_of(fact.label, observer.observe(check, tip).outcome) == CONFIRMED:
        return {"stale": "stale since changes that are not yet committed"}
    is_later = pinned in observer.repository.history(tip).commits
    cause: Document = _cause(audit, Place(place.repo, pinned), check, tip) if is_later else {"commit": None}
    if cause["commit"] is None:
        return {"stale": f"the label holds at the pinned commit {audit.pinned[:12]}"}
    return {
        "stale": f"stale since {cause['commit'][:7]} ({cause['date'][:10]}, {cause['subject']})",
        "stale_since": cause["commit"],
    }


def _cause(audit: Audit, start: Place, check: Check, end: str) -> Document:
    """The last commit that changed the outcome, and all that did."""
    observer = audit.engine.observer(start.repo)
    try:
        flips = [
            {**observer.repository.store.commit(flip.commit).to_json(), "before": flip.before, "after": flip.after}
            for flip in observer.timeline.between(check, start.commit or end, end)
        ]
    except Unknowable:
        flips = []
    if not flips:
        detail = "no one commit is known to be the cause: the history is shallow, damaged or unrelated"
        return {"commit": None, "date": None, "subject": None, "flips": [], "detail": detail}
    return {**{key: flips[-1][key] for key in ("commit", "date", "subject")}, "flips": flips}
