"""Time one command as a whole process, with the memory of all its descendants."""

import os
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

# A checkout of an earlier release, which then takes its turn at each of our commands.
RELEASE = os.environ.get("AUDIT_BENCH_RELEASE")
_SECONDS_BETWEEN_SAMPLES = 0.1


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    release_seconds: float = 0


class Command(NamedTuple):
    words: Sequence[object]
    before: Callable[[], object] = lambda: None
    environment: Mapping[str, str] = {}
    empty_cache: bool = False

    @property
    def is_ours(self) -> bool:
        return Path(str(self.words[0])).name == "audit" or list(self.words[1:3]) == ["-m", "auditor"]


class _Failed(SystemExit):
    pass


def measure(repeats: int, *commands: Command) -> list[Cost]:
    """Each one's median time and highest memory. They take turns, so that a slow spell of the machine hits all."""
    costs: list[list[Cost]] = [[] for _ in commands]
    for _ in range(repeats):
        for command, own in zip(commands, costs, strict=True):
            own.append(_once(command)._replace(release_seconds=_in_release(command)))
    return [
        Cost(statistics.median(seconds), max(megabytes), statistics.median(release_seconds))
        for seconds, megabytes, release_seconds in (zip(*own, strict=True) for own in costs)
    ]


def _in_release(command: Command) -> float:
    """0 when there is no release to compare with, or it cannot do the job."""
    if not (RELEASE and command.is_ours):
        return 0
    own_cache = {name: f"{path}-release" for name, path in command.environment.items() if name == "AUDIT_CACHE_DIR"}
    try:
        return _once(command, PYTHONPATH=RELEASE, PYTHONSAFEPATH="1", **own_cache).seconds
    except _Failed:
        return 0


def _once(command: Command, **variables: str) -> Cost:
    command.before()
    words, environment = list(map(str, command.words)), {**os.environ, **command.environment, **variables}
    if command.empty_cache:
        shutil.rmtree(environment["AUDIT_CACHE_DIR"], ignore_errors=True)
    peak, finished = 0, threading.Event()

    def sample(root: psutil.Process) -> None:
        nonlocal peak
        while not finished.wait(_SECONDS_BETWEEN_SAMPLES):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (root, *root.children(recursive=True))))

    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = psutil.Popen(words, env=environment, stdout=subprocess.DEVNULL, stderr=errors)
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
        raise _Failed(f"{' '.join(words[:6])} failed with {status}:\n{complaint[-2000:]}")
    return Cost(seconds, peak / 1e6)
