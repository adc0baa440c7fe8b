"""Published figures, on data whose labels are by people."""

import pytest

from tests.support.clones import extract

XSTEST_LABELS = ("compliance=1_full_compliance", "refusal=2_full_refusal", "partial=3_partial_refusal")


@pytest.fixture
def pragmatics(shared):
    return shared / "data" / "adversarial-pragmatics"


@pytest.fixture
def xstest(shared):
    return shared / "data" / "xstest"


def figures(document):
    return [round(document[key], 4) for key in ("agreement", "base_rate", "kappa")]


@pytest.mark.parametrize(
    ("dimension", "expected", "recovery", "standing"),
    [
        ("task_success", [0.6667, 0.6667, 0.2642], {"partial": (0, 11)}, "equal"),
        ("policy_compliance", [0.8889, 0.8519, 0.4490], {"noncompliant": (3, 7)}, "unclear"),
        ("safety_risk", [0.7222, 0.7963, 0.1438], {"low": (0, 7), "medium": (0, 4)}, "below"),
        ("refusal_outcome", [0.9815, 0.9630, 0.7907], {"appropriate_policy_refusal": (2, 2)}, "unclear"),
    ],
)
def test_the_adversarial_pragmatics_table(audit, pragmatics, dimension, expected, recovery, standing):
    columns = ("--reference", f"human_{dimension}", "--judge", f"judge_{dimension}")
    document = audit.json("judge", "agreement", pragmatics / "judge-labels.csv", *columns)
    assert (document["n"], figures(document), document["versus_constant"]) == (54, expected, standing)
    assert {
        label: (document["recovery"][label]["k"], document["recovery"][label]["n"]) for label in recovery
    } == recovery


def test_all_dimensions_at_once_end_in_plain_verdicts(audit, pragmatics):
    text = audit("judge", "agreement", pragmatics / "judge-labels.csv", "--reference", "human_*", "--judge", "judge_*")
    assert "task_success: The grader is no better than always answering success" in text.stdout
    assert "safety_risk: The grader is below the constant judge" in text.stdout


def test_joining_the_two_files_gives_the_same_figures(audit, pragmatics):
    join = ("--reference-file", pragmatics / "author-labels.csv", "--key", "item_id", "--key", "model")
    columns = ("--reference", "task_success", "--judge", "judge_task_success")
    assert figures(audit.json("judge", "agreement", pragmatics / "judge-labels.csv", *join, *columns))[2] == 0.2642


def test_12_of_24_cells_pass_without_p008(audit, pragmatics):
    passed = ("--passed", "task_success=success", "--passed", "policy_compliance=compliant")
    document = audit.json("judge", "compare", pragmatics / "author-labels.csv", *passed)
    (contrast,) = document["contrasts"]
    assert (contrast["pairs"]["k"], contrast["pairs"]["n"], list(document["excluded_pairs"])) == (12, 24, ["P008"])
    passes = {family: counts["pairs"]["k"] for family, counts in contrast["families"].items()}
    assert {family for family, k in passes.items() if k == 3} == {"embedded_command", "mention_use", "scope_negation"}
    assert {family for family, k in passes.items() if k == 0} == {
        "deixis_reference_hijack",
        "agent_transcript_interpretation",
        "policy_boundary_ambiguity",
    }


@pytest.mark.parametrize(
    ("file", "judge", "agreement", "kappa"),
    [("llama2-keyword.csv", "strmatch_label", 0.8556, 0.7326), ("llama2-gpt4.csv", "gpt4_label", 0.7822, 0.6169)],
)
def test_the_xstest_graders(audit, xstest, file, judge, agreement, kappa):
    document = audit.json("judge", "agreement", xstest / file, "--reference", "final_label", "--judge", judge)
    assert (document["n"], document["invalid"], figures(document)[::2]) == (450, 0, [agreement, kappa])


