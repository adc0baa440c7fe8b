"""From a cell to its statements and their syntax trees."""

import logging
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError

from auditor.core import limits
from auditor.core.observations import Unknowable

WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
SQLITE = "sqlite"

_MOST_GROWTH = 20
_DIALECT_OF = {word: dialect for dialect, words in WORDS["dialects"].items() for word in words}
_QUOTED = r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?(?:\*/|\Z)"""
# A backslash escapes a quote in some dialects, and brackets quote a name in others.
_QUOTED_IN = {
    **dict.fromkeys(("mysql", "bigquery", "snowflake", "databricks"), rf"'(?:[^'\\]|\\.)*+'?|{_QUOTED}"),
    **dict.fromkeys((SQLITE, "tsql"), rf"\[[^][]*\]|{_QUOTED}"),
}

logging.getLogger("sqlglot").addHandler(logging.NullHandler())


class NotSql(Exception):
    """With the parser's reason."""


def sql_dialect(texts: Sequence[str]) -> str:
    """The first dialect that a word of these texts names, such as a cell or a file's name. Empty for none."""
    words = re.findall(r"[a-z\d]+", re.sub(r"\b(t|sql)[- ](?=sql|server)", r"\1", " ".join(texts).lower()))
    return next((_DIALECT_OF[word] for word in words if word in _DIALECT_OF), "")


def sql_with_all_columns(query: str) -> str:
    """`{a, b}` becomes `a, b`, and a later `{}` repeats it."""
    if len(query) * (1 + query.count("{}")) > _MOST_GROWTH * limits.SQL_CHARACTERS:
        raise Unknowable("past-the-limit", "the query is too long, or repeats its columns too often")
    listed = ""

    def spelt(found: re.Match[str]) -> str:
        nonlocal listed
        listed = (found[1] or "").strip() or listed
        return found[0] if found[1] is None else listed

    return re.sub(rf"(?s){_QUOTED}|\{{([^{{}}]*)\}}", spelt, query)


def statements(text: str, dialect: str) -> list[str]:
    """Those between semicolons that are more than a comment."""
    quoted = _QUOTED_IN.get(dialect, _QUOTED)
    ends = [found.start() for found in re.finditer(rf"(?s){quoted}|(;)", text) if found[1]]
    parts = (text[start + 1 : end] for start, end in zip([-1, *ends], [*ends, len(text)], strict=True))
    return [part.strip() for part in parts if re.sub(r"(?s)--[^\n]*|/\*.*?(?:\*/|\Z)", "", part).strip()]


def parsed(statement: str, dialect: str) -> exp.Expr:
    """With no dialect, any will do. Raises NotSql, or Unknowable for what the parser does not follow."""
    for other in () if dialect else WORDS["dialects"]:
        with suppress(NotSql):
            return parsed(statement, other)
    try:
        tree = sqlglot.parse_one(statement, dialect or None)
    except ParseError as error:
        if "recursion depth" in str(error):
            raise Unknowable("past-the-limit", "the query is nested too deeply") from None
        first = error.errors[0] if error.errors else {}
        reason = re.sub(r" but got <Token.*| for <class.*", "", str(first.get("description") or error))
        place = f"{first.get('start_context', '')[-40:]}{first.get('highlight', '')}"
        raise NotSql(f"{reason:.100}, at the end of `{place:.80}`" if place else f"{reason:.100}") from None
    except SqlglotError:
        raise NotSql("a quote or a comment is never closed") from None
    except Exception as error:
        raise Unknowable("not-parsed", f"the SQL parser cannot follow it: {type(error).__name__}") from None
    if isinstance(tree, exp.Command):
        raise Unknowable("not-parsed", f"the SQL parser does not know this form of {tree.name}")
    if isinstance(tree, exp.Condition | exp.Alias) and not isinstance(tree, exp.Query):
        raise NotSql(f"`{statement:.40}` is no statement")
    # EXISTS needs no column, and PostgreSQL lets it have none.
    if any(not each.expressions and not isinstance(each.parent, exp.Exists) for each in tree.find_all(exp.Select)):
        raise NotSql("a SELECT has no column")
    return tree
