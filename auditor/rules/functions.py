"""The functions that expressions can call, and the subjects that they ask about.

A function's positional parameters come from the expression. Each keyword-only one is a subject, chosen by its
annotation. A generator is a check: it yields what is wrong, and is true when it yields nothing.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from functools import cache
from pkgutil import resolve_name
from typing import Any, TypeVar, get_type_hints

from auditor.core.errors import AuditError
from auditor.core.findings import Finding
from auditor.core.observations import Unknowable
from auditor.rules.expressions import CannotEvaluate
from auditor.rules.plugins import FUNCTIONS, entry_points
from auditor.rules.watchdog import Watchdog

_Subject = TypeVar("_Subject")


class Subjects:
    """One of each class. One that was not given is made on first use, from the subjects that its `__init__` takes."""

    def __init__(self, *given: object) -> None:
        self._made: dict[type, Any] = {}
        self.add(*given)

    def add(self, *given: object) -> None:
        self._made |= {base: each for each in given for base in type(each).__mro__}

    def __getitem__(self, kind: type[_Subject]) -> _Subject:
        if kind not in self._made:
            needs = {name: hint for name, hint in get_type_hints(kind.__init__).items() if name != "return"}
            self._made[kind] = kind(**{name: self[hint] for name, hint in needs.items()})
        made: _Subject = self._made[kind]
        return made


class Functions(Mapping[str, Callable[..., Any]]):
    """By name, ready for an expression to call. Each is imported when it is first called."""

    def __init__(self, subjects: Subjects, watchdog: Watchdog | None = None) -> None:
        self._subjects, self._watchdog = subjects, watchdog
        self._ready: dict[str, Callable[..., Any]] = {}
        # What the checks have yielded, and what the other functions have given, since these were last cleared.
        self.faults: list[Finding] = []
        self.given: list[tuple[str, tuple[Any, ...], Any]] = []

    def __iter__(self) -> Iterator[str]:
        return iter(entry_points(FUNCTIONS))

    def __len__(self) -> int:
        return len(entry_points(FUNCTIONS))

    def __contains__(self, name: object) -> bool:
        return name in entry_points(FUNCTIONS)

    def __getitem__(self, name: str) -> Callable[..., Any]:
        if name not in self._ready:
            self._ready[name] = self._prepare(name)
        return self._ready[name]

    def _prepare(self, name: str) -> Callable[..., Any]:
        with self._watchdog.exempt() if self._watchdog else nullcontext():
            function = load_function(name)
        keywords = inspect.getfullargspec(function).kwonlyargs
        needs = {keyword: hint for keyword, hint in get_type_hints(function).items() if keyword in keywords}
        is_check = inspect.isgeneratorfunction(function)

        def run(*arguments: Any) -> Any:
            value = function(*arguments, **{keyword: self._subjects[hint] for keyword, hint in needs.items()})
            if not is_check:
                self.given.append((name, arguments, value))
                return value
            before = len(self.faults)
            try:
                self.faults.extend(value)
            except Unknowable:
                # A fault that was found stands, whatever could not be read after it.
                if all(fault.rule for fault in self.faults[before:]):
                    raise
            return all(fault.rule for fault in self.faults[before:])

        def call(*arguments: Any) -> Any:
            try:
                if not (needs and self._watchdog):
                    return run(*arguments)
                with self._watchdog.paused():
                    return run(*arguments)
            except (AuditError, Unknowable, MemoryError):
                raise
            except Exception as error:
                given = ", ".join(f"{each!r:.40}" for each in arguments)
                raise CannotEvaluate(f"{name}({given}) has no value: {error!s:.200}") from error

        return call


@cache
def load_function(name: str) -> Callable[..., Any]:
    try:
        function: Callable[..., Any] = resolve_name(entry_points(FUNCTIONS)[name])
    except Exception as error:
        raise AuditError(f"cannot load the function '{name}': {error!r}") from error
    return function
