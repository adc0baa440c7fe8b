"""A rule that derives labels never reads a column that is declared to carry them."""

import pytest

from tests.support.facts import fact, write_facts

ROWS = [fact("imports", "a.py", "re", **{"Gold Path": "a.py"})]
READERS = {
    "select": "{select: {gold_path: {present: true}}, truth: {exists: a.py}}",
    "variable": "{truth: {exists: $gold_path}}",
    "subject": "{truth: {imports: {name: re, in: '${Gold Path}'}}}",
    "each": "{truth: {each: {of: gold_path, cases: [{check: {exists: $item}}]}}}",
    "revision": "{truth: {at: {rev: $gold_path, check: {exists: a.py}}}}",
}


@pytest.fixture
def validate(repo, tmp_path):
    repo.commit({"a.py": "import re"})

    def arguments(rules, **meta):
        (tmp_path / "rules.yaml").write_text(rules)
        dataset = write_facts(tmp_path / "facts.json", ROWS, **meta)
        return "validate", dataset, "--repo", repo, "--rules", tmp_path / "rules.yaml"

    return arguments


@pytest.mark.parametrize("rule", READERS.values(), ids=READERS)
def test_wherever_the_rule_reads_it_and_wherever_it_is_declared(audit, validate, rule):
    in_rules = validate(f"dataset: {{answer_fields: [gold path]}}\nrules: {{mine: {rule}}}")
    assert "rules.yaml:2" in (message := audit.error(*in_rules)) and "answer_fields" in message
    assert "answer_fields" in audit.error(*validate(f"rules: {{mine: {rule}}}", answer_fields=["Gold Path"]))


def test_under_the_name_that_it_is_mapped_to(audit, validate):
    rules = "dataset: {answer_fields: [Gold Path], fields: {Gold Path: hint}}\nrules: {mine: {truth: {exists: $hint}}}"
    assert "cannot read 'hint'" in audit.error(*validate(rules))


@pytest.mark.parametrize("field", ["value", "subject"])
def test_nor_does_a_pack(audit, validate, field):
    assert f"cannot read '{field}'" in audit.error(*validate("{}", answer_fields=[field]))


def test_an_assertion_may_read_it(audit, validate):
    assert audit.json(*validate("rules: {mine: {assert: {exists: $gold_path}}}", answer_fields=["Gold Path"]))["ok"]
