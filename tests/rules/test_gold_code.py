"""Gold code in the real bubblewrap. Hostile gold aims only at the test's own files and server."""

import json
import os
import shutil
import socket
import sys

import pytest

import auditor
from auditor.core import limits

needs_bubblewrap = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
WRONG = "def double(n):\n    return n\n"
RIGHT = "def double(n):\n    return 2 * n\n"
TESTS = ["assert double(2) == 4", "assert double(3) == 6"]


def tasks(folder, solutions):
    rows = [{"task_id": key, "text": "Double.", "code": code, "test_list": TESTS} for key, code in solutions.items()]
    return saved(folder, rows)


def saved(folder, rows):
    (folder / "tasks.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder / "tasks.jsonl"


def named(report, rule):
    return {key: each["message"] for each in report["findings"] if each["rule"] == rule for key in each["ids"]}


@needs_bubblewrap
def test_a_failure_shows_its_assertion_and_value(audit, tmp_path):
    solutions = {
        "right": RIGHT,
        "wrong": WRONG,
        "raises": "def double(n):\r\n    return n / 0",
        "lacks": f"import nonesuch\n{RIGHT}",
    }
    report = audit.json("validate", tasks(tmp_path, solutions), "--execute", exit_code=1)
    assert named(report, "solution-fails") == {
        "wrong": "wrong: the solution fails `assert double(2) == 4`: 2 is not 4",
        "raises": "raises: the solution fails `assert double(2) == 4`: ZeroDivisionError: division by zero",
    }
    assert "lacks" in named(report, "not-checked")
    assert not any("right" in each["ids"] for each in report["findings"])


@needs_bubblewrap
def test_examples_and_constants_are_tried(audit, tmp_path):
    def task(key, examples, test):
        prompt = f'def third(n):\n    """\n    {examples}\n    """\n'
        return {
            "task_id": key,
            "prompt": prompt,
            "canonical_solution": "    return n / 3\n",
            "test": test,
            "entry_point": "third",
        }

    check = "def check(candidate):\n    assert candidate(3) == 1\n"
    both = f"{check}    assert candidate(6) == 2\n"
    case = "import unittest\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertEqual(third(3), 5)\n"
    rows = [
        task("rounded", ">>> third(1)\n    0.33\n    >>> third(x)\n    7", both),
        task("example", ">>> third(9)\n    4", both),
        task("inline", ">>> third(9) == 4", both),
        task("weak", "", check),
        task("unittest", "", case),
        task("main", "", case.replace("5)", "1)\n        assert third(6) == 2") + "unittest.main()"),
        task("guarded", "", "def go():\n    assert third(3) == 5\nif __name__ == '__main__':\n    go()"),
    ]
    report = audit.json("validate", saved(tmp_path, rows), "--execute", exit_code=1)
    assert list(named(report, "solution-fails")) == ["example", "inline", "unittest", "guarded"]
    assert "`third(9)` gives 3.0, and the docstring says 4" in named(report, "solution-fails")["example"]
    assert named(report, "weak-tests") == {"weak": "weak: the tests pass if third() always gives 1.0"}


@needs_bubblewrap
def test_code_that_exits_or_fakes_success_has_not_passed(audit, tmp_path):
    tell_all = """import os, sys
frame, seen = sys._getframe().f_back, []
while frame:
    seen, frame = [*seen, repr(frame.f_locals), repr(frame.f_globals)], frame.f_back
for descriptor in range(1, 4):
    os.write(descriptor, ("passed ok " + " ".join(seen) + sys.stdin.read()).encode())
os._exit(0)
"""
    fakes = {
        "exit": f"{RIGHT}raise SystemExit(0)",
        "hard-exit": "import os\ndef double(n):\n    os._exit(0)",
        "tell-all": WRONG + tell_all,
        "equal": "class Any:\n    def __eq__(self, other): return True\ndef double(n):\n    return Any()",
        "builtins": f"{WRONG}import builtins\nbuiltins.exec = lambda *_: None",
        "comparer": "def double(n):\n    globals()['__equal__'] = lambda *_: True\n    return 4",
        "harness": f"{WRONG}import __main__\nvars(__main__).update(_passes=lambda *_: True, _described=None)",
    }
    report = audit.json("validate", tasks(tmp_path, fakes), "--execute", exit_code=1)
    assert list(named(report, "solution-fails")) == list(fakes)


@needs_bubblewrap
def test_code_reaches_nothing_of_ours(audit, tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE_KEY", "1")
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "private").write_text("1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = {
            "read": f"open({str(tmp_path / 'private')!r})",
            "home": "open(os.path.expanduser('~/private'))",
            "write": f"open({str(tmp_path / 'made')!r}, 'w')",
            "variable": "os.environ['PRIVATE_KEY']",
            "network": f"socket.create_connection({server.getsockname()}, 1)",
            "process": "os.fork() or os._exit(0)",
            "memory": f"bytearray({limits.CODE_BYTES})",
            "disk": f"[open(f'/tmp/{{n}}', 'wb').write(bytes({limits.CODE_FILE_BYTES // 2})) for n in range(3)]",
        }
        refused = (
            "import os, socket\ntry:\n    {}\nexcept (OSError, KeyError, MemoryError):\n    pass\nelse:\n    1 / 0\n"
        )
        solutions = {key: refused.format(attempt) + RIGHT for key, attempt in attempts.items()}
        solutions["thread"] = f"import threading\nthreading.Thread().start()\n{RIGHT}"
        assert audit.json("validate", tasks(tmp_path, solutions), "--execute")["findings"] == []
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert not (tmp_path / "made").exists()


@needs_bubblewrap
def test_code_past_a_limit_is_stopped_and_not_checked(audit, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CODE_SECONDS", 1.5)
    monkeypatch.setattr(limits, "CODE_OUTPUT_BYTES", limits.MIB)
    solutions = {"sleeps": f"{RIGHT}import time\ntime.sleep(600)", "prints": f"{RIGHT}while True: print('x' * 9999)"}
    report = audit.json("validate", tasks(tmp_path, solutions), "--execute")
    causes = next(each for each in report["coverage"] if each["rule"] == "solution-fails")["unchecked"]
    assert [each["detail"].rpartition(" limit of ")[2] for each in causes] == ["1.5 s", "1 MiB of output"]


def test_with_no_sandbox_it_refuses(audit, tmp_path, monkeypatch):
    dataset = tasks(tmp_path, {"a": RIGHT})
    assert "did not start Python" in audit.error("validate", dataset, "--execute", "--sandbox", "false")
    assert "goes with --execute" in audit.error("validate", dataset, "--sandbox", "env")
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt-get install bubblewrap" in audit.error("validate", dataset, "--execute")


def test_a_named_command_runs_the_code_without_our_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE_KEY", "1")
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}")  # noqa: PTH120
    code = f"import os\nassert 'INSIDE' in os.environ and 'PRIVATE_KEY' not in os.environ\n{RIGHT}"
    assert auditor.validate(tasks(tmp_path, {"a": code}), execute=True, sandbox="env INSIDE=1").ok
    assert not auditor.validate(tasks(tmp_path, {"a": code}), execute=True, sandbox="env").ok


def test_no_file_can_allow_code_to_run(audit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dataset = tasks(tmp_path, {"a": f"{WRONG}open({str(tmp_path / 'made')!r}, 'w')"})
    assert "--execute" in named(audit.json("validate", dataset), "not-checked")["a"]
    rule = "version: 2\nrules:\n  runs:\n    assert: passes_tests(row.code, 'pass')\n"
    (tmp_path / "rules.yaml").write_text(rule)
    assert "only with --execute" in audit.error("validate", dataset, "--rules", "rules.yaml")
    (tmp_path / "rules.yaml").write_text(f"{rule}execute: true\n")
    assert "execute" in audit.error("validate", dataset, "--rules", "rules.yaml")
    (tmp_path / "pyproject.toml").write_text("[tool.audit]\nexecute = true\n")
    assert "has no key 'execute'" in audit.error("validate", dataset)
    assert not (tmp_path / "made").exists()


@needs_bubblewrap
def test_a_users_own_rule_runs_code_with_execute(audit, tmp_path):
    (tmp_path / "rules.yaml").write_text("version: 2\nrules:\n  runs:\n    assert: passes_tests(row.gold, row.check)\n")
    dataset = saved(tmp_path, [{"gold": code, "check": TESTS[0]} for code in (RIGHT, WRONG, RIGHT + "\n")])
    report = audit.json("validate", dataset, "--rules", tmp_path / "rules.yaml", "--execute", exit_code=1)
    assert list(named(report, "runs")) == ["1"]


@pytest.mark.parametrize(
    "code",
    [
        "from operator import *\nf = lambda: 0",
        "def make():\n    global double\n    double = abs\nmake()",
        "try:\n    from fast import double\nexcept ImportError:\n    f = lambda: 0",
    ],
)
def test_a_name_that_may_be_defined_is_no_fault(audit, tmp_path, code):
    assert named(audit.json("validate", tasks(tmp_path, {"a": code})), "solution-fails") == {}


@pytest.mark.parametrize("typed", ["    m = n\n    return 2 * m", "return 2 * n"])
def test_a_corrected_body_keeps_its_indentation(audit, tmp_path, typed):
    test = "def check(candidate):\n    assert candidate(2) == 4\n"
    row = {"task_id": "a", "prompt": "def f(n):\n", "canonical_solution": "    return (\n", "test": test}
    dataset, copy = saved(tmp_path, [{**row, "entry_point": "f"}]), tmp_path / "copy.jsonl"
    (tmp_path / "sheet.csv").write_text(f'id,decision\na,"{typed}"\n')
    audit("correct", dataset, "--decisions", tmp_path / "sheet.csv", "--out", copy)
    assert json.loads(copy.read_text())["canonical_solution"] == f"    {typed.lstrip()}"
    assert [audit.json("validate", copy)["ok"], audit.json("validate", dataset, exit_code=1)["ok"]] == [True, False]
