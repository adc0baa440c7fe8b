import pytest

from tests.released.flags import broken_flags, describe_commands
from tests.released.recordings import recorded

RELEASED = recorded("_flags")


@pytest.fixture(scope="module")
def today():
    return describe_commands()


@pytest.mark.parametrize("command", RELEASED)
def test_a_command_takes_what_it_took(command, today):
    assert list(broken_flags(RELEASED[command], today[command])) == []
