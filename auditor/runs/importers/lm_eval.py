"""lm-evaluation-harness samples (`--log_samples`). The task is the arm; the model is named in the results file."""

import re
from pathlib import Path
from typing import Any

from auditor.core.facts import Record
from auditor.datasets.fields import cell_text
from auditor.files.text import read_text
from auditor.runs.importers.log import FAILED, Log, expecting_layout
from auditor.runs.importers.options import ABSENT, follow
from auditor.runs.importers.replies import Replies, message_texts
from auditor.runs.importers.source import Source, load_json

_AROUND_TASK = re.compile(r"^.*?samples_|_\d{4}-\d\d-\d\dT.*$")
_MODEL_ARGUMENT = re.compile(r"(?:^|,)(?:pretrained|model|model_name)=([^,]+)")


def recognises(source: Source) -> bool:
    return source.rows_have_keys("doc_id", "doc", "resps")


def is_results_file(source: Source) -> bool:
    return source.has_keys("results", "configs", "versions")


def results_file(samples: Path) -> Path | None:
    """`samples_TASK_TIME.jsonl` belongs with the `results_TIME.json` beside it."""
    endings = {file: file.stem.partition("results")[2] for file in sorted(samples.parent.glob("*results*.json"))}
    matching = [file for file, ending in endings.items() if samples.stem.endswith(ending) and file != samples]
    return max(matching, key=lambda file: len(endings[file]), default=None)


def read(source: Source, log: Log, replies: Replies) -> None:
    options = source.options
    model, task, service = _names(source, log)
    sheet, first_filter = log.sheet(model, task), ABSENT
    for index, (line, row) in enumerate(source.rows()):
        with expecting_layout(source.place(line, index)):
            # Each filter of a task writes every sample again.
            first_filter = row.get("filter") if first_filter is ABSENT else first_filter
            if row.get("filter") != first_filter:
                continue
            fact = cell_text(options.pick(row["doc"], "id", row["doc_id"])) or ""
            requests = row.get("arguments") or []
            if isinstance(requests, dict):
                requests = [list(request.values()) for request in requests.values()]
            target = row.get("target", ABSENT)
            if isinstance(row["resps"][0][0], list):
                outcomes, target = _likeliest(row, [request[1] for request in requests], replies)
            else:
                outcomes = _generated(row, replies)
            for repeat, outcome in enumerate(outcomes):
                sheet.add(fact, outcome, repeat, None, service)
            replies.store_label(sheet, fact, options.pick(row["doc"], "truth", target))
            log.asked(fact, options.pick(row["doc"], "claim"), message_texts([request[0] for request in requests]))


def _generated(row: Record, replies: Replies) -> list[int]:
    texts = row["resps"][0]
    extracted = follow(row, "filtered_resps.0") if len(texts) == 1 else ABSENT
    return [FAILED if text is None else replies.outcome(text, extracted) for text in texts]


def _likeliest(row: Record, choices: list[str], replies: Replies) -> tuple[list[int], Any]:
    """A multiple-choice task's answer, and its target as text where the log has the choice's number."""
    if len(choices) < 2:
        raise ValueError("one log-likelihood is not a verdict")
    likelihoods = [float(response[0][0]) for response in row["resps"]]
    target = str(row.get("target"))
    numbered = target.isdecimal() and int(target) < len(choices)
    return [replies.outcome(choices[likelihoods.index(max(likelihoods))])], choices[int(target)] if numbered else target


def _names(source: Source, log: Log) -> tuple[str, str, str | None]:
    """The model, the task and the kind of backend."""
    task, path = _AROUND_TASK.sub("", source.path.stem), results_file(source.path)
    if path is None:
        if not source.options.model:
            log.warnings.append("no results file beside it names the model; name it with --model")
        return source.options.model or source.path.stem, source.options.arm or task, None
    results = load_json(read_text(path).text, str(path))
    with expecting_layout(path):
        config, tasks = results["config"], list(results["configs"])
        argument = _MODEL_ARGUMENT.search(str(config.get("model_args")))
        model = results.get("model_name") or (argument[1] if argument else config["model"])
        return str(model), tasks[0] if len(tasks) == 1 else task, cell_text(config.get("model"))
