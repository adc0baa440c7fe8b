"""Slow work that functions ask for row by row, and that is done for many rows at once."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from auditor.core.observations import Unknowable

_Value = TypeVar("_Value")


class Allowed(NamedTuple):
    """What the user lets functions do. No file can set it."""

    jobs: int = 1
    # Run a dataset's code, in bubblewrap or under the command `sandbox`.
    execute: bool = False
    sandbox: str | None = None


class Background:
    """A subject. Once a rule has asked it for something new, the runner rehearses that rule on the remaining rows."""

    def __init__(self, allowed: Allowed) -> None:
        self._jobs = allowed.jobs
        self._pool: ThreadPoolExecutor | None = None
        self._work: dict[Hashable, Future[Any]] = {}
        self.is_rehearsal = self.was_asked = False
        # Work that waits should give up when this is set.
        self.stopping = threading.Event()
        self.closers: list[Callable[[], None]] = []

    def result(self, work: Callable[..., _Value], *arguments: Hashable) -> _Value:
        """Equal calls are made once. A rehearsal only starts the work, on a thread, so it should wait on a process."""
        key = (work, arguments)
        if self.is_rehearsal:
            if key not in self._work:
                # One more than the cores, since each spends part of its time waiting for a process to start or end.
                self._pool = self._pool or ThreadPoolExecutor(self._jobs + 1)
                self._work[key] = self._pool.submit(work, *arguments)
            raise Unknowable("started", "the work has only been started")
        if key not in self._work:
            self.was_asked = self._jobs > 1
            value = work(*arguments)
            self._work[key] = Future()
            self._work[key].set_result(value)
        found: _Value = self._work[key].result()
        return found

    def close(self) -> None:
        """Leaves no thread and no process, so that it can be used again in a fork."""
        self.stopping.set()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        for close in self.closers:
            close()
        self._pool, self._work = None, {}
        self.stopping.clear()
