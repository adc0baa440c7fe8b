"""Asking math-verify, in a process of its own.

Its time limits are signals, which reach only the main thread and cannot stop a long multiplication. A process can
be stopped whatever it is doing, and keeps SymPy out of this one.
"""

import atexit
import json
import logging
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from auditor.core.errors import AuditError

SECONDS = 5.0


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._lock = Lock()
        atexit.register(self._stop)

    def ask(self, *formulas: str) -> Any:
        """None if the time ran out."""
        with self._lock:
            process = self._process = self._process or self._start()
            assert process.stdin and process.stdout
            line = ""
            try:
                with suppress(OSError):
                    print(json.dumps([SECONDS, *formulas]), file=process.stdin, flush=True)
                    line = process.stdout.readline()
            finally:
                # After an interrupt too: its late reply would be taken for the next one's.
                if not line:
                    self._stop()
        if not line:
            logging.getLogger(__name__).warning(
                "warning: %r was not worked out in %g s, and counts as not right", formulas[0][:80], SECONDS
            )
        return json.loads(line or "null")

    def _start(self) -> subprocess.Popen[str]:
        command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
        if not (process.stdout and process.stdout.readline()):
            process.communicate()
            raise AuditError("maths is compared with math-verify, which did not start; try `pip install math-verify`")
        return process

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError):
                process.communicate()


_WORKER = _Worker()


@lru_cache(maxsize=1 << 16)
def equal(answer: str, key: str) -> bool:
    return bool(_WORKER.ask(answer, key))


@lru_cache(maxsize=1 << 16)
def rational(formula: str) -> str | None:
    """The formula's value as `3` or `-1/2`, or "" if it is no such number. None if it cannot be worked out."""
    value: str | None = _WORKER.ask(formula)
    return value
