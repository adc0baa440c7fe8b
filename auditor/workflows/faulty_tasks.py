"""Tasks whose gold is faulty, or has changed. No key can mark their trials again, so scores can only leave them out."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from auditor.core.errors import AuditError, abridge, counted
from auditor.core.findings import Severity
from auditor.datasets import lineage
from auditor.datasets.pairing import is_unnumbered, pair_rows
from auditor.datasets.plain_rows import GoldRows
from auditor.results.rescore import Change, ChangeType
from auditor.scoring.join import Labelled
from auditor.workflows.opening import Opened


def as_logged(current: Labelled, earlier: Labelled | None, notices: list[str]) -> Labelled:
    """Today's tasks under the ids that the logs give them, less those whose gold is no longer what marked them."""
    new, old = current.dataset, earlier.dataset if earlier else None
    if not isinstance(new, GoldRows):
        return current
    if not isinstance(old, GoldRows):
        if is_unnumbered(new) and any(step.get("moved") for step in lineage.steps(new.meta)):
            raise AuditError(
                f"{new.name} has no ids, and rows were dropped from it, so a position may name another task; "
                "pass the dataset that the logs ran on as --baseline"
            )
        return current
    pairs = pair_rows(old, new)
    changed = dict.fromkeys(was.id for was, now in pairs if old.gold(was) != new.gold(now))
    if changed:
        notices.append(
            f"The gold of {counted(len(changed), 'task')} has changed ({abridge(list(changed))}). "
            "A mark by the old gold says nothing of the new, so each is left out of the new scores."
        )
    tasks = {was.id: current.facts[now.id] for was, now in pairs} if is_unnumbered(new) else current.facts
    kept = {key: task._replace(claim=task.claim._replace(id=key)) for key, task in tasks.items() if key not in changed}
    return replace(current, facts=kept)


def faulty_ids(opened: Opened) -> set[str]:
    """Those that `audit validate` names in an error."""
    from auditor.workflows.subject import SubjectOptions, Workspace
    from auditor.workflows.validate import audit_dataset

    with Workspace(opened, SubjectOptions()) as workspace:
        findings = audit_dataset(workspace, None).findings
    return {key for each in findings if each.severity is Severity.ERROR for key in each.ids}


def without_the_faulty(faulty: list[str], changes_without: Callable[[], list[Change]]) -> Iterator[str]:
    """What would be concluded otherwise."""
    if not faulty:
        return
    head = f"`audit validate` finds an error in {counted(len(faulty), 'task')} of these scores ({abridge(faulty)})."
    changes = [each for each in changes_without() if not each.type.is_recount]
    is_reordered = any(each.type is ChangeType.RANKING for each in changes)
    yield f"{head} Without them, {'a' if is_reordered else 'no'} ranking changes."
    yield from (f"Without the faulty tasks: {each.message}" for each in changes)
