"""lm-evaluation-harness samples (`--log_samples`). The task is the arm; the model is named in the results file."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache, partial
from os.path import commonprefix
from pathlib import Path
from typing import Any, NamedTuple

from auditor.answers.choice import letter
from auditor.core.rows import Record
from auditor.datasets.cells import ABSENT, cell_list, follow
from auditor.datasets.fields import cell_text
from auditor.files.text import read_text
from auditor.runs.exchanges import Exchange
from auditor.runs.importers import mark_rules
from auditor.runs.importers.log import (
    FAILED,
    UNKNOWN,
    UNPARSABLE,
    WRONG_SHAPE,
    Log,
    Mark,
    Sheet,
    damaged,
    expecting_layout,
)
from auditor.runs.importers.questions import Question, are_letters
from auditor.runs.importers.recorder import Recorder, Said, Sample, grade_of
from auditor.runs.importers.source import Source, load_json

_AROUND_TASK = re.compile(r"^.*?samples_|_\d{4}-\d\d-\d\dT.*$")
_TIME = re.compile(r"_\d{4}-\d\d-\d\dT[\d.-]+$")
_RESULTS_KEYS = ("results", "configs", "versions")
_MODEL_ARGUMENT = re.compile(r"(?:^|,)(?:pretrained|model|model_name)=([^,]+)")
# The main one first. Early versions do not list a sample's metrics.
_METRICS = ("acc", "acc_norm", "exact_match", "em", "f1")
_WEIGHED = ("acc", "acc_norm", "acc_bytes", "acc_mutual_info")
_BY_WORDS: dict[str, mark_rules.Comparison] = {"em": mark_rules.same_words, "f1": mark_rules.shared_words}
_NUMBERS = (int, float)
_NOT_METRICS = ("doc_id", "target")
_WORKED_SOLUTION = {"regexes_to_ignore": ["(?s).*#### "]}


class _Task(NamedTuple):
    model: str
    name: str
    service: str | None = None
    # As a results file gives them.
    config: Record = {}
    scores: Record = {}
    # The metrics by which less is better.
    errors: Collection[str] = ()


def recognises(source: Source) -> bool:
    has_samples = source.has_keys("results", "configs", "samples") and isinstance(source.document["samples"], dict)
    return has_samples or source.rows_have_keys("doc_id", "doc", "resps")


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
    log = recorder.log
    if not source.has_keys("results", "samples"):
        rows = ((source.place(line, index), row) for index, (line, row) in enumerate(source.rows()))
        log.sheets = _read_task(rows, _task(source, log), recorder)
        return
    # What `simple_evaluate` returns, saved whole.
    sheets: dict[tuple[str, str], Sheet] = {}
    for name, samples in source.document["samples"].items():
        rows = ((f"{source.path}: {name}, sample {number}", row) for number, row in enumerate(samples, 1))
        task = _stated_task(source.document, name, log, source.options.model or source.name)
        sheets |= _read_task(rows, task._replace(name=name), recorder)
    log.sheets = sheets


def _read_task(rows: Iterable[tuple[str, Record]], task: _Task, recorder: Recorder) -> dict[tuple[str, str], Sheet]:
    log, recorder.file = recorder.log, task.name
    # Each filter of a task writes every sample again.
    by_filter: dict[str, dict[tuple[str, str], Sheet]] = {}
    filtered: list[tuple[Sheet, int, Question, Said]] = []
    for place, row in rows:
        try:
            log.sheets = by_filter.setdefault(str(row.get("filter") or "none"), {})
            sample, trials = _trials(row, task, recorder)
            sheet, question = recorder.record(sample, *trials)
            for back, said in enumerate(reversed(trials), 1):
                if said.extracted is not None and said.extracted != said.reply:
                    filtered.append((sheet, len(sheet.ids) - back, question, said))
        except WRONG_SHAPE as error:
            raise damaged(place, error) from None
    # Filters side by side are arms, and each is scored on what it found.
    for sheet, position, question, said in filtered if len(by_filter) > 1 else ():
        if recorder.replies.value(question, said.extracted) is None:
            sheet.answers[position] = UNPARSABLE
            sheet.note_unread(sheet.ids[position], said.reply)
    found = {}
    for name, sheets in by_filter.items():
        for (model, arm), sheet in sheets.items():
            found[model, f"{arm} ({name})" if len(by_filter) > 1 else arm] = sheet
            for key, score in task.scores.items() if len(sheets) == 1 else ():
                if key.endswith(f",{name}") and isinstance(score, int | float):
                    sheet.published_by[key.removesuffix(f",{name}"), "mean"] = score
    return found


def _trials(row: Record, task: _Task, recorder: Recorder) -> tuple[Sample, list[Said]]:
    requests = row.get("arguments") or []
    if isinstance(requests, dict):
        requests = list(map(_in_order, _in_order(requests)))
    prompts = list({request[0]: None for request in requests if isinstance(request[0], str) and request[0]})
    prompt = prompts[0] if len(prompts) == 1 else prompts or [request[0] for request in requests]
    sample = partial(Sample, task.model, task.name, row["doc"], None, cell_text(row["doc_id"]), prompt)
    if not isinstance(row["resps"][0][0], list):
        return _generated(row, task, sample)
    if len(requests) == 1:
        return _continued(row, str(requests[0][1]), task, sample)
    return _likeliest(row, requests, sample, task, recorder.options.column_for("correct"))


def _metrics(row: Record, task: _Task) -> list[str]:
    """Those that mark this sample, the main one first."""
    names = row.get("metrics") or [key for key in row if key not in _NOT_METRICS]
    listed = dict.fromkeys((*_METRICS, *names))
    return [name for name in listed if isinstance(row.get(name), _NUMBERS) and name not in task.errors]


def _in_order(numbered: Record) -> list[Any]:
    """The values of keys such as `arg_0` and `arg_1`."""
    return list(map(numbered.__getitem__, _sorted_keys(tuple(numbered))))


@lru_cache(maxsize=256)
def _sorted_keys(keys: tuple[str, ...]) -> list[str]:
    return sorted(keys, key=lambda key: (len(key), key))


def _generated(row: Record, task: _Task, sample: Callable[..., Sample]) -> tuple[Sample, list[Said]]:
    texts, filtered, target = row["resps"][0], follow(row, "filtered_resps.0"), _named_target(row, task)
    targets: list[str] = []
    if isinstance(filtered, str) and target is not ABSENT:
        listed = cell_list(target)
        targets = listed if listed and all(isinstance(each, str) for each in listed) else [str(target)]
    marks = {
        name: Mark(grade_of(row[name]), _text_rule(name, filtered, task.config) if targets else None)
        for name in _metrics(row, task)
    }
    asked, said = sample(target=target, targets=targets), partial(Said, marks=marks, provider=task.service)
    if len(texts) > 1 and isinstance(filtered, str):  # A vote, which the harness marks as one trial.
        agreeing = next((text for text in texts if text and filtered.lower() in text.lower()), texts[0])
        return asked, [said(filtered, filtered, exchange=Exchange(reply=agreeing))]
    found = filtered if isinstance(filtered, list) else [filtered]
    found = found if len(found) == len(texts) and filtered is not ABSENT else [None] * len(texts)
    return asked, [
        said(text, found[repeat], repeat=repeat, ended=FAILED if text is None else None)
        for repeat, text in enumerate(texts)
    ]


def _text_rule(metric: str, filtered: str, config: Record) -> mark_rules.Rule | None:
    if metric == "exact_match" and not config.get("process_results"):  # Else the task's own code compares.
        stated = [each for each in config.get("metric_list") or () if each.get("metric") == metric]
        return mark_rules.rule(mark_rules.exact_match, filtered, stated[0] if stated else _WORKED_SOLUTION)
    return mark_rules.rule(_BY_WORDS[metric], filtered) if metric in _BY_WORDS else None


def _continued(row: Record, ending: str, task: _Task, sample: Callable[..., Sample]) -> tuple[Sample, list[Said]]:
    """The log says only whether the target was the likeliest way to go on."""
    likeliest = _is_greedy(row["resps"][0][0])
    rule = mark_rules.rule(mark_rules.greedy, (ending, likeliest))
    marks = {name: Mark(grade_of(row[name]), rule if name == "acc" else None) for name in _metrics(row, task)}
    reply, ended = (ending.strip(), None) if likeliest else (None, UNKNOWN)
    return sample(target=ending, targets=[ending]), [Said(reply, ended=ended, marks=marks, provider=task.service)]


def _is_greedy(response: list[Any]) -> bool:
    return str(response[-1]) == "True"


def _named_target(row: Record, task: _Task) -> Any:
    """A target may be an index into the task's `doc_to_choice`, where 0 may well be "True"."""
    target, choices = row.get("target", ABSENT), task.config.get("doc_to_choice")
    if not str(target).isdecimal() or (task.config and choices is None):
        return target
    if isinstance(choices, str):
        path = choices.strip("{} ")
        choices = cell_list(path) or follow(row["doc"], path)
    if isinstance(choices, dict):
        choices = list(choices.values())
    if isinstance(choices, list):
        return choices[int(target)] if int(target) < len(choices) else ABSENT
    # Nothing says what it indexes. It stands for itself only where the answers are numbers too.
    return target if any(sign.isdigit() for sign in str(follow(row, "filtered_resps.0"))[:200]) else ABSENT


