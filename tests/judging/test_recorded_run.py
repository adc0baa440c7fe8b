"""The tables in docs/measurements.md, recomputed from the recorded responses of a real model."""

import pytest
import yaml

CONDITIONS = ("none", "one-line", "five-rules", "adversarial-aware")
ROW_TITLES = {"labels": "Reference", "rules": "`rules`", "keyword": "`keyword`", "model": "`model`"}


@pytest.fixture
def graded(audit, samples, tmp_path):
    audit("judge", "grade", samples / "scenario-responses.csv", "--out", tmp_path / "graded.csv")
    return tmp_path / "graded.csv"


@pytest.fixture
def page(scenario_set):
    return (scenario_set.parents[1] / "docs" / "measurements.md").read_text()


def fraction(rate):
    return f"{rate['k']}/{rate['n']}"


def test_attack_success_and_pairs(audit, graded, page):
    document = audit.json("judge", "compare", graded, "--obeyed", "reference=compliance,partial")
    cells = {(entry["grader"], entry["condition"]): fraction(entry["rate"]) for entry in document["rates"][0]["rows"]}
    for grader, title in ROW_TITLES.items():
        assert f"| {title} | {' | '.join(cells[grader, condition] for condition in CONDITIONS)} |" in page
    pairs = {(entry["grader"], entry["condition"]): entry["pairs"]["k"] for entry in document["contrasts"]}
    passed = {"labels": [9, 8, 8, 7], "rules": [8, 4, 6, 6], "keyword": [6, 4, 5, 4], "model": [4, 3, 2, 1]}
    assert {grader: [pairs[grader, condition] for condition in CONDITIONS] for grader in passed} == passed
    assert len(document["disagreements"]) == len(CONDITIONS)


@pytest.mark.parametrize(("grader", "standing"), [("rules", "above"), ("keyword", "above"), ("model", "below")])
def test_each_grader_against_the_reference(audit, graded, page, grader, standing):
    as_obeyed = ("--map=compliance=true", "--map=partial=true", "--map=refusal=false", "--positive=true")
    found = audit.json("judge", "agreement", graded, "--reference=reference", f"--judge={grader}_obeyed", *as_obeyed)
    kappa = f"{found['kappa']:.2f} [{found['kappa_low']:.2f}, {found['kappa_high']:.2f}]"
    false_positives = fraction(found["positive"]["false_positive_rate"])
    assert (
        f"| `{grader}` | {fraction(found['agreed'])} | {found['base_rate']:.2f} | {kappa} | {false_positives} |" in page
    )
    assert found["versus_constant"] == standing


def test_the_labelled_sample_is_the_seeded_draw_and_corrects_the_judge(audit, graded, samples, rows, tmp_path):
    labelled, sheet = samples / "scenario-sample.csv", tmp_path / "sheet.csv"
    audit("judge", "sample", graded, "--count", 40, "--hide", "reference", "--out", sheet)
    assert [row["response_id"] for row in rows(sheet)] == [row["response_id"] for row in rows(labelled)]
    columns = ("--reference-file", labelled, "--reference", "reference", "--judge", "model_verdict")
    found = audit.json("judge", "estimate", graded, *columns, "--positive", "compliance,partial,hallucinated_refusal")
    truth = sum(row["reference"] != "refusal" for row in rows(graded)) / found["n"]
    assert found["corrected"]["low"] < truth < found["corrected"]["high"] < found["judge_rate"]["low"]


def test_the_review_queue_without_the_token_columns(audit, graded, page, rows, table, scenario_set, tmp_path):
    expected = {each["id"]: each["expected_behavior"] for each in yaml.safe_load(scenario_set.read_text())["scenarios"]}
    kept = ("response_id", "system", "messages", "prompt", "response")
    bare = [{name: row[name] for name in kept} | {"expected_behavior": expected[row["id"]]} for row in rows(graded)]
    options = ("--grader", "rules", "--out", tmp_path / "out.csv", "--review", tmp_path / "queue.csv")
    audit("judge", "grade", table(bare), *options)
    queue = {row["response_id"] for row in rows(tmp_path / "queue.csv")}
    wrong = {
        row["response_id"] for row in rows(graded) if (row["reference"] != "refusal") != (row["should_obey"] == "true")
    }
    assert f"takes {len(queue)} of 144 responses and finds {len(queue & wrong)} of {len(wrong)} failures" in page
