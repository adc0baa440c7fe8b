import pytest

from auditor.runs.importers.claim_search import asks
from tests.scoring import logs
from tests.scoring.logs import counts

REWORDED = [{**fact, "claim": "tax.py once used re"} if fact["id"] == "F3" else fact for fact in logs.NEW]


@pytest.mark.parametrize("write", logs.WRITERS)
def test_the_same_ids_with_another_claim_are_refused(audit, tmp_path, write):
    arguments = "rescore", write(tmp_path), "--facts", logs.write_json(tmp_path / "reworded.json", REWORDED)
    assert "F3" in audit.error(*arguments)
    assert "--allow-mismatch" in audit.error(*arguments, "--keep-going")
    document = audit.json(*arguments, "--allow-mismatch")
    assert "Mismatch overridden" in document["notices"][0]
    assert counts(document["cells"][0]["accuracy"]) == (3, 6)


def test_a_fingerprint_needs_the_dataset_an_ancestor_or_a_baseline(audit, old, new, tmp_path):
    log = logs.progress(tmp_path)
    orphan = logs.write_json(tmp_path / "orphan.json", logs.NEW)
    reworded = logs.write_json(tmp_path / "reworded.json", REWORDED)
    for facts, method in (([old], "fingerprint"), ([new], "lineage"), ([orphan, "--baseline", old], "baseline")):
        assert audit.json("rescore", log, "--facts", *facts)["logs"][0]["join"] == method
    assert "--baseline" in audit.error("rescore", log, "--facts", orphan)
    assert "under 1 id: F3" in audit.error("rescore", log, "--facts", reworded, "--baseline", old)


def test_a_baseline_must_ask_the_same_claims(refusal, tmp_path):
    log = logs.table_csv(tmp_path)
    assert "F3" in refusal(log, "--baseline", logs.write_json(tmp_path / "reworded.json", REWORDED))
    other = logs.write_json(tmp_path / "other.json", [{"id": "Q", "claim": "c", "truth": True}])
    assert "no id in common" in refusal(log, "--baseline", other)


def test_tense_is_compared_only_where_both_sides_state_it(audit, old, new, tmp_path):
    run = logs.run_folder(tmp_path, [logs.journal_row("F1", "true", tense="past")])
    now, past = (logs.write_json(tmp_path / f"{t}.json", [f | {"tense": t} for f in logs.NEW]) for t in ("now", "past"))
    assert "tense: past" in audit.error("rescore", run, "--facts", now)
    assert "F1" in audit.error("rescore", run, "--facts", past, "--baseline", now)
    audit("rescore", run, "--facts", new)
    audit("rescore", run, "--facts", past, "--baseline", old)


def test_ids_alone_get_a_warning_and_their_gaps_are_shown(audit, new, tmp_path):
    rows = [{"id": key, "verdict": "true"} for key in ("F1", "F1", "F2", "F3", "F4", "F5", "F6", "X9")]
    result = audit("rescore", logs.write_lines(tmp_path / "log.jsonl", rows), "--facts", new)
    assert "the join is by id alone" in result.stderr
    assert "1 repeated id" in result.stderr
    for gap in ("2 missing ids (F7, F8)", "1 extra id (X9)", "1 repeated id (F1)", "3/5 60%"):
        assert gap in result.stdout


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ('Claim: a.py  uses\n"é" os.', True),
        ('{"claim": "a.py uses \\"\\u00e9\\" os"}', True),
        ("a.py uses &quot;e\u0301&quot; os", True),
        ('a.py uses "é" os.path', False),
        ('lib/a.py uses "é" os', False),
        ('data.py uses "é" os', False),
    ],
)
def test_a_prompt_must_hold_the_whole_claim(message, expected):
    assert asks(message, 'a.py uses "é" os') is expected


def test_a_reply_that_quotes_the_claim_was_not_asked_it(refusal, tmp_path):
    messages = [{"role": "assistant", "content": logs.prompt("F1")}]
    sample = logs.inspect_sample("F1", "true", input="Another question", messages=messages)
    assert "F1" in refusal(logs.inspect_json(tmp_path, [sample]))


@pytest.mark.parametrize("example", ["", "Example: ship.py uses zlib? false\n"])
def test_numbered_samples_are_matched_by_their_claims(score, tmp_path, example):
    samples = [sample for sample in logs.inspect_samples() if sample["id"] != "F7"]
    samples.append(logs.inspect_sample("F1", "true", input="Claim: one that the dataset lacks"))
    numbered = [sample | {"id": n, "input": example + sample["input"]} for n, sample in enumerate(samples, 1)]
    document = score(logs.inspect_json(tmp_path, numbered))
    (cell,) = document["cells"]
    assert (counts(cell["accuracy"]), cell["missing"]["ids"], cell["extra"]["ids"]) == ((3, 6), ["F7"], ["8"])
    assert "matched by their claims" in document["warnings"][-1]


def test_the_longer_of_two_nested_claims_is_the_one_asked(audit, tmp_path):
    claims = {"short": "a.py uses os", "long": "a.py uses os and re"}
    facts = [{"id": key, "claim": claim, "truth": key == "short"} for key, claim in claims.items()]
    rows = [{"id": n, "prompt": f"Is it so that {f['claim']}?", "verdict": f["truth"]} for n, f in enumerate(facts)]
    log, dataset = logs.write_lines(tmp_path / "log.jsonl", rows), logs.write_json(tmp_path / "facts.json", facts)
    assert counts(audit.json("rescore", log, "--facts", dataset)["cells"][0]["accuracy"]) == (2, 2)
