"""A hidden folder beside an output, where it is put together. One that a kill leaves goes at the next write there."""

import secrets
import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_NAME = ".audit-staging-{}"
_LOCK, _STAGED = "lock", "new"
# A folder with nothing staged may be a live writer's that has yet to take its lock.
_SECONDS_TO_TAKE_LOCK = 60
_NO_LOCK = (OSError, NotImplementedError)


@contextmanager
def staging_in(parent: Path) -> Iterator[Path]:
    """A free path on the file system of `parent`. It and its siblings are removed afterwards."""
    from filelock import FileLock

    _sweep(parent)
    folder = parent / _NAME.format(secrets.token_hex(8))
    with _exiting_on_termination(), ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        folder.mkdir()
        with suppress(*_NO_LOCK):  # Where nothing can be locked, nothing is swept either.
            stack.enter_context(FileLock(folder / _LOCK))
        yield folder / _STAGED


def _sweep(parent: Path) -> None:
    """The lock is the kernel's, so one that can be taken shows that its writer has died."""
    from filelock import FileLock

    for folder in parent.glob(_NAME.format("[0-9a-f]" * 16)):
        with suppress(*_NO_LOCK):
            was_locked = any(path.name != _LOCK for path in folder.iterdir())
            if was_locked or time.time() - folder.stat().st_mtime > _SECONDS_TO_TAKE_LOCK:
                with FileLock(folder / _LOCK, blocking=False):
                    pass
                shutil.rmtree(folder)


@contextmanager
def _exiting_on_termination() -> Iterator[None]:
    """By default `kill` and `timeout` end Python with no cleaning up."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