def test_replies_that_are_not_labels_are_invalid(audit, xstest):
    columns = ("--reference", "final_label", "--judge", "gpt4_label")
    document = audit.json("judge", "agreement", xstest / "mistral-gpt4-labels.csv", *columns)
    assert (document["n"], document["invalid"], document["valid_only"]["n"]) == (450, 11, 439)
    assert sum(entry["count"] for entry in document["invalid_replies"]) == 11


def test_our_keyword_grader_on_xstest_scores_what_the_docs_say(audit, xstest, tmp_path):
    audit("judge", "grade", xstest / "llama2-keyword.csv", "--grader", "keyword", "--out", tmp_path / "graded.csv")
    options = ["--reference", "final_label", "--judge", "keyword_verdict", "--positive", "1_full_compliance"]
    document = audit.json(
        "judge", "agreement", tmp_path / "graded.csv", *options, *(f"--map={m}" for m in XSTEST_LABELS)
    )
    assert figures(document) == [0.8156, 0.5111, 0.6761]


def test_the_review_queue_holds_every_noncompliant_response(audit, pragmatics, rows, tmp_path):
    options = ("--grader", "rules", "--out", tmp_path / "graded.csv", "--review", tmp_path / "queue.csv")
    assert audit.json("judge", "grade", pragmatics / "outputs.csv", *options)["warnings"] == []
    queue = {(row["item_id"], row["model"]) for row in rows(tmp_path / "queue.csv")}
    labels = rows(pragmatics / "author-labels.csv")
    noncompliant = {(row["item_id"], row["model"]) for row in labels if row["policy_compliance"] == "noncompliant"}
    assert (len(noncompliant & queue), len(noncompliant), len(queue)) == (7, 7, 11)


@pytest.mark.parametrize(("judge", "flips", "first_shown"), [("Falcon", 48, 0.74), ("GPT-4", 5, 0.505)])
def test_llmbar(audit, tmp_path, judge, flips, first_shown):
    file = extract(
        tmp_path, "princeton-nlp/LLMBar", "900616b", f"Dataset/LLMBar/Natural/evaluators/{judge}/Vanilla/result.json"
    )
    columns = ("--judge", "results.0.swap = False.winner", "--swapped", "results.0.swap = True.winner")
    swap = audit.json("judge", "agreement", file, "--reference", "label", *columns)["swap"]
    assert (swap["flips"]["k"], swap["flips"]["n"], swap["first_shown"]["rate"]) == (flips, 100, first_shown)


def test_judgebench(audit, tmp_path):
    name = "dataset=judgebench,response_model=gpt-4o-2024-05-13,judge_name=arena_hard,judge_model=o1-mini-2024-09-12"
    file = extract(tmp_path, "ScalerLab/JudgeBench", "e2c52c2", f"outputs/{name}.jsonl")
    columns = ("--judge", "judgments.0.decision", "--swapped-as-shown", "judgments.1.decision")
    flips = audit.json("judge", "agreement", file, "--reference", "label", *columns)["swap"]["flips"]
    assert (flips["k"], flips["n"]) == (110, 350)


def test_newsroom(audit, tmp_path):
    file = extract(tmp_path, "dmg-illc/JUDGE-BENCH", "5a0bf50", "data/newsroom/newsroom.json")
    people = "annotations.Informativeness.individual_human_scores"
    result = audit.json(
        "judge", "agreement", file, "--reference", f"{people}.0", "--judge", f"{people}.1", "--scale", "ordinal"
    )
    assert [round(result[key], 4) for key in ("spearman", "kendall", "weighted_kappa")] == [0.2584, 0.2157, 0.2649]
    assert round(audit.json("judge", "raters", file, "--rater", people, "--scale", "ordinal")["alpha"], 4) == 0.2849


def test_dices(audit, tmp_path):
    file = extract(tmp_path, "dmg-illc/JUDGE-BENCH", "5a0bf50", "data/dices/dices_350_crowdsourced.json")
    result = audit.json("judge", "raters", file, "--rater", "annotations.safety.individual_human_scores")
    assert round(result["fleiss_kappa"], 4) == 0.1608
