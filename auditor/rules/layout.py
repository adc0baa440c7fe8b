"""A rule file's `layout`: from a table's records to its rows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from auditor.core.errors import AuditError, abridge
from auditor.core.facts import Record
from auditor.core.observations import Unknowable
from auditor.datasets.cells import ABSENT, at_steps, follow
from auditor.datasets.fields import cell_text
from auditor.datasets.fingerprints import fingerprint
from auditor.datasets.formats.nested import NestedTable, Origin
from auditor.datasets.reader import read_table
from auditor.datasets.table import Steps, Table
from auditor.rules.expressions import CannotEvaluate, Evaluator, Expression, Runaway
from auditor.rules.functions import Functions, Subjects
from auditor.rules.loader import LoadedFile
from auditor.rules.mistakes import cause_of
from auditor.rules.side_files import SideFiles
from auditor.rules.watchdog import Watchdog, watched

_VARIABLES = ("row", "parent", "index")
_BY_POSITION = "position"

_Rows = dict[str, list[tuple[Origin, Record]]]


class Layout:
    def __init__(self, file: LoadedFile, side_files: SideFiles, stems: Sequence[str] | None = None) -> None:
        """Of a folder, only the files with these `stems` give rows."""
        self._stems = stems
        assert file.content.layout is not None
        self._file, self._spec, self._side_files = file, file.content.layout, side_files
        self._levels = [file.expression(each, "layout", "rows", at) for at, each in enumerate(self._spec.rows)]
        self._fields = {
            name: file.expression(each, "layout", "fields", name) for name, each in self._spec.fields.items()
        }
        self.description = self._spec.description
        # The column or dotted path of each field. One that is computed gets a column named by its expression.
        self.columns: dict[str, str] = {}
        self._computed: dict[str, Expression] = {}
        for name, expression in self._fields.items():
            column = _column_of(expression)
            if column is None or column in self.columns.values():
                column = " ".join(expression.source.split())
                column += f" as {name}" * (column in self.columns.values())
                self._computed[column] = expression
            self.columns[name] = column

    def check(self) -> None:
        """Raises AuditError for a mistake that shows without any data."""
        self._evaluator([*self._levels, *self._fields.values()], None)

    def apply(self, table: Table) -> Table:
        stems = [stem for stem in table.parts if stem in (self._stems or ())] or list(table.parts)
        if not (self._levels or self._fields or self._spec.join) and len(stems) == len(table.parts):
            return table
        tops = self._records(table, stems)
        expressions = [*self._levels, *self._computed.values()]
        is_plain = all(each.path and each.path[0] in _VARIABLES for each in expressions)
        if self._file.is_pack or is_plain:
            rows = self._rows(tops, None)
        else:
            rows = watched(lambda watchdog: self._rows(tops, watchdog))
        if not any(rows.values()):
            raise self._file.document.error(("layout",), f"this layout finds no row in {table.name}")
        return self._table(table, rows)

    def apply_to_case(self, table: Table, parent: Record | None) -> Table:
        """An inline case gives the rows themselves or a record that holds them, and only the fields that it needs."""
        if not (self._levels or self._fields):
            return table
        given = [Origin(at, (), record, parent, at) for at, record in enumerate(table.records)]

        def work(watchdog: Watchdog | None) -> _Rows:
            evaluate, found = self._evaluator([*self._levels, *self._computed.values()], watchdog), given
            with suppress(AuditError):
                found = given if parent else self._nested(given, evaluate) or given
            rows = [(each, self._cells(each, evaluate, {})) for each in found]
            question = self.columns.get("question")
            lacks_it = question and all(follow(cells, question) is ABSENT for _, cells in rows)
            return {"": [(each, {**cells, question: ""} if question and lacks_it else cells) for each, cells in rows]}

        return self._table(table, work(None) if self._file.is_pack else watched(work))

    def _table(self, table: Table, rows: _Rows) -> Table:
        paths = [path for each in self._computed.values() for path in each.paths.values()]
        sources = {str(path[1]) for path in paths if path[0] == "row" and path[1:]}
        by_position = "id" in self._fields and "index" in self._fields["id"].paths
        laid = NestedTable(table, rows, [*self._computed, *self._spec.join], sources, by_position)
        laid.passed_over = [
            *table.passed_over,
            *(Path(table.parts[stem].name).name for stem in table.parts - rows.keys()),
        ]
        return laid

    def _records(self, table: Table, stems: Sequence[str]) -> dict[str, list[Origin]]:
        found, first = {}, 0
        for stem, part in table.parts.items():
            if stem in stems:
                records = self._joined(part)
                found[stem] = [Origin(first + at, (), record, None, at) for at, record in enumerate(records)]
            first += len(part.records)
        return found

    def _joined(self, part: Table) -> list[Record]:
        """A record with no partner lacks the key, which a rule can ask for with has()."""
        records = part.records
        for name, join in self._spec.join.items():
            steps, own = ("layout", "join", name), part.path or Path()
            written = join.file.replace("{name}", own.name).replace("{stem}", own.stem)
            try:
                other = read_table(self._side_files.locate(name, written, part.path and own.parent, self._file, steps))
            except Unknowable:
                continue
            if join.by == _BY_POSITION and len(other.records) != len(records):
                raise AuditError(
                    f"{part.name} has {len(records)} records and {other.name} has {len(other.records)}, "
                    "so they cannot be joined by position"
                )
            partners = other.records if join.by == _BY_POSITION else _partners(part, other, join.by)
            records = [
                {**record, name: each} if each else record for record, each in zip(records, partners, strict=True)
            ]
        return records

    def _rows(self, tops: Mapping[str, list[Origin]], watchdog: Watchdog | None) -> _Rows:
        evaluate = self._evaluator([*self._levels, *self._fields.values()], watchdog)
        failures: dict[Expression, list[tuple[Unknowable, Origin]]] = {each: [] for each in self._fields.values()}
        rows = {
            stem: [(each, self._cells(each, evaluate, failures)) for each in self._nested(own, evaluate)]
            for stem, own in tops.items()
        }
        found = [origin for own in rows.values() for origin, _ in own]
        for name, expression in self._fields.items() if found and not self._file.is_pack else ():
            is_column = self.columns[name] not in self._computed
            if is_column and all(follow(each.own, self.columns[name]) is ABSENT for each in found):
                problem = CannotEvaluate(f"there is no {expression.source}", str((expression.path or "?")[-1]))
                failures[expression] = [(problem, each) for each in found]
            if len(failures[expression]) == len(found):
                raise _on_no_row(expression, *failures[expression][0])
        return rows

    def _nested(self, holders: list[Origin], evaluate: Evaluator) -> list[Origin]:
        for level in self._levels:
            found, failures = list[Origin](), []
            for holder in holders:
                try:
                    found += _rows_in(holder, level, self._value(level, holder, evaluate))
                except CannotEvaluate as problem:
                    failures.append((problem, holder))
            if failures and len(failures) == len(holders):
                raise _on_no_row(level, *failures[0])
            # A record whose rows cannot be found stays as one, so that it is reported.
            holders = sorted([*found, *(holder for _, holder in failures)], key=lambda each: each.record)
        return holders

    def _cells(
        self, origin: Origin, evaluate: Evaluator, failures: dict[Expression, list[tuple[Unknowable, Origin]]]
    ) -> Record:
        cells = dict(origin.own) if self._computed else origin.own
        for column, expression in self._computed.items():
            try:
                cells[column] = self._value(expression, origin, evaluate)
            except Unknowable as problem:
                failures.setdefault(expression, []).append((problem, origin))
        return cells

    def _value(self, expression: Expression, origin: Origin, evaluate: Evaluator) -> Any:
        """A plain path is followed here, which is quicker and keeps the order of an object's keys."""
        scope = _scope(origin)
        if expression.path and (value := at_steps(scope, expression.path)) is not ABSENT:
            return value
        evaluate.bind(**scope)
        try:
            return evaluate(expression)
        except Runaway as problem:
            raise expression.error(f"the expression was stopped: {problem.detail}") from None

    def _evaluator(self, expressions: Sequence[Expression], watchdog: Watchdog | None) -> Evaluator:
        names = self._side_files.names
        evaluate = Evaluator(expressions, [*_VARIABLES, *names], Functions(Subjects(), watchdog), watchdog)
        evaluate.read_side_files(self._side_files.value)
        return evaluate


