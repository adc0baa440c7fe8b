"""The figures of Reynolds (2026) and of XSTest (Röttger et al., 2024), whose labels are by people."""

import pytest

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
