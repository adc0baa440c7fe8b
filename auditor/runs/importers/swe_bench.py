"""SWE-bench's reports, which say of each task only whether it was resolved."""

from collections.abc import Iterable

from auditor.core.errors import AuditError, abridge, counted
from auditor.core.rows import Record
from auditor.runs.importers.log import UNPARSABLE, Given
from auditor.runs.importers.recorder import Recorder
from auditor.runs.importers.source import Source

# A task's key, and the two answers to it.
RESOLVED, UNRESOLVED = "resolved", "unresolved"

# A patch that could not be evaluated is invalid: not known to be wrong, though SWE-bench's own score counts it so.
_REPORT_LISTS: dict[str, Given] = {
    "error_ids": UNPARSABLE,
    "empty_patch_ids": UNRESOLVED,
    "unresolved_ids": UNRESOLVED,
    "resolved_ids": RESOLVED,
}
_LEADERBOARD_LISTS = ("no_generation", "no_logs", "generated", "applied")


def recognises(source: Source) -> bool:
    document = source.document
    if not isinstance(document, dict):
        return False
    return isinstance(document.get("resolved_ids"), list) or _is_leaderboard(document) or _is_by_task(document)


def read(source: Source, recorder: Recorder) -> None:
    document, options, log = source.document, source.options, recorder.log
    if options.tasks is None:
        raise AuditError(f"{source.path}: a SWE-bench report needs a dataset of tasks, with an instance_id column")
    folders, name = source.path.absolute().parents, source.name
    answers: dict[str, Given]
    if _is_by_task(document):
        answers = {key: RESOLVED if own["resolved"] else UNRESOLVED for key, own in document.items()}
        name = folders[1].name if folders[0].name in answers else name
    elif _is_leaderboard(document):
        # It lists the tasks that were resolved, and scores a model on all.
        answers = dict.fromkeys(options.tasks, UNRESOLVED)
        answers |= dict.fromkeys(_ids(document["resolved"]), RESOLVED)
        answers |= {key: UNPARSABLE for key in _ids(document.get("no_logs", [])) if answers.get(key) == UNRESOLVED}
        name = folders[folders[0].name == "results"].name if source.path.stem == "results" else name
        if document["resolved"] and set(document["resolved"]).isdisjoint(options.tasks):
            raise AuditError(f"{source.path}: none of the tasks that it resolves is in the dataset")
        if others := sorted(answers.keys() - set(options.tasks)):
            log.warnings.append(
                f"resolves {counted(len(others), 'task')} that the dataset lacks ({abridge(others, 3)}); pass the "
                "dataset that it ran on as --baseline. Every task that it does not list counts as unresolved"
            )
    else:
        answers = {key: given for field, given in _REPORT_LISTS.items() for key in _ids(document.get(field, []))}
        if both := sorted(set(document["resolved_ids"]) & set(document.get("unresolved_ids", []))):
            raise AuditError(f"{source.path}: lists {abridge(both)} as both resolved and unresolved")
        if "unresolved_ids" not in document:
            answers = dict.fromkeys(_ids(document.get("submitted_ids", list(options.tasks))), UNRESOLVED) | answers
    sheet = log.sheet(options.model or name, options.arm or "default")
    for key, answer in answers.items():
        sheet.add(key, answer, grade=answer == RESOLVED)
        if recorder.keeps_words:
            recorder.keep_words(sheet, None)
    if "unresolved_ids" in document or _is_by_task(document):
        sheet.labels = dict.fromkeys(answers, RESOLVED)
    if "resolved_ids" in document and (total := document.get("total_instances")):
        sheet.published = min(1.0, len(set(document["resolved_ids"])) / total)
    log.compared.update(answers)


def _is_leaderboard(document: Record) -> bool:
    listed = isinstance(document.get("resolved"), list)
    return listed and (len(document) == 1 or any(name in document for name in (*_LEADERBOARD_LISTS, "unresolved")))


def _is_by_task(document: Record) -> bool:
    return bool(document) and all(isinstance(own, dict) and "resolved" in own for own in document.values())


def _ids(listed: object) -> Iterable[str]:
    if not isinstance(listed, list) or not all(isinstance(key, str) for key in listed):
        raise TypeError("a list of ids holds something else")
    return listed
