"""The real client against a scripted server: each fault that the services are documented to have."""

import asyncio
import json
import socket
import time
from email.utils import formatdate

import pytest

from auditor.core.errors import AuditError
from auditor.models.budget import Budget
from auditor.models.client import Client
from auditor.models.faults import retry_after
from auditor.models.options import EndpointOptions, Price
from tests.support.server import Response, completion, error, in_turn

KEY = "sk-test/0123456789"
LONG_PROMPT = "def handle(request, retries=3):\n    return send(request.body)\n" * 350


def ask(server, *responses, prompt="hello", **settings):
    """The reply, and why the run would stop."""
    if responses:
        server.script = in_turn(*responses)
    options = EndpointOptions(**{"base_url": server.url, "retries": 2, **settings})

    async def call():
        budget = Budget()
        async with Client(options, budget) as client:
            body = {**options.parameters("acme/m"), "messages": [{"role": "user", "content": prompt}]}
            return await client.complete(body), budget.stop and budget.stop.reason

    return asyncio.run(call())


def test_records_the_reply_and_who_gave_it(server):
    reply, stop = ask(server, completion("hi", usage={"cost": 0.25}, model="m-0731", system_fingerprint="b1"))
    assert (reply.text, reply.cost, reply.prompt_tokens, reply.completion_tokens) == ("hi", 0.25, 100, 7)
    assert (reply.served_model, reply.system_fingerprint, stop) == ("m-0731", "b1", None)
    assert server.requests[0].path == "/v1/chat/completions"
    assert "authorization" not in server.requests[0].headers


PASSING = {
    **{str(status): error(status) for status in (408, 409, 429, 500, 502, 503)},
    "overloaded": error(529, type="overloaded_error"),
    "in-flight budget": error(402, headers={"Retry-After": "0"}),
    "retryable 404": error(404, availability={"code": "busy", "retryable": True}),
    "html": Response(b"<html>Bad gateway</html>", 502),
    "error in a 200": error(200, code=502),
    "error text in a 200": Response({"error": "upstream died"}),
    "error in a choice": Response({"choices": [{"message": {"content": "true"}, "error": {"code": 503}}]}),
    "finish_reason error": completion(finish_reason="error"),
    "no choices": Response({"choices": []}),
    "odd shapes": Response({"choices": {"0": 1}, "usage": [], "provider": 3}),
    "not JSON": Response(b"\xff\x00{"),
    "bad gzip": Response(b"plain", headers={"Content-Encoding": "gzip"}),
    "dropped": Response(drop=True),
}


@pytest.mark.parametrize("fault", PASSING.values(), ids=PASSING)
def test_a_passing_fault_is_retried(server, fault):
    reply, stop = ask(server, fault, completion("fine"))
    assert (reply.text, reply.fault, reply.attempts, stop) == ("fine", None, 2, None)


def test_retries_run_out(server):
    reply, stop = ask(server, error(503, "loading model"))
    assert (reply.text, str(reply.fault), stop, len(server.requests)) == (None, "HTTP 503: loading model", None, 3)


FATAL = {
    "no credit": (error(402), "billing", {}),
    "no credit in a 200": (error(200, code=402), "billing", {}),
    "quota": (error(429, type="insufficient_quota", headers={"Retry-After": "0"}), "billing", {}),
    "spend limit as 400": (error(400, "You have reached your specified API usage limits"), "billing", {}),
    "spend limit as 429": (error(429), "billing", {"service": "anthropic"}),
    "bad key": (error(401), "key", {}),
    "no endpoint": (error(404, "No endpoints found"), "not-served", {}),
    "no provider": (error(404, "Anything", availability={"code": "x", "retryable": False}), "not-served", {}),
    "unknown model": (error(400, "acme/m is not a valid model ID"), "not-served", {}),
    "temperature": (error(400, param="temperature", code="unsupported_value"), "parameter", {}),
    "token limit name": (error(400, "Unsupported parameter: 'max_tokens'"), "parameter", {}),
    "no thinking": (error(400, '"m" does not support thinking'), "parameter", {}),
    "must think": (error(400, "Reasoning is mandatory for this endpoint"), "parameter", {}),
    "long wait": (error(429, headers={"Retry-After": "121"}), "rate-limit", {}),
    "redirect": (Response(b"", 307, {"Location": "/elsewhere"}), "redirect", {}),
    "prompt too long": (error(400, type="exceed_context_size_error"), None, {}),
    "moderated": (error(403, "flagged"), None, {}),
}


@pytest.mark.parametrize(("fault", "reason", "settings"), FATAL.values(), ids=FATAL)
def test_a_lasting_fault_is_not_retried(server, fault, reason, settings):
    reply, stop = ask(server, fault, completion(), **settings)
    assert reply.fault and reply.text is None
    assert (stop, len(server.requests)) == (reason, 1)


def test_waits_as_long_as_the_server_asks(server):
    arrivals = []

    def script(request):
        arrivals.append(time.monotonic())
        return completion() if request.number else error(429, headers={"retry-after-ms": "80", "Retry-After": "999"})

    server.script = script
    assert ask(server)[0].fault is None
    assert arrivals[1] - arrivals[0] >= 0.08


def test_retry_after_forms():
    assert retry_after({"retry-after": formatdate(time.time() + 3600, usegmt=True)}) == pytest.approx(3600, abs=60)
    assert [retry_after({"retry-after": text}) for text in ("2.5", "-1", "soon", "nan")] == [2.5, 0, None, None]


def test_keep_alive_lines_before_the_json(server):
    body = b"\n\n: PROCESSING\n\n" + json.dumps(completion("hi").body).encode()
    assert ask(server, Response(body))[0].text == "hi"


