"""Files written in format 1. Never regenerate them: they stand for what users have stored."""

from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[1] / "samples"


def test_a_generated_set_and_a_run_on_it_still_open(audit, demo):
    dataset = SAMPLES / "generated-1.json"
    validation = audit.json("validate", dataset, "--repo", demo / "repo")
    assert (validation["summary"]["confirmed"], validation["commit"][:7]) == (6, "5a49c05")
    (cell,) = audit.json("rescore", SAMPLES / "facts-run-v1", "--facts", dataset)["cells"]
    assert (cell["model"], cell["arm"], cell["accuracy"]["k"], cell["accuracy"]["n"]) == (
        "baseline/constant",
        "duo",
        3,
        6,
    )
