"""A log's layout, as a YAML file states it: which logs it is for, where their trials are, and each trial's fields."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from auditor.core.errors import AuditError, did_you_mean
from auditor.core.observations import Unknowable
from auditor.core.rows import Record
from auditor.datasets.cells import ABSENT, at_steps
from auditor.datasets.table import fold
from auditor.files.bundled import bundled
from auditor.files.strict_yaml import Location, read_yaml
from auditor.rules.expressions import CannotEvaluate, Evaluator, Expression
from auditor.rules.functions import Functions, Subjects
from auditor.rules.watchdog import Watchdog
from auditor.runs.importers.table_trials import is_error

FIELDS = (
    *("id", "number", "question", "context", "choices", "prompt", "answer", "answer_index"),
    *("reply", "prediction", "likelihoods", "correct", "metric", "error", "stop_reason"),
    *("model", "arm", "repeat", "provider", "served_model", "cost"),
)
ANSWERING = ("reply", "prediction", "likelihoods", "correct")
# All that is read of a failed call, whose other fields may have any shape.
_OF_FAILED = ("id", "number", "question", "context", "choices", "prompt", "answer", "model", "arm", "repeat")
_KEYS = ("description", "when", "passes_over", "join", "rows", "fields")
_VARIABLES = ("row", "parent", "index", "columns", "file", "folders")


class LogLayout:
    def __init__(self, path: Path, is_shipped: bool = False) -> None:
        self.name, self.is_shipped, self._document = path.stem, is_shipped, read_yaml(path)
        if self._mapping((), ("version", "description", "layout"), ["layout"]).get("version", 2) != 2:
            raise self._document.error(("version",), "this release reads layouts of version 2")
        spec = self._mapping(("layout",), _KEYS, ["fields"])
        self.when = self._expression("layout", "when") if "when" in spec else None
        self.passes_over = [str(at_steps(self._document.value, at)) for at in self._each("layout", "passes_over")]
        self._levels = [self._expression(*at) for at in self._each("layout", "rows")]
        self.fields = {
            name: self._expression("layout", "fields", name) for name in self._mapping(("layout", "fields"), FIELDS)
        }
        # For each name, the test of the other file's records and the key that both files have.
        self.joins: dict[str, tuple[Expression, str]] = {}
        for name in self._mapping(("layout", "join")) if "join" in spec else ():
            join = self._mapping(("layout", "join", name), ("when", "by"), ("when", "by"))
            self.joins[name] = self._expression("layout", "join", name, "when"), str(join["by"])
        for needed in (("id", "number", "question", "prompt"), ANSWERING):
            if self.fields.keys().isdisjoint(needed):
                raise self._document.error(("layout", "fields"), f"a trial needs one of {', '.join(needed)}")

    @property
    def has_rows(self) -> bool:
        return bool(self._levels)

    def trials(
        self, records: Iterable[tuple[str, Record]], path: Path, watchdog: Watchdog | None = None
    ) -> Iterator[tuple[str, Record, Record]]:
        """Each trial's place, record and fields. A field that the log lacks is left out."""
        evaluate = _evaluator([*self._levels, *self.fields.values()], path, watchdog)
        for position, (place, record) in enumerate(records):
            scopes = [{"row": record, "parent": None, "index": position}]
            for level in self._levels:
                scopes = [own for scope in scopes for own in _rows(scope, level, evaluate, place)]
            for scope in scopes:
                yield place, record, self._trial(scope, evaluate, place)

    def _trial(self, scope: Record, evaluate: Evaluator, place: str) -> Record:
        error = _value(self.fields["error"], scope, evaluate, place) if "error" in self.fields else None
        failed = error is not ABSENT and is_error(error)
        trial: Record = {"error": error} if failed else {}
        for name, expression in self.fields.items():
            is_read = name in _OF_FAILED if failed else name != "error"
            if is_read and (value := _value(expression, scope, evaluate, place, failed)) is not ABSENT:
                trial[name] = value
        return trial

    def _mapping(self, at: Location, known: Collection[str] = (), needed: Collection[str] = ()) -> Mapping[str, Any]:
        value = at_steps(self._document.value, at)
        if not isinstance(value, dict):
            raise self._document.error(at, f"{at[-1] if at else 'a layout file'} must hold names, each with its value")
        for key in (key for key in value if known and key not in known):
            hint = did_you_mean(str(key), known) or f"; the names are {', '.join(known)}"
            raise self._document.error((*at, key), f"a log's layout has no '{key}' here{hint}")
        for key in (key for key in needed if key not in value):
            raise self._document.error(at, f"'{key}' is missing")
        return value

    def _each(self, *at: str) -> list[Location]:
        """One value stands for a list of one."""
        value = at_steps(self._document.value, at)
        return [] if value is ABSENT else [(*at, n) for n in range(len(value))] if isinstance(value, list) else [at]

    def _expression(self, *at: str | int) -> Expression:
        source = at_steps(self._document.value, at)
        if not isinstance(source, str):
            raise self._document.error(at, "this must be an expression, such as row.output; put quotes around it")
        return Expression(source, f"{self._document.name}:{self._document.line(at)}")


