"""The program that runs in the sandbox. It is sent as text, and imports little, since it starts once for each task.

Standard input holds a job's size, the job and a secret. The secret comes back only if the tests ran to their end.
Each other result is a line of output: the job's mark, a name, and a text in hexadecimal.
"""

from __future__ import annotations

import builtins
import posix as os  # `os` itself is slow to import.
import resource
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

# What the sandbox lacks or refuses says nothing about the gold.
_OF_THE_SANDBOX = (ImportError, MemoryError, OSError)


class _Answered(BaseException):
    """Ends the tests at the gold's first answer."""


def main() -> None:
    job = eval(_read(int(_read(10))))
    out = os.dup(1)

    def say(name: str, text: str = "") -> None:
        os.write(out, f"\n{job['mark']} {name} {text[:2000].encode(errors='replace').hex()}\n".encode())

    for name, most in job["limits"].items():
        kind = getattr(resource, name)
        try:  # noqa: SIM105
            resource.setrlimit(kind, (most, most))
        except (ValueError, OSError):
            pass  # It is lower already, or this system has no such limit.
    sys.path += job["packages"]
    say("started")
    # While the gold runs, the secret is a value half-way through an expression, which no variable or frame shows.
    if os.write(out, _read(32) * _passes(job, say)):
        say("examples", "\n".join(filter(None, (_wrong_example(job, *each) for each in job["examples"]))))
        if job["targets"]:
            say("constant", _passing_constant(job))
    os._exit(0)


def _read(size: int) -> bytes:
    read = b""
    while len(read) < size and (more := os.read(0, size - len(read))):
        read += more
    return read


def _passes(job: dict[str, Any], say: Callable[[str, str], None]) -> bool:
    """All that decides is in local variables before the gold starts, where it cannot replace them."""
    run, run_defined, usual, now = exec, _run_defined_tests, tuple(vars(builtins).items()), vars(builtins)
    names, last, is_fake, shown = _module(), [""], _equals_anything, _shown

    def equal(left: Any, right: Any) -> Any:
        """`==` in an assertion, which keeps the values for the witness."""
        same = left == right
        if same is not False and (is_fake(left) or is_fake(right)):
            raise AssertionError("the solution gives an object that equals anything")
        last[0] = f"{shown(left)} is not {shown(right)}" if same is False else ""
        return same

    sys.addaudithook(_refuse_tracing)
    try:
        solution, tests = _compiled(job, "solution"), _compiled(job, "tests")
        run(solution, names)
        names.update(__equal__=equal, __name__="__main__")
        run(tests, names)
        run_defined(names, tests)
        replaced = [name for name, value in usual if now.get(name) is not value and name != "_"]
        if replaced or names["__equal__"] is not equal:
            now.update(usual)
            raise AssertionError(f"the code replaces Python's own `{replaced[0] if replaced else '=='}`")
    except BaseException as error:
        say("unknown" if isinstance(error, _OF_THE_SANDBOX) else "failed", _described(error, last[0]))
        return False
    return True


def _refuse_tracing(event: str, _: object) -> None:
    if event in ("sys.settrace", "sys.setprofile", "sys.monitoring.register_callback"):
        raise PermissionError("a tracer could skip the tests")


def _equals_anything(value: Any) -> bool:
    try:
        if type(value) in (list, tuple, dict):
            return any(map(_equals_anything, value.values() if type(value) is dict else value))
        # A test may use the standard library's own.
        return value is not getattr(sys.modules.get("unittest.mock"), "ANY", None) and (value == object()) is True
    except Exception:
        return False


def _module() -> dict[str, Any]:
    """It is not `__main__` until the tests start, so a solution's own demonstration does not run."""
    sys.modules["solution"] = module = type(sys)("solution")
    return vars(module)


def _compiled(job: dict[str, Any], part: str) -> CodeType:
    code: CodeType = compile(job[part], f"<{part}>", "exec", dont_inherit=True)
    return code


