"""What is valid SQL and seldom meant."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from sqlglot import exp

from auditor.checks.sql.names import Names, sources_of
from auditor.checks.sql.parsing import SQLITE, WORDS
from auditor.core.observations import Unknowable
from auditor.subjects.sqlite import Reply

# Runs a query on the row's database, and keeps so many rows.
Ask = Callable[[str, int], Reply]

_DATE = re.compile(r"\d{4}(-\d\d-\d\d)?")
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_ROWS_PAST_A_LIMIT = 50
_LARGEST_LIMIT = 10_000


def loose_joins(names: Names, statement: str) -> Iterator[str]:
    """Tables of one FROM that no condition ties together. CROSS JOIN and ON TRUE say that it is meant."""
    if re.search(r"(?i)\bcross\s+join\b|\bon\s+\(?(true\b|1\s*=\s*1)", statement):
        return
    for select in (each for each in names.nodes if isinstance(each, exp.Select) and each.args.get("joins")):
        joins, sources = select.args["joins"], sources_of(select)
        if any(each.args.get("using") or each.method for each in joins) or any(s.args.get("joins") for s in sources):
            continue
        groups: list[set[int]] = [{id(each)} for each in sources]
        clauses = [select.args.get(name) for name in ("where", "having")]
        conditions = [*(each.args.get("on") for each in joins), *(each.this for each in clauses if each)]
        for condition in (*(part for each in conditions if each for part in _conjuncts(each)), *sources):
            columns = [each for each in condition.find_all(exp.Column) if names.literal(each) is None]
            found = [(each, names.source_of(each)) for each in columns]
            own = [source for each, source in found if source or each.find_ancestor(exp.Select) is select]
            tied = {id(each) for each in (*own, condition) if each}
            if len(own) > 1 and not all(own):
                tied |= set(map(id, sources))
            groups = [tied.union(*(each for each in groups if each & tied)), *(e for e in groups if not e & tied)]
        tables = [each for each in sources if names.is_table(each)]
        first = next((group for group in groups if tables and id(tables[0]) in group), set())
        if apart := [each for each in tables if id(each) not in first]:
            yield f"no condition joins {apart[0].name} to {tables[0].name}, so each row of one meets all of the other"


def _conjuncts(condition: exp.Expr) -> list[exp.Expr]:
    found, waiting = [], [condition]
    while waiting:
        if isinstance(each := waiting.pop().unnest(), exp.And):
            waiting += [each.right, each.left]
        else:
            found.append(each)
    return found


def impossible_ranges(names: Names) -> Iterator[str]:
    for node in names.nodes:
        if not isinstance(node, exp.And | exp.Between) or isinstance(node.parent, exp.And):
            continue
        lows, highs = defaultdict[Any, list[Any]](list), defaultdict[Any, list[Any]](list)
        for part in _conjuncts(node):
            low = high = None
            if isinstance(part, exp.Between) and not part.args.get("symmetric"):
                low, high = names.literal(part.args["low"]), names.literal(part.args["high"])
            elif isinstance(part, exp.EQ | exp.GT | exp.GTE | exp.LT | exp.LTE):
                value = names.literal(part.expression)
                low = None if isinstance(part, exp.LT | exp.LTE) else value
                high = None if isinstance(part, exp.GT | exp.GTE) else value
            for bounds, bound in ((lows, low), (highs, high)):
                if bound is not None:
                    bounds[part.this].append((bound, part))
        for subject, own in lows.items():
            pairs = ((low, high) for low in own for high in highs[subject])
            if found := next(((low[1], high[1]) for low, high in pairs if _excludes(*low, *high)), None):
                yield f"no value meets `{' AND '.join(dict.fromkeys(each.sql() for each in found)):.200}`"


def _excludes(low: Any, lower: exp.Expr, high: Any, upper: exp.Expr) -> bool:
    if type(low) is not type(high):
        return False
    if isinstance(low, str) and not (len(low) == len(high) and _DATE.fullmatch(low) and _DATE.fullmatch(high)):
        # The order of other texts depends on the database.
        return isinstance(lower, exp.EQ) and isinstance(upper, exp.EQ) and low.casefold() != high.casefold()
    return bool(low > high or (low == high and (isinstance(lower, exp.GT) or isinstance(upper, exp.LT))))


def _compared(names: Names) -> Iterator[tuple[exp.Column, str | float, exp.Expr]]:
    """Each column that must equal a literal, or must not."""
    for node in names.nodes:
        if isinstance(node, exp.EQ | exp.NEQ | exp.In):
            sides = [(node.this, each) for each in node.expressions or filter(None, [node.expression])]
            for column, other in (*sides, *((right, left) for left, right in sides if not isinstance(node, exp.In))):
                value = names.literal(other)
                if isinstance(column, exp.Column) and value is not None and names.literal(column) is None:
                    yield column, value, node


def _spelt(value: str | float) -> str:
    return exp.Literal.string(value).sql(SQLITE) if isinstance(value, str) else f"{value:.15g}"


def unheld_literals(names: Names, ask: Ask) -> Iterator[str]:
    for column, value, comparison in _compared(names):
        source = names.source_of(column)
        # `!= 0` and `!= ''` are guards, and a longer number is not exact here.
        is_guard = not value and isinstance(comparison, exp.NEQ)
        if not (source and names.is_table(source)) or is_guard or (isinstance(value, float) and abs(value) >= 1e15):
            continue
        name, table = (exp.to_identifier(each.name, quoted=True).sql(SQLITE) for each in (column, source))
        start, wanted = f"SELECT {name} FROM {table} WHERE", _spelt(value)
        if (held := ask(f"{start} {name} = {wanted} LIMIT 1", 0)).error or held.total:
            continue
        alike = ask(f"{start} lower(trim({name})) = lower(trim({wanted})) LIMIT 1", 1).rows
        hint = f"; it holds {_spelt(alike[0][0]):.100}" if alike else ""
        yield f"{source.name}.{column.name} never holds {wanted:.100}{hint}"


def unasked_literals(names: Names, statement: str, question: str) -> Iterator[str]:
    """A number in the place of the question's own, or a text that stops inside one of the question's words."""
    asked, used = ({float(each.replace(",", "")) for each in _NUMBER.findall(text)} for text in (question, statement))
    for column, value, comparison in _compared(names):
        if isinstance(value, str):
            ends = re.findall(rf"(?i)(?<!\w){re.escape(value)}(\w*)", question) if " " in value.strip() else []
            if ends and value[-1].isalpha() and all(end and end.lower() not in WORDS["endings"] for end in ends):
                yield f"the query has {_spelt(value):.100}, and the question has '{value:.100}{ends[0]}'"
        elif isinstance(comparison, exp.EQ) and abs(value) not in asked:
            # The question must put its own number beside the column's name.
            word = re.escape(column.name.replace("_", " ").removesuffix("s"))
            beside = re.findall(rf"(?i)(?<![\w.,])(\d+) {word}s?\b|\b{word}s? (\d+)(?![.,]?\w)", question)
            if others := [number for pair in beside for number in pair if number and float(number) not in used]:
                yield f"the query has `{comparison.sql():.100}`, and the question says {others[0]}"


def cut_ties(names: Names, ask: Ask) -> Iterator[str]:
    """A LIMIT that keeps some of several rows which sort alike and show different values."""
    for select in (each for each in names.nodes if isinstance(each, exp.Select)):
        order, limit, offset = (select.args.get(name) for name in ("order", "limit", "offset"))
        counts = [each.expression for each in (offset, limit) if each]
        if not (order and limit and all(each and each.is_int for each in counts)):
            continue
        sizes = [int(each.sql()) for each in counts]
        if min(sizes) < 0 or not 0 < (end := sum(sizes)) <= _LARGEST_LIMIT:
            continue
        probe, keys = select.copy(), [_sort_key(select, each.this) for each in order.expressions]
        if select.args.get("distinct") and not all(key in [e.unalias() for e in select.expressions] for key in keys):
            continue
        probe.set("offset", None)
        probe = probe.select(*(each.copy() for each in keys), copy=False).limit(end + _ROWS_PAST_A_LIMIT, copy=False)
        around = getattr(names.nodes[0], "ctes", []) if select is not names.nodes[0] and not select.ctes else []
        start = f"WITH {', '.join(each.sql(SQLITE) for each in around)} " if around else ""
        reply = ask(start + probe.sql(SQLITE), end + _ROWS_PAST_A_LIMIT)
        # A subquery that needs the row around it cannot run alone.
        if reply.error and select is names.nodes[0]:
            raise Unknowable("not-run", f"the order of its rows could not be read: {reply.error}")
        rows = [(tuple(row[: -len(keys)]), row[-len(keys) :]) for row in reply.rows]
        for cut in dict.fromkeys((end, end - sizes[-1])):
            if 0 < cut < len(rows) and rows[cut - 1][1] == rows[cut][1]:
                tied = list(dict.fromkeys(shown for shown, key in rows if key == rows[cut][1]))
                if tied[1:]:
                    first, second, key = (f"{', '.join(map(repr, each)):.100}" for each in (*tied[:2], rows[cut][1]))
                    yield f"LIMIT {sizes[-1]} cuts a tie: ({first}) and ({second}) both sort as {key}"


def _sort_key(select: exp.Select, key: exp.Expr) -> exp.Expr:
    """What a position or an alias in ORDER BY stands for."""
    if key.is_int and not select.is_star:
        found: exp.Expr = select.expressions[int(key.name) - 1].unalias()
        return found
    if key.is_int:
        raise Unknowable("not-run", "it is ordered by a position within *")
    aliases = {each.alias.lower(): each.this for each in select.expressions if isinstance(each, exp.Alias)}

    def spelt_out(node: exp.Expr) -> exp.Expr:
        is_alias = isinstance(node, exp.Column) and not node.table and node.name.lower() in aliases
        # Within an aggregate, a name is a column's.
        return aliases[node.name.lower()].copy() if is_alias and not node.find_ancestor(exp.AggFunc) else node

    return key.transform(spelt_out)