def _scope(origin: Origin) -> Record:
    return {"row": origin.own, "parent": origin.parent, "index": origin.position}


def _on_no_row(expression: Expression, problem: Unknowable, origin: Origin) -> AuditError:
    return expression.error(
        f"`{expression.source}` has a value on no row: {cause_of(problem, expression, _scope(origin))}"
    )


def _column_of(expression: Expression) -> str | None:
    variable, *steps = expression.path or ("",)
    if variable != "row" or not steps or (len(steps) > 1 and any("." in str(step) for step in steps)):
        return None
    return ".".join(map(str, steps))


def _partners(part: Table, other: Table, column: str) -> list[Record | None]:
    by_key: dict[str | None, Record] = {}
    own, theirs = part.column(column), other.column(column)
    for row, record in enumerate(other.records):
        key = cell_text(record.get(theirs))
        if key and by_key.setdefault(key, record) != record:
            raise AuditError(f"{other.where(row)}: the {column} '{key}' is used twice, so the files cannot be joined")
    partners = [by_key.get(cell_text(record.get(own))) for record in part.records]
    if partners and not any(partners):
        raise AuditError(
            f"no {column} of {part.name} is in {other.name}, which has {abridge(list(map(str, by_key)), 3)}"
        )
    return partners


def _rows_in(holder: Origin, level: Expression, value: Any) -> Iterator[Origin]:
    """The elements of a list, or the values of an object."""
    if value is None:
        return
    if not isinstance(value, list | dict):
        raise CannotEvaluate(f"it is {value!r:.60}, not a list of rows")
    parent = {**holder.parent, **holder.own} if holder.parent else holder.own
    direct = level.path[1:] if level.path and level.path[0] == "row" else None
    within = {} if direct else _objects_within(holder.own)
    pairs = enumerate(value) if isinstance(value, list) else value.items() if direct else sorted(value.items())
    for position, (step, own) in enumerate(pairs):
        steps: Steps | None = (*direct, step) if direct else None
        if not isinstance(own, dict):
            steps, own = None, {"value": own}
        elif alike := not direct and within.get(fingerprint(own)):
            steps, own = alike.pop(0)
        way = None if steps is None or holder.steps is None else (*holder.steps, *steps)
        yield Origin(holder.record, way, own, parent, position)


def _objects_within(record: Record) -> dict[str, list[tuple[Steps, Record]]]:
    """An expression gives copies of rows. To be corrected, each must be found again where the file has it."""
    found: dict[str, list[tuple[Steps, Record]]] = {}

    def visit(value: Any, steps: Steps) -> None:
        if isinstance(value, dict) and steps:
            found.setdefault(fingerprint(value), []).append((steps, value))
        for step, each in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(each, list | dict):
                visit(each, (*steps, step))

    visit(record, ())
    return found
