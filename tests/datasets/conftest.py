import pytest

from tests.support.dialects import SOURCE
from tests.support.git import Repo


@pytest.fixture(scope="session")
def subject(tmp_path_factory):
    """The repository that the facts of tests.support.dialects are about."""
    repo = Repo(tmp_path_factory.mktemp("subject") / "repo")
    repo.commit(SOURCE)
    return repo
