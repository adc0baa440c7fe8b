"""Time one command as a whole process, with the memory of all its descendants."""

import os
import shutil
import statistics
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
    release_megabytes: float = 0


class Command(NamedTuple):
    words: Sequence[object]
    before: Callable[[], object] = lambda: None
    environment: Mapping[str, str] = {}
    empty_cache: bool = False
    # Keeps what it prints. What the release prints goes beside it, with the suffix .release.
    output: Path | None = None

    @property
    def is_ours(self) -> bool:
        return Path(str(self.words[0])).name == "audit" or list(self.words[1:3]) == ["-m", "auditor"]


class _Failed(SystemExit):
    pass


def measure(repeats: int, *commands: Command, with_release: bool = True) -> list[Cost]:
    """Each one's median time and highest memory. They take turns, so that a slow spell of the machine hits all."""
    costs: list[list[Cost]] = [[] for _ in commands]
    for _ in range(repeats):
        for command, own in zip(commands, costs, strict=True):
            now, then = _once(command), _in_release(command) if with_release else Cost(0, 0)
            own.append(now._replace(release_seconds=then.seconds, release_megabytes=then.megabytes))
    return [
        Cost(statistics.median(seconds), max(megabytes), statistics.median(seconds_then), max(megabytes_then))
        for seconds, megabytes, seconds_then, megabytes_then in (zip(*own, strict=True) for own in costs)
    ]


def _in_release(command: Command) -> Cost:
    """0 when there is no release to compare with, or it cannot do the job."""
    if not (RELEASE and command.is_ours):
        return Cost(0, 0)
    own_cache = {name: f"{path}-release" for name, path in command.environment.items() if name == "AUDIT_CACHE_DIR"}
    command = command._replace(output=command.output and command.output.with_suffix(".release"))
    try:
        return _once(command, PYTHONPATH=RELEASE, PYTHONSAFEPATH="1", **own_cache)
    except _Failed:
        return Cost(0, 0)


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

    with tempfile.TemporaryFile() as errors, Path(command.output or os.devnull).open("wb") as output:
        started = time.perf_counter()
        process = psutil.Popen(words, env=environment, stdout=output, stderr=errors)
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
