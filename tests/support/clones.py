"""Public repositories for the opt-in tests. AUDIT_CLONES names a folder of clones, as `--repo` takes."""

import io
import os
import subprocess
import tarfile
from pathlib import Path

import pytest

from auditor.subjects.clones import find_clone

CLONES = os.environ.get("AUDIT_CLONES")


def clone(name):
    return (CLONES and find_clone(Path(CLONES), name)) or pytest.skip(f"AUDIT_CLONES holds no clone of {name}")


def extract(folder, name, commit, path):
    """A file or folder of a repository, as it was at a commit."""
    archive = subprocess.check_output(["git", "-C", clone(name), "archive", commit, path])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder / path
