import json
import threading

import pytest

from auditor.core.errors import AuditError
from auditor.models.options import EndpointOptions, Price
from auditor.runs.folder import RunFolder
from auditor.runs.journal import Journal
from auditor.runs.plan import Job, Trial
from auditor.runs.runner import estimate_calls, make_calls
from tests.support.server import completion, error, in_turn


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def job(server):
    def build(count=4, wording="question", arm="a", **settings):
        trials = [Trial(f"T{n}", "m", arm, [{"role": "user", "content": f"{wording} {n}"}]) for n in range(count)]
        return Job("test", trials, EndpointOptions(**{"base_url": server.url, "retries": 0, **settings}))

    return build


def replies(out):
    return sorted((row["id"], row["reply"]) for row in RunFolder.open(out).trials())


def test_any_messages_and_fields_pass_through(server, out):
    messages = [
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "tool_call_id": "1", "content": "résultat"},
    ]
    trial = Trial("S1", "m", "a", messages, fields={"family": "x"}, body={"tools": []})
    server.script = lambda request: "blue"
    options = EndpointOptions(base_url=server.url)
    make_calls(Job("test", [trial], options, {"note": 1}, lambda _, reply: {"label": reply.upper()}), out)
    run = RunFolder.open(out)
    (row,) = run.trials()
    assert (server.requests[0].body["messages"], server.requests[0].body["tools"]) == (messages, [])
    assert (row["family"], row["label"], row["status"], run.manifest["note"]) == ("x", "BLUE", "ok", 1)


def test_only_failed_calls_and_cut_prompts_are_repeated(server, job, out):
    cut = completion(usage={"prompt_tokens": 500})
    server.script = in_turn(completion("kept"), error(500), completion("half", "length"), cut)
    first = make_calls(job(concurrency=1, context_window=500), out)
    assert (first.complete, first.statuses) == (
        False,
        {"ok": 1, "failed": 1, "truncated": 2, "unparsable": 0, "blocked": 0},
    )
    server.script = lambda request: "second"
    second = make_calls(job(), out)
    assert (second.complete, second.calls, second.reused) == (True, 2, 2)
    assert replies(out) == [("T0", "kept"), ("T1", "second"), ("T2", "half"), ("T3", "second")]
    assert make_calls(job(), out).calls == 0


@pytest.mark.parametrize(
    "change", [{"wording": "other"}, {"temperature": 1}, {"seed": None}, {"max_tokens": 5}, {"pins": {"": "p"}}]
)
def test_answers_to_different_requests_are_never_pooled(server, job, out, change):
    server.script = lambda request: "old"
    make_calls(job(), out)
    server.script = lambda request: "new"
    warnings = []
    make_calls(job(max_calls=1, **change), out, warn=warnings.append)
    assert replies(out) == [("T0", "new")]
    assert "4 earlier trials" in warnings[0]
    assert make_calls(job(), out).calls == 0
    assert replies(out) == [(f"T{n}", "old") for n in range(4)]


def test_a_smaller_invocation_keeps_the_rest_unless_settings_change(job, out):
    make_calls(job(4), out)
    make_calls(job(2, concurrency=9, timeout=5), out)
    assert len(replies(out)) == 4
    make_calls(job(2, temperature=1), out)
    assert len(replies(out)) == 2


def test_arms_with_different_settings_are_named(job, out):
    warnings = []
    make_calls(job(), out)
    make_calls(job(arm="b", temperature=1), out, warn=warnings.append)
    assert len(replies(out)) == 8
    assert "different settings" in warnings[0]


@pytest.mark.parametrize(("lost_bytes", "calls"), [(1, 0), (2, 1), (60, 1)])
def test_a_torn_last_line(job, out, lost_bytes, calls):
    make_calls(job(), out)
    journal = out / "trials.jsonl"
    journal.write_bytes(journal.read_bytes()[:-lost_bytes])
    assert len(replies(out)) == 4 - calls
    assert make_calls(job(5), out).calls == calls + 1
    assert len([json.loads(line) for line in journal.read_text().splitlines()]) == 5


