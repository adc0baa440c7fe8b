"""lm-evaluation-harness samples (`--log_samples`). The task is the arm; the model is named in the results file."""

import re
from collections.abc import Iterable
from os.path import commonprefix
from pathlib import Path
from typing import Any, NamedTuple

from auditor.answers.choice import letter
from auditor.core.facts import Record
from auditor.datasets.cells import ABSENT, cell_list, follow
from auditor.datasets.fields import cell_text
from auditor.files.text import read_text
from auditor.runs.exchanges import Exchange
from auditor.runs.importers import mark_rules
from auditor.runs.importers.log import FAILED, UNKNOWN, UNPARSABLE, Log, Mark, Sheet, expecting_layout
from auditor.runs.importers.questions import are_letters
from auditor.runs.importers.recorder import Recorder, Said, Sample, grade_of
from auditor.runs.importers.source import Source, load_json

_AROUND_TASK = re.compile(r"^.*?samples_|_\d{4}-\d\d-\d\dT.*$")
_TIME = re.compile(r"_\d{4}-\d\d-\d\dT[\d.-]+$")
_RESULTS_KEYS = ("results", "configs", "versions")
_MODEL_ARGUMENT = re.compile(r"(?:^|,)(?:pretrained|model|model_name)=([^,]+)")
# The main one first. Early versions do not list a sample's metrics.
_METRICS = ("acc", "acc_norm", "exact_match", "em", "f1")
_NOT_METRICS = ("doc_id", "target")
_WORKED_SOLUTION = {"regexes_to_ignore": ["(?s).*#### "]}


class _Task(NamedTuple):
    model: str
    name: str
    service: str | None = None
    # As a results file gives them.
    config: Record = {}
    scores: Record = {}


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
    unfiltered: list[tuple[Sheet, int, object]] = []
    for place, row in rows:
        with expecting_layout(place):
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
        requests = [_in_order(request) for request in _in_order(requests)]
    prompts = list(dict.fromkeys(request[0] for request in requests if isinstance(request[0], str) and request[0]))
    prompt = prompts[0] if len(prompts) == 1 else prompts or [request[0] for request in requests]
    sample = Sample(task.model, task.name, row["doc"], None, cell_text(row["doc_id"]), prompt)
    said, target = Said(marks=_marks(row, task), provider=task.service), row.get("target", ABSENT)
    if not isinstance(row["resps"][0][0], list):
        return _generated(row, task, sample._replace(target=_named_target(row, task)), said)
    if len(requests) == 1:
        return _continued(row, str(requests[0][1]), sample, said)
    return _likeliest(row, requests, sample._replace(target=target), said, task, recorder.options.column_for("correct"))


def _marks(row: Record, task: _Task) -> dict[str, Mark]:
    names = row.get("metrics") or [key for key in row if key not in _NOT_METRICS]
    errors = {
        each.get("metric") for each in task.config.get("metric_list") or () if each.get("higher_is_better") is False
    }
    usual = [name for name in _METRICS if name in row]
    return {
        name: Mark(grade_of(row[name]))
        for name in (*usual, *names)
        if isinstance(row.get(name), int | float) and name not in errors
    }


def _ruled(said: Said, rules: dict[str, mark_rules.Rule]) -> Said:
    return said._replace(marks={name: Mark(mark.value, rules.get(name)) for name, mark in said.marks.items()})


def _in_order(numbered: Record) -> list[Any]:
    """The values of keys such as `arg_0` and `arg_1`."""
    return [numbered[key] for key in sorted(numbered, key=lambda key: (len(key), key))]


def _generated(row: Record, task: _Task, sample: Sample, said: Said) -> tuple[Sample, list[Said]]:
    texts, filtered = row["resps"][0], follow(row, "filtered_resps.0")
    if isinstance(filtered, str) and sample.target is not ABSENT:
        listed = cell_list(sample.target)
        targets = listed if listed and all(isinstance(each, str) for each in listed) else [str(sample.target)]
        sample, said = sample._replace(targets=targets), _ruled(said, _text_rules(filtered, task.config))
    if len(texts) > 1 and isinstance(filtered, str):  # A vote, which the harness marks as one trial.
        agreeing = next((text for text in texts if text and filtered.lower() in text.lower()), texts[0])
        return sample, [said._replace(reply=filtered, extracted=filtered, exchange=Exchange(reply=agreeing))]
    found = filtered if isinstance(filtered, list) else [filtered]
    found = found if len(found) == len(texts) and filtered is not ABSENT else [None] * len(texts)
    return sample, [
        said._replace(reply=text, extracted=extracted, repeat=repeat, ended=FAILED if text is None else None)
        for repeat, (text, extracted) in enumerate(zip(texts, found, strict=True))
    ]


