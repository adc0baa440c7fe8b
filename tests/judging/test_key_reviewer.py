"""`audit suspects --reviewer`, against a server whose replies are scripted."""

import csv
import json

import pytest

import auditor
from auditor.datasets.items import load_items
from auditor.judging.key_review import quotes, read_review
from tests.scoring import logs
from tests.support.server import completion, error

PASSAGE = "The ferry leaves at 15:00.\nIt doesn’t  run on Sundays."
ITEMS = [
    {"id": "bank", "question": "What is a bank?", "choices": ["A shore", "A lender"], "answer": "A"},
    {"id": "ferry", "context": PASSAGE, "question": "Does it run daily?", "choices": ["Yes", "No"], "answer": "A"},
    {"id": "peru", "question": "What is Peru's capital?", "choices": ["Lima", "Quito"], "answer": "A"},
    {"id": "sum", "question": "What is 2 + 2?", "choices": ["4", "5"], "answer": "A"},
]
FERRY = {"fault": "wrong-key", "quote": "doesn't run on Sundays", "proposed": "B", "reason": "=Not <b>Sundays</b>."}
OPINIONS = {
    "bank": {"fault": "ambiguous", "quote": "a bank", "proposed": "", "reason": "Two senses."},
    "ferry": FERRY,
    "Peru": {"fault": "wrong-key", "quote": "Quito is the capital", "proposed": "B", "reason": "Made up."},
    "2 + 2": {"fault": "none", "quote": "", "proposed": "A", "reason": "It is 4."},
}


@pytest.fixture
def reviewing(server, tmp_path, monkeypatch):
    monkeypatch.setenv("AUDIT_CACHE_DIR", str(tmp_path / "cache"))
    server.script = lambda request: json.dumps(next(own for word, own in OPINIONS.items() if word in request.prompt))
    dataset = logs.write_lines(tmp_path / "items.jsonl", ITEMS)
    return "suspects", "--facts", dataset, "--reviewer", "scripted", "--base-url", server.url


@pytest.fixture
def log(tmp_path):
    dissent = {"bank": 0, "ferry": 3, "peru": 2, "sum": 1}
    rows = [{"id": key, "model": f"m{n}", "reply": "AB"[n < own]} for key, own in dissent.items() for n in range(3)]
    return logs.write_lines(tmp_path / "log.jsonl", rows)


def test_with_no_runs_every_item_is_read_and_only_a_quoted_fault_is_a_suspicion(audit, reviewing, server, tmp_path):
    before = reviewing[2].read_bytes()
    result = audit.json(*reviewing)
    found = [(each["id"], each["looks_like"], each["answer"], each["proposed"]) for each in result["suspects"]]
    assert found == [("ferry", "wrong-key", "A", "B"), ("bank", "unclear", "A", None)]
    assert (result["suspects"][0]["review"], result["suspects"][0]["context"]) == (FERRY, PASSAGE)
    assert (result["checked"], result["reviewer"]["statuses"]["misquoted"], len(server.requests)) == (4, 1, 4)
    assert any(PASSAGE in each.prompt and "B. No" in each.prompt for each in server.requests)

    first = audit.json(*reviewing, "--top", 1, "--out", tmp_path / "sheet.csv")
    assert (len(first["suspects"]), first["disputed"], len(server.requests)) == (1, 2, 4)
    assert reviewing[2].read_bytes() == before


