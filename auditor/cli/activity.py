"""A sign of life on a terminal, for any command that takes a while. A pipe or a log gets none."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Called with the work done, the work in all, and optionally a short status such as the rate.
Progress = Callable[..., None]

_QUIET_SECONDS = 1.0
_IDLE = "Working"


class _Bar:
    def __init__(self) -> None:
        from rich import progress as bars
        from rich.console import Console

        text, count = (bars.TextColumn(each, markup=False) for each in ("{task.description}", "{task.fields[count]}"))
        columns = text, bars.BarColumn(), count, bars.TimeElapsedColumn()
        self._bars = bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._task = self._bars.add_task(_IDLE, total=None, count="")
        self._timer = threading.Timer(_QUIET_SECONDS, self._bars.start)
        self._timer.start()

    def show(self, description: str, done: int = 0, total: int = 0) -> None:
        # A bar with no total pulses. `update` reads None as "unchanged", so it is set here.
        self._bars.tasks[0].total = total if done < total else None
        self._bars.update(self._task, description=description, completed=done, count=f"{done}/{total}" if total else "")

    def close(self) -> None:
        self._timer.cancel()
        self._timer.join()
        if self._bars.live.is_started:
            self._bars.stop()


_bar: _Bar | None = None


@contextmanager
def activity() -> Iterator[None]:
    """Around a whole command, so that no slow step can be forgotten."""
    global _bar
    _bar = _Bar() if sys.stderr is not None and sys.stderr.isatty() else None
    try:
        yield
    finally:
        end_activity()


def end_activity() -> None:
    """Before results are printed, which the bar would draw over."""
    global _bar
    bar, _bar = _bar, None
    if bar:
        bar.close()


@contextmanager
def progress(description: str) -> Iterator[Progress]:
    """Names the step that is under way, and counts its work."""

    def advance(done: int = 0, total: int = 0, status: str = "") -> None:
        if _bar:
            from auditor.reporting.escape import one_line

            _bar.show(f"{description} {one_line(status)}".rstrip(), done, total)

    advance()
    try:
        yield advance
    finally:
        if _bar:
            _bar.show(_IDLE)
