"""The tables and columns that a query names. An alias is taken to mean any table that it means in the query."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache

from sqlglot import exp

from auditor.checks.sql.parsing import WORDS, NotSql, parsed, statements
from auditor.core.errors import did_you_mean
from auditor.core.observations import Unknowable

# The columns of each table, all in lower case. None where they cannot be told.
Schema = Mapping[str, frozenset[str] | None]


@lru_cache(maxsize=256)
def schema_in(script: str) -> Schema:
    """What the CREATE statements of any dialect declare."""
    found: dict[str, frozenset[str] | None] = {}
    for statement in statements(script, ""):
        if not any(word in statement.upper() for word in ("CREATE", "ALTER")):
            continue
        try:
            tree = parsed(statement, "")
        except (NotSql, Unknowable):
            if any(word in statement.upper() for word in ("TABLE", "VIEW")):
                raise Unknowable("no-schema", f"the schema cannot be read at `{statement:.60}`") from None
            continue
        if isinstance(tree, exp.Create | exp.Alter) and (table := tree.this.find(exp.Table)):
            name, listed = table.name.lower(), tree.this.expressions if isinstance(tree.this, exp.Schema) else []
            columns = frozenset(
                each.name.lower() for each in listed if isinstance(each, exp.ColumnDef | exp.Identifier)
            )
            if isinstance(tree, exp.Alter) or tree.kind in ("TABLE", "VIEW"):
                is_whole = columns and name not in found and not tree.find(exp.InheritsProperty, exp.LikeProperty)
                found[name] = columns if is_whole else None
    return found


def sources_of(select: exp.Expr) -> list[exp.Expr]:
    first = select.args.get("from_") or select.args.get("from")
    return [each.this for each in (first, *select.args.get("joins", ())) if each]


class Names:
    def __init__(self, tree: exp.Expr, schema: Schema | None) -> None:
        self.nodes, self._schema = list(tree.walk()), schema
        self._derived = {each.alias.lower() for each in self.nodes if isinstance(each, exp.CTE)}

    def is_table(self, source: exp.Expr) -> bool:
        """As opposed to a subquery, a function or a name from WITH."""
        is_named = isinstance(source, exp.Table) and isinstance(source.this, exp.Identifier)
        return is_named and source.name.lower() not in self._derived

    def _columns(self, source: exp.Expr) -> frozenset[str] | None:
        return (self._schema or {}).get(source.name.lower()) if self.is_table(source) else None

    def source_of(self, column: exp.Column) -> exp.Expr | None:
        """None where it cannot be told."""
        select, name = column.find_ancestor(exp.Select), column.name.lower()
        while select:
            sources = sources_of(select)
            if column.table:
                found = [each for each in sources if each.alias_or_name.lower() == column.table.lower()]
            else:
                found = [each for each in sources if name in (self._columns(each) or (name,))]
                if len(found) == 1 and self._columns(found[0]) is None:
                    return None
            if found:
                return None if found[1:] else found[0]
            select = select.find_ancestor(exp.Select)
        return None

    def literal(self, node: exp.Expr) -> str | float | None:
        """SQLite takes a name in double quotes for a text when no column has it. With no schema, a phrase is."""
        if isinstance(node, exp.Column) and not node.table and getattr(node.this, "quoted", False):
            is_column = any(node.name.lower() in (columns or ()) for columns in (self._schema or {}).values())
            is_value = isinstance(node.parent, exp.Predicate) and node.arg_key != "this" and " " in node.name
            is_text = is_value if self._schema is None else not is_column
            return node.name if is_text and node.name.lower() not in self._aliases else None
        if node.is_number:
            with suppress(ValueError):
                return float(node.sql())
        return node.name if node.is_string else None

    @cached_property
    def _aliases(self) -> set[str]:
        named = (each for each in self.nodes if isinstance(each, exp.Alias | exp.Aliases | exp.TableAlias | exp.Lambda))
        parts = (part for each in named for part in each.iter_expressions())
        return {each.name.lower() for each in parts if isinstance(each, exp.Identifier | exp.ColumnDef)}

    def unknown(self) -> Iterator[str]:
        """What the schema surely lacks."""
        assert self._schema is not None
        tables = [each for each in self.nodes if isinstance(each, exp.Table)]
        meanings: dict[str, list[frozenset[str] | None]] = defaultdict(list)
        aliases, is_open = self._aliases, any(isinstance(each, exp.UDTF | exp.Pivot) for each in self.nodes)
        for table in tables:
            name, columns = table.name.lower(), self._columns(table)
            is_system = any(re.fullmatch(WORDS["system_tables"], part.name.lower()) for part in table.parts)
            is_elsewhere = is_system or table.catalog or {name, table.db.lower()} & aliases
            if self.is_table(table) and name not in self._schema and not is_elsewhere:
                yield f"no such table: {table.name}{did_you_mean(name, self._schema)}"
            is_open |= columns is None and name not in self._derived
            meanings[table.alias_or_name.lower()].append(None if table.alias_column_names else columns)
        for each in self.nodes:
            if isinstance(each, exp.TableAlias) and not isinstance(each.parent, exp.Table):
                meanings[each.name.lower()].append(None)
        anywhere = {name for own in meanings.values() for columns in own for name in columns or ()}
        # A database names a column that has no alias after its function.
        made = {each.sql_name().lower() for each in self.nodes if isinstance(each, exp.Func)}
        known = {*anywhere, *aliases, *meanings, *made}
        for column in (each for each in self.nodes if isinstance(each, exp.Column) and not each.is_star):
            name, owner = column.name.lower(), column.table.lower()
            if name in WORDS["no_columns"] and not (owner and name.isalpha() and not name.endswith("id")):
                continue
            if owner in meanings:
                is_there = any(columns is None or name in columns for columns in meanings[owner])
            else:
                is_text = not owner and getattr(column.this, "quoted", False)
                is_there = is_open or is_text or column.parts[0].name.lower() in known or bool(column.db)
            if not is_there:
                hint = "" if name in anywhere else did_you_mean(name, anywhere)
                yield f"no such column: {'.'.join(filter(None, (column.table, column.name)))}{hint}"
