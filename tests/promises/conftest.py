import shutil
from contextlib import chdir
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def prepared(audit, tmp_path_factory):
    folder = shutil.copytree(Path(__file__).parent / "inputs", tmp_path_factory.mktemp("promises") / "work")
    audit("demo", "--out", folder / "audit-demo")
    return folder


@pytest.fixture(autouse=True)
def in_the_demos_folder(prepared):
    """The tests share it, so each writes under names of its own."""
    with chdir(prepared):
        yield
