"""Saved answers of real models."""

import json

import pytest

import auditor
from auditor.datasets.items import load_items
from auditor.workflows.rescore import score_runs
from auditor.workflows.suspects import find_suspects
from tests.support.clones import extract


@pytest.fixture(scope="module")
def redux(tmp_path_factory):
    folder, paths = tmp_path_factory.mktemp("redux"), ("mmlu_redux", "outputs/original_helm_combined")
    return [extract(folder, "mmlu-redux", "4563cfa", path) for path in paths]


def annotations(path):
    dataset = load_items(path)
    return {item.id: dataset.table.records[item.position] for item in dataset.rows}


def test_most_of_the_first_suspects_were_flagged_by_the_annotators(redux):
    dataset, answers = redux
    flagged = {key for key, row in annotations(dataset).items() if row["error_type"].strip().lower() != "ok"}
    assert len(flagged) == 370
    assert sum(each.id in flagged for each in find_suspects(answers, dataset).suspects) >= 38


def test_virology_with_the_annotators_decisions(redux, tmp_path):
    dataset, answers = redux[0] / "mmlu_virology.csv", redux[1] / "virology.csv"
    decisions = [
        {"id": key, "decision": row["correct_answer"] if "wrong" in error else "drop", "reason": error}
        for key, row in annotations(dataset).items()
        if (error := row["error_type"].lower()) != "ok"
    ]
    auditor.correct(dataset, out=tmp_path / "copy.csv", decisions=decisions)
    result = score_runs(answers, tmp_path / "copy.csv", dataset)
    (cell,) = (cell for cell in result.cells if cell.model == "openai_gpt-4-0613")
    assert (str(cell.before.accuracy), str(cell.accuracy)) == ("56/100", "66/76")
    assert any(change.type == "ranking" for change in result.changes)


@pytest.mark.parametrize(
    "task", ["causal_judgement", "logical_deduction_five_objects", "object_counting", "word_sorting"]
)
def test_the_strict_score_is_the_published_one(tmp_path, task):
    stem = f"code-davinci-002-outputs/code-davinci-002-cot/{task}_few_shot_template_0-255000"
    paths = f"bbh/{task}.json", f"{stem}.json", f"{stem}_eval_metrics.jsonl"
    dataset, answers, metrics = (extract(tmp_path, "BIG-Bench-Hard", "9ee07bd", path) for path in paths)
    (cell,) = score_runs(answers, dataset).cells
    assert 100 * cell.accuracy_strict.rate == pytest.approx(json.loads(metrics.read_text())["accuracy"])
