"""Signs that the labels were checked against the wrong thing: another folder or revision, or inverted labels."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from auditor.core.errors import AuditError, abridge
from auditor.core.findings import Finding
from auditor.core.observations import CONFIRMED, MISLABELED, UNSUPPORTED, Observation, Reason, Unknowable
from auditor.core.rows import Row
from auditor.engine.planned_facts import PlannedFacts
from auditor.engine.repositories import Repositories
from auditor.engine.view import NOT_THERE, View
from auditor.results.code import ReferenceStatus
from auditor.rules.builtin import finding
from auditor.rules.plan import AT, EVER, Check
from auditor.workflows.assessment import Assessment

if TYPE_CHECKING:
    from auditor.checks.cited_rows import Cited

FEWEST_TO_DOUBT = 5
_NEARLY_ALL = 0.8
_PATHS_LOOKED_FOR = 20
_NOWHERE_TO_LOOK = (Reason.NO_SUBJECT, Reason.REPO_NOT_FOUND, Reason.UNKNOWN_REVISION, Reason.OUTSIDE_REPOSITORY)


def no_subject_found(planned: PlannedFacts, assessments: Sequence[Assessment]) -> Finding | None:
    """When some facts' subjects are missing, and no fact's is there."""
    missing: list[Check] = []
    folders = set()
    for each in assessments:
        for leaf in planned.plans[each.fact.position].check.leaves():
            seen = (
                None
                if _subject_of(leaf) == "."
                else planned.engine.observe(*planned.repositories.task(each.fact.claim, leaf))
            )
            if seen is None or seen.reason in _NOWHERE_TO_LOOK:
                continue
            # Paths that are all short by the same folder were written for that folder.
            if folder := _missing_folder(leaf, seen):
                folders.add(folder)
            elif seen.reason not in NOT_THERE or _was_there(planned, each.fact, leaf):
                return None
            missing.append(leaf)
            if len(folders) > 1:
                return None
    if not missing:
        return None
    paths = list(dict.fromkeys(path for leaf in missing for path in _paths(planned.repositories, leaf)))[
        :_PATHS_LOOKED_FOR
    ]
    elsewhere = next(_whereabouts(planned.repositories, paths), "") if paths else ""
    message = (
        f"none of the facts' subjects is in {planned.repositories.repo}; {elsewhere or 'check --repo and --subjects'}"
    )
    return finding("no-subject-found", message)


def no_cited_path_found(cited: Sequence["Cited"]) -> Iterator[Finding]:
    """In the wrong repository every path is unknown, and nothing would fail."""
    paths = [each for each in cited if not each.citation.symbol and "/" in each.citation.text]
    if len(paths) >= FEWEST_TO_DOUBT and all(each.resolution.status is ReferenceStatus.UNKNOWN for each in paths):
        yield finding("no-subject-found", f"none of the {len(paths)} cited paths is in the repository; check --repo")


def mostly_mislabeled(assessments: Sequence[Assessment]) -> Iterator[Finding]:
    """At a wrong revision the false facts stay false, so the true ones are counted on their own too."""
    statuses = (CONFIRMED, MISLABELED, UNSUPPORTED)
    settled = [each for each in assessments if each.status in statuses and each.waived is None]
    true = [each for each in settled if each.fact.label]
    for group, labels, fewest in ((settled, "labels", FEWEST_TO_DOUBT), (true, "true labels", 2 * FEWEST_TO_DOUBT)):
        wrong = sum(each.status != CONFIRMED for each in group)
        if len(group) >= fewest and wrong >= _NEARLY_ALL * len(group):
            causes = "a wrong --repo or --rev, or to inverted labels"
            message = f"{wrong} of the {len(group)} {labels} that could be checked would flip, which points to {causes}"
            yield finding("mostly-mislabeled", message)
            return


def ignored_pin(repositories: Repositories, assessments: Sequence[Assessment]) -> Iterator[Finding]:
    own_places = any(each.fact.claim.repo or each.fact.claim.rev for each in assessments)
    if repositories.pinned and repositories.commit is None and not own_places and not repositories.is_uncommitted:
        cause = f"the dataset pins {repositories.pinned}, but {repositories.repo} is a plain folder"
        yield finding("pin-ignored", f"{cause}, so its files were read as they are")


def _subject_of(leaf: Check) -> str | None:
    return leaf.value if leaf.is_about_a_path else leaf.subject


def _paths(repositories: Repositories, leaf: Check) -> list[str]:
    with suppress(Unknowable, AuditError):
        patterns = _view(repositories, repositories.default_place.commit).patterns(_subject_of(leaf))
        return [pattern.base for pattern in patterns if pattern.base]
    return []


def _missing_folder(leaf: Check, seen: Observation) -> str:
    """What a field's path lacks to be the one that it was taken for. A sentence may shorten a path freely."""
    written, meant = f"/{_subject_of(leaf)}", seen.meant.partition(" or ")[0]
    return meant.removesuffix(written) if meant.endswith(written) and not leaf.options.get("abbreviated") else ""


def _was_there(planned: PlannedFacts, fact: Row, leaf: Check) -> bool:
    """For a claim about the past."""
    place = planned.task(fact)[0]
    observer = planned.engine.observer(place.repo)
    history = (
        observer.repository.subject(place.commit).history() if _looks_back(planned.plans[fact.position].check) else None
    )
    with suppress(Unknowable):
        patterns = observer.view(place.commit).patterns(_subject_of(leaf))
        ends = [pattern._replace(path=f"**/{pattern.path}") for pattern in patterns if leaf.options.get("abbreviated")]
        return history is not None and bool(history.changes([*patterns, *ends]))
    return False


def _looks_back(check: Check) -> bool:
    return check.op in (EVER, AT) or any(map(_looks_back, check.parts))


def _whereabouts(repositories: Repositories, paths: Sequence[str]) -> Iterator[str]:
    """Where the paths do exist, with the option that reads them there."""
    with suppress(Unknowable, AuditError):
        commit = repositories.default_place.commit
        files = [f"/{member.entry.path}/" for member in _view(repositories, commit).scope(".").members]
        folders = (file[1:at] for path in paths for file in files if (at := file.find(f"/{path}/")) > 0)
        if found := list(dict.fromkeys(folders)):
            yield f"they are under {abridge(found, 3)}: pass --repo {repositories.repo / found[0]}"
        repository = repositories.engine.observer(repositories.repo).repository
        head = repository.store.resolve("HEAD")
        if head not in (None, commit) and any(map(repository.snapshot(head).holds, paths)):
            yield "they are there at HEAD: pass --rev HEAD"
    here = repositories.repo.resolve()
    beside = [folder for source in repositories.dataset.table.paths for folder in source.resolve().parents]
    for folder in dict.fromkeys([here, *here.parents, Path.cwd(), *beside]):
        if folder.parent != folder and _holds_any(folder, paths):
            option = "--worktree, or commit them" if folder == here else f"--repo {folder}"
            yield f"they are on disk in {folder}: pass {option}"


def _holds_any(folder: Path, paths: Iterable[str]) -> bool:
    with suppress(OSError, ValueError):
        return any((folder / path).is_file() for path in paths)
    return False


def _view(repositories: Repositories, commit: str | None) -> View:
    return repositories.engine.observer(repositories.repo).view(commit)