def test_the_top_suspects_are_read_and_the_opinion_is_in_every_output(audit, reviewing, server, log, tmp_path):
    command, sheet = (*reviewing, log, "--top", 2), tmp_path / "sheet.csv"
    result = audit.json(*command, "--out", sheet)
    found = [(each["id"], each["review"], each["review_status"]) for each in result["suspects"]]
    assert (found, len(server.requests)) == ([("ferry", FERRY, "read"), ("peru", None, "misquoted")], 2)
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines(keepends=True)))
    assert [(row["decision"], row["reviewer_fault"]) for row in rows] == [("", "wrong-key"), ("", "(misquoted)")]
    assert rows[0]["reviewer_reason"] == "'" + FERRY["reason"]
    text = audit(*command, "--out", sheet).stdout
    assert FERRY["reason"] in text and "Made up" not in text
    auditor.report(result, tmp_path / "page.html")
    assert "=Not &lt;b&gt;Sundays" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_dry_run_a_budget_and_resuming(audit, reviewing, server, tmp_path):
    command = (*reviewing, "--out", tmp_path / "sheet.csv")
    assert "4 calls to make" in audit(*command, "--dry-run").stdout
    assert (server.requests, list(tmp_path.glob("sheet*"))) == ([], [])
    stopped = audit.json(*command, "--max-calls", 1, exit_code=3)
    assert (stopped["checked"], stopped["reviewer"]["statuses"]["unanswered"]) == (1, 3)
    assert (audit.json(*command)["disputed"], len(server.requests)) == (2, 4)
    logs.write_lines(reviewing[2], [*ITEMS[:3], ITEMS[3] | {"answer": "B"}])
    assert audit.json(*command, "--dry-run")["reviewer"]["estimate"]["calls"] == 1


@pytest.mark.parametrize(
    ("reply", "status", "exit_code"),
    [
        ("All fine.", "unreadable", 1),
        (completion(json.dumps(FERRY), finish_reason="length"), "cut-off", 1),
        (error(500), "unanswered", 3),
    ],
)
def test_no_usable_reply_is_no_clean_bill(audit, reviewing, server, reply, status, exit_code):
    server.script = lambda _: reply
    result = audit.json(*reviewing, "--retries", 0, exit_code=exit_code)
    assert (result["checked"], result["suspects"], result["reviewer"]["statuses"][status]) == (0, [], 4)


def test_a_reviewer_that_passes_a_key_against_its_own_answer_is_pointed_out(audit, reviewing, server):
    server.script = lambda request: json.dumps({"fault": "none", "proposed": "B" if "ferry" in request.prompt else "A"})
    result = audit.json(*reviewing)
    assert result["suspects"] == [] and result["notices"][0].endswith("is not the key: ferry.")


def test_mistakes_are_refused_before_any_call(audit, reviewing, server, log, tmp_path):
    (tmp_path / "mine.csv").write_text("id,decision\nferry,B\n")
    assert "exists" in audit.error(*reviewing, "--out", tmp_path / "mine.csv")
    assert "one model" in audit.error(*reviewing, "--reviewer", "another")
    assert "--reviewer" in audit.error(*reviewing[:3])
    assert "need --reviewer" in audit.error(*reviewing[:3], log, "--dry-run")
    assert server.requests == []


def test_from_python(reviewing, server):
    result = auditor.suspects(None, ITEMS, reviewer="scripted", base_url=server.url, max_tokens=99)
    assert result and result["suspects"][0]["review"] == FERRY and server.requests[0].body["max_tokens"] == 99


@pytest.mark.parametrize(
    ("quote", "stands"),
    [
        ("“the ferry leaves at 15:00. It doesn't run…”", True),
        ("B. No", True),
        ("The ferry leaves at 5", False),
        ("err", False),
        ("The ferry doesn't run", False),
        ("END PASSAGE", False),
        ("?", False),
        ("", False),
    ],
)
def test_a_quote_is_whole_words_of_the_item(quote, stands):
    assert quotes(load_items(ITEMS).rows[1], quote) is stands


@pytest.mark.parametrize(
    ("reply", "read"),
    [
        ('```json\n{"fault": "Wrong_Key", "proposed": 18, "quote": null}\n```', ("wrong-key", "18")),
        ('<think>{"fault": "ambiguous"}</think>{"fault": "none"}', ("none", "")),
        ('{"fault": "none"} or {"fault": "ambiguous"}', None),
        ('{"fault": "typo"}', None),
        ('{"fault": ["none"]}', None),
    ],
)
def test_reading_a_reply(reply, read):
    review = read_review(reply)
    assert (review and (review.fault, review.proposed)) == read
