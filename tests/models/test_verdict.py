import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.models.verdict import VERDICTS, parse_verdict

verdicts = st.sampled_from(VERDICTS)
prose = st.text(st.characters(exclude_characters="{<[", exclude_categories=["Cs"]))


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('{"verdict": "true"}', "true"),
        ('\ufeff\n {"Verdict": " FALSE "}', "false"),
        ('{"verdict": false}', "false"),
        ('```json\n{"verdict": "unknown"}\n```', "unknown"),
        ('Here you go:\n```\n{"reason": "a {brace}\nand a line", "verdict": "true"}\n```\nDone.', "true"),
        ('<think>Perhaps {"verdict": "true"}? No.</think>{"verdict": "false"}', "false"),
        ('Perhaps {"verdict": "true"}? No.</think>\n\n{"verdict": "false"}', "false"),
        ('{"verdict": "true", "reason": "it prints </think>"}', "true"),
        ('You asked for {"verdict": "true"|"false"}, so: {"verdict": "false"}', "false"),
        ("True.", "true"),
        ("**Verdict:** unknown", "unknown"),
        ("```json\nfalse\n```", "false"),
    ],
)
def test_reads(reply, expected):
    assert parse_verdict(reply) == expected


@pytest.mark.parametrize(
    "reply",
    [
        None,
        "",
        "That is not true.",
        "true or false",
        '{"verdict": "true',
        '{"verdict": "true", "reason": "cut o',
        '{"verdict": "maybe"}',
        '{"verdict": null}',
        '{"verdict": 1}',
        '{"verdict": ["true"]}',
        '{"verdict": "true", "verdict": "false"}',
        '{"verdict": "true"} or else {"verdict": "false"}',
        '{"example": {"verdict": "true"}}',
        '{"example": {"verdict": "true"}, "verd',
        '<think>So far {"verdict": "true"}',
        '<think>{"verdict": "true"}</think>',
        pytest.param('{"a":' * 100_000, id="deep"),
        pytest.param(" " * 100_000 + "true" + " " * 100_000 + "x", id="blank"),
    ],
)
def test_does_not_guess(reply):
    assert parse_verdict(reply) is None


@given(verdicts, st.text(), st.sampled_from([None, 2]), st.booleans())
def test_any_json_encoding_reads_back(verdict, reason, indent, ascii_only):
    reply = json.dumps({"reason": reason, "verdict": verdict}, indent=indent, ensure_ascii=ascii_only)
    assert parse_verdict(reply) == verdict


@given(verdicts, verdicts, st.text(), prose, prose, st.sampled_from(["{}", "```json\n{}\n```", "`{}`"]))
def test_reasoning_and_prose_never_change_the_verdict(verdict, draft, thought, before, after, wrapper):
    answer = wrapper.format(json.dumps({"verdict": verdict}))
    assert parse_verdict(f'<think>{thought}{{"verdict": "{draft}"}}</think>{before}{answer}{after}') == verdict


@given(verdicts, prose, st.data())
def test_a_reply_cut_anywhere_has_no_verdict(verdict, reason, data):
    reply = "<think>true</think>" + json.dumps({"verdict": verdict, "reason": reason})
    assert parse_verdict(reply[: data.draw(st.integers(0, len(reply) - 1))]) is None


@given(st.lists(st.text() | st.sampled_from(["{", "}", '"verdict"', ":", '"true"', "false", "</think>", "```"])))
def test_a_verdict_is_never_invented(parts):
    reply = "".join(parts)
    verdict = parse_verdict(reply)
    assert verdict is None or verdict in reply.lower()
