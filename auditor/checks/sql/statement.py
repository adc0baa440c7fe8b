"""One statement against its database. SQLite judges its own dialect, and a parser and the schema judge the others."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial

from auditor.checks.sql.names import Names, Schema, schema_in
from auditor.checks.sql.oddities import Ask
from auditor.checks.sql.parsing import SQLITE, WORDS, NotSql, parsed
from auditor.core.observations import Unknowable
from auditor.subjects.sqlite import Database, Reply, SqliteWorkers

# The messages of SQLite that hold whatever the database is.
_OF_SYNTAX = re.compile(
    r"syntax error|incomplete input|unrecognized token|should come after|is required before|not allowed$"
)
_COLUMNS = (
    "SELECT lower(t.name), lower(c.name) FROM sqlite_master t, pragma_table_xinfo(t.name) c WHERE t.type = 'table'"
)
_VIEWS = "SELECT lower(name) FROM sqlite_master WHERE type = 'view'"
_MOST_NAMES = 100_000


class Statement:
    def __init__(self, text: str, dialect: str, database: Database, lack: str, workers: SqliteWorkers) -> None:
        """`lack` says why there is no file."""
        self.text, self._dialect, self._database, self._workers = text, dialect, database, workers
        self._has_schema = database != Database()
        # Statements of another dialect declare a schema, but SQLite cannot build it.
        self._is_built = dialect == SQLITE and self._has_schema and (bool(database.path) or _builds(workers, database))
        self._can_run = self._is_built and bool(database.path or re.search(r"(?i)\binsert\s+into\b", database.script))
        if self._has_schema and dialect != SQLITE:
            lack = f"only SQLite is run, and {f'this is {dialect}' if dialect else 'the row names no dialect'}"
        self._lack, self.was_stopped = lack, False

    def faults(self) -> Iterator[str]:
        if not self.text:
            yield "there is no query"
        elif self._dialect == SQLITE and (error := self._error_in_sqlite()):
            yield f"SQLite refuses it: {error}"
        elif self._dialect != SQLITE and isinstance(self._names, NotSql):
            yield f"it does not parse as {self._dialect or 'SQL of any dialect'}: {self._names}"
        elif not self._can_run:
            is_compared = self._is_built or bool(self._schema())
            if is_compared and not self._is_built:
                yield from self.names().unknown()
            known = "it fits its schema" if is_compared else "it parses"
            raise Unknowable("no-database", f"{known}, but was not run: {self._lack}")

    def _error_in_sqlite(self) -> str:
        if isinstance(self._reply, Unknowable):
            raise self._reply
        error = self._reply.error
        if error.lower().removeprefix("no such function: ") in WORDS["optional_functions"]:
            raise Unknowable("not-run", f"this build of SQLite {sqlite3.sqlite_version} has {error}")
        return error if self._is_built or _OF_SYNTAX.search(error) else ""

    def result(self) -> Reply:
        """Raises Unknowable where it did not run."""
        if not self._can_run:
            raise Unknowable("no-database", self._lack)
        if isinstance(self._reply, Unknowable):
            raise self._reply
        if self._reply.error or not self.text:
            raise Unknowable("bad-sql", "the query does not run")
        return self._reply

    def names(self) -> Names:
        if isinstance(self._names, NotSql):
            raise Unknowable("bad-sql", "the query could not be parsed")
        return self._names

    def with_database(self) -> tuple[Names, Ask]:
        self.result()
        return self.names(), partial(self._workers.ask_once, self._database)

    @cached_property
    def _reply(self) -> Reply | Unknowable:
        """With no rows to run on, it is only compiled."""
        try:
            database = self._database if self._is_built else Database()
            return self._workers.ask(database, self.text if self._can_run else f"EXPLAIN {self.text}")
        except Unknowable as problem:
            self.was_stopped = problem.reason == "past-the-limit"
            return problem

    @cached_property
    def _names(self) -> Names | NotSql:
        schema = None
        with suppress(Unknowable):
            schema = self._schema()
        try:
            return Names(parsed(self.text, self._dialect), schema)
        except NotSql as problem:
            return problem

    def _schema(self) -> Schema | None:
        if self._database.path:
            return _schema_of(self._workers, self._database)
        return schema_in(self._database.script) if self._database.script else None


@lru_cache(maxsize=64)
def _schema_of(workers: SqliteWorkers, database: Database) -> Schema:
    columns: dict[str, set[str]] = {}
    reply = workers.ask(database, _COLUMNS, _MOST_NAMES)
    if reply.error:
        raise Unknowable("no-schema", f"the database's tables cannot be read: {reply.error}")
    for table, column in reply.rows:
        columns.setdefault(table, set()).add(column)
    views = {name: None for (name,) in workers.ask(database, _VIEWS, _MOST_NAMES).rows}
    return {**views, **{table: frozenset(names) for table, names in columns.items()}}


@lru_cache(maxsize=64)
def _builds(workers: SqliteWorkers, database: Database) -> bool:
    with suppress(Unknowable):
        return not workers.ask(database, "SELECT 1").error
    return False
