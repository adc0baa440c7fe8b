"""How a dataset's kind is chosen, and the rules that name a check of rows."""

import pytest

QUIZ = "question,A,B,answer\nWhich is even?,4,4,B\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, text: (tmp_path / name).write_text(text)


def test_true_and_false_answers_beside_a_repository_do_not_pass_as_items(audit, repo, write):
    repo.commit({"a.py": ""})
    write("facts.csv", "id,question,answer\n1,`a.py` uses `re`,true\n")
    assert "--field 'question=claim'" in audit.error("validate", "facts.csv", "--repo", repo)
    write("quiz.csv", QUIZ)
    assert audit.json("validate", "quiz.csv", "--repo", repo, exit_code=1)["noun"] == "item"


def test_a_file_of_waivers_leaves_the_choice_of_packs_to_the_layout(audit, write):
    write("quiz.csv", QUIZ)
    write("rules.yaml", "waivers: [{rule: duplicate-choices, ids: ['0'], reason: Reported.}]")
    (finding,) = audit.json("validate", "quiz.csv", "--rules", "rules.yaml")["findings"]
    assert (finding["rule"], finding["waived"]) == ("duplicate-choices", "Reported.")


@pytest.mark.parametrize(
    ("rules", "problem"),
    [
        ("rules:\n  mine:\n    check: distinct-choice", "rules.yaml:3: rules.mine.check: unknown check"),
        ("rules:\n  mine:\n    check:\n      distinct-choices:\n        size: 2", "rules.yaml:5: unknown key 'size'"),
        ("dataset:\n  kind: item", "not 'item' (did you mean 'items'?)"),
    ],
)
def test_a_mistake_has_a_line(audit, write, rules, problem):
    write("quiz.csv", QUIZ)
    write("rules.yaml", rules)
    assert problem in audit.error("validate", "quiz.csv", "--rules", "rules.yaml")


def test_an_inline_case_of_a_check_can_fail(audit, write):
    case = "{fact: {question: Which, choices: [a, a], answer: A}, expect: %s}"
    rule = "dataset: {kind: items}\nrules: {mine: {check: distinct-choices, tests: {right: %s, wrong: %s}}}"
    write("rules.yaml", rule % (case % "fail", case % "pass"))
    cases = audit.json("rules", "test", "rules.yaml", exit_code=1)["cases"]
    assert [(each["case"], each["passed"]) for each in cases] == [("right", True), ("wrong", False)]
