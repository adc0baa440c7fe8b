import pytest

from tests.support.server import completion, error, in_turn, verdict

LISTING = [
    {"tag": "deepinfra/fp8", "provider_name": "DeepInfra", "supported_parameters": ["temperature", "max_tokens"]},
    {"tag": "cloudflare", "provider_name": "Cloudflare", "pricing": {"prompt": "0.000001"}},
]


@pytest.fixture
def probe(audit, server):
    server.pages["/v1/models/acme/m/endpoints"] = {"data": {"endpoints": LISTING}}

    def run(*arguments, exit_code=0):
        document = audit.json("probe", "--model", "acme/m", "--base-url", server.url, *arguments, exit_code=exit_code)
        model = document["models"][0]
        return model, {check["name"]: check["message"] for check in model["checks"]}

    return run


def test_a_sound_endpoint(probe, server):
    server.script = in_turn(verdict("true", provider="DeepInfra"))
    model, said = probe("--pin-provider", "deepinfra")
    assert (model["reachable"], model["pin_holds"], model["repeats_agree"], model["calls"]) == (True, True, True, 3)
    assert [offer["slug"] for offer in model["providers"]] == ["deepinfra/fp8", "cloudflare"]
    assert "deepinfra/fp8 ignores seed." in said["providers"]


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (verdict("true", provider="Cloudflare"), "'Cloudflare' answered"),
        (verdict("true"), "unverified"),
        (error(404, "No endpoints found"), "not listed"),
    ],
)
def test_a_pin_that_does_not_hold(probe, server, response, message):
    server.script = in_turn(response)
    model, said = probe("--pin-provider", "acme/m=streamlake", exit_code=1)
    assert model["pin_holds"] is False
    assert message in said["pin"]


def test_repeats_that_disagree(probe, server):
    server.script = in_turn(verdict("true", provider="A"), verdict("false", provider="B"))
    model, _ = probe(exit_code=1)
    assert (model["repeats_agree"], model["answered_by"]) == (False, {"A": 1, "B": 2})


@pytest.mark.parametrize(
    ("response", "advice"), [(completion("Well..."), "--json-mode"), (completion("", "length"), "--max-tokens")]
)
def test_unusable_replies(probe, server, response, advice):
    server.script = in_turn(response)
    assert advice in probe(exit_code=1)[1]["verdict"]


def test_one_model_s_fault_does_not_hide_the_next(audit, server):
    server.script = lambda request: error(404, "\x1b[2Jgone") if request.body["model"] == "a" else verdict("true")
    text = audit("probe", "--model", "a", "--model", "b", "--base-url", server.url, exit_code=1).stdout
    assert "FAIL  reachable  HTTP 404" in text and "3 repeats gave the same reply" in text
    assert "\x1b" not in text


def test_the_budget_spans_models(audit, server):
    audit("probe", "--model", "a", "--model", "b", "--base-url", server.url, "--max-calls", 3, exit_code=1)
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "arguments",
    [
        ("--temperature", "nan"),
        ("--timeout", "0"),
        ("--price", "1"),
        ("--price", "1,-2"),
        ("--extra-body", "[1]"),
        ("--extra-body", "{"),
        ("--pin-provider", "a", "--pin-provider", "b"),
        ("--concurrency", "0"),
    ],
)
def test_bad_options(audit, server, arguments):
    assert arguments[0] in audit.error("probe", "--model", "m", "--base-url", server.url, *arguments)
    assert not server.requests
