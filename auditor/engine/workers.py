"""Worker processes, started on first use. They end with their parent, however it ends."""

import atexit
import gc
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import NoReturn, TypeVar

from auditor.core.errors import AuditError

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    def __init__(self, count: int = 1) -> None:
        self.count = count
        self._pool: Executor | None = None

    def warm_up(self, *modules: str) -> None:
        """For a caller that expects much work: the workers load these while it is still reading its input."""
        if self.count > 1:
            self.map(_load, [modules] * self.count)

    def map(self, function: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
        """The work starts at once."""
        with _safe_import_path(), _deaths_explained():
            if self._pool is None:
                from concurrent.futures import ProcessPoolExecutor
                from multiprocessing import get_context

                # Not forked: a fork would share git's pipes, and copy polars without its threads.
                self._pool = ProcessPoolExecutor(self.count, get_context("spawn"), _start_worker, gc.get_threshold())
            with _interrupts_held():
                return _explained(self._pool.map(function, items))

    def map_slow(self, function: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
        """For calls of many seconds, which `close` would wait for. Where Ctrl-C stops this process, it stops them."""
        stops_us = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        return self.map(partial(_interruptibly, function) if stops_us else function, items)

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.shutdown(cancel_futures=True)


def _interruptibly(function: Callable[[Item], Answer], item: Item) -> Answer:
    """Only here does a worker heed Ctrl-C, since the pool hands the exception to the parent and prints nothing."""
    try:
        signal.signal(signal.SIGINT, _interrupt_once)
        # One that came while the item was on its way has been held, and arrives now.
        with _interrupts_held(False):
            return function(item)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _interrupt_once(*_: object) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt


def _explained(answers: Iterator[Answer]) -> Iterator[Answer]:
    with _deaths_explained():
        yield from answers


@contextmanager
def _deaths_explained() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        raise AuditError("a worker process died, perhaps for lack of memory; try --jobs 1") from None


@contextmanager
def _safe_import_path() -> Iterator[None]:
    """Workers start as `python -c`, which would import from the current folder: often the subject itself."""
    was_set = bool(os.environ.get("PYTHONSAFEPATH"))
    if not was_set:
        os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if not was_set:
            del os.environ["PYTHONSAFEPATH"]


@contextmanager
def _interrupts_held(held: bool = True) -> Iterator[None]:
    """A worker inherits this, so Ctrl-C cannot break into its start-up. Ours arrives when the block ends."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK if held else signal.SIG_UNBLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(young: int, middle: int, old: int) -> None:
    """A worker collects garbage as seldom as its parent, and not at all on its way out."""
    gc.set_threshold(young, middle, old)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _load(modules: Iterable[str]) -> None:
    for module in modules:
        with suppress(ImportError):  # The real work will report it.
            import_module(module)
