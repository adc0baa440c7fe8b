import json
import os
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest

from tests.support.server import completion, error, in_turn, verdict


@pytest.fixture
def asking(server):
    return ("--arm", "file", "--model", "m", "--base-url", server.url, "--concurrency", "1", "--retries", "0")


def rows(folder):
    return [json.loads(line) for line in (folder / "trials.jsonl").read_text().splitlines()]


def test_a_run_ends_with_the_model_by_arm_table(lab, server, asking):
    server.script = lambda request: verdict("unknown" if "(none given)" in request.prompt else "true")
    text = lab.audit(*lab.arguments(*asking, "--arm", "none", "--model", "baseline/token-presence")).stdout
    table = [line.split()[:3] for line in text.splitlines() if line.startswith(("  file", "  none"))]
    assert table == [["file", "~", "3/6"], ["none", "~", "0/6"], ["file", "~", "5/6"], ["none", "~", "3/6"]]
    assert "baseline/token-presence (a baseline, not a model)" in text
    assert len(server.requests) == 12


def test_the_manifest_identifies_the_run_and_the_journal_holds_no_label(lab, asking):
    lab.run(*asking)
    manifest = json.loads((lab.out / "manifest.json").read_text())
    assert manifest["dataset"].items() <= lab.audit.json("fingerprint", lab.dataset).items()
    assert (manifest["commit"], len(manifest["prompt_hash"])) == (lab.subject.pinned, 16)
    assert (manifest["settings"]["temperature"], manifest["settings"]["seed"]) == (0, 42)
    assert not {"truth", "kind"} & {key for row in rows(lab.out) for key in row}


def test_unknown_unparsable_truncated_and_failed_stay_apart(lab, server, asking):
    fenced = completion('<think>false?</think>```json\n{"verdict": "true"}\n```')
    server.script = in_turn(fenced, verdict("unknown"), "Perhaps.", verdict("true", finish_reason="length"), error(500))
    (cell,) = lab.run(*asking, exit_code=3)["scores"]["cells"]
    outcomes = [(row["status"], row["verdict"]) for row in rows(lab.out)]
    assert outcomes[:5] == [
        ("ok", "true"),
        ("ok", "unknown"),
        ("unparsable", None),
        ("truncated", None),
        ("failed", None),
    ]
    assert (cell["accuracy"]["k"], cell["accuracy"]["n"], cell["invalid"], cell["errors"]) == (1, 4, 2, 2)
    assert rows(lab.out)[2]["reply"] == "Perhaps."
    server.script = lambda request: verdict("true")
    assert lab.run(*asking)["run"]["calls"] == 2


