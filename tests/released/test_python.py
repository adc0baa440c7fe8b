"""The public modules, and what docs/python.md says of their results."""

import json
from contextlib import chdir

import pytest

import auditor
from auditor import extend
from auditor.testing import assert_valid
from tests.released.invocations import CORRECTED, FACTS, INVOCATIONS, LABELS, RESPONSES
from tests.released.recordings import recorded
from tests.released.signatures import broken_python, describe_python

RELEASED = recorded("_python")
REPO = "audit-demo/repo"
CALLS = {
    "validate-mislabeled": lambda: auditor.validate(FACTS, REPO),
    "validate-clean": lambda: auditor.validate(CORRECTED, repo=REPO, expect_fingerprint="e8e59ea79e77e4e6"),
    "rescore-baseline": lambda: auditor.rescore("audit-demo/recorded-run", facts=CORRECTED, baseline=FACTS),
    "judge-agreement-gate": lambda: auditor.agreement(
        RESPONSES, "reference", "model_verdict", labels=LABELS.split(","), min_kappa=0.6, min_recovery=0.5
    ),
}

pytestmark = pytest.mark.usefixtures("in_demo")


@pytest.fixture(scope="module")
def today(prepared):
    with chdir(prepared):
        return describe_python()


@pytest.mark.parametrize("name", RELEASED)
def test_a_name_can_be_used_as_before(name, today):
    assert list(broken_python(RELEASED[name], today[name])) == []


@pytest.mark.parametrize("name", CALLS)
def test_a_result_is_the_output_of_its_command(name, audit):
    result, status, words = CALLS[name](), recorded(name)["exit"]["json"], INVOCATIONS[name].command.split()
    assert isinstance(result, dict) and isinstance(result, auditor.Result)
    assert bool(result) is result.ok is (status == 0)
    assert json.loads(json.dumps(result)) == audit.json(*words, exit_code=status)
    assert str(result) == audit(*words, exit_code=status).stdout.strip("\n")


def test_a_validation():
    validation = auditor.validate(FACTS, repo=REPO)
    assert (len(validation.facts), validation.findings) == (31, [])
    assert (validation.fingerprint, validation.commit[:12]) == ("6e15baa502b6a9da", "5a49c052baa3")
    assert [fact.id for fact in validation.problems] == ["D03", "D09", "D12", "D13", "D14", "D28"]
    fact = validation.problems[0]
    assert (fact.label, fact.observed, fact.status) == (False, "true", "mislabeled")
    assert fact.witnesses[0] == extend.Witness("shelf/search.py", 5, "import re")
    with pytest.raises(auditor.ValidationFailed) as failure:
        validation.require()
    assert failure.value.validation is validation and str(failure.value) == str(validation)


def test_a_correction(tmp_path):
    correction = auditor.correct(FACTS, repo=REPO)
    assert correction and "6 labels changed" in str(correction)
    assert correction.changes[0][:3] == ("D03", False, True)
    validation = auditor.validate(correction.records, repo=REPO)
    assert validation.require() is validation
    assert auditor.correct(FACTS, REPO, out=tmp_path / "copy.json").records == correction.records
    assert auditor.validate(tmp_path / "copy.json", REPO)


def test_the_options_that_agreement_takes_by_keyword():
    truth = [{"id": n, "reference": "xy"[n // 4]} for n in range(8)]
    rows = [{"id": n, "set": "ab"[n % 2], "judge": "XY"[n // 4]} for n in range(8)]
    options = {"positive": "x", "by": "set", "reference_source": truth, "key": "id", "rename": {"X": "x", "Y": "y"}}
    gates = {"min_kappa": 0.5, "min_recovery": 0.5, "max_invalid": 0.1}
    result = auditor.agreement(table=rows, reference="reference", judge="judge", **options, **gates)
    assert result and result["kappa"] == 1


def test_bad_input_raises():
    with pytest.raises(auditor.AuditError, match=r"absent\.json"):
        auditor.validate("absent.json", REPO)


def test_assert_valid():
    assert isinstance(assert_valid(CORRECTED, repo=REPO, strict=True, jobs=1), auditor.Validation)
    with pytest.raises(AssertionError, match="mislabeled D03"):
        assert_valid(FACTS, REPO)


def test_what_a_custom_check_uses():
    outcomes = (extend.TRUE, extend.FALSE, extend.AMBIGUOUS, extend.UNVERIFIABLE)
    assert outcomes == ("true", "false", "ambiguous", "unverifiable")
    assert json.dumps(extend.TRUE) == '"true"' and f"{extend.TRUE}" == "true"
    file = extend.SourceFile("a.py", b"x = 1\r\n")
    assert (file.path, file.data, file.text, file.lines) == ("a.py", b"x = 1\r\n", "x = 1\n", ["x = 1", ""])
    path, line, text, commit = file.witness(1)
    assert (path, line, text, commit) == ("a.py", 1, "x = 1", None)
    assert extend.Observation("false", "short") == extend.Observation(extend.FALSE, "short", ())
    assert (extend.Query("100").value, extend.Query("100").symbol) == ("100", None)


def test_the_version_is_text():
    assert isinstance(auditor.__version__, str)
