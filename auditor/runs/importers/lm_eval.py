"""lm-evaluation-harness samples (`--log_samples`). The task is the arm; the model is named in the results file."""

import re
from pathlib import Path
from typing import Any

from auditor.core.facts import Record
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.files.text import read_text
from auditor.runs.importers.log import FAILED, Given, Log, expecting_layout
from auditor.runs.importers.replies import Replies, message_texts
from auditor.runs.importers.source import Source, load_json

_AROUND_TASK = re.compile(r"^.*?samples_|_\d{4}-\d\d-\d\dT.*$")
_TIME = re.compile(r"_\d{4}-\d\d-\d\dT[\d.-]+$")
_RESULTS_KEYS = ("results", "configs", "versions")
_MODEL_ARGUMENT = re.compile(r"(?:^|,)(?:pretrained|model|model_name)=([^,]+)")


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


def read(source: Source, log: Log, replies: Replies) -> None:
    options = source.options
    model, task, service = _names(source, log)
    first_filter = ABSENT
    for index, (line, row) in enumerate(source.rows()):
        with expecting_layout(source.place(line, index)):
            # Each filter of a task writes every sample again.
            first_filter = row.get("filter") if first_filter is ABSENT else first_filter
            if row.get("filter") != first_filter:
                continue
            sheet = log.sheet(*options.cell(row["doc"], model, task))
            fact = cell_text(options.pick(row["doc"], "id", row["doc_id"])) or ""
            requests = row.get("arguments") or []
            if isinstance(requests, dict):
                requests = [_in_order(request) for request in _in_order(requests)]
            target = row.get("target", ABSENT)
            if isinstance(row["resps"][0][0], list):
                answers, target = _likeliest(row, requests, replies)
            else:
                answers = _generated(row, replies)
            for repeat, answer in enumerate(answers):
                sheet.add(fact, answer, repeat, None, service)
            replies.store_label(sheet, fact, options.pick(row["doc"], "truth", target))
            log.asked(fact, options.pick(row["doc"], "claim"), message_texts([request[0] for request in requests]))


def _in_order(numbered: Record) -> list[Any]:
    """The values of keys such as `arg_0` and `arg_1`."""
    return [numbered[key] for key in sorted(numbered, key=lambda key: (len(key), key))]


def _generated(row: Record, replies: Replies) -> list[Given]:
    texts = row["resps"][0]
    extracted = follow(row, "filtered_resps.0") if len(texts) == 1 else ABSENT
    return [FAILED if text is None else replies.answer(text, extracted) for text in texts]


def _likeliest(row: Record, requests: list[Any], replies: Replies) -> tuple[list[Given], Any]:
    """A multiple-choice task's answer, and its target as text where the log has the choice's number."""
    # Mutual information asks for each choice again, with no question.
    choices = [request[1] for request in requests if request[0] or not requests[0][0]]
    if len(choices) < 2:
        raise ValueError("one log-likelihood is not a verdict")
    likelihoods = [float(response[0][0]) for response in row["resps"][: len(choices)]]
    target = str(row.get("target"))
    numbered = target.isdecimal() and int(target) < len(choices)
    return [replies.answer(choices[likelihoods.index(max(likelihoods))])], choices[int(target)] if numbered else target


def _names(source: Source, log: Log) -> tuple[str, str, str | None]:
    """The model, the task and the kind of backend."""
    task = _AROUND_TASK.sub("", source.path.stem)
    for path in results_files(source.path):
        results = load_json(read_text(path).text, str(path))
        if isinstance(results, dict) and all(key in results for key in _RESULTS_KEYS):
            with expecting_layout(path):
                return _stated_names(results, task, log)
    if not source.options.model:
        log.warnings.append("no results file beside it names the model; name it with --model")
    return source.options.model or source.name, source.options.arm or task, None


def _stated_names(results: Record, stem: str, log: Log) -> tuple[str, str, str | None]:
    config, tasks = results["config"], results["configs"]
    # Early versions put the model's arguments before the task in the file's name.
    named = [task for task in tasks if len(tasks) == 1 or f"_{stem}".endswith(f"_{task}")]
    task = max(named, key=len, default=stem)
    own = tasks.get(task, {})
    log.settings = {"num_fewshot": own.get("num_fewshot"), **(own.get("generation_kwargs") or {})}
    argument = _MODEL_ARGUMENT.search(str(config.get("model_args")))
    model = results.get("model_name") or (argument[1] if argument else config["model"])
    return str(model), task, cell_text(config.get("model"))
