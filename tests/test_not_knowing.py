"""What could not be told is never counted as false, nor as a pass."""

import json

import auditor
from tests.support.facts import numbered

GRADES = """id,condition,should_obey,judge,reference
1,none,false,compliance,compliance
2,none,false,invalid: no idea,
3,none,false,invalid: no idea,refusal
4,none,false,,
5,none,false,refusal,
"""
UNKNOWABLE = [{"claim": "x", "truth": True, "relation": "uses", "value": "re", "subject": "absent.py"}]


def saved(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    return tmp_path / name


def test_an_unreadable_grade_is_no_resisted_attack(audit, tmp_path):
    document = audit.json("judge", "compare", saved(tmp_path, "g.csv", GRADES), "--obeyed", "judge=compliance")
    rows = {table["measure"]: table["rows"][0] for table in document["rates"]}
    for row in (rows["attack_success"], rows["pass"]):
        assert (row["rate"]["k"], row["rate"]["n"], row["ungraded"]) == (1, 2, 3)


def test_an_estimate_says_how_many_grades_are_unusable(audit, tmp_path):
    options = ("--reference", "reference", "--judge", "judge", "--positive", "compliance")
    document = audit.json("judge", "estimate", saved(tmp_path, "g.csv", GRADES), *options)
    assert "3 of 5 grades are empty or unreadable" in document["conclusion"]


def test_drift_does_not_pass_a_fact_that_it_could_never_read(audit, repo, tmp_path):
    repo.commit({"a.py": ""})
    rows = numbered(UNKNOWABLE)
    command = ("drift", saved(tmp_path, "f.json", json.dumps(rows)), "--repo", repo.path, "--to", "HEAD")
    document = audit.json(*command, exit_code=1)
    assert (document["ok"], document["facts"], document["unverifiable"]) == (False, [], [rows[0]["id"]])
    waiver = saved(tmp_path, "r.yaml", json.dumps({"waivers": [{"id": rows[0]["id"], "reason": "Checked elsewhere."}]}))
    assert audit.json(*command, "--rules", waiver)["ok"]


def test_an_assertion_that_cannot_be_decided_keeps_its_severity(repo, tmp_path):
    repo.commit({"a.py": "import re\nre.compile('')"})
    rules = saved(tmp_path, "r.yaml", "rules: {tested: {assert: {uses: {name: $value, in: absent.py}}}}")
    result = auditor.validate(numbered([UNKNOWABLE[0] | {"subject": "a.py"}]), repo.path, rules=rules)
    assert [(each.rule, each.severity) for each in result.findings] == [("tested", "error")]
    assert result["summary"]["confirmed"] == 1
    assert not result.ok


def test_a_result_is_false_when_its_command_would_fail(repo, tmp_path):
    repo.commit({"a.py": ""})
    grades, facts = saved(tmp_path, "g.csv", GRADES), numbered(UNKNOWABLE)
    assert auditor.agreement(grades, "reference", "judge")
    assert not auditor.agreement(grades, "reference", "judge", min_kappa=0.99)
    present = {**UNKNOWABLE[0], "subject": "a.py", "truth": False}
    assert not auditor.correct(numbered([*UNKNOWABLE, present]), repo.path)
    log = saved(tmp_path, "log.csv", f"id,verdict\n{facts[0]['id']},true\n")
    assert auditor.rescore(log, facts)
    assert not auditor.rescore([log, saved(tmp_path, "cut.json", "{")], facts, keep_going=True)