def _likeliest(
    row: Record, requests: list[Any], sample: Callable[..., Sample], task: _Task, metric: str | None
) -> tuple[Sample, list[Said]]:
    """A multiple-choice task's answer is the likeliest choice, as its main metric weighs them."""
    # Mutual information asks for each choice again, with no question.
    asked = [request for request in requests if request[0] or not requests[0][0]]
    delimiter = task.config.get("target_delimiter", " ")
    endings = [str(request[1]).removeprefix(delimiter) for request in asked]
    choices, likelihoods = list(map(str.strip, endings)), [float(each[0][0]) for each in row["resps"]]
    if len(choices) < 2:
        raise ValueError("one log-likelihood is not an answer")
    marks, picks = {}, {}
    for name in _metrics(row, task):
        rule = None
        if name in _WEIGHED:
            picks[name] = _pick(name, likelihoods, endings)
            rule = _picking(picks[name])
        elif name == "exact_match":
            greedy = [letter(at) for at, each in enumerate(row["resps"][: len(choices)]) if _is_greedy(each[0])]
            rule = mark_rules.rule(list.__contains__, greedy)
        marks[name] = Mark(grade_of(row[name]), rule)
    main = metric or next(iter(marks), "")
    best = picks[main] if main in picks else _pick(main, likelihoods, endings)
    said = partial(Said, marks=marks, provider=task.service)
    if len(set(choices)) == 1:  # As in Winogrande: the prompts differ instead, and each fills the same gap.
        prompts = [str(request[0]) for request in asked]
        start = commonprefix(prompts).rfind(" ") + 1  # noqa: RUF071
        choices = [prompt[start:].strip() for prompt in prompts]
        return sample(shown=choices), [said(choices[best], picked=best)]
    target = row.get("target", ABSENT)
    positions, shown = _positions(str(target), choices), () if are_letters(choices) else choices
    keyed = sample(shown=shown, target=target, target_positions=positions, targets=list(map(letter, positions)))
    return keyed, [said(choices[best], picked=best if shown else None)]


