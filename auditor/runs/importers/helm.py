"""HELM's `scenario_state.json`. The scenario is the arm, and the files beside it hold its name and its grades."""

from pathlib import Path
from typing import Any

from auditor.answers.choice import letter
from auditor.core.errors import AuditError, counted
from auditor.core.rows import Record
from auditor.datasets.cells import ABSENT, follow
from auditor.files.text import read_text
from auditor.runs.importers import mark_rules
from auditor.runs.importers.log import BLOCKED, FAILED, Mark, expecting_layout
from auditor.runs.importers.recorder import Recorder, Said, Sample, grade_of
from auditor.runs.importers.source import Source, load_json

STATE = "scenario_state.json"
# A scenario's main metric, the most particular first.
_METRICS = ("chain_of_thought_correctness", "final_number_exact_match", "math_equiv_chain_of_thought", "math_equiv")
_RULES: dict[str, tuple[mark_rules.Comparison, Record]] = {
    "exact_match": (mark_rules.placed, {}),
    "quasi_exact_match": (mark_rules.same_words, {}),
    "f1_score": (mark_rules.shared_words, {"distinct": True}),
}
_SETTINGS = ("method", "max_train_instances", "temperature", "max_tokens")


def recognises(source: Source) -> bool:
    return source.has_keys("adapter_spec", "request_states")


def read(source: Source, recorder: Recorder) -> None:
    spec, log = source.document["adapter_spec"], recorder.log
    if "separate" in spec["method"] or spec["method"] == "language_modeling":
        raise AuditError(f"{source.path}: HELM's method {spec['method']} logs likelihoods, which are not read")
    name = follow(_beside(source.path, "run_spec.json"), "name")
    scenario, _, arguments = ("helm", "", "") if name is ABSENT else str(name).partition(":")
    recorder.file = arguments.partition(",")[0].rpartition("=")[2] or recorder.file
    log.settings = {key: spec.get(key) for key in _SETTINGS}
    grades, perturbed = _grades(source.path, "multiple_choice" in spec["method"]), 0
    for number, state in enumerate(source.document["request_states"], 1):
        with expecting_layout(f"{source.path}: request {number}"):
            instance, repeat = state["instance"], state.get("train_trial_index", 0)
            if instance.get("perturbation"):
                perturbed += 1
                continue
            shown = list((state.get("output_mapping") or {}).values())
            right = [each["output"]["text"] for each in instance["references"] if "correct" in each["tags"]]
            positions = [shown.index(text) for text in right if text in shown]
            sample = Sample(
                str(spec["model"]),
                source.options.arm or scenario,
                instance.get("extra_data"),
                number=str(instance.get("id", number)),
                prompt=state["request"].get("prompt") or state["request"].get("messages"),
                input=instance["input"]["text"],
                shown=shown,
                target=right or ABSENT,
                target_positions=positions,
                targets=list(map(letter, positions)) or right,
            )
            service = str(spec.get("model_deployment") or "").partition("/")[0]
            said = _said(state.get("result") or {})
            own = grades.get((instance.get("id"), repeat), {})
            marks = {name: Mark(grade_of(value), _rule(name, said)) for name, value in own.items()}
            recorder.record(sample, said._replace(marks=marks, repeat=repeat, provider=service))
    if perturbed:
        log.warnings.append(f"{counted(perturbed, 'perturbed instance')} left out, since the dataset does not ask them")


def _said(result: Record) -> Said:
    if not result.get("success") or not result.get("completions"):
        return Said(ended=FAILED)
    completion = result["completions"][0]
    reason = follow(completion, "finish_reason.reason")
    return Said(completion["text"], stop_reason=reason, ended=BLOCKED if reason == "content_filter" else None)


def _rule(metric: str, said: Said) -> mark_rules.Rule | None:
    compare, options = _RULES.get(metric, (None, {}))
    return compare and mark_rules.rule(compare, str(said.reply).strip(), options)


def _grades(state: Path, has_choices: bool) -> dict[tuple[str, int], Record]:
    metrics = (*_METRICS, *(["exact_match"] if has_choices else ["quasi_exact_match", "f1_score"]))
    grades: dict[tuple[str, int], Record] = {}
    for entry in _beside(state, "per_instance_stats.json") or ():
        means = {
            stat["name"]["name"]: stat.get("mean") for stat in entry["stats"] if "perturbation" not in stat["name"]
        }
        if not entry.get("perturbation"):
            own = grades.setdefault((entry["instance_id"], entry.get("train_trial_index", 0)), {})
            own |= {name: means[name] for name in metrics if name in means}
    return grades


def _beside(state: Path, name: str) -> Any:
    path = state.with_name(name)
    return load_json(read_text(path).text, str(path)) if state.name == STATE and path.is_file() else None