def _run_defined_tests(names: dict[str, Any], tests: CodeType) -> None:
    """Tests in the manner of unittest or pytest are only defined by their text."""
    for code in tests.co_consts:
        value = names.get(getattr(code, "co_name", ""))
        if isinstance(value, type) and issubclass(value, getattr(sys.modules.get("unittest"), "TestCase", ())):
            unittest = sys.modules["unittest"]
            try:
                unittest.defaultTestLoader.loadTestsFromTestCase(value).debug()
            except unittest.SkipTest as reason:
                raise OSError(f"a test was skipped: {reason}") from None
        elif value and code.co_name.startswith("test") and not code.co_argcount:
            value()


def _described(error: BaseException, compared: str) -> str:
    """The last line of the tests that it passed through, and of the solution, then what went wrong."""
    lines, step = {"<tests>": 0, "<solution>": 0}, error.__traceback__
    while step:
        lines[step.tb_frame.f_code.co_filename], step = step.tb_lineno, step.tb_next
    said = f"{type(error).__name__}: {error}".rstrip(": ")
    if isinstance(error, SystemExit):
        said = "it exits before the tests end"
    elif isinstance(error, AssertionError) and compared and lines["<tests>"] and not lines["<solution>"]:
        said = compared
    return f"{lines['<tests>']} {lines['<solution>']} {said:.400}"


def _shown(value: Any) -> str:
    try:
        text = repr(value)
    except Exception:
        return f"a {type(value).__name__}"
    return text if len(text) <= 150 else f"{text[:150]}…"


def _wrong_example(job: dict[str, Any], line: int, steps: list[str], wanted: str) -> str:
    """`steps` are statements and then one expression. A value that varies between two runs shows nothing."""
    shown = []
    for _ in range(2):
        names = _module()
        try:
            exec(_compiled(job, "solution"), names)
            exec("\n".join(steps[:-1]), names)
            value = eval(steps[-1], names)
            # None is what a function that prints its result gives.
            if value is None or wanted in (repr(value), str(value)) or _is_near(value, eval(wanted, {})):
                return ""
        except BaseException:
            return ""  # Examples are often shorthand that cannot run.
        shown.append(_shown(value))
    return f"{line} `{steps[-1]:.200}` gives {shown[0]}, and the docstring says {wanted:.150}" * (len(set(shown)) == 1)


def _is_near(value: Any, wanted: Any) -> bool:
    """Docstrings round their numbers."""
    if isinstance(wanted, float) and isinstance(value, int | float):
        decimals = len(repr(wanted).partition(".")[2].rstrip("0"))
        return abs(value - wanted) <= (10**-decimals if decimals and "e" not in repr(wanted) else 1e-6)
    if isinstance(wanted, list | tuple) and isinstance(value, list | tuple):
        return len(value) == len(wanted) and all(map(_is_near, value, wanted))
    if isinstance(wanted, dict) and isinstance(value, dict):
        return value.keys() == wanted.keys() and all(_is_near(value[key], wanted[key]) for key in wanted)
    return bool(value == wanted)


def _passing_constant(job: dict[str, Any]) -> str:
    """Says so if the tests pass when each function always gives the gold's first answer."""
    solution, tests, gold, first = _compiled(job, "solution"), _compiled(job, "tests"), _module(), {}
    exec(solution, gold)

    def stand_in(target: tuple[str, str]) -> Callable[..., Any]:
        def constant(*arguments: Any, **keywords: Any) -> Any:
            if target not in first:
                owner, name = target
                first[target] = (getattr(gold[owner], name) if owner else gold[name])(*arguments, **keywords)
                raise _Answered
            return first[target]

        return constant

    for _ in range(len(job["targets"]) + 1):
        names = _module()
        try:
            exec(solution, names)
            names.update(__equal__=lambda left, right: left == right, __name__="__main__")
            for owner, name in job["targets"]:
                if owner:
                    setattr(names[owner], name, stand_in((owner, name)))
                else:
                    names[name] = stand_in((owner, name))
            exec(tests, names)
            _run_defined_tests(names, tests)
        except _Answered:
            continue
        except BaseException:
            return ""
        said = [f"{name}() always gives {_shown(value)}" for (_, name), value in first.items()]
        return f"the tests pass if {' and '.join(said)}" if said else "the tests never call the solution"
    return ""


if __name__ == "__main__":
    main()
