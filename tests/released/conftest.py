import pytest

from tests.released.running import prepare


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """The demo and our other inputs. Tests share it, so none may write there."""
    return prepare(tmp_path_factory.mktemp("released"))


@pytest.fixture
def in_demo(prepared, monkeypatch):
    monkeypatch.chdir(prepared)
