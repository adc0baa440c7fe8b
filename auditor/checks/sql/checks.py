"""Checks of gold SQL. Each takes an object with `query`, and any of the other keys of `Gold`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from auditor.checks.sql import oddities
from auditor.checks.sql.databases import Databases
from auditor.checks.sql.parsing import SQLITE, statements
from auditor.checks.sql.statement import Statement
from auditor.core import limits
from auditor.core.findings import Finding, fault
from auditor.core.observations import Unknowable, Witness
from auditor.rules.background import Background
from auditor.subjects.sqlite import Database, SqliteWorkers

_CHANGED = "the gold changes its database, which is only read here"
_MOST_SAID = 10
_Found = dict[str, list[Finding | Unknowable]]
_CHECKS: dict[str, Callable[[Statement, str], Iterable[str]]] = {
    "runs": lambda one, _: one.faults(),
    "rows": lambda one, _: ["the query returns no row"] * (not one.result().total),
    "joins": lambda one, _: oddities.loose_joins(one.names(), one.text),
    "ranges": lambda one, _: oddities.impossible_ranges(one.names()),
    "asked": lambda one, question: oddities.unasked_literals(one.names(), one.text, question),
    "held": lambda one, _: oddities.unheld_literals(*one.with_database()),
    "ties": lambda one, _: oddities.cut_ties(*one.with_database()),
}


class Gold(NamedTuple):
    # One statement, or several between semicolons.
    query: str
    # A name in one of the `folders`, which are side files.
    database: str = ""
    folders: tuple[str, ...] = ("databases",)
    # Empty for SQLite if the database is there, and otherwise for any.
    dialect: str = ""
    # CREATE statements, and perhaps INSERT, for when the database is not there.
    schema: str = ""
    question: str = ""


class Queries:
    """A subject that makes all the checks of a row at once."""

    def __init__(self, databases: Databases, background: Background) -> None:
        self._databases, self._background, self._workers = databases, background, SqliteWorkers()
        background.closers.append(self._workers.close)

    def check(self, name: str, given: Mapping[str, Any]) -> Iterator[Finding]:
        gold = Gold(**{**given, "folders": tuple(given.get("folders", Gold._field_defaults["folders"]))})
        found = self._background.result(self._examined, gold, *self._databases.find(gold.database, gold.folders))[name]
        yield from (each for each in found if isinstance(each, Finding))
        for each in found:
            if isinstance(each, Unknowable):
                raise Unknowable(each.reason, each.detail)

    def _examined(self, gold: Gold, path: Path | None, script: str, lack: str) -> _Found:
        if len(gold.query) > limits.SQL_CHARACTERS:
            detail = f"the query is over the limit of {limits.SQL_CHARACTERS:,} characters"
            return {name: [Unknowable("past-the-limit", detail)] for name in _CHECKS}
        dialect = gold.dialect or (SQLITE if path else "")
        database = Database(path) if path else Database(script=script or gold.schema)
        found: _Found = {name: [] for name in _CHECKS}
        said: set[tuple[str, str]] = set()
        for number, text in enumerate(statements(gold.query, dialect) or [""], 1):
            if re.match(r"(?i)(create|alter|drop)\b", text):
                database, lack = Database(), _CHANGED
            one = Statement(text, dialect, database, lack, self._workers)
            if re.match(r"(?i)(insert|update|delete|replace)\b", text):
                database, lack = Database(), _CHANGED
            witnesses = [Witness("query", number, f"{' '.join(text.split()):.500}")]
            for name, check in _CHECKS.items():
                try:
                    for message in (
                        each for each in islice(check(one, gold.question), _MOST_SAID) if (name, each) not in said
                    ):
                        said.add((name, message))
                        found[name].append(fault(message, witnesses=witnesses))
                except Unknowable as problem:
                    found[name].append(Unknowable(problem.reason, problem.detail))
                except RecursionError:
                    found[name].append(Unknowable("past-the-limit", "the query is nested too deeply"))
            if one.was_stopped or self._background.stopping.is_set():
                break
        return found


def sql_runs(gold: Mapping[str, Any], *, queries: Queries) -> Iterator[Finding]:
    """It parses in its dialect, its tables and columns exist, and it runs on its database."""
    yield from queries.check("runs", gold)


def sql_returns_rows(gold: Mapping[str, Any], *, queries: Queries) -> Iterator[Finding]:
    """It returns a row."""
    yield from queries.check("rows", gold)


def sql_joins_are_tied(gold: Mapping[str, Any], *, queries: Queries) -> Iterator[Finding]:
    """A condition ties each table of a join to the others."""
    yield from queries.check("joins", gold)


def sql_ranges_are_possible(gold: Mapping[str, Any], *, queries: Queries) -> Iterator[Finding]:
    """Some value meets the bounds that it sets."""
    yield from queries.check("ranges", gold)


def sql_literals_are_asked(gold: Mapping[str, Any], *, queries: Queries) -> Iterator[Finding]:
    """No number stands in for the question's own, and no text is the question's cut short."""
    yield from queries.check("asked", gold)


def sql_literals_are_held(gold: Mapping[str, Any], *, queries: Queries) -> Iterator[Finding]:
    """A column holds each literal that it is compared with."""
    yield from queries.check("held", gold)


def sql_limit_cuts_no_tie(gold: Mapping[str, Any], *, queries: Queries) -> Iterator[Finding]:
    """The rows that a LIMIT keeps do not depend on the order of equals."""
    yield from queries.check("ties", gold)
