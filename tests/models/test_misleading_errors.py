"""Errors that look like something else, and keys in --extra-body. Every reply is scripted, on loopback."""

import json

import pytest

from auditor.models.masking import HIDDEN, without_secrets
from auditor.models.reply import read_reply
from tests.support.server import Response, completion, error, in_turn

RIGHT = completion("ANSWER: B")
SECRET = "BODYSECRET12345"


def gemini(status, message, *details):
    return Response([{"error": {"code": status, "message": message, "details": list(details)}}], status)


def quota(delay):
    message = "You exceeded your current quota, please check your plan and billing details."
    return gemini(429, message, {"@type": "QuotaFailure"}, {"@type": "RetryInfo", "retryDelay": delay})


@pytest.fixture
def run(audit, server, tmp_path):
    (tmp_path / "d.csv").write_text("id,question,A,B,answer\nq1,One?,x,y,B\nq2,Two?,x,y,A\n")
    fixed = ("--model", "m", "--base-url", server.url, "--concurrency", 1, "--out", tmp_path / "run")
    return lambda *more, **status: audit.json("run", tmp_path / "d.csv", *fixed, *more, **status)


@pytest.mark.parametrize(("delay", "seconds"), [("30s", 30), ("0.5s", 0.5), ("soon", None)])
def test_geminis_wait_is_read_from_the_body(delay, seconds):
    fault = read_reply(429, {}, json.dumps(quota(delay).body)).fault
    assert (fault.retry, fault.wait) == (True, seconds)


@pytest.mark.parametrize("first", [quota("0.01s"), completion("ANSWER: A", "abort")])
def test_a_passing_fault_is_retried(run, server, first):
    server.script = in_turn(first, RIGHT)
    assert (run()["run"]["statuses"]["ok"], len(server.requests)) == (2, 3)


@pytest.mark.parametrize(
    ("response", "reason", "advice"),
    [
        (gemini(400, "API key not valid. Please pass a valid API key."), "key", "check the key"),
        (quota("3600s"), "rate", "3600 s"),
        (
            error(404, "This model is only supported in v1/responses and not in v1/chat/completions."),
            "served",
            "gateway",
        ),
    ],
)
def test_a_lasting_fault_stops_the_run_at_once(run, server, response, reason, advice):
    server.script = in_turn(response)
    calls = run(exit_code=3)["run"]
    assert reason in calls["stopped"] and advice in calls["message"] and len(server.requests) == 1


def test_a_cut_off_reply_sent_as_a_400_is_truncated_and_not_paid_for_again(run, server):
    server.script = in_turn(error(400, "Could not finish the message because max_tokens was reached."), RIGHT)
    assert run()["run"]["statuses"]["truncated"] == 1
    assert run()["run"]["calls"] == 0


@pytest.mark.parametrize(
    ("flags", "sent"), [((), None), (("--temperature", 0.5), 0.5), (("--extra-body", '{"temperature": 0.0}'), 0)]
)
def test_anthropic_gets_a_temperature_only_when_asked(run, server, flags, sent):
    run("--service", "anthropic", *flags)
    assert server.requests[0].body.get("temperature") == sent


def test_a_key_in_the_body_is_sent_and_never_stored_or_shown(audit, run, server, tmp_path):
    server.script = in_turn(error(422, f"bad input {SECRET}"), completion(f"I was sent {SECRET}"))
    body = ("--extra-body", json.dumps({"extra_headers": {"Authorization": f"Bearer {SECRET}"}, "top_k": 5}))
    shown = [run(*body, "--dry-run"), run(*body, exit_code=3)]
    assert server.requests[0].body["extra_headers"] == {"Authorization": f"Bearer {SECRET}"}
    shown.append(audit.json("probe", "--model", "m", "--base-url", server.url, *body, exit_code=1))
    shown.append(audit.error("probe", "--model", "m", "--extra-body", f'{{"api_key": "{SECRET}",}}'))
    stored = [path.read_text() for path in (tmp_path / "run").iterdir()]
    assert SECRET not in str([shown, stored]) and '"top_k": 5' in "".join(stored)


def test_only_secrets_are_hidden():
    secret = {"apiKey": "a", "aws_session_token": "b", "credentials": {"user": "c"}, "mine": "sk-0123456789"}
    public = {"max_tokens": 5, "stop": ["END"], "eos_token": "</s>", "provider": {"order": ["x"]}}
    hidden = {**dict.fromkeys(secret, HIDDEN), "credentials": {"user": HIDDEN}}
    assert without_secrets(secret | public) == hidden | public
