import os

import pytest

from tests.released.comparing import differences, text_holds, vanished_keys
from tests.released.invocations import INVOCATIONS
from tests.released.recordings import CHANGED, RECORDED, expected, recorded
from tests.released.running import observe

EXACT = os.environ.get("AUDIT_GUARD_EXACT") == "1"


@pytest.mark.parametrize("name", INVOCATIONS)
def test_output(name, prepared):
    wanted, seen = expected(name), observe(INVOCATIONS[name], prepared)
    grows = INVOCATIONS[name].grows and not EXACT
    advice = f'If this is on purpose: python -m tests.released.record --accept {name} --why "..."'

    assert seen["exit"] == wanted["exit"], seen["text"]
    assert not list(vanished_keys(recorded(name)["json"], seen["json"])), "keys may never vanish"
    found = differences(wanted["json"], seen["json"], exact=EXACT, grows=grows)
    faults = [f"{list(path)}: expected {old!r:.200}, got {new!r:.200}" for path, old, new in found]
    assert not faults, "\n".join([*faults[:20], advice])
    for source, text in wanted["text"].items():
        if not text_holds(text, seen["text"][source], grows):
            assert seen["text"][source] == text, f"{source} differs. {advice}"
    if EXACT:
        assert seen["digests"] == wanted["digests"]


def test_no_file_has_lost_its_invocation():
    assert {file.stem for file in [*RECORDED.iterdir(), *CHANGED.glob("*")]} == {*INVOCATIONS, "_flags", "_python"}


def test_every_released_command_is_invoked():
    commands = list(recorded("_flags"))
    for command in commands:
        assert any(f"audit {each.command} ".startswith(f"{command} ") for each in INVOCATIONS.values()), command