def test_endless_keep_alive_meets_the_deadline(server):
    reply, _ = ask(server, Response(drip=True), timeout=0.1, retries=0)
    assert "--timeout 0.1" in str(reply.fault)


def test_a_huge_reply_is_refused(server, monkeypatch):
    monkeypatch.setattr("auditor.core.limits.REPLY_BYTES", 1000)
    assert "passed the limit" in str(ask(server, completion("x" * 2000), retries=0)[0].fault)


def test_nobody_listening_stops_the_run(server):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        reply, stop = ask(server, base_url=f"http://127.0.0.1:{ours.getsockname()[1]}/v1")
    assert (stop, reply.attempts) == ("unreachable", 3)


def test_content_shapes(server):
    assert ask(server, completion(None))[0].text == ""
    parts = [{"type": "thinking", "text": "hm"}, {"type": "text", "text": "a"}, {"type": "text", "text": "b"}]
    assert ask(server, completion(parts))[0].text == "ab"
    assert ask(server, completion("cut \ud83d"))[0].text == "cut \ufffd"
    refused, _ = ask(server, completion(None, message={"refusal": "I cannot."}))
    assert (refused.text, refused.refusal) == ("I cannot.", True)


@pytest.mark.parametrize("name", ["reasoning", "reasoning_content"])
def test_reasoning_that_uses_up_the_limit_is_truncation(server, name):
    reply, _ = ask(server, completion("", "length", message={name: "Let me see"}))
    assert (reply.truncated, reply.reasoning, reply.text) == ("reply", "Let me see", "")


@pytest.mark.parametrize(
    ("read", "settings", "truncated"),
    [
        (4096, {"service": "ollama"}, "prompt"),
        (2051, {}, "prompt"),
        (512, {"service": "ollama"}, "prompt"),
        (6000, {"context_window": 6000}, "prompt"),
        (6000, {"service": "ollama"}, None),
        (4096, {"service": "ollama", "context_window": 8192}, None),
        (10, {}, None),
    ],
)
def test_a_silently_cut_prompt(server, read, settings, truncated):
    reply, _ = ask(server, completion(usage={"prompt_tokens": read}), prompt=LONG_PROMPT, **settings)
    assert reply.truncated == truncated


def test_ollama_is_known_by_its_fingerprint(server):
    response = completion(usage={"prompt_tokens": 4096}, system_fingerprint="fp_ollama")
    assert ask(server, response, prompt=LONG_PROMPT)[0].truncated == "prompt"


def test_cost_from_a_price_and_across_attempts(server):
    assert ask(server, completion(), prices={"": Price(2, 10)})[0].cost == pytest.approx(270e-6)
    server.requests.clear()
    billed_error = completion(finish_reason="error", usage={"cost": 1})
    assert ask(server, billed_error, completion(usage={"cost": 2}))[0].cost == 3


@pytest.mark.parametrize(
    ("pin", "answered", "stop"),
    [
        ("deepinfra", "DeepInfra", None),
        ("deepinfra/turbo", "DeepInfra", None),
        ("DeepInfra", "deepinfra/fp8", None),
        ("z-ai", "Z.AI", None),
        ("google-vertex", "Google", None),
        ("google-vertex", "Google AI Studio", "provider-mismatch"),
        ("deepinfra/turbo", "deepinfra/fp8", "provider-mismatch"),
        ("deepinfra", "StreamLake", "provider-mismatch"),
    ],
)
def test_pins(server, pin, answered, stop):
    server.pages["/v1/models/acme/m/endpoints"] = {
        "data": {"endpoints": [{"tag": "google-vertex/us", "provider_name": "Google"}]}
    }
    reply, stopped = ask(server, completion(provider=answered), pins={"": pin})
    assert (reply.provider, stopped, bool(reply.fault)) == (answered, stop, bool(stop))
    assert server.requests[0].body["provider"] == {"order": [pin], "allow_fallbacks": False}


def test_provider_from_router_metadata(server):
    available = [{"provider": "A", "selected": False}, {"provider": "B", "selected": True}]
    reply, _ = ask(
        server, completion(openrouter_metadata={"endpoints": {"available": available}}), service="openrouter"
    )
    assert reply.provider == "B"
    assert server.requests[0].headers["x-openrouter-metadata"] == "enabled"


@pytest.mark.parametrize("service", [None, "openrouter", "openai", "anthropic"])
def test_a_preset_key_goes_nowhere_else(server, monkeypatch, service):
    for name in ("OPENROUTER", "OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{name}_API_KEY", KEY)
    ask(server, completion(), service=service)
    assert KEY not in repr(server.requests)


@pytest.mark.parametrize(
    "echo",
    [
        error(401, f"Incorrect key {KEY}"),
        error(400, "x" * 380 + KEY),
        completion(f"your key is {KEY}"),
        Response(json.dumps({"error": KEY}).replace("/", "\\/").encode(), 400),
    ],
)
def test_an_echoed_key_is_masked(server, monkeypatch, echo):
    monkeypatch.setenv("MY_KEY", f" {KEY}\n")
    reply, _ = ask(server, echo, api_key_env="MY_KEY")
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert "sk-test" not in repr(reply) and "[hidden]" in repr(reply)


def test_a_damaged_key_is_refused_without_showing_it(server, monkeypatch):
    monkeypatch.setenv("MY_KEY", f"{KEY}\nmore")
    with pytest.raises(AuditError, match="line break") as refusal:
        ask(server, api_key_env="MY_KEY")
    assert KEY not in str(refusal.value)