@pytest.mark.parametrize("line", [b"{broken\n", b"[]\n", b'{"key": "k"}\n'])
def test_damage_before_the_end_is_never_skipped(server, job, out, line):
    make_calls(job(), out)
    journal = out / "trials.jsonl"
    journal.write_bytes(damaged := line + journal.read_bytes())
    with pytest.raises(AuditError, match=r"trials.jsonl:1: "):
        make_calls(job(5), out)
    assert (journal.read_bytes(), len(server.requests)) == (damaged, 4)


def test_a_folder_in_use_is_refused(server, job, out):
    with Journal(out), pytest.raises(AuditError, match="another process"):
        make_calls(job(), out)
    assert not server.requests


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("manifest.json", '{"name": "my app"}', "not the manifest of a run"),
        ("manifest.json", '{"format_version": 99}', "newer version"),
        ("manifest.json", '{"format_version": 1, "kind": "facts"}', "a run of facts"),
        ("trials.jsonl", "my data", "no manifest.json"),
    ],
)
def test_other_files_are_left_alone(job, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(AuditError, match=message):
        make_calls(job(), tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: content}


def test_a_missing_key_leaves_no_folder(job, out):
    with pytest.raises(AuditError, match="AUDIT_TEST_UNSET"):
        make_calls(job(api_key_env="AUDIT_TEST_UNSET"), out)
    assert not out.exists()


def test_concurrency_is_reached_and_bounded(server, job, out):
    together = threading.Barrier(3, timeout=20)
    server.script = lambda request: str(together.wait())
    assert make_calls(job(12, concurrency=3), out).complete
    assert server.most_at_once == 3


def test_max_calls_counts_retries(server, job, out):
    server.script = lambda request: error(500) if request.number % 2 else completion()
    summary = make_calls(job(20, concurrency=8, retries=3, max_calls=7), out)
    assert (summary.stopped, len(server.requests)) == ("max-calls", 7)


def test_a_budget_that_just_suffices_is_no_stop(job, out):
    assert make_calls(job(4, max_calls=4), out).complete


def test_max_cost_holds_under_concurrency(server, job, out):
    server.script = lambda request: completion(usage={"cost": 0.1})
    summary = make_calls(job(20, concurrency=16, max_cost=0.55), out)
    assert (summary.stopped, summary.cost, len(replies(out))) == ("max-cost", pytest.approx(0.5), 5)


def test_max_cost_without_a_known_cost_stops_at_once(server, job, out):
    assert (make_calls(job(max_cost=5), out).stopped, len(server.requests)) == ("cost-unknown", 1)


def test_an_answer_from_the_wrong_provider_is_kept_but_does_not_count(server, job, out):
    server.script = in_turn(completion("a", provider="Right"), completion("b", provider="Wrong"))
    summary = make_calls(job(pins={"": "right"}, concurrency=1), out)
    rows = [(row["status"], row["provider"], row["reply"]) for row in RunFolder.open(out).trials()]
    assert (summary.stopped, rows) == ("provider-mismatch", [("ok", "Right", "a"), ("failed", "Wrong", "b")])


def test_a_pin_that_cannot_be_checked_is_reported(job, out):
    assert "unverified" in make_calls(job(pins={"": "p"}), out).warnings[0]


def test_lasting_failures_stop_a_run_but_do_not_block_its_resumption(server, job, out):
    server.script = lambda request: error(400) if int(request.prompt.split()[1]) < 20 else "fine"
    assert (make_calls(job(30, concurrency=1), out).stopped, len(server.requests)) == ("failing", 20)
    assert make_calls(job(30, concurrency=1), out).statuses["ok"] == 10


def test_dry_run_counts_only_what_is_left(server, job, out):
    assert estimate_calls(job(), out).cost is None
    assert not out.exists()
    make_calls(job(max_calls=1), out)
    plan = estimate_calls(job(prices={"": Price(1e6, 2e6)}, max_tokens=1024), out)
    assert (plan.calls, plan.reused, len(server.requests)) == (3, 1, 1)
    assert plan.most_cost == plan.prompt_tokens + 2 * 3 * 1024
