"""SQLite databases that a stranger's queries may read, and nothing more."""

import json
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from auditor.core import limits
from auditor.core.observations import Unknowable


class Database(NamedTuple):
    """A file, or the statements that build one in memory. By default, an empty one."""

    path: Path | None = None
    script: str = ""

    @property
    def address(self) -> str:
        if not self.path:
            return ":memory:"
        # Only `immutable` writes nothing beside the file, but it would miss the rows that are still in a log.
        log = self.path.with_name(f"{self.path.name}-wal")
        return f"{self.path.as_uri()}?mode=ro" + "&immutable=1" * (not (log.exists() and log.stat().st_size))


class Reply(NamedTuple):
    # The database's own message, where the query is at fault.
    error: str = ""
    rows: list[list[Any]] = []
    total: int = 0


class SqliteWorkers:
    """Processes that are started on demand, one for each thread that is asking."""

    def __init__(self) -> None:
        self._idle: list[subprocess.Popen[bytes]] = []
        # For small questions that many rows ask.
        self.ask_once = lru_cache(maxsize=4096)(self.ask)

    def ask(self, database: Database, query: str, kept: int = 0) -> Reply:
        """Runs the query to its end, and keeps its first rows. Raises Unknowable at a limit."""
        try:
            worker = self._idle.pop()
        except IndexError:
            script = Path(__file__).with_name("sqlite_worker.py")
            words = [sys.executable, "-I", "-S", str(script), str(limits.SQL_SECONDS), str(limits.SQL_BYTES)]
            worker = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert worker.stdin and worker.stdout
        request, line = {"address": database.address, "script": database.script, "query": query, "kept": kept}, b""
        try:
            with suppress(OSError):
                worker.stdin.write(json.dumps(request).encode() + b"\n")
                worker.stdin.flush()
                line = worker.stdout.readline()
        finally:
            self._idle.append(worker) if line.endswith(b"\n") else _end(worker)
        if not line.endswith(b"\n"):
            raise Unknowable("past-the-limit", f"the query was stopped at the limit of {limits.SQL_SECONDS:g} s")
        reply = json.loads(line)
        if "unknown" in reply:
            raise Unknowable("not-run", reply["unknown"])
        return Reply(reply.get("error", ""), reply.get("rows", []), reply.get("count", 0))

    def close(self) -> None:
        while self._idle:
            _end(self._idle.pop())


def _end(worker: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), worker:
        worker.kill()
