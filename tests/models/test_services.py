"""Money, filters and secrets, through `audit run` and a scripted server. No service is contacted."""

import asyncio
import html
import json
from urllib.parse import quote

import pytest

from auditor.models.options import EndpointOptions, Price
from auditor.runs.folder import RunFolder
from auditor.runs.plan import Job, Trial, make_schedule
from auditor.runs.runner import estimate_calls, make_calls
from tests.models.test_client import ask
from tests.support.server import Response, completion, error, in_turn

SECRET = "AIza/Sy+D3x=9_secret"


@pytest.fixture
def run(server, tmp_path):
    def calls(count=3, repeats=1, **settings):
        trials = [
            Trial(f"F{number}", "m", "none", [{"role": "user", "content": f"Q{number}"}], repeat)
            for number in range(count)
            for repeat in range(repeats)
        ]
        options = EndpointOptions(**{"models": ("m",), "base_url": server.url, "concurrency": 1, **settings})
        summary = make_calls(Job("test", trials, options), tmp_path / "run")
        return summary, list(RunFolder.open(tmp_path / "run").trials())

    return calls


@pytest.mark.parametrize(
    ("usage", "calls", "spent"),
    [
        ({"cost": 0, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.1}}, 2, 0.2),
        ({"cost": 0.005, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.1}}, 2, 0.21),
        ({"cost": 0.1, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.1}}, 2, 0.2),
        ({"cost": 0, "is_byok": True}, 1, None),
    ],
)
def test_spending_on_one_s_own_provider_key_counts(server, run, usage, calls, spent):
    server.script = lambda request: completion(usage=usage)
    summary, _ = run(31, service="openrouter", max_cost=0.25, concurrency=4)
    assert (len(server.requests), summary.cost, summary.complete) == (calls, pytest.approx(spent), False)


@pytest.mark.parametrize(
    ("usage", "billed"),
    [
        ({"total_tokens": 1107}, 1007),
        ({"completion_tokens_details": {"reasoning_tokens": 1000}}, 1007),
        ({"total_tokens": 107, "completion_tokens_details": {"reasoning_tokens": 5}}, 7),
        ({"total_tokens": 0}, 7),
    ],
)
def test_thinking_is_charged_once(server, usage, billed):
    assert ask(server, completion(usage=usage), prices={"": Price(0, 1e6)})[0].cost == billed


FILTERS = {
    "OpenAI": error(400, "Your prompt was flagged", code="invalid_prompt"),
    "Azure": error(400, "The response was filtered", code="content_filter", param="prompt"),
    "OpenRouter": error(400, "Provider returned error", metadata={"error_type": "content_policy_violation"}),
    "refusal in a 200": error(200, "Provider returned error", code=502, metadata={"error_type": "refusal"}),
    "moderation": error(403, "Flagged", metadata={"reasons": ["violence"], "flagged_input": "Q1"}),
    "finish reason": completion('{"verdict": "true"}', "content_filter"),
    "no message": Response({"choices": [{"finish_reason": "content_filter"}]}),
}


@pytest.mark.parametrize("response", FILTERS.values(), ids=FILTERS)
def test_a_filtered_call_is_blocked_and_the_run_finishes(server, run, response):
    server.script = lambda request: completion(usage={"cost": 0.1}) if request.prompt == "Q0" else response
    summary, rows = run(30, max_cost=5)
    assert [row["status"] for row in rows] == ["ok"] + ["blocked"] * 29
    assert summary.complete and rows[1]["error"]
    assert (run(30)[0].reused, len(server.requests)) == (30, 30)


@pytest.mark.parametrize(
    "empty", [completion("", None), completion(None, None), completion("tr", "insufficient_system_resource")]
)
def test_a_cold_start_is_retried(server, empty):
    reply, _ = ask(server, empty, completion("warm"))
    assert (reply.text, reply.attempts) == ("warm", 2)
    server.requests.clear()
    assert ask(server, empty)[0].fault


def test_a_tool_call_needs_no_content_or_finish_reason(server):
    reply, _ = ask(server, completion(None, None, {"tool_calls": [{"function": {"name": "send"}}]}))
    assert (reply.attempts, reply.fault) == (1, None)


def test_a_router_s_metadata_names_the_cause(server):
    metadata = {"provider_name": "Acme", "error_type": "context_length_exceeded", "raw": "9000 > 8192"}
    fault = str(ask(server, error(400, "Provider returned error", metadata=metadata))[0].fault)
    assert "(Acme: context_length_exceeded: 9000 > 8192); the prompt does not fit" in fault


def test_gemini_s_rejection_of_seed_stops_the_run_with_advice(server):
    said = 'Invalid JSON payload received. Unknown name "seed": Cannot find field.'
    reply, stop = ask(server, Response([{"error": {"code": 400, "message": said}}], 400))
    assert (stop, str(reply.fault)) == ("parameter", f"HTTP 400: {said}; pass --seed none")


