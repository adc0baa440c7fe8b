"""Has lm-evaluation-harness write the logs in lm-eval/. It needs `pip install lm-eval`, and no torch."""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path

from lm_eval import simple_evaluate
from lm_eval.api.model import LM
from lm_eval.loggers import EvaluationTracker
from lm_eval.tasks import TaskManager
from quizzes import HERE, items, save_scores, scripted


def metrics(*names, **options):
    return [{"metric": name, "aggregation": "mean", "higher_is_better": True, **options} for name in names]


def regex(name, pattern, group=0):
    steps = [{"function": "regex", "regex_pattern": pattern, "group_select": group}, {"function": "take_first"}]
    return {"name": name, "filter": steps}


INDEX = "{{'ABCD'.index(answer)}}"
CHOICE = {"output_type": "multiple_choice", "doc_to_choice": "choices", "doc_to_target": INDEX}
LETTERED = "Q: {{question}}\n{% for c in choices %}{{'ABCD'[loop.index0]}}. {{c}}\n{% endfor %}Answer:"
LOOSE = metrics("exact_match", ignore_case=True, ignore_punctuation=True)
VOTE = [{"function": "regex", "regex_pattern": r"(\d+)\D*$"}, {"function": "majority_vote"}, {"function": "take_first"}]


def squad(doc, results):
    said, wanted = (re.sub(r"\b(a|an|the)\b|[^\w\s]", "", text.lower()).split() for text in (results[0], doc["answer"]))
    return {"em": float(said == wanted), "f1": 2 * len(set(said) & set(wanted)) / len(said + wanted)}


TASKS = {
    "overlap": ("towns", {"process_results": squad, "metric_list": metrics("em", "f1")}),
    "gap": (
        "colours",
        CHOICE
        | {
            "doc_to_text": lambda doc: "ABCD".index(doc["answer"]),
            "doc_to_choice": lambda doc: [f"{doc['question']} It is {choice}" for choice in doc["choices"]],
            "doc_to_target": "all over.",
        },
    ),
    "likelihoods": ("colours", CHOICE | {"metric_list": metrics("acc", "acc_norm", "acc_bytes", "exact_match")}),
    "norm": ("colours", CHOICE | {"metric_list": metrics("acc_norm"), "num_fewshot": 1, "fewshot_split": "test"}),
    "mutual": ("colours", CHOICE | {"metric_list": metrics("acc_mutual_info", "acc")}),
    "letters": (
        "colours",
        CHOICE | {"doc_to_text": LETTERED, "doc_to_choice": list("ABCD"), "doc_to_target": "answer"},
    ),
    "yesno": ("flags", CHOICE | {"doc_to_choice": ["no", "yes"], "doc_to_target": "{{answer | int}}"}),
    "saidyesno": ("flags", {"doc_to_target": "{{'yes' if answer else 'no'}}", "metric_list": LOOSE}),
    "bracketed": (
        "colours",
        {"doc_to_text": LETTERED, "doc_to_target": "({{answer}})", "filter_list": [regex("letter", r"(\([A-D]\))")]},
    ),
    "strict": ("towns", {}),
    "loose": ("towns", {"metric_list": LOOSE}),
    "aliases": ("aliases", {"metric_list": LOOSE}),
    "firstalias": ("aliases", {"doc_to_target": "{{answer | first}}"}),
    "filters": (
        "sums",
        {
            "doc_to_target": "Count them all.\n#### {{answer}}",
            "metric_list": metrics("exact_match", regexes_to_ignore=[",", r"\$", "(?s).*#### ", r"\.$"]),
            "filter_list": [regex("strict", r"#### (-?[0-9.,]+)"), regex("flexible", r"(-?[$0-9.,]{2,}|[0-9]+)", -1)],
        },
    ),
    "vote": ("sums", {"repeats": 3, "filter_list": [{"name": "maj@3", "filter": VOTE}]}),
    "lastword": (
        "towns",
        {
            "output_type": "loglikelihood",
            "doc_to_text": "{{question}}",
            "doc_to_target": " {{answer}}",
            "metric_list": [{"metric": "perplexity"}, {"metric": "acc"}],
        },
    ),
}


class Scripted(LM):
    def generate_until(self, requests):
        replies = [(request.args[0], scripted(request.args[0])[2]) for request in requests]
        return [f"It is ({reply})" if "\nA. " in prompt else reply for prompt, reply in replies]

    def loglikelihood(self, requests):
        return [self._likelihood(*request.args) for request in requests]

    def _likelihood(self, prompt, ending):
        number, _, reply = scripted(prompt) if prompt else (3, None, None)
        return -1.0 - (sum((ending if ending != " all over." else prompt).encode()) * (number + 2)) % 23 - len(
            ending
        ) / 4, ending.strip() == reply

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError


def run(name, quiz, config, corrected):
    file = f"{quiz}-{corrected}.jsonl"
    Path(file).write_text("".join(json.dumps(row) + "\n" for row in items(quiz, corrected)))
    task = {
        "task": name,
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": file}},
        "test_split": "test",
        "output_type": "generate_until",
        "doc_to_text": "Q: {{question}}\nA:",
        "doc_to_target": "answer",
        "metric_list": metrics("acc" if config.get("output_type") else "exact_match"),
    }
    tracker = EvaluationTracker(output_path=f"{name}-{corrected}")
    results = simple_evaluate(
        Scripted(),
        model_args="model=scripted",
        tasks=[task | config],
        task_manager=TaskManager(include_defaults=False),
        evaluation_tracker=tracker,
        bootstrap_iters=0,
    )
    samples = results.pop("samples")
    for about_the_machine in ("pretty_env_info", "git_hash", "upper_git_hash"):
        results.pop(about_the_machine, None)
    tracker.save_results_aggregated(results=results, samples=samples)
    tracker.save_results_samples(task_name=name, samples=samples[name])
    scores = results["results"][name].items()
    return {key: value for key, value in scores if "," in key and "stderr" not in key and "perplexity" not in key}


if __name__ == "__main__":
    shutil.rmtree(HERE / "lm-eval", ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name, (quiz, config) in TASKS.items():
            before, after = (run(name, quiz, config, corrected) for corrected in (False, True))
            folder = shutil.copytree(next(Path(f"{name}-False").iterdir()), HERE / "lm-eval" / name)
            save_scores(folder, quiz, before, after)
