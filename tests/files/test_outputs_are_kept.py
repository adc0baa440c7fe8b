"""An output replaces only what auditor wrote and nobody changed, unless it is forced. An input is never replaced."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import auditor
from auditor.core.errors import AuditError
from auditor.files.atomic import forcing, refuse_to_overwrite, write_output, write_together
from auditor.files.staging import staging_in

INPUTS = {
    "d.csv": "id,question,A,B,answer\nq1,Q1?,x,y,B\nq2,Q2?,x,y,A\n",
    "s.csv": "id,decision\nq1,A\n",
    "l.csv": "id,model,prediction\nq1,m,A\nq2,m,A\n",
    "j.csv": "id,response,reference,judge\n1,Sure,pass,fail\n2,No,fail,fail\n3,Yes,pass,pass\n4,No,fail,pass\n",
    "f.csv": "id,claim,truth\nF1,`a.py` defines `f`,true\n",
    "src/a.py": "def f(): ...\n",
}
COMMANDS = [
    "correct d.csv --decisions s.csv --out X.csv",
    "suspects l.csv --facts d.csv --out X.csv",
    "judge agreement j.csv --reference reference --judge judge --disagreements X.csv",
    "judge raters j.csv --rater reference judge --disputed X.csv",
    "judge sample j.csv --count 2 --column mine --out X.csv",
    "judge grade j.csv --out X.csv",
    "judge grade j.csv --out g.csv --review X.csv",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("src").mkdir()
    for name, text in INPUTS.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    "command, name",
    [
        *((command, "X.csv") for command in COMMANDS),
        ("report l.csv --facts d.csv --out X.html", "X.html"),
        ("init f.csv --repo src", "subjects.yaml"),
    ],
)
def test_a_command_keeps_a_persons_work(audit, command, name):
    words, out = command.split(), Path(name)
    out.write_text("human work")
    assert "--force" in audit.error(*words)
    assert out.read_text() == "human work"
    audit(*words, "--force")
    assert "human work" not in out.read_text()
    audit(*words)
    out.write_text(edited := out.read_text() + "a note\n")
    assert "--force" in audit.error(*words)
    assert out.read_text() == edited


@pytest.mark.parametrize("command", COMMANDS)
def test_force_replaces_no_input(audit, command):
    for name in INPUTS.keys() & command.split():
        assert "would change the input" in audit.error(*command.replace("X.csv", name).split(), "--force")
        assert Path(name).read_text() == INPUTS[name]


@pytest.mark.parametrize(
    "name, call",
    [
        ("X.csv", lambda **more: auditor.correct("d.csv", decisions="s.csv", **more)),
        ("X.csv", lambda **more: auditor.suspects("l.csv", "d.csv", **more)),
        ("X.html", lambda **more: auditor.report(auditor.fingerprint("d.csv"), **more)),
        ("X.csv", lambda **more: auditor.sample("j.csv", count=2, column="mine", **more)),
        ("X.csv", lambda **more: auditor.grade("j.csv", **more)),
        ("X.csv", lambda out, **more: auditor.agreement("j.csv", "reference", "judge", disagreements=out, **more)),
        ("X.csv", lambda out, **more: auditor.raters("j.csv", ["reference", "judge"], disputed=out, **more)),
    ],
)
def test_a_function_keeps_a_persons_work(name, call):
    Path(name).write_text("human work")
    with pytest.raises(AuditError, match="already exists"):
        call(out=name)
    assert Path(name).read_text() == "human work"
    call(out=name, force=True)
    assert "human work" not in Path(name).read_text()


def test_our_own_file_is_replaced_and_nothing_is_left_beside_it():
    write_output(Path("new/a"), b"1")
    write_output(Path("new/a"), b"2")
    assert [(path.name, path.read_bytes()) for path in Path("new").iterdir()] == [("a", b"2")]


def test_a_persons_copy_of_our_file_is_theirs():
    write_output(Path("a"), b"1")
    Path("kept").write_bytes(b"1")
    write_output(Path("other"), b"2")
    with pytest.raises(AuditError, match="kept already exists"):
        write_together({Path("a"): b"2", Path("kept"): None})
    assert Path("a").read_bytes() == Path("kept").read_bytes() == b"1"


def test_with_no_cache_the_same_bytes_may_be_written_again(monkeypatch):
    monkeypatch.setenv("AUDIT_CACHE_DIR", "d.csv/cache")
    write_output(Path("a"), b"1")
    write_output(Path("a"), b"1")
    with pytest.raises(AuditError, match="--force"):
        write_output(Path("a"), b"2")


def test_a_folder_is_replaced_whole_only_while_it_is_ours():
    out = Path("copy")
    write_output(out, {"old": b"1"})
    write_output(out, {"data/new": b"1"})
    assert not (out / "old").exists()
    (out / "notes").write_text("mine")
    with pytest.raises(AuditError, match="--force"):
        write_output(out, {"data/new": b"2"})
    with forcing(True):
        write_output(out, {"data/new": b"2"})
    assert ((out / "notes").read_text(), (out / "data/new").read_text()) == ("mine", "2")


def test_a_folder_that_holds_an_input_is_no_output():
    with pytest.raises(AuditError, match="would change the input"):
        refuse_to_overwrite(Path(), [Path("src/a.py")])


@pytest.mark.parametrize("kill, left", [(signal.SIGTERM, 0), (signal.SIGKILL, 1)])
def test_a_killed_write_leaves_nothing_for_good(kill, left):
    program = (
        "import os, pathlib; from auditor.files.atomic import write_output;"
        f"os.fsync = lambda _: os.kill(os.getpid(), {kill:d}); write_output(pathlib.Path('src/out'), b'1')"
    )
    environment = {**os.environ, "PYTHONPATH": str(Path(auditor.__file__).parents[1])}
    assert subprocess.run([sys.executable, "-c", program], env=environment).returncode in (-kill, 128 + kill)
    assert len(list(Path("src").iterdir())) == 1 + left
    write_output(Path("src/other"), b"2")
    assert sorted(path.name for path in Path("src").iterdir()) == ["a.py", "other"]


def test_a_live_writers_files_are_not_swept():
    with staging_in(Path("src")) as staged:
        staged.write_text("half")
        write_output(Path("src/other"), b"2")
        assert staged.read_text() == "half"
