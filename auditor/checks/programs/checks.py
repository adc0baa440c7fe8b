"""Checks of a Python solution against its tests. All but the first run it, which only --execute allows."""

import re
import secrets
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from auditor.checks.programs.reading import Task, read_task, witness
from auditor.core import limits
from auditor.core.findings import Finding, fault
from auditor.core.observations import Unknowable
from auditor.rules.background import Allowed, Background
from auditor.subjects.sandbox import Sandbox

_LIMITS = {
    "RLIMIT_AS": limits.CODE_BYTES,
    "RLIMIT_FSIZE": limits.CODE_FILE_BYTES,
    "RLIMIT_NPROC": limits.CODE_THREADS,
    "RLIMIT_NOFILE": 256,
    "RLIMIT_CORE": 0,
    # Ends a program in a container that outlives the command which started it.
    "RLIMIT_CPU": int(limits.CODE_SECONDS) * 2,
}


class _Run(NamedTuple):
    task: Task
    passed: bool = False
    # What the harness said, by name.
    said: dict[str, str] = {}
    limit: str = ""

    def result(self, name: str) -> str:
        if name not in self.said:
            raise Unknowable("past-the-limit", f"the code was stopped at the limit of {self.limit or 'memory'}")
        return self.said[name]


class Programs:
    """A subject that reads each task once, and runs it once."""

    def __init__(self, allowed: Allowed, background: Background) -> None:
        self._allowed, self._background = allowed, background

    def read(self, solution: str, tests: str) -> Task:
        return self._background.result(self._examined, solution, tests).task

    def run(self, solution: str, tests: str) -> _Run:
        if not self._allowed.execute:
            raise Unknowable("not-executed", "code is run only with --execute, in a sandbox")
        return self._background.result(self._examined, solution, tests)

    @cached_property
    def _sandbox(self) -> tuple[Sandbox, str]:
        return Sandbox(self._allowed.sandbox), Path(__file__).with_name("harness.py").read_text(encoding="utf-8")

    def _examined(self, solution: str, tests: str) -> _Run:
        sandbox, harness = self._sandbox if self._allowed.execute else (None, "")
        task = read_task(solution, tests)
        if task.faults or not sandbox:
            return _Run(task)
        mark, secret = secrets.token_hex(8), secrets.token_hex(16).encode()
        job: dict[str, object] = {
            "solution": solution,
            "tests": task.tests,
            "targets": task.targets,
            "mark": mark,
            "limits": _LIMITS,
        }
        job |= {"examples": [(*each,) for each in task.examples], "packages": sandbox.packages}
        sent = ascii(job).encode()
        ended = sandbox.run(harness, b"%10d%b%b" % (len(sent), sent, secret), self._background.stopping)
        lines = re.findall(rf"{mark} (\w+) ((?:[0-9a-f]{{2}})*)", ended.output.decode("latin-1"))
        said = {name: bytes.fromhex(text).decode(errors="replace") for name, text in lines}
        if "started" not in said and not self._background.stopping.is_set():
            raise sandbox.refusal(ended)
        return _Run(task, secret in ended.output, said, ended.limit)


def code_parses(solution: str, tests: str, *, programs: Programs) -> Iterator[Finding]:
    """Both parse as Python, and every name that the tests use is defined. Nothing is run."""
    yield from programs.read(*_texts(solution, tests)).faults


def passes_tests(solution: str, tests: str, *, programs: Programs) -> Iterator[Finding]:
    """The tests run to their end after the solution."""
    solution, tests = _texts(solution, tests)
    run = programs.run(solution, tests)
    if run.task.faults:
        raise Unknowable("not-run", f"the code was not run: {run.task.faults[0].message}")
    if run.passed:
        return
    if run.limit:
        run.result("an end")
    found = re.fullmatch(r"(?s)(\d{1,9}) (\d{1,9}) (.*)", run.said.get("unknown") or run.said.get("failed", ""))
    if not found:
        yield fault("the code exits or crashes before its tests end")
    elif "unknown" in run.said:
        raise Unknowable("not-in-the-sandbox", f"the code needs what the sandbox does not give: {found[3]}")
    else:
        parts = (("tests", tests, int(found[1])), ("solution", solution, int(found[2])))
        places = [witness(*each) for each in parts if each[2]]
        what = f"fails `{places[0].text:.150}`" if int(found[1]) else "fails before its tests"
        yield fault(f"the solution {what}: {found[3]}", witnesses=places)


def passes_examples(solution: str, tests: str, *, programs: Programs) -> Iterator[Finding]:
    """A solution that passes its tests gives the values that its docstrings show after `>>>`."""
    solution, tests = _texts(solution, tests)
    run = programs.run(solution, tests)
    if run.passed and run.task.examples:
        for line, said in re.findall(r"(?m)^(\d{1,9}) (.*)", run.result("examples")):
            yield fault(said, witnesses=[witness("solution", solution, int(line))])


def constant_fails(solution: str, tests: str, *, programs: Programs) -> Iterator[Finding]:
    """Tests that the solution passes fail when it always gives its first answer."""
    run = programs.run(*_texts(solution, tests))
    if not tests.strip():
        yield fault("there is no test")
    if not (run.passed and run.task.targets):
        why = "the tests name no function of the solution" if run.passed else "the solution itself has not passed"
        raise Unknowable("no-constant", f"no constant was tried, since {why}")
    if said := run.result("constant"):
        yield fault(said)


def _texts(solution: str, tests: str) -> tuple[str, str]:
    """With line ends as Python reads them."""
    return re.sub(r"\r\n?", "\n", solution), re.sub(r"\r\n?", "\n", tests)
