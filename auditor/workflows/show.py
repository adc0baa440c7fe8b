"""`audit show`: the prompt and the reply behind each answer of a run or an imported log."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isclose, isnan, nan
from os import PathLike
from pathlib import Path

from auditor.core import limits
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.rows import Claim, Row
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions
from auditor.judging.responses import GRADES, SCENARIO_RUN
from auditor.results.base import Output
from auditor.results.calls import CallSummary, TrialStatus
from auditor.results.grades import CompareOutput, GradeOutput
from auditor.results.rescore import RescoreOutput, Unit
from auditor.results.rows import RowsOutput
from auditor.results.run import RunFolderOutput, RunOutput, ScenarioRunOutput
from auditor.results.transcripts import ShowOutput, Standing, Transcript
from auditor.runs.folder import RunFolder, is_run_folder
from auditor.runs.importers.log import Given, Log, NoAnswer, Sheet
from auditor.runs.importers.options import LogOptions
from auditor.runs.importers.reader import read_logs
from auditor.scoring.cells import gather_cells, set_old_labels
from auditor.scoring.fact_index import FactIndex
from auditor.scoring.marks import trial_marks
from auditor.workflows.experiment.saved import stored_dataset
from auditor.workflows.opening import RuleOptions, open_source
from auditor.workflows.scenario_transcripts import scenario_transcripts
from auditor.workflows.scored_logs import JoinedRuns, join_runs, read_again
from auditor.workflows.show_rows import open_if_dataset, show_rows

_UNANSWERED = {
    NoAnswer.UNKNOWN: (TrialStatus.OK, Standing.UNKNOWN),
    NoAnswer.UNPARSABLE: (TrialStatus.UNPARSABLE, Standing.INVALID),
    NoAnswer.TRUNCATED: (TrialStatus.TRUNCATED, Standing.INVALID),
    NoAnswer.BLOCKED: (TrialStatus.BLOCKED, Standing.BLOCKED),
    NoAnswer.FAILED: (TrialStatus.FAILED, Standing.FAILED),
}


@dataclass(frozen=True)
class Filters:
    """A trial must pass each one that is given. `wrong` with `invalid` takes both kinds."""

    ids: Collection[str] = ()
    models: Collection[str] = ()
    arms: Collection[str] = ()
    wrong: bool = False
    invalid: bool = False


def show(
    run: str | PathLike[str],
    filters: Filters | None = None,
    facts: TableSource | None = None,
    reading: ReadOptions | None = None,
    log_options: LogOptions | None = None,
    allow_mismatch: bool = False,
) -> ShowOutput:
    """Answers are marked by the labels of `facts`, or else by those that the run stores."""
    path, options = Path(run), replace(log_options or LogOptions(), transcripts=True)
    folder = RunFolder.open(path) if is_run_folder(path) else None
    if folder and folder.manifest.get("kind") == SCENARIO_RUN:
        if facts is not None:
            raise AuditError(f"--facts marks answers to facts or items, and {path} is a run of scenarios")
        result = _whole(str(run), scenario_transcripts(folder, path / GRADES))
    elif facts is not None:
        joined = join_runs([run], facts, reading=reading, log_options=options, allow_mismatch=allow_mismatch)
        result = _whole(str(run), _marked(joined))
    elif folder:
        joined = join_runs([run], stored_dataset(folder), log_options=options, allow_mismatch=True)
        result = _whole(str(run), _marked(joined))
    else:
        result = _without_dataset(run, options, filters or Filters())
    if folder and not all(each.messages for each in result.transcripts):
        result.notices.append("This folder lacks some prompts, as older ones do. Resuming it adds them, at no cost.")
    result.transcripts = _filtered(result, filters or Filters())
    return result


def show_any(
    source: str | PathLike[str],
    filters: Filters,
    facts: TableSource | None,
    reading: ReadOptions,
    log_options: LogOptions,
    allow_mismatch: bool,
    rules: RuleOptions,
) -> ShowOutput | RowsOutput:
    """A dataset's rows, or the trials of a run. An option that only trials have says which is meant."""
    asks_for_trials = facts is not None or filters != Filters(filters.ids) or log_options != LogOptions()
    if not asks_for_trials and (opened := open_if_dataset(Path(source), reading, rules)):
        return show_rows(opened, filters.ids)
    dataset = open_source(facts, reading, rules).dataset if facts is not None and rules.names else facts
    return show(source, filters, dataset, reading, log_options, allow_mismatch)