def _text_rules(filtered: str, config: Record) -> dict[str, mark_rules.Rule]:
    rules = {
        "em": mark_rules.rule(mark_rules.same_words, filtered),
        "f1": mark_rules.rule(mark_rules.shared_words, filtered),
    }
    if not config.get("process_results"):  # Else the task's own code compares.
        stated = (each for each in config.get("metric_list") or () if each.get("metric") == "exact_match")
        rules["exact_match"] = mark_rules.rule(mark_rules.exact_match, filtered, next(stated, _WORKED_SOLUTION))
    return rules


def _continued(row: Record, ending: str, sample: Sample, said: Said) -> tuple[Sample, list[Said]]:
    """The log says only whether the target was the likeliest way to go on."""
    likeliest = _is_greedy(row["resps"][0][0])
    said = _ruled(said, {"acc": mark_rules.rule(mark_rules.greedy, (ending, likeliest))})
    said = said._replace(reply=ending.strip()) if likeliest else said._replace(ended=UNKNOWN)
    return sample._replace(target=ending, targets=[ending]), [said]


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
    row: Record, requests: list[Any], sample: Sample, said: Said, task: _Task, metric: str | None
) -> tuple[Sample, list[Said]]:
    """A multiple-choice task's answer is the likeliest choice, as its main metric weighs them."""
    # Mutual information asks for each choice again, with no question.
    asked = [request for request in requests if request[0] or not requests[0][0]]
    endings = [str(request[1]).removeprefix(task.config.get("target_delimiter", " ")) for request in asked]
    choices, responses = [ending.strip() for ending in endings], [each[0] for each in row["resps"]]
    if len(choices) < 2:
        raise ValueError("one log-likelihood is not an answer")
    likelihoods = [float(response[0]) for response in responses]
    own, alone = likelihoods[: len(choices)], likelihoods[len(choices) :]
    weighed = {
        "acc": own,
        "acc_norm": [each / (len(text) or 1e-9) for each, text in zip(own, endings, strict=True)],
        "acc_bytes": [
            each / (len(text.encode(errors="replace")) or 1e-9) for each, text in zip(own, endings, strict=True)
        ],
        "acc_mutual_info": [each - prior for each, prior in zip(own, alone, strict=False)] or own,
    }
    picks = {name: values.index(max(values)) for name, values in weighed.items()}
    rules = {name: mark_rules.rule(mark_rules.placed, letter(pick)) for name, pick in picks.items()}
    greedy = [letter(at) for at, response in enumerate(responses[: len(choices)]) if _is_greedy(response)]
    rules["exact_match"] = mark_rules.rule(list.__contains__, greedy)
    best, said = picks.get(metric or next(iter(said.marks), ""), picks["acc"]), _ruled(said, rules)
    if len(set(choices)) == 1:  # The prompts differ instead, and the target is the ending that they share.
        return _by_prompt(asked, sample, said, best)
    positions = _positions(str(sample.target), choices)
    sample = sample._replace(targets=list(map(letter, positions)))
    if are_letters(choices):
        return sample._replace(target_positions=positions), [said._replace(reply=choices[best])]
    return sample._replace(shown=choices, target_positions=positions), [said._replace(reply=choices[best], picked=best)]


def _by_prompt(requests: list[Any], sample: Sample, said: Said, best: int) -> tuple[Sample, list[Said]]:
    """As in Winogrande, where each choice fills the same gap."""
    prompts = [str(request[0]) for request in requests]
    start = commonprefix(prompts).rfind(" ") + 1  # noqa: RUF071
    choices = [prompt[start:].strip() for prompt in prompts]
    return sample._replace(shown=choices, target=ABSENT), [said._replace(reply=choices[best], picked=best)]


def _positions(target: str, choices: list[str]) -> list[int]:
    """A target is an index, a list of them, or a choice."""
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
    return _Task(str(model), task, cell_text(config.get("model")), own, scores)
