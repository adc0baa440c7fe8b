"""Logs that a YAML layout describes: the shipped ones in rules/logs, and the user's own."""

import glob
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from math import isclose
from typing import Any, TypeVar

from auditor.answers.choice import letter
from auditor.core.errors import AuditError
from auditor.core.rows import Record
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.rules.watchdog import Watchdog, watched
from auditor.runs.exchanges import Exchange
from auditor.runs.importers import mark_rules
from auditor.runs.importers.log import BLOCKED, FAILED, Log, Mark, expecting_layout
from auditor.runs.importers.log_layout import ANSWERING, LogLayout, named_layout, passes, shipped_layouts
from auditor.runs.importers.questions import are_letters
from auditor.runs.importers.recorder import Recorder, Said, Sample, grade_of
from auditor.runs.importers.source import Source
from auditor.runs.importers.table_trials import cell_number

T = TypeVar("T")
# Its place in the log, its record, and its fields.
_Trial = tuple[str, Record, Record]

# A user who maps any other field is reading the log as a table.
_MAPPABLE = {"id", "claim", "truth", "choices", "context", "model", "arm", "correct"}
_AS_ROW = {"question": "claim", "context": "context"}
# What a choice's log-likelihood may be divided by.
_LENGTHS: dict[str, Callable[[str], int]] = {
    "nothing": lambda _: 1,
    "characters": len,
    "characters after a space": lambda text: len(text.removeprefix(" ")),
}


def recognises(source: Source) -> bool:
    return _shipped_for(source) is not None


def is_named(source: Source) -> bool:
    """Whether the layout that the user named is for this log."""
    layout = named_layout(source.options.layout or "")
    when, record = layout.when, source.first_record
    return when is None or _guarded(layout, lambda watchdog: passes(when, record, source.path, watchdog))


def read(source: Source, recorder: Recorder) -> None:
    options, log = source.options, recorder.log
    layout = named_layout(options.layout) if options.layout and is_named(source) else _shipped_for(source)
    assert layout is not None
    log.format, folder = layout.name, glob.escape(str(source.path.resolve().parent))
    for pattern in layout.passes_over:
        found = glob.iglob(f"{folder}/{pattern.replace('{file}', glob.escape(source.path.name))}", recursive=True)  # noqa: PTH207
        log.companions.update({source.path.joinpath(each).resolve() for each in found} - {source.path.resolve()})
    trials = _trials(layout, source, log)
    lengths: dict[str, str] = {}
    if "likelihoods" in layout.fields:
        trials = list(trials)
        lengths = _weighings(trials)
    turns, last_model = Counter[tuple[str | None, ...]](), None
    if "model" in layout.fields:
        last_model, trials = _first_model(trials)
    for position, (place, record, trial) in enumerate(trials):
        with expecting_layout(place):
            # A failed call may not say which model it was for.
            last_model = cell_text(trial.get("model")) or (last_model if "error" in trial else None)
            sample = _sample(trial, record, last_model or options.model or source.name, source, place, position)
            name = sample.model, sample.arm, sample.id, sample.number
            stated = cell_number(trial.get("repeat"), "repeat")
            said = _said(trial, sample, lengths, options.column_for("correct"), place)
            recorder.record(sample, said._replace(repeat=turns[name] if stated is None else int(stated)))
            turns[name] += bool(sample.id or sample.number)


def _shipped_for(source: Source) -> LogLayout | None:
    if source.is_delimited or not _MAPPABLE.issuperset(source.options.fields.values()):
        return None
    layouts = shipped_layouts().values()
    return next((each for each in layouts if each.when and passes(each.when, source.first_record, source.path)), None)


def _guarded(layout: LogLayout, work: Callable[[Watchdog | None], T]) -> T:
    return work(None) if layout.is_shipped else watched(work)


def _trials(layout: LogLayout, source: Source, log: Log) -> Iterable[_Trial]:
    records: Iterable[tuple[str, Record]]
    if isinstance(source.document, dict) and layout.has_rows and not source.options.reading.records:
        records = [(str(source.path), source.document)]
    else:
        records = ((source.place(line, at), row) for at, (line, row) in enumerate(source.rows()))
    for name in layout.joins:
        records = _joined(records, layout, name, source, log)
    if layout.is_shipped:
        return layout.trials(records, source.path)
    # The fork's limit on memory is for expressions, so the records are read before it.
    listed, mapped = list(records), source.options.fields
    trials = watched(
        lambda watchdog: [
            (place, {column: follow(record, column) for column in mapped if follow(record, column) is not ABSENT}, own)
            for place, record, own in layout.trials(listed, source.path, watchdog)
        ]
    )
    replied = [trial for *_, trial in trials if "error" not in trial]
    for name, expression in layout.fields.items() if replied else ():
        if name != "error" and not any(name in trial for trial in replied):
            raise expression.error(f"`{expression.source}` has a value on no trial of {source.path}")
    return trials


def _joined(
    records: Iterable[tuple[str, Record]], layout: LogLayout, name: str, source: Source, log: Log
) -> Iterator[tuple[str, Record]]:
    """Each record gains its record of another of the files that the command was given."""
    when, by = layout.joins[name]
    found: dict[str, list[Record]] = {}
    for path in (path for path in source.passed if path != source.path and path.is_file()):
        other, first = Source(path, source.options, path.stem), None
        with suppress(AuditError, OSError):  # It is named when its own turn comes.
            first = None if other.is_archive else other.first_record
        if first and _guarded(layout, lambda watchdog: passes(when, first, path, watchdog)):  # noqa: B023
            log.companions.add(path.resolve())
            for _, row in other.rows():
                found.setdefault(str(row.get(by)), []).append(row)
    for place, record in records:
        own = found.get(str(record.get(by)), [])
        if any(each != own[0] for each in own):
            raise AuditError(
                f"{place}: more than one {name} has the {by} '{record.get(by)}'; pass only this log's own file of them"
            )
        yield place, {**record, name: own[0]} if own else record


