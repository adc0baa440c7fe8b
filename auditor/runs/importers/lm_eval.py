"""lm-evaluation-harness samples (`--log_samples`). The task is the arm; the model is named in the results file."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from auditor.core.facts import Record
from auditor.datasets.cells import ABSENT, cell_list, follow
from auditor.datasets.fields import cell_text
from auditor.files.text import read_text
from auditor.runs.exchanges import Exchange
from auditor.runs.importers.log import FAILED, UNPARSABLE, Log, Sheet, expecting_layout
from auditor.runs.importers.questions import Question, are_letters
from auditor.runs.importers.recorder import Recorder, Said, Sample
from auditor.runs.importers.source import Source, load_json

_AROUND_TASK = re.compile(r"^.*?samples_|_\d{4}-\d\d-\d\dT.*$")
_TIME = re.compile(r"_\d{4}-\d\d-\d\dT[\d.-]+$")
_RESULTS_KEYS = ("results", "configs", "versions")
_MODEL_ARGUMENT = re.compile(r"(?:^|,)(?:pretrained|model|model_name)=([^,]+)")
_METRICS = ("acc", "exact_match", "em")


class _Task(NamedTuple):
    model: str
    name: str
    service: str | None = None
    # Whether a results file gives its configuration.
    known: bool = False
    choices: Any = None
    scores: Record = {}


def recognises(source: Source) -> bool:
    return source.rows_have_keys("doc_id", "doc", "resps")


def is_results_file(source: Source) -> bool:
    return source.has_keys(*_RESULTS_KEYS)


def results_files(samples: Path) -> list[Path]:
    """Where the results of these samples may be, likeliest first. The harness ends both names with one time."""
    if time := _TIME.search(samples.stem):
        return [file for file in sorted(samples.parent.glob(f"*{time[0]}.json")) if file != samples]
    endings = {file: file.stem.partition("results")[2] for file in sorted(samples.parent.glob("*results*.json"))}
    matching = [file for file, ending in endings.items() if samples.stem.endswith(ending) and file != samples]
    return sorted(matching, key=lambda file: -len(endings[file]))


def read(source: Source, recorder: Recorder) -> None:
    log, task = recorder.log, _task(source, recorder.log)
    recorder.file = task.name
    # Each filter of a task writes every sample again.
    by_filter: dict[str, dict[tuple[str, str], Sheet]] = {}
    unfiltered: list[tuple[Sheet, int, object]] = []
    for index, (line, row) in enumerate(source.rows()):
        with expecting_layout(source.place(line, index)):
            log.sheets = by_filter.setdefault(str(row.get("filter") or "none"), {})
            sample, trials = _trials(row, task, recorder)
            sheet, question = recorder.record(sample, *trials)
            for back, said in enumerate(reversed(trials), 1):
                filtered = said.extracted is not None and said.extracted != said.reply
                if filtered and recorder.replies.value(question, said.extracted) is None:
                    unfiltered.append((sheet, len(sheet.ids) - back, said.reply))
    # Filters side by side are arms, and each is scored on what it found.
    for sheet, position, reply in unfiltered if len(by_filter) > 1 else ():
        sheet.answers[position] = UNPARSABLE
        sheet.note_unread(sheet.ids[position], reply)
    log.sheets = {}
    for name, sheets in by_filter.items():
        for (model, arm), sheet in sheets.items():
            log.sheets[model, f"{arm} ({name})" if len(by_filter) > 1 else arm] = sheet
            scores = (task.scores.get(f"{metric},{name}") for metric in _METRICS)
            sheet.published = next((score for score in scores if isinstance(score, float) and len(sheets) == 1), None)


def _trials(row: Record, task: _Task, recorder: Recorder) -> tuple[Sample, list[Said]]:
    requests = row.get("arguments") or []
    if isinstance(requests, dict):
        requests = [_in_order(request) for request in _in_order(requests)]
    prompts = list(dict.fromkeys(request[0] for request in requests if isinstance(request[0], str) and request[0]))
    prompt = prompts[0] if len(prompts) == 1 else prompts or [request[0] for request in requests]
    sample = Sample(task.model, task.name, row["doc"], None, cell_text(row["doc_id"]), prompt)
    said = Said(grade=next((row[metric] for metric in _METRICS if metric in row), None), provider=task.service)
    target = row.get("target", ABSENT)
    if isinstance(row["resps"][0][0], list):
        return _likeliest(row, requests, sample._replace(target=target), said)
    return sample._replace(target=_named_target(row, task)), _generated(row, said, recorder)


def _in_order(numbered: Record) -> list[Any]:
    """The values of keys such as `arg_0` and `arg_1`."""
    return [numbered[key] for key in sorted(numbered, key=lambda key: (len(key), key))]


def _generated(row: Record, said: Said, recorder: Recorder) -> list[Said]:
    texts, filtered = row["resps"][0], follow(row, "filtered_resps.0")
    if len(texts) > 1 and isinstance(filtered, str):
        # A vote. The replies are repeats if each can be read without the filter, whose own finds are not logged.
        plain = Question("")
        if recorder.options.items or any(
            t is not None and recorder.replies.answer(plain, t) is UNPARSABLE for t in texts
        ):
            agreeing = next((text for text in texts if text and filtered.lower() in text.lower()), texts[0])
            voted = said._replace(reply=filtered, extracted=filtered)
            return [voted._replace(exchange=Exchange(reply=agreeing))]
    found = filtered if isinstance(filtered, list) else [filtered]
    found = found if len(found) == len(texts) and filtered is not ABSENT else [None] * len(texts)
    said = said if len(texts) == 1 else said._replace(grade=None)
    return [
        said._replace(reply=text, extracted=extracted, repeat=repeat, ended=FAILED if text is None else None)
        for repeat, (text, extracted) in enumerate(zip(texts, found, strict=True))
    ]


def _named_target(row: Record, task: _Task) -> Any:
    """A target may be an index into the task's `doc_to_choice`, where 0 may well be "True"."""
    target = row.get("target", ABSENT)
    if not str(target).isdecimal() or (task.known and task.choices is None):
        return target
    choices = task.choices
    if isinstance(choices, str):
        path = choices.strip("{} ")
        choices = cell_list(path) or follow(row["doc"], path)
    if isinstance(choices, dict):
        choices = list(choices.values())
    if isinstance(choices, list):
        return choices[int(target)] if int(target) < len(choices) else ABSENT
    # Nothing says what it indexes. It stands for itself only where the answers are numbers too.
    return target if any(sign.isdigit() for sign in str(follow(row, "filtered_resps.0"))[:200]) else ABSENT