def _without_dataset(run: str | PathLike[str], options: LogOptions, filters: Filters) -> ShowOutput:
    """Replies are then read as true or false. Where they are something else, none is called invalid or wrong."""
    result = _whole(str(run), _as_stored(read_logs([run], options, False, []).logs))
    replied = [each for each in result.transcripts if each.status in (TrialStatus.OK, TrialStatus.UNPARSABLE)]
    if 2 * sum(isinstance(each.label, bool) for each in result.transcripts) > result.trials:
        return result
    if filters.wrong:
        raise AuditError(f"{run} stores no labels of true or false, so --wrong needs --facts DATASET")
    if 2 * sum(each.status is TrialStatus.OK for each in replied) < len(replied):
        if filters.invalid:
            raise AuditError(f"the replies of {run} are not true or false, so --invalid needs --facts DATASET")
        for each in replied:
            each.status, each.answer, each.label, each.standing = TrialStatus.OK, None, None, Standing.UNSCORED
            each.mark = None
    result.notices.append("With --facts DATASET, each answer is read and marked.")
    return result


def transcripts_behind(result: Output) -> ShowOutput | None:
    """For a page. Results hold no transcripts, so the logs that they name are read again."""
    try:
        match result:
            case RescoreOutput():
                return _behind_scores(result, None)
            case RunOutput(scores=RescoreOutput() as scores, run=CallSummary(path=path)):
                return _behind_scores(scores, path)
            case RunFolderOutput(scores=RescoreOutput() as scores, path=path):
                return _behind_scores(scores, path)
            case RunFolderOutput(path=path):
                return show(path)
            case ScenarioRunOutput(grading=GradeOutput() as graded):
                return _behind_grades(Path(graded.path), Path(graded.out))
            case GradeOutput() if is_run_folder(Path(result.path)):
                return _behind_grades(Path(result.path), Path(result.out))
            case CompareOutput() if (grades := Path(result.path)).name == GRADES and is_run_folder(grades.parent):
                return _behind_grades(grades.parent, grades)
    except AuditError as error:
        return ShowOutput(path="", trials=0, transcripts=[], notices=[f"The transcripts are not shown: {error}."])
    return None


def _behind_grades(folder: Path, grades: Path) -> ShowOutput:
    return _whole(str(folder), scenario_transcripts(RunFolder.open(folder), grades))


def _behind_scores(scores: RescoreOutput, folder: str | None) -> ShowOutput:
    scored = sum(log.trials for log in scores.logs)
    if scored > limits.TRANSCRIPT_TRIALS:
        raise AuditError(f"a page is made from at most {limits.TRANSCRIPT_TRIALS:,} trials; use `audit show`")
    stored = RunFolder.open(Path(folder)).manifest.get("dataset") if folder else None
    if folder and isinstance(stored, dict) and stored.get("fingerprint") == scores.dataset.fingerprint:
        result = show(folder)
    else:
        joined = read_again(scores)
        if joined.dataset.fingerprint != scores.dataset.fingerprint:
            raise AuditError(f"{scores.dataset.path} has changed since these scores were made")
        result = _whole(str(joined.logs[0].path), _marked(joined, scores))
    if result.trials != scored or not _agrees(result.transcripts, scores):
        raise AuditError("the logs have changed since these scores were made")
    result.changed = [each.id for each in scores.relabelled]
    return result


def _agrees(transcripts: Sequence[Transcript], scores: RescoreOutput) -> bool:
    """A grid must not contradict the figures above it. Those count repeats once, and are then not compared."""
    right: dict[tuple[str, str], float] = {}
    for each in transcripts:
        right[each.model, each.arm] = right.get((each.model, each.arm), 0) + (each.mark or 0)
    plain = (cell for cell in scores.cells if not (cell.repeats or cell.repeated.count))
    return all(isclose(right.get((cell.model, cell.arm), 0), cell.accuracy.k, abs_tol=1e-6) for cell in plain)


def _whole(path: str, transcripts: Iterable[Transcript]) -> ShowOutput:
    listed = list(transcripts)
    return ShowOutput(path=path, trials=len(listed), transcripts=listed)


