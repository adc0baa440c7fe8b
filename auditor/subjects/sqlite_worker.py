"""The process that runs a stranger's SQL. It is started as a script, and answers each line of JSON with one.

It is a process since only ending one stops every slow function of SQLite, and limits on memory hold for a whole one.
"""

import faulthandler
import json
import signal
import sqlite3
import sys
from contextlib import suppress
from functools import lru_cache
from typing import Any

_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_WRITING = {sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE}
_UNSAFE_FUNCTIONS = ("load_extension", "fts3_tokenizer")
# Tables such as json_each, and those of full-text search, ask for these while they are being read.
_HARMLESS_PRAGMAS = ("data_version", "page_size", "table_info", "table_xinfo", "foreign_key_list", "index_list")
_FAULTS_OF_THE_QUERY = ("SQLITE_ERROR", "SQLITE_MISMATCH", "SQLITE_RANGE", "SQLITE_AUTH")
_refused: list[int] = []


def main(seconds: float, most_bytes: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sqlite3.connect(":memory:").execute(f"PRAGMA hard_heap_limit = {most_bytes}")
    with suppress(ImportError, ValueError, OSError):
        import resource

        # Rows that Python has copied, and the files of a large sort.
        resource.setrlimit(resource.RLIMIT_FSIZE, (4 * most_bytes, 4 * most_bytes))
        resource.setrlimit(resource.RLIMIT_AS, (2 * most_bytes, 2 * most_bytes))
    for line in sys.stdin.buffer:
        faulthandler.dump_traceback_later(seconds, exit=True)
        reply = _reply(**json.loads(line))
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply), flush=True)


def _reply(address: str, script: str, query: str, kept: int) -> dict[str, Any]:
    try:
        connection = _connection(address, script)
    except (sqlite3.Error, MemoryError, ValueError) as error:
        return {"unknown": f"the database cannot be read: {error}"}
    _refused.clear()
    try:
        cursor = connection.execute(query)
        rows = [[_plain(value) for value in row] for row in cursor.fetchmany(kept)] if kept else []
        # A later row can fail too.
        return {"rows": rows, "count": len(rows) + sum(1 for _ in cursor)}
    except MemoryError:
        return {"unknown": "the query was stopped at the limit of memory"}
    except (sqlite3.Error, ValueError) as error:
        is_its_fault = _refused or getattr(error, "sqlite_errorname", "SQLITE_ERROR") in _FAULTS_OF_THE_QUERY
        if _WRITING.intersection(_refused[:1]) or "readonly" in str(error):
            return {"unknown": "it changes the database, so it was not run"}
        if _refused:
            return {"error": "it does more than read its database, which is not allowed"}
        return {"error": str(error)[:300]} if is_its_fault else {"unknown": f"the query could not be run: {error}"}


@lru_cache(maxsize=16)
def _connection(address: str, script: str) -> sqlite3.Connection:
    connection = sqlite3.connect(address, uri=True, isolation_level=None, cached_statements=0)
    connection.text_factory = lambda text: text.decode(errors="replace")
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    connection.execute("PRAGMA trusted_schema = OFF")
    if script:
        connection.set_authorizer(_may_build)
        connection.executescript(script)
        connection.set_authorizer(None)
    connection.execute("PRAGMA query_only = ON")
    connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
    connection.set_authorizer(_may_read)
    return connection


def _may_build(action: int, first: str | None, second: str | None, *_: object) -> int:
    if action == sqlite3.SQLITE_PRAGMA:
        return sqlite3.SQLITE_IGNORE
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH or second in _UNSAFE_FUNCTIONS else sqlite3.SQLITE_OK


def _may_read(action: int, first: str | None, second: str | None, *_: object) -> int:
    if action in _READING and not (action == sqlite3.SQLITE_FUNCTION and second in _UNSAFE_FUNCTIONS):
        return sqlite3.SQLITE_OK
    if (action, first) == (sqlite3.SQLITE_UPDATE, "sqlite_master") or (
        action == sqlite3.SQLITE_PRAGMA and first in _HARMLESS_PRAGMAS
    ):
        return sqlite3.SQLITE_OK
    _refused.append(action)
    return sqlite3.SQLITE_DENY


def _plain(value: Any) -> Any:
    """Short enough to send, and still different from every other."""
    text = value.hex() if isinstance(value, bytes) else value
    return f"{text[:200]}… {hash(text):x}" if isinstance(text, str) and len(text) > 200 else text


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]))
