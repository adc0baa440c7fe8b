"""Limits on a rule file that may come from a stranger.

Nothing in this process can interrupt an expression, so its work is done in a fork that the system ends.
"""

import mmap
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from auditor.core import limits
from auditor.core.errors import AuditError

_Made = TypeVar("_Made")
_PLACE_BYTES = 4096


class Watchdog:
    def __init__(self) -> None:
        # Shared with the parent, which reads it if the fork dies.
        self._shared = mmap.mmap(-1, _PLACE_BYTES)
        self._place, self._parent = "", os.getpid()

    def start(self, place: str) -> None:
        """One evaluation begins, of the expression at this place."""
        if os.getppid() != self._parent:  # It was killed, and nobody waits for this work.
            os._exit(1)
        if place is not self._place:
            self._place = place
            self._shared[:] = place.encode(errors="replace")[:_PLACE_BYTES].ljust(_PLACE_BYTES)
        signal.setitimer(signal.ITIMER_PROF, limits.RULE_SECONDS)

    def stop(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For work that has limits of its own, such as reading a repository."""
        left, _ = signal.setitimer(signal.ITIMER_PROF, 0)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, left)

    @contextmanager
    def exempt(self) -> Iterator[None]:
        """For work whose memory does not count either."""
        _limit_memory(None)
        with self.paused():
            yield
        _limit_memory(limits.RULE_BYTES)

    def refusal(self, cause: str) -> AuditError:
        return AuditError(f"{self._shared[:].decode(errors='replace').rstrip()}: the expression was stopped: {cause}")


def watched(work: Callable[[Watchdog | None], _Made]) -> _Made:
    """What `work` returns. Where the system cannot fork, only the limit on loops holds."""
    if not hasattr(os, "fork"):
        return work(None)
    import multiprocessing

    context, watchdog = multiprocessing.get_context("fork"), Watchdog()
    receiver, sender = context.Pipe(duplex=False)
    too_large = f"it needs more memory than the limit of {limits.RULE_BYTES // limits.MIB:,} MiB"

    def in_fork() -> None:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        made: Any
        try:
            _limit_memory(limits.RULE_BYTES)
            made = work(watchdog)
        except MemoryError:
            made = watchdog.refusal(too_large)
        except BaseException as error:
            made = error
        with watchdog.exempt():
            sender.send(made)

    process = context.Process(target=in_fork)
    process.start()
    sender.close()
    try:
        received: _Made = receiver.recv()
    except EOFError:
        process.join()
        too_slow = f"it ran past the limit of {limits.RULE_SECONDS:g} s on one row"
        raise watchdog.refusal(too_slow if process.exitcode == -signal.SIGPROF else too_large) from None
    finally:
        process.kill()
        process.join()
        receiver.close()
    if isinstance(received, BaseException):
        raise received
    return received


def _limit_memory(more: int | None) -> None:
    """To so many bytes more than the process has now. Only Linux tells that, and keeps such a limit."""
    import resource

    with suppress(OSError, ValueError):
        held = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE
        _, most = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (most if more is None else held + more, most))