def _marked(joined: JoinedRuns, scores: RescoreOutput | None = None) -> list[Transcript]:
    """With the marks that the scores count."""
    index = FactIndex(joined.current, joined.logs)
    cells, baseline = gather_cells(joined.logs, index, []), joined.earlier.facts if joined.earlier else None
    if scores and scores.baseline and scores.unit is Unit.FACT:  # Its file is not read again.
        old = {each.id: each.before for each in scores.relabelled if not isinstance(each.before, str)}
        baseline = {key: fact._replace(label=old.get(key, fact.label)) for key, fact in joined.facts.items()}
    set_old_labels(cells, index, baseline)
    # An earlier release, which has no such setting, read every reply again.
    reread = scores is not None and scores.method.reread is not False
    dropped = {key: Row(fact.claim, None, None, 0) for key, fact in (baseline or {}).items()}
    facts = {**_logged_facts(joined.logs, {}), **dropped, **joined.facts}
    found = [
        each
        for cell in cells
        for each in _of_sheet(cell.model, cell.arm, cell.sheet, facts, trial_marks(cell, index.labels, reread).tolist())
    ]
    return _by_id(found, joined.facts)


def _as_stored(logs: Sequence[Log]) -> list[Transcript]:
    """Each log supplies its claims, and its labels if they are true or false."""
    found: list[Transcript] = []
    for log in logs:
        for (model, arm), sheet in log.sheets.items():
            facts = _logged_facts([log], sheet.labels)
            marks = [
                nan
                if facts[key].label is None or given in (NoAnswer.FAILED, NoAnswer.BLOCKED)
                else float(given is facts[key].label)
                for key, given in zip(sheet.ids, sheet.answers, strict=True)
            ]
            found += _of_sheet(model, arm, sheet, facts, marks)
    return _by_id(found, ())


def _logged_facts(logs: Sequence[Log], labels: Mapping[str, object]) -> dict[str, Row]:
    claims = {key: text for log in logs for key, text, *_ in log.claims}
    truths = {key: label for key, label in labels.items() if isinstance(label, bool)}
    return {key: Row(Claim(key, claims.get(key) or ""), truths.get(key), None, 0) for log in logs for key in log.ids}


def _by_id(found: list[Transcript], order: Iterable[str]) -> list[Transcript]:
    """Each id's trials together, in the dataset's order."""
    ids = {key: place for place, key in enumerate(dict.fromkeys([*order, *(each.id for each in found)]))}
    return sorted(found, key=lambda each: ids[each.id])


def _of_sheet(model: str, arm: str, sheet: Sheet, facts: Mapping[str, Row], marks: list[float]) -> Iterator[Transcript]:
    first = min(sheet.repeats, default=0)  # Inspect AI counts from 1.
    trials = zip(sheet.ids, sheet.answers, sheet.repeats, sheet.exchanges, marks, strict=True)
    for key, given, repeat, said, mark in trials:
        fact = facts[key]
        status, standing = _standing(given, mark)
        yield Transcript(
            id=key,
            model=model,
            arm=arm,
            repeat=repeat - min(first, 1),
            claim=fact.claim.text or None,
            choices=fact.claim.choices,
            label=fact.answer,
            also_accepted=tuple(dict.fromkeys(each for each in fact.accepted if each != fact.answer)),
            status=status,
            answer=None if isinstance(given, NoAnswer) else given,
            standing=standing,
            messages=said.prompt,
            reply=said.reply,
            reasoning=said.reasoning,
            tool_calls=said.tool_calls,
            error=said.error,
            mark=None if isnan(mark) else mark,
        )


def _standing(given: Given, mark: float) -> tuple[TrialStatus, Standing]:
    status, standing = _UNANSWERED[given] if isinstance(given, NoAnswer) else (TrialStatus.OK, Standing.WRONG)
    if isnan(mark) and status is TrialStatus.OK:
        return status, Standing.UNSCORED
    return status, Standing.RIGHT if mark == 1 else standing


def _filtered(result: ShowOutput, filters: Filters) -> list[Transcript]:
    kept = result.transcripts
    for noun, wanted in (("id", filters.ids), ("model", filters.models), ("arm", filters.arms)):
        known = dict.fromkeys(getattr(each, noun) for each in result.transcripts)
        for name in wanted:
            if name not in known:
                listed = "" if noun == "id" else f"; it has {abridge(list(known))}"
                raise AuditError(f"{result.path} has no {noun} '{name}'{did_you_mean(name, known)}{listed}")
        kept = [each for each in kept if getattr(each, noun) in wanted] if wanted else kept
    if not (filters.wrong or filters.invalid):
        return kept
    return [
        each
        for each in kept
        if (filters.wrong and each.standing.is_wrong) or (filters.invalid and each.standing.is_invalid)
    ]