@cache
def shipped_layouts() -> dict[str, LogLayout]:
    return {path.stem: LogLayout(path, True) for path in sorted(bundled("rules", "logs").glob("*.yaml"))}


def named_layout(name: str) -> LogLayout:
    """A shipped one, or the path of the user's own."""
    if name in shipped_layouts():
        return shipped_layouts()[name]
    if not Path(name).exists():
        raise AuditError(f"--log-layout {name}: no such file; the shipped layouts are {', '.join(shipped_layouts())}")
    return LogLayout(Path(name))


def passes(condition: Expression, record: Record, path: Path, watchdog: Watchdog | None = None) -> bool:
    read = {steps[1] for steps in condition.paths.values() if steps[0] == "row" and steps[1:]}
    if watchdog is None and read and read.isdisjoint(record):  # Which spares most logs the loading of CEL.
        return False
    evaluate = _evaluator([condition], path, watchdog)
    evaluate.bind(row=record, columns=[fold(str(name)) for name in record])
    with suppress(Unknowable):
        return evaluate(condition) is True
    return False


def _evaluator(expressions: list[Expression], path: Path, watchdog: Watchdog | None) -> Evaluator:
    evaluate = Evaluator(expressions, _VARIABLES, Functions(Subjects(), watchdog), watchdog)
    evaluate.bind(file=path.name, folders=list(path.resolve().parent.parts[1:]))
    return evaluate


def _value(expression: Expression, scope: Record, evaluate: Evaluator, place: str, lenient: bool = False) -> Any:
    """A plain path is followed here, which is quicker and keeps the order of an object's keys."""
    if (path := expression.path) and path[0] in scope:
        return at_steps(scope, path)
    evaluate.bind(**scope)
    try:
        return evaluate(expression)
    except Unknowable as problem:
        if lenient or (isinstance(problem, CannotEvaluate) and problem.missing):
            return ABSENT
        raise AuditError(f"{place}: the layout at {expression.where} cannot read this: {problem.detail}") from None


def _rows(scope: Record, level: Expression, evaluate: Evaluator, place: str) -> Iterator[Record]:
    """The elements of a list, or the values of an object."""
    rows = _value(level, scope, evaluate, place)
    if not isinstance(rows, list | dict):
        raise AuditError(f"{place}: `{level.source}` ({level.where}) gives no list of trials here")
    parent = {**(scope["parent"] or {}), **scope["row"]}
    for position, own in enumerate(rows.values() if isinstance(rows, dict) else rows):
        yield {"row": own if isinstance(own, dict) else {"value": own}, "parent": parent, "index": position}
