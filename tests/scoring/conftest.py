import pytest

from auditor.datasets.fingerprints import fingerprint
from tests.scoring import logs


@pytest.fixture(scope="session")
def datasets(tmp_path_factory):
    return tmp_path_factory.mktemp("datasets")


@pytest.fixture(scope="session")
def old(datasets):
    return logs.write_json(datasets / "old.json", logs.OLD)


@pytest.fixture(scope="session")
def new(datasets):
    meta = {"corrected_from": fingerprint(logs.OLD)}
    return logs.write_json(datasets / "new.json", {"_meta": meta, "facts": logs.NEW})


@pytest.fixture
def score(audit, new):
    return lambda *arguments, **more: audit.json("rescore", *arguments, "--facts", new, **more)


@pytest.fixture
def refusal(audit, new):
    return lambda *arguments: audit.error("rescore", *arguments, "--facts", new)