LONG = {
    "Chinese": "这个函数读取配置文件并返回所有已经注册的插件名称" * 250,
    "Thai": "ฟังก์ชันนี้อ่านไฟล์การตั้งค่า" * 150,
    "Russian": "Функция перечисляет зарегистрированные расширения. " * 400,
    "one word": "ACGTTGCA" * 1100,
}


@pytest.mark.parametrize("prompt", LONG.values(), ids=LONG)
@pytest.mark.parametrize(("read", "window"), [(2050, None), (2051, None), (2050, 4096), (2502, 5000)])
def test_ollama_s_cut_to_half_the_window(server, prompt, read, window):
    response = completion(usage={"prompt_tokens": read})
    assert ask(server, response, prompt=prompt, service="ollama", context_window=window)[0].truncated == "prompt"


@pytest.mark.parametrize(
    ("prompt", "read", "window"),
    [
        ("the quick brown foxes jump over us " * 290, 2050, None),
        (LONG["Chinese"], 3500, None),
        (LONG["Thai"], 2050, 8192),
    ],
    ids=["half by chance", "no half", "another window"],
)
def test_a_whole_prompt_is_not_called_cut(server, prompt, read, window):
    response = completion(usage={"prompt_tokens": read})
    assert ask(server, response, prompt=prompt, service="ollama", context_window=window)[0].truncated is None


ECHOES = {
    "value": lambda path: SECRET,
    "encoded value": lambda path: (
        quote(SECRET, safe="").lower().replace("aiza", "AIza").replace("sy", "Sy").replace("d3x", "D3x")
    ),
    "form-decoded value": lambda path: SECRET.replace("+", " "),
    "HTML": html.escape,
    "URL in a URL": lambda path: quote(path, safe=""),
    "JSON in JSON": lambda path: json.dumps(SECRET).replace("/", "\\/").replace("=", "\\u003d"),
}


@pytest.mark.parametrize("echo", ECHOES.values(), ids=ECHOES)
def test_a_key_in_the_query_is_never_stored(server, run, tmp_path, echo):
    server.script = lambda request: [
        error(400, f"bad {echo(request.path)}"),
        Response(f"<p>{echo(request.path)}</p>".encode(), 400),
        completion(f"on 2024-10-21, {echo(request.path)}"),
    ][request.number]
    summary, rows = run(base_url=f"{server.url}?api-version=2024-10-21&key={quote(SECRET, safe='')}")
    written = repr(summary) + "".join(file.read_text() for file in (tmp_path / "run").iterdir())
    assert "9_secret" not in written and "AIza" not in written and "[hidden]" in written
    assert rows[0]["reply"].startswith("on 2024-10-21, ")


@pytest.mark.parametrize(("temperature", "seeds"), [(0.7, [42, 43, 44]), (None, [42, 43, 44]), (0.0, [42, 42, 42])])
def test_sampled_repeats_differ_in_seed(server, run, temperature, seeds):
    _, rows = run(1, repeats=3, temperature=temperature)
    assert [request.body["seed"] for request in server.requests] == [row.get("seed", 42) for row in rows] == seeds


def test_repeats_that_were_stored_with_one_seed_are_reused_under_a_warning(server, run, tmp_path):
    _, rows = run(1, repeats=3, temperature=0.7)
    journal = tmp_path / "run/trials.jsonl"
    job = Job(
        "test",
        [Trial("F0", "m", "none", [{"role": "user", "content": "Q0"}], n) for n in range(3)],
        EndpointOptions(("m",), server.url, temperature=0.7),
    )
    assert estimate_calls(job, journal.parent).warnings == []
    journal.write_text("".join(json.dumps({k: v for k, v in row.items() if k != "seed"}) + "\n" for row in rows))
    estimate = estimate_calls(job, journal.parent)
    assert estimate.calls == 0 and estimate.warnings[0].startswith("2 earlier repeats had the seed")


def test_the_keys_of_sampled_repeats_are_those_of_the_first_release():
    trials = [Trial("F0", "m", "none", [{"role": "user", "content": "Q0"}], repeat) for repeat in range(2)]
    options = EndpointOptions(("m",), "http://127.0.0.1:9/v1", temperature=0.7)
    assert [request.key for request in make_schedule(Job("test", trials, options), None).requests] == [
        "b725fa5acbab6044",
        "093f542a4c47f72e",
    ]


def test_calls_can_be_made_from_a_running_loop(server, run):
    async def notebook_cell():
        return run()[0]

    server.script = in_turn(completion())
    assert asyncio.run(notebook_cell()).complete