def _likeliest(row: Record, requests: list[Any], sample: Sample, said: Said) -> tuple[Sample, list[Said]]:
    """A multiple-choice task's answer is the choice with the highest log-likelihood."""
    # Mutual information asks for each choice again, with no question.
    choices = [str(request[1]).strip() for request in requests if request[0] or not requests[0][0]]
    if len(choices) < 2:
        raise ValueError("one log-likelihood is not an answer")
    likelihoods = [float(response[0][0]) for response in row["resps"][: len(choices)]]
    best, target = likelihoods.index(max(likelihoods)), str(sample.target)
    if target.isdecimal() and int(target) < len(choices):
        sample = sample._replace(target_position=int(target))
    if are_letters(choices):
        return sample, [said._replace(reply=choices[best])]
    return sample._replace(shown=choices), [said._replace(reply=choices[best], picked=best)]


def _task(source: Source, log: Log) -> _Task:
    name = _AROUND_TASK.sub("", source.path.stem)
    for path in results_files(source.path):
        results = load_json(read_text(path).text, str(path))
        if isinstance(results, dict) and all(key in results for key in _RESULTS_KEYS):
            with expecting_layout(path):
                return _stated_task(results, name, log)
    if not source.options.model:
        log.warnings.append("no results file beside it names the model; name it with --model")
    return _Task(source.options.model or source.name, source.options.arm or name)


def _stated_task(results: Record, stem: str, log: Log) -> _Task:
    config, tasks = results["config"], results["configs"]
    # Early versions put the model's arguments before the task in the file's name.
    named = [task for task in tasks if len(tasks) == 1 or f"_{stem}".endswith(f"_{task}")]
    task = max(named, key=len, default=stem)
    own = tasks.get(task, {})
    log.settings = {"num_fewshot": own.get("num_fewshot"), **(own.get("generation_kwargs") or {})}
    argument = _MODEL_ARGUMENT.search(str(config.get("model_args")))
    model = results.get("model_name") or (argument[1] if argument else config["model"])
    scores = dict(results["results"].get(task) or {})
    return _Task(str(model), task, cell_text(config.get("model")), task in tasks, own.get("doc_to_choice"), scores)