@pytest.mark.parametrize(("limit", "calls"), [(("--max-calls", "0"), 0), (("--max-cost", "0.25"), 2)])
def test_a_budget_stops_with_exit_3(lab, server, asking, limit, calls):
    server.script = lambda request: completion(usage={"cost": 0.1})
    assert "Run the same command again" in lab.audit(*lab.arguments(*asking, *limit), exit_code=3).stdout
    assert len(server.requests) == calls
    assert lab.run(*asking)["run"]["reused"] == calls


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 3), (signal.SIGTERM, 3)])
def test_kill_and_resume(lab, server, asking, ending, status):
    in_flight = threading.Barrier(3, timeout=120)

    def hang_after_three(request):
        if request.number >= 3:
            in_flight.wait()
            server.closing.wait()
        return verdict("true")

    server.script = hang_after_three
    arguments = lab.arguments(*asking, "--concurrency", "2")
    # A shell's background job ignores SIGINT, and would pass that on.
    start = "import signal; signal.signal(2, signal.default_int_handler); from auditor.cli.main import main; main()"
    with subprocess.Popen([sys.executable, "-c", start, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        try:
            in_flight.wait()
            assert "another process" in lab.audit.error(*arguments)
            process.send_signal(ending)
            assert process.wait(120) == status
        finally:
            process.kill()
    with (lab.out / "trials.jsonl").open("a") as journal:
        journal.write('{"key": "torn')
    server.script = lambda request: verdict("true")
    assert lab.run(*asking)["run"]["reused"] == 3
    assert sorted(Counter(request.prompt for request in server.requests).values()) == [1, 1, 1, 1, 2, 2]
    assert sorted(row["id"] for row in rows(lab.out)) == [each["id"] for each in lab.facts]


def test_a_reworded_claim_is_asked_again_and_never_mixed_with_old_answers(lab, server, asking):
    lab.run(*asking, "--arm", "none")
    lab.facts[0]["claim"] = "The store uses json"
    assert "other claims under the ids F1" in lab.audit.error(*lab.arguments(*asking))
    again = lab.run(*asking, "--arm", "none")
    assert (again["run"]["calls"], again["scores"]["notices"]) == (2, [])
    lab.facts = [{**each, "id": f"other-{each['id']}"} for each in lab.facts]
    assert "another dataset" in lab.audit.error(*lab.arguments(*asking))


def test_repeats_report_flips_by_provider(lab, server, asking):
    """A always says true. B says false on F1, and on F2 disagrees with itself."""
    lab.facts = lab.facts[:3]
    answers = ["true", "true", "true", "false", "true", "true", "false", "false", "true", "true", "true", "true"]
    server.script = lambda request: verdict(answers[request.number], provider="ABBA"[request.number // 3])
    (flips,) = lab.run(*asking, "--repeats", "4")["flips"]
    assert (flips["flipped"]["k"], flips["flipped"]["n"], flips["only_between_providers"]) == (2, 3, 1)
    assert {each["provider"]: each["flipped"]["k"] for each in flips["providers"]} == {"A": 0, "B": 1}
    assert "Flips by provider" in lab.audit(*lab.arguments(*asking, "--repeats", "4")).stdout


@pytest.mark.parametrize("has_column", [True, False])
def test_the_tense_table(lab, has_column):
    names = {"purge": ("removed", False, True), "load": ("current", True, True), "fly": ("never", False, False)}
    lab.facts = [
        lab.fact(f"{name}-{tense}", "defines", "app/store.py", name, truth, kind=kind, tense=tense)
        for name, (kind, *truths) in names.items()
        for tense, truth in zip(("now", "past"), truths, strict=True)
    ]
    if not has_column:
        for each in lab.facts:
            verb = "was" if each.pop("tense") == "past" else "is"
            each["claim"] = f"`{each.pop('value')}` {verb} defined in `{each.pop('subject')}`."
            del each["relation"]
    arguments = ("--arm", "duo", "--arm", "head-only", "--arm", "none", "--model", "baseline/token-presence")
    table = [(e["arm"], e["removed_accepted_now"]["k"], e["accuracy_past"]["k"]) for e in lab.run(*arguments)["tense"]]
    assert table == [("duo", 1, 3), ("head-only", 0, 2)]
    assert "removed, accepted now" in lab.audit(*lab.arguments(*arguments)).stdout


def test_a_dry_run_shows_what_a_run_then_sends(lab, server, asking):
    plan = lab.run(*asking, "--dry-run", "--price", "1,2")
    text = lab.audit(*lab.arguments(*asking, "--dry-run", "--show", "F4")).stdout
    assert (text.count("=== "), "def load" in text, "6 calls to make" in text) == (1, True, True)
    assert (server.requests, lab.out.exists()) == ([], False)
    lab.run(*asking)
    assert [each["messages"] for each in plan["prompts"]] == [request.body["messages"] for request in server.requests]
    assert plan["estimate"]["cost"] == pytest.approx((plan["estimate"]["prompt_tokens"] + 2 * 6 * 10) / 1e6)


def test_a_key_reaches_no_file_or_message(lab, server, asking, monkeypatch):
    monkeypatch.setenv("AUDIT_TEST_KEY", key := "made-up-key-123")
    server.script = in_turn(completion(f"Your key is {key}"), error(401, f"bad key {key}"))
    output = lab.audit(*lab.arguments(*asking, "--api-key-env", "AUDIT_TEST_KEY"), exit_code=3).output
    assert server.requests[0].headers["authorization"] == f"Bearer {key}"
    assert key not in output + "".join(path.read_text() for path in lab.out.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--model baseline/constant", "at least one --arm"),
        ("--arm file", "at least one --model"),
        ("--arm files --model baseline/constant", "'file'"),
        ("--arm file --model baseline/constnt", "did you mean 'baseline/constant'"),
        ("--arm file --model m", "--base-url"),
        ("--arm file --model baseline/constant --dry-run --show F11", "no fact 'F11'"),
    ],
)
def test_bad_usage(lab, arguments, message):
    assert message in lab.audit.error(*lab.arguments(*arguments.split()))
    assert not lab.out.exists()


@pytest.mark.skipif(not os.environ.get("AUDIT_LIVE_URL"), reason="set AUDIT_LIVE_URL, and AUDIT_LIVE_MODEL")
def test_a_live_model(lab):
    lab.facts = lab.facts[3:5]
    model = os.environ.get("AUDIT_LIVE_MODEL", "smollm2")
    endpoint = ("--base-url", os.environ["AUDIT_LIVE_URL"], "--model", model, "--concurrency", "1", "--timeout", "600")
    document = lab.run(*endpoint, "--arm", "file", "--repeats", "2", "--json-mode", "schema", "--max-tokens", "64")
    assert document["run"]["statuses"]["ok"] == 4
    assert document["flips"][0]["flipped"]["n"] == 2