def _first_model(trials: Iterable[_Trial]) -> tuple[str | None, Iterable[_Trial]]:
    rest, read = iter(trials), []
    for each in rest:
        read.append(each)
        if "error" not in each[2]:
            break
    return cell_text(read[-1][2].get("model")) if read else None, chain(read, rest)


def _sample(trial: Record, record: Record, model: str, source: Source, place: str, position: int) -> Sample:
    options, key, number = source.options, cell_text(trial.get("id")), cell_text(trial.get("number"))
    row = {own: trial[name] for name, own in _AS_ROW.items() if name in trial}
    row |= {column: cell for column in options.fields if (cell := follow(record, column)) is not ABSENT}
    if not (key or options.column_for("id")):
        if options.tasks is not None:
            raise AuditError(f"{place}: this trial does not give its task's id; name it with --log-field COLUMN=id")
        if not (number or trial.get("question") or trial.get("prompt")):
            raise AuditError(f"{place}: this trial has no id, number, question or prompt")
    if options.items is None:  # A fact is joined by its wording once the log is read, and needs a name until then.
        number = number or f"trial {position + 1}"
    choices, positions, answer = _choices(trial), _positions(trial), trial.get("answer")
    if isinstance(answer, list) and len(answer) == 1:
        answer = answer[0]
    return Sample(
        model,
        cell_text(trial.get("arm")) or options.arm or "default",
        row,
        key,
        number,
        trial.get("prompt"),
        shown=() if are_letters(choices) else choices,
        target=ABSENT if answer in (None, []) else answer,
        target_positions=positions,
        targets=list(map(letter, positions)),
    )


def _said(trial: Record, sample: Sample, lengths: dict[str, str], metric: str | None, place: str) -> Said:
    if "error" in trial:
        return Said(ended=FAILED, exchange=Exchange(error=None if trial["error"] is True else str(trial["error"])))
    if trial.keys().isdisjoint(ANSWERING):
        raise AuditError(f"{place}: this trial has no reply, prediction, mark or error")
    reply, prediction, reason = _text(trial.get("reply")), trial.get("prediction"), trial.get("stop_reason")
    said = Said(
        prediction if reply is None else reply,
        prediction,
        stop_reason=reason,
        ended=BLOCKED if reason == "content_filter" else None,
        marks={name: Mark(grade) for name, grade in _grades(trial).items()},
        cost=cell_number(trial.get("cost"), "cost"),
        provider=cell_text(trial.get("provider")),
        served_model=cell_text(trial.get("served_model")),
    )
    if not trial.get("likelihoods"):
        return said
    if len(_choices(trial)) < 2:
        raise AuditError(f"{place}: one log-likelihood is not an answer")
    picks = {name: _likeliest(trial, length) for name, length in lengths.items()}
    rules = {name: mark_rules.rule(mark_rules.placed, letter(pick)) for name, pick in picks.items()}
    marks = {name: Mark(mark.value, rules.get(name)) for name, mark in said.marks.items()}
    best = picks.get(metric or next(iter(marks), ""), _likeliest(trial, "nothing"))
    return said._replace(reply=_choices(trial)[best], picked=best if sample.shown else None, marks=marks)


def _text(reply: Any) -> Any:
    """A reply may come in parts, some of which are reasoning or a refusal."""
    if isinstance(reply, list) and all(isinstance(part, dict) and "type" in part for part in reply):
        return "".join(part.get("text") or "" for part in reply if part["type"] in ("text", "output_text"))
    return reply


def _grades(trial: Record) -> dict[str, float]:
    """By metric, the main one first."""
    stated = trial.get("correct")
    marks = stated if isinstance(stated, dict) else {"correct": stated}
    names = sorted(marks, key=lambda name: name != trial.get("metric"))
    return {name: grade_of(marks[name]) for name in names if isinstance(marks[name], str | int | float)}


def _choices(trial: Record) -> list[str]:
    return [str(choice).strip() for choice in trial.get("choices") or ()]


def _positions(trial: Record) -> list[int]:
    stated = trial.get("answer_index")
    listed = [] if stated is None else stated if isinstance(stated, list) else [stated]
    return [at for at in map(int, listed) if 0 <= at < (len(_choices(trial)) or 26)]


def _likeliest(trial: Record, length: str) -> int:
    # Likelihoods past the last choice are of the choices with no question.
    pairs = zip(trial["likelihoods"], trial["choices"], strict=False)
    weighed = [float(likelihood) / (_LENGTHS[length](str(choice)) or 1e-9) for likelihood, choice in pairs]
    return weighed.index(max(weighed))


def _weighings(trials: Iterable[_Trial]) -> dict[str, str]:
    """For each metric, the way to weigh the choices that gives every one of its marks."""
    fitting: dict[str, list[str]] = {}
    for place, _, trial in trials:
        if trial.get("likelihoods") and trial.get("choices"):
            with expecting_layout(place):
                marks = {length: _likeliest(trial, length) in _positions(trial) for length in _LENGTHS}
                for name, grade in _grades(trial).items():
                    fitting[name] = [each for each in fitting.get(name, _LENGTHS) if isclose(marks[each], grade)]
    # Where a short log fits several, the metric's name tells.
    by_name = {name: list(_LENGTHS)[2 if "nospace" in name else int("norm" in name)] for name in fitting}
    return {name: by_name[name] if by_name[name] in own else own[0] for name, own in fitting.items() if own}