def _pick(metric: str, likelihoods: list[float], endings: list[str]) -> int:
    weighed, alone = likelihoods[: len(endings)], likelihoods[len(endings) :]
    if metric in ("acc_norm", "acc_bytes"):
        texts = endings if metric == "acc_norm" else [text.encode(errors="replace") for text in endings]
        weighed = [each / (length or 1e-9) for each, length in zip(weighed, map(len, texts), strict=True)]
    elif metric == "acc_mutual_info" and alone:
        weighed = [each - prior for each, prior in zip(weighed, alone, strict=False)]
    return weighed.index(max(weighed))


@lru_cache(maxsize=256)
def _picking(position: int) -> mark_rules.Rule:
    return mark_rules.rule(mark_rules.placed, letter(position))


def _positions(target: str, choices: list[str]) -> list[int]:
    """A target is an index, a list of them, or a choice."""
    if target.isdecimal() and int(target) < len(choices):
        return [int(target)]
    parts = [str(part).strip() for part in cell_list(target) or [target]]
    if all(part.isdecimal() and int(part) < len(choices) for part in parts):
        return list(map(int, parts))
    return [choices.index(target.strip())] if target.strip() in choices else []


def _task(source: Source, log: Log) -> _Task:
    name = _AROUND_TASK.sub("", source.path.stem)
    for path in results_files(source.path):
        results = load_json(read_text(path).text, str(path))
        if isinstance(results, dict) and all(key in results for key in _RESULTS_KEYS):
            with expecting_layout(path):
                return _stated_task(results, name, log, source.options.model or source.name)
    if not source.options.model:
        log.warnings.append("no results file beside it names the model; name it with --model")
    return _Task(source.options.model or source.name, source.options.arm or name)


def _stated_task(results: Record, stem: str, log: Log, unnamed: str) -> _Task:
    config, tasks = results.get("config") or {}, results["configs"]
    # Early versions put the model's arguments before the task in the file's name.
    named = [task for task in tasks if len(tasks) == 1 or f"_{stem}".endswith(f"_{task}")]
    task = max(named, key=len, default=stem)
    own = tasks.get(task, {})
    log.settings = {"num_fewshot": own.get("num_fewshot"), **(own.get("generation_kwargs") or {})}
    arguments = config.get("model_args")
    listed = (
        ",".join(f"{key}={value}" for key, value in arguments.items()) if isinstance(arguments, dict) else arguments
    )
    argument = _MODEL_ARGUMENT.search(str(listed))
    model = results.get("model_name") or (argument[1] if argument else config.get("model") or unnamed)
    scores = dict(results["results"].get(task) or {})
    errors = [each.get("metric") for each in own.get("metric_list") or () if each.get("higher_is_better") is False]
    return _Task(str(model), task, cell_text(config.get("model")), own, scores, errors)
