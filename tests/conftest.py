import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from auditor.cli.main import main
from tests.support.git import Repo

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["AUDIT_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party data beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the third-party data in ../shared is absent")
    return SHARED


class Audit:
    """Runs the command line in this process. An exception that would be a traceback fails the test."""

    def __call__(self, *arguments, exit_code=0):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    def json(self, *arguments, exit_code=0):
        return json.loads(self(*arguments, "--format", "json", exit_code=exit_code).stdout)

    def error(self, *arguments):
        """The message of a command that must refuse its input."""
        result = self(*arguments, exit_code=2)
        assert result.stdout == ""
        return result.stderr


@pytest.fixture(scope="session")
def audit():
    return Audit()


@pytest.fixture
def repo(tmp_path):
    """A real, empty git repository."""
    return Repo(tmp_path / "repo")
