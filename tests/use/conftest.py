import shutil

import pytest


@pytest.fixture(scope="session")
def demo_once(audit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "audit-demo"
    audit("demo", "--out", folder)
    return folder


@pytest.fixture
def demo(demo_once, tmp_path, monkeypatch):
    """The current folder, as it is after `audit demo`."""
    shutil.copytree(demo_once, tmp_path / "audit-demo")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "audit-demo"
