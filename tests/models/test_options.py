"""Presets, checked without any call."""

import pytest

from auditor.core.errors import AuditError
from auditor.models.endpoint import resolve_endpoint
from auditor.models.options import EndpointOptions

BASIC = {"model": "m", "temperature": 0, "seed": 42, "max_tokens": 1024}


@pytest.mark.parametrize(
    ("url", "named", "service", "key"),
    [
        (None, "openai", "openai", "OPENAI_API_KEY"),
        ("https://OpenRouter.ai:443/api/v1/", None, "openrouter", "OPENROUTER_API_KEY"),
        ("https://api.anthropic.com/v1/", None, "anthropic", "ANTHROPIC_API_KEY"),
        ("http://api.openai.com/v1", None, "generic", None),
        ("https://api.openai.com.example.invalid/v1", "openai", "openai", None),
        ("https://example.invalid/api.openai.com/v1", None, "generic", None),
        ("https://openrouter.ai/api/v1", "openai", "openai", None),
        ("http://localhost:11434/v1", None, "ollama", None),
    ],
)
def test_each_key_belongs_to_one_address(url, named, service, key):
    endpoint = resolve_endpoint(url, named)
    assert (endpoint.service.name, endpoint.key_variable) == (service, key)


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_spellings_of_one_address(path):
    assert resolve_endpoint(f"http://example.invalid{path}", "vllm").base_url == "http://example.invalid/v1"


@pytest.mark.parametrize("url", ["localhost:1", "ftp://x", "http://", "http://x:port", "http://[", "http://u:secret@x"])
def test_bad_addresses(url):
    with pytest.raises(AuditError, match="--base-url must") as refusal:
        resolve_endpoint(url, None)
    assert "secret" not in str(refusal.value)


def test_a_query_is_sent_but_never_stored():
    options = EndpointOptions(base_url="https://example.invalid/v1?key=secret")
    assert options.endpoint.chat_url == "https://example.invalid/v1/chat/completions?key=secret"
    assert "secret" not in str(options.settings())


@pytest.mark.parametrize(
    ("service", "expected"),
    [
        ("ollama", BASIC | {"reasoning_effort": "none"}),
        ("vllm", BASIC | {"chat_template_kwargs": {"enable_thinking": False}}),
        ("llama.cpp", BASIC | {"chat_template_kwargs": {"enable_thinking": False}, "cache_prompt": False}),
        ("anthropic", {"model": "m", "max_tokens": 1024}),
        (
            "openai",
            {"model": "m", "temperature": 0, "seed": 42, "max_completion_tokens": 1024, "reasoning_effort": "none"},
        ),
        (
            "openrouter",
            BASIC | {"reasoning": {"effort": "none"}, "plugins": [{"id": "context-compression", "enabled": False}]},
        ),
    ],
)
def test_dialects(service, expected):
    assert EndpointOptions(service=service, reasoning_effort="none").parameters("m") == expected


def test_optional_parameters_are_left_out():
    options = EndpointOptions(service="ollama", temperature=None, seed=None, max_tokens=None, json_mode="object")
    assert options.parameters("m") == {"model": "m"}
    assert options.parameters("m", {})["response_format"] == {"type": "json_object"}


def test_a_model_s_own_pin_wins_and_extra_keys_cannot_loosen_it():
    options = EndpointOptions(
        service="openrouter",
        pins={"": "a", "m": "b"},
        require_parameters=True,
        extra_body={"provider": {"allow_fallbacks": True, "zdr": True}},
    )
    routing = {"allow_fallbacks": False, "require_parameters": True, "zdr": True}
    assert options.parameters("m")["provider"] == {"order": ["b"], **routing}
    assert options.parameters("other")["provider"] == {"order": ["a"], **routing}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "--base-url URL or --service"),
        ({"service": "openrouter", "pins": {"modle": "a"}}, "did you mean 'model'"),
        ({"service": "ollama", "pins": {"": "a"}}, "no providers"),
        ({"service": "anthropic", "temperature": 1.5}, "at most 1"),
        ({"service": "openai", "max_cost": 1}, "needs --price"),
        ({"service": "openai", "extra_body": {"stream": True}}, "cannot set 'stream'"),
    ],
)
def test_settings_that_cannot_work(settings, message):
    with pytest.raises(AuditError, match=message):
        EndpointOptions(**settings).check(["model"])


def test_settings_that_do_nothing_are_named():
    assert "ignores response_format" in EndpointOptions(service="anthropic", json_mode="schema").check(["m"])[0]
    assert "any provider may answer" in EndpointOptions(service="openrouter").check(["m"])[0]
    assert "unencrypted" in EndpointOptions(base_url="http://example.invalid", api_key_env="K").check(["m"])[0]
