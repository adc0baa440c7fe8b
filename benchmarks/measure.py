"""Time one command as a whole process, with the memory of all its descendants."""

import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil

_SECONDS_BETWEEN_SAMPLES = 0.1


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Command(NamedTuple):
    words: Sequence[object]
    before: Callable[[], object] = lambda: None
    environment: Mapping[str, str] = {}


def measure(repeats: int, *commands: Command) -> list[Cost]:
    """Each one's median time and highest memory. They take turns, so that a slow spell of the machine hits all."""
    costs: list[list[Cost]] = [[] for _ in commands]
    for _ in range(repeats):
        for command, own in zip(commands, costs, strict=True):
            command.before()
            own.append(_once(list(map(str, command.words)), {**os.environ, **command.environment}))
    return [Cost(statistics.median(each.seconds for each in own), max(each.megabytes for each in own)) for own in costs]


def _once(command: list[str], environment: Mapping[str, str]) -> Cost:
    peak, finished = 0, threading.Event()

    def sample(root: psutil.Process) -> None:
        nonlocal peak
        while not finished.wait(_SECONDS_BETWEEN_SAMPLES):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (root, *root.children(recursive=True))))

    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=errors)
        sampler = threading.Thread(target=sample, args=(process,))
        sampler.start()
        status = os.waitstatus_to_exitcode(os.waitpid(process.pid, 0)[1])
        seconds = time.perf_counter() - started
        finished.set()
        sampler.join()
        errors.seek(0)
        complaint = errors.read().decode(errors="replace")
    # Status 1 means findings, so it is no failure.
    if status not in (0, 1) or "Traceback (most recent call last):\n" in complaint:
        raise SystemExit(f"{' '.join(command[:6])} failed with {status}:\n{complaint[-2000:]}")
    return Cost(seconds, peak / 1e6)
