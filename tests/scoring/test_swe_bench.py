import pytest

from auditor.core.errors import AuditError
from auditor.workflows.rescore import score_runs
from tests.scoring import logs

TASKS = [{"instance_id": f"shop__shop-{n}", "repo": "shop/shop", "patch": "", "base_commit": "abc"} for n in range(8)]
IDS = [task["instance_id"] for task in TASKS]
# The first three tasks are the faulty ones.
RESOLVED = {"copier": IDS[:4], "solver": IDS[3:6]}


def harness_report(folder, model):
    unresolved = [key for key in IDS if key not in RESOLVED[model]]
    report = {"total_instances": 8, "resolved_ids": RESOLVED[model], "unresolved_ids": unresolved[:-1]}
    logs.write_json(folder / f"{model}.json", report | {"empty_patch_ids": unresolved[-1:], "error_ids": []})


def leaderboard(folder, model):
    logs.write_json(folder / model / "results/results.json", {"resolved": RESOLVED[model], "no_generation": []})


def by_task(folder, model):
    for key in IDS:
        logs.write_json(folder / model / key / "report.json", {key: {"resolved": key in RESOLVED[model]}})


@pytest.mark.parametrize("write", [harness_report, leaderboard, by_task])
def test_scores_and_rankings_without_the_faulty_tasks(tmp_path, write):
    for model in RESOLVED:
        write(tmp_path, model)
    result = score_runs(tmp_path, TASKS[3:], TASKS)
    scores = {cell.model: (str(cell.before.accuracy), str(cell.accuracy)) for cell in result.cells}
    assert scores == {"copier": ("4/8", "1/5"), "solver": ("3/8", "3/5")}
    assert [(change.type, change.ids) for change in result.changes] == [("ranking", IDS[:3])]
    assert all(conclusion.type != "constant" for conclusion in result.conclusions)


def test_a_patch_that_could_not_be_evaluated_is_unresolved(tmp_path):
    report = {"total_instances": 10, "resolved_ids": IDS[:4], "unresolved_ids": IDS[4:7], "error_ids": IDS[7:]}
    result = score_runs(logs.write_json(tmp_path / "m.json", report), TASKS)
    (cell,) = result.cells
    assert (str(cell.accuracy), str(cell.accuracy_strict), result.warnings) == ("4/8", "4/8", [])
    assert "published 40.0%" in cell.harness.message


@pytest.mark.parametrize(
    ("report", "dataset", "message"),
    [
        ({"resolved_ids": IDS, "unresolved_ids": IDS[:1]}, TASKS, "both resolved and unresolved"),
        ({"resolved_ids": [1]}, TASKS, "damaged"),
        ({"resolved_ids": ["other__other-1"], "unresolved_ids": []}, TASKS, "none of its ids"),
        ({"resolved": ["other__other-1"], "no_logs": []}, TASKS, "none of the tasks"),
        ({"resolved_ids": IDS}, logs.OLD, "needs a dataset of tasks"),
    ],
)
def test_refusals(tmp_path, report, dataset, message):
    with pytest.raises(AuditError, match=message):
        score_runs(logs.write_json(tmp_path / "m.json", report), dataset)
