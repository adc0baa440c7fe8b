"""Each kind of subject gives files, an identity and a history, and the same check reads them all."""

import pytest

from auditor.engine.engine import Engine
from auditor.engine.setting import Setting
from auditor.engine.view import View
from auditor.rules.plan import Check
from auditor.subjects.builder import PlannedCommit, build_repository
from auditor.subjects.passage import PassageSubject
from auditor.subjects.repository import Repository

TEXT = "The mill stands\nby the river.\n"


@pytest.fixture(scope="module")
def subjects(tmp_path_factory):
    home = tmp_path_factory.mktemp("subjects")
    commits = [PlannedCommit("One", {"context": "empty"}), PlannedCommit("Two", {"context": TEXT})]
    build_repository(home / "repo", commits, checkout=True)
    (home / "plain").mkdir()
    (home / "plain" / "context").write_text(TEXT)
    with Repository(home / "repo") as repository:
        yield {
            "commit": repository.subject(repository.resolve("HEAD")),
            "work tree": repository.subject(None),
            "folder": Repository(home / "plain").subject(None),
            "passage": PassageSubject("context", TEXT),
        }


@pytest.mark.parametrize(
    ("kind", "commits", "fixed"),
    [("commit", 2, True), ("work tree", 2, False), ("folder", 0, False), ("passage", 0, True)],
)
def test_a_check_reads_each_kind(subjects, kind, commits, fixed):
    subject = subjects[kind]
    history = subject.history()
    assert (len(history.commits) if history else 0, subject.identity is not None) == (commits, fixed)
    with Engine(Setting()) as engine:
        view = View(subject.snapshot(), engine.sources, engine.setting, lambda _: False)
        assert view.observe(Check("contains", "river", "context")).witnesses[0][:3] == ("context", 2, "by the river.")
        assert view.observe(Check("contains", "sea", "context")).outcome == "false"
