"""What a release's manual says of `auditor`, `auditor.testing` and `auditor.extend`."""

import inspect
import json
from pathlib import Path

import pytest
import yaml

import auditor
from auditor import extend
from auditor.testing import assert_valid
from tests.support.server import ScriptedServer

FUNCTIONS = yaml.safe_load((Path(__file__).parent / "functions.yaml").read_text())
REPO, FACTS, CORRECTED = "audit-demo/repo", "audit-demo/facts.json", "audit-demo/facts-corrected.json"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_parameters(name):
    positional, keywords = (part.split() for part in FUNCTIONS[name].split("/"))
    signature = inspect.signature(getattr(auditor, name))
    assert name in dir(auditor)
    assert signature.bind_partial(*positional).arguments == {each: each for each in positional}
    assert signature.bind(**dict.fromkeys(positional + keywords))


def test_a_result_is_the_output_of_its_command(audit):
    result, words = auditor.validate(FACTS, REPO), ("validate", FACTS, "--repo", REPO)
    assert isinstance(result, dict) and bool(result) is result.ok is False
    assert json.loads(json.dumps(result)) == audit.json(*words, exit_code=1)
    assert str(result) == audit(*words, exit_code=1).stdout.strip("\n")


def test_a_validation():
    validation = auditor.validate(FACTS, repo=REPO, reading=auditor.ReadOptions(encoding="utf-8"))
    assert isinstance(validation, auditor.Validation)
    assert (len(validation.facts), validation.findings) == (31, [])
    assert (validation.fingerprint, validation.commit[:12]) == ("6e15baa502b6a9da", "5a49c052baa3")
    fact = validation.problems[0]
    assert (fact.id, fact.status, fact.witnesses[0].text) == ("D03", "mislabeled", "import re")
    with pytest.raises(auditor.ValidationFailed, match="D03"):
        validation.require()


def test_a_correction_and_its_scores():
    correction = auditor.correct(FACTS, repo=REPO)
    assert isinstance(correction, auditor.Correction) and len(correction.changes) == 6
    assert auditor.validate(correction.records, repo=REPO).require()
    scores = auditor.rescore("audit-demo/recorded-run", facts=correction.records, baseline=FACTS)
    assert scores["cells"][0]["accuracy"]["k"] == 11


def test_options_that_are_in_no_signature(tmp_path):
    assert auditor.run(CORRECTED, REPO, models=["baseline/constant"], arms=["none"], out=tmp_path / "run")
    with ScriptedServer() as server:
        assert auditor.probe(["scripted"], base_url=server.url)
        auditor.interpret("free.json", "scripted", out=tmp_path / "readings.yaml", base_url=server.url)
        endpoint = auditor.EndpointOptions(models=("scripted",), base_url=server.url)
        auditor.grade("few.csv", out=tmp_path / "graded.csv", graders=["model"], endpoint=endpoint)
    assert {"run", "readings.yaml", "graded.csv"} <= {path.name for path in tmp_path.iterdir()}
    truth = [{"id": n, "reference": "xy"[n // 4]} for n in range(8)]
    rows = [{"id": n, "set": "ab"[n % 2], "judge": "XY"[n // 4]} for n in range(8)]
    options = {"positive": "x", "by": "set", "reference_source": truth, "key": "id", "rename": {"X": "x", "Y": "y"}}
    assert auditor.agreement(rows, "reference", "judge", min_kappa=0.5, **options)["kappa"] == 1


def test_bad_input_raises():
    with pytest.raises(auditor.AuditError, match="unknown revision"):
        auditor.validate(FACTS, REPO, rev="nope")


def test_assert_valid():
    assert_valid(CORRECTED, repo=REPO, strict=True)
    with pytest.raises(AssertionError, match="D03"):
        assert_valid(FACTS, REPO)


def test_what_a_custom_check_uses():
    file = extend.SourceFile("a.py", b"x = 1\r\n")
    assert (file.path, file.data, file.text, file.lines[0]) == ("a.py", b"x = 1\r\n", "x = 1\n", "x = 1")
    assert extend.Observation(extend.TRUE, "long", (file.witness(1),)) != extend.Observation(extend.FALSE, "short")
    assert (extend.Query("100").value, extend.Query("100").symbol) == ("100", None)
