"""Every small project again: in the past, inside a large subject, and as other editors save its files."""

import posixpath

import pytest

from auditor.engine.engine import Engine
from auditor.engine.setting import Place, Setting
from auditor.rules.plan import EVER, Check
from tests.checks.test_proof import _WAYS, PROJECTS, check_of, write
from tests.languages.test_small_projects import CASES
from tests.support.facts import fact, observe

# The file never had this bare name, which only its package gave to its class.
DOCUMENTED = "shop/cart.py defines Basket: was ambiguous (re-export)"


def _cases():
    for name, project in PROJECTS.items():
        yield pytest.param(project["files"], [check_of(*each[:3]) for each in project["facts"]], id=name)
    for name, case in CASES.items():
        lines = (line.split(" ", 2) for key, facts in case.items() if key != "files" for line in facts.splitlines())
        yield pytest.param(case["files"], [Check(op, value, subject) for subject, op, value in lines], id=name)
    for line, reached, others in _WAYS:
        files = {"shop/cart.py": "def total(): ...", **others, "main.py": f"{line}\n{reached}()\n"}
        checks = [Check(op, value, "main.py") for op in ("uses", "calls") for value in ("shop.cart.total", "total")]
        yield pytest.param(files, checks, id=f"{line}; {reached}")


each_case = pytest.mark.parametrize(("files", "checks"), list(_cases()))


def outcomes(folder, files, checks):
    place = write(folder, files)
    with Engine(Setting()) as engine:
        return [engine.observe(place, check).outcome for check in checks]


@each_case
def test_a_byte_order_mark_and_line_ends_change_nothing(tmp_path, files, checks):
    saved = {
        path: "\ufeff" * (not text.startswith("#!")) + text.rstrip("\n").replace("\n", "\r\n")
        for path, text in files.items()
    }
    before, after = outcomes(tmp_path / "plain", files, checks), outcomes(tmp_path / "saved", saved, checks)
    assert [check for check, one, other in zip(checks, before, after, strict=True) if one != other] == []


@each_case
def test_what_a_file_may_do_is_not_false_of_a_large_folder_around_it(tmp_path, files, checks):
    checks = [check for check in checks if check.subject in files and check.op != "exists"]
    padding = {f"pad/file{number}{posixpath.splitext(next(iter(files)))[1]}": "" for number in range(20)}
    narrow = outcomes(tmp_path / "narrow", files, checks)
    wide = outcomes(tmp_path / "wide", files | padding, [check._replace(subject=".") for check in checks])
    pairs = zip(checks, narrow, wide, strict=True)
    assert [check for check, one, other in pairs if one in ("true", "ambiguous") and other == "false"] == []


@each_case
def test_emptying_a_project_leaves_its_past(repo, files, checks):
    first = repo.commit(files)
    last = repo.commit(dict.fromkeys(files, "\n"))
    with Engine(Setting()) as engine:
        then = [(check, engine.observe(Place(repo.path, first), check)) for check in checks]
        wrong = [
            f"{check.subject} {check.op} {check.value}: was {seen.outcome} ({seen.reason})"
            for check, seen in then
            if seen.outcome in ("true", "ambiguous")
            and engine.observe(Place(repo.path, last), Check(EVER, parts=(check,))).outcome == "false"
        ]
    assert [each for each in wrong if each != DOCUMENTED] == []
    assert any(seen.outcome != "unverifiable" for _, seen in then)


@pytest.mark.parametrize("first", ["json", "simplejson"])
def test_the_other_module_may_change_while_the_subject_stands_still(repo, first):
    repo.commit({"compat.py": f"import {first} as codec", "a.py": "from compat import codec\ncodec.dumps(1)"})
    switch = repo.commit({"compat.py": f"import {'json' if first == 'simplejson' else 'simplejson'} as codec"})
    removal = repo.commit({"compat.py": None, "a.py": "x = 1"})
    used, absent = observe(repo, *(fact("uses", "a.py", name, tense="past") for name in ("simplejson", "ujson")))
    assert used["history"]["removed_by"]["commit"] == (switch if first == "simplejson" else removal)
    assert (used["observed"], absent["observed"]) == ("true", "false")
