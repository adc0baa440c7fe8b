"""The model here is a scripted server. These tests say nothing about any model."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import auditor
from auditor.core.errors import AuditError
from auditor.core.rows import Claim
from auditor.interpreting.prompt import offered_relations
from auditor.interpreting.proposals import read_proposal
from auditor.interpreting.storing import add_entries
from auditor.rules.readings import Entry, Statement, read_entries, read_readings
from tests.support.server import error

SAMPLE = Path(__file__).resolve().parents[1] / "samples" / "readings-1.yaml"
FACTS = [
    {"id": "C1", "claim": "Inside `shop/cart.py` you will come across `total`.", "truth": False, "kind": "trap"},
    {"id": "C2", "claim": "The cart gets by without `json`, as it always has.", "truth": True, "kind": "real"},
    {"id": "C3", "claim": "The cart feels quick.", "truth": True, "kind": "real"},
    {"id": "C4", "claim": "`shop/cart.py` defines `total`", "truth": True, "kind": "real"},
]


def reply(*checks, **more):
    return json.dumps(
        {"checks": [dict(zip(("subject", "relation", "value"), each, strict=True), **more) for each in checks]}
    )


def script(request):
    claim = request.body["messages"][-1]["content"]
    return (
        reply(("shop/cart.py", "defines", "total"))
        if "total" in claim
        else reply(("shop/cart.py", "imports", "json"))
        if "json" in claim
        else reply()
    )


@pytest.fixture
def facts(write):
    return write("facts.json", json.dumps(FACTS))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "readings.yaml"


@pytest.fixture
def interpret(audit, server, facts, out):
    server.script = script
    endpoint = ("--model", "m", "--base-url", server.url, "--concurrency", 1, "--retries", 0)
    return lambda *options, exit_code=0: audit.json(
        "interpret", facts, "--out", out, *endpoint, *options, exit_code=exit_code
    )


def test_only_unselected_claims_are_asked_and_the_dataset_stays(interpret, server, facts, out):
    before = facts.read_bytes()
    assert interpret("--dry-run")["estimate"]["calls"] == 3 and not out.exists() and not server.requests
    result = interpret()
    assert [(each["id"], each["status"]) for each in result["readings"]] == [
        ("C1", "read"),
        ("C2", "dropped"),
        ("C3", "cannot-check"),
    ]
    assert [(len(entry.checks), entry.accepted) for entry in read_entries(out)] == [(1, False), (0, False), (0, False)]
    assert facts.read_bytes() == before


def test_no_label_or_category_reaches_the_model(server, tmp_path):
    turned = [{**fact, "id": f"X{fact['id']}", "truth": not fact["truth"], "kind": "other"} for fact in FACTS]
    for name, records in (("a.yaml", FACTS), ("b.yaml", turned)):
        auditor.interpret(records, "m", out=tmp_path / name, base_url=server.url, concurrency=1)
    bodies = [request.body for request in server.requests]
    assert len(bodies) == 6 and bodies[:3] == bodies[3:]


def test_it_resumes_and_keeps_what_a_person_wrote(interpret, server, out):
    interpret("--max-calls", 1, exit_code=3)
    edited = out.read_text().replace("accepted: false", "accepted: true  # Checked on Monday.")
    out.write_text(edited)
    server.script = lambda request: error(500)
    assert interpret(exit_code=3)["summary"]["unanswered"] == 2 and out.read_text() == edited
    server.script = script
    assert interpret()["kept"] == 1
    assert out.read_text().startswith(edited) and len(read_entries(out)) == 3
    asked = len(server.requests)
    assert interpret()["kept"] == 3 and len(server.requests) == asked


def test_the_file_of_another_job_is_never_replaced(audit, server, facts, write):
    command = ("interpret", facts, "--model", "m", "--base-url", server.url, "--out")
    assert "not a readings file" in audit.error(*command, write("notes.yaml", "mine: true\n"))
    audit.error(*command, facts)
    assert not server.requests


CLAIM = "In `shop/cart.py`, `total` of `Cart` waits 30 seconds by `timeout`, uses cart-items and is true for -1."


@pytest.mark.parametrize(
    ("subject", "value", "kept"),
    [
        ("shop/cart.py::Cart.total", "timeout=30", True),
        ("`Cart`", "total()", True),
        ("", "True", True),
        ("Cart", "-1", True),
        ("Cart", "1", False),
        ("Cart", "timeout=3", False),
        ("Cart", "items", False),
        ("Cart", "Total", False),
        ("Cart.sum", "timeout", False),
        ("src/shop/cart.py", "total", False),
        ("cart/shop.py", "total", False),
    ],
)
def test_a_reading_may_name_only_what_the_claim_names(subject, value, kept):
    found = read_proposal(
        reply((subject, "uses", value), ("Cart", "defines", "total")), CLAIM, None, offered_relations()
    )
    assert (found.status, len(found.checks)) == (("read", 2) if kept else ("dropped", 0))


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (f"<think>{reply()}</think>```json\n{reply(('Cart', 'uses', 'total'))}\n```", "read"),
        (reply() + reply(("Cart", "uses", "total")), "unreadable"),
        ('{"verdict": "true"}', "unreadable"),
        (reply(("Cart", "likes", "total")), "dropped"),
        (reply(("Cart", "uses", "")), "dropped"),
        (reply(("Cart", "uses", "total"), unless="empty"), "dropped"),
        ('{"accepted": true, "checks": ["Cart"]}', "dropped"),
    ],
)
def test_replies_that_are_no_reading(text, status):
    assert read_proposal(text, CLAIM, None, offered_relations()).status == status


def test_a_name_that_the_reading_leaves_out_is_noted():
    assert (
        read_proposal(reply(("Cart", "defines", "total")), CLAIM, None, ["defines"]).note
        == "leaves out `shop/cart.py`, `timeout`"
    )


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | st.sampled_from(["uses", "exists", "Cart"]),
    st.lists,
    max_leaves=3,
)


@settings(max_examples=25)
@given(
    st.lists(st.dictionaries(st.sampled_from(["subject", "relation", "value", "negated", "past"]), values), max_size=3)
)
def test_any_reply_is_read_or_refused(checks):
    found = read_proposal(json.dumps({"checks": checks}), CLAIM, None, ["uses", "exists"])
    assert bool(found.checks) == (found.status == "read")


@pytest.mark.parametrize("name", ["r.yaml", "r.json"])
@settings(max_examples=25)
@given(st.text() | st.sampled_from(["no", "007", "1.10", "null", "a\x85b", "1e3"]))
def test_any_text_comes_back_from_the_file(tmp_path_factory, name, text):
    path = tmp_path_factory.mktemp("readings") / name
    entries = [
        Entry(id=f"{n}", claim=text, checks=[Statement(relation="uses", value=text.strip() or "x")]) for n in range(2)
    ]
    for entry in entries:
        add_entries(path, [entry])
    assert read_entries(path) == entries


def test_the_stored_sample_opens_and_a_reworded_claim_loses_its_reading():
    claims = [Claim(fact["id"], fact["claim"]) for fact in FACTS]
    readings = read_readings(SAMPLE, claims)
    assert [(each.text, each.accepted) for each in readings.values()] == [
        ("`shop/cart.py` defines `total`", True),
        ("never(`shop/cart.py` imports `json`)", False),
        ("the model says that it cannot be checked", False),
    ]
    assert read_readings(SAMPLE, [Claim("C1", "Something else.")])["C1"][::2] == (None, False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format_version: 1", "format_version: 2", "needs a newer version"),
        ("relation: defines", "relation: define", ":8: .*did you mean 'defines'"),
        ("accepted: true", "acepted: true", "did you mean 'accepted'"),
        ("id: C", "id: D", "reads no claim of this dataset"),
    ],
)
def test_mistakes_in_the_file(write, old, new, message):
    with pytest.raises(AuditError, match=message):
        read_readings(write("bad.yaml", SAMPLE.read_text().replace(old, new)), [Claim("C1", "")])
