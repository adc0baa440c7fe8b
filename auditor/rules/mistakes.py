"""Why an expression had no value, or was false, in the terms of the row that it met."""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from auditor.core.errors import abridge, did_you_mean
from auditor.core.findings import Finding
from auditor.core.observations import Unknowable
from auditor.datasets.cells import ABSENT, at_steps
from auditor.rules.builtin import finding
from auditor.rules.expressions import CannotEvaluate, Expression
from auditor.rules.loader import LoadedRule

_CELL = r"""(?<![\w.])row(?:\.\w+|\["[^"]*"\]|\['[^']*'\])"""
_NUMBER = r"(?:-?\d[\d.]*|true|false|(?:calc|size|double|int)\([^()]*\))"
_TEXT_AS_NUMBER = re.compile(
    rf"(?P<left>{_CELL})\s*(?:[=!]=\s*|in\s*\[\s*){_NUMBER}(?![\w.])"
    rf"|(?<![\w.]){_NUMBER}\s*[=!]=\s*(?P<right>{_CELL})(?![\w.\[])"
)
_LONGEST_VALUE = 80
_MOST_VALUES = 5


def cause_of(problem: Unknowable, expression: Expression, scope: Mapping[str, Any]) -> str:
    """For a field that is not there, with the nearest that is."""
    missing = problem.missing if isinstance(problem, CannotEvaluate) else None
    if missing is None:
        return problem.detail
    for path in expression.paths.values():
        for size in range(1, len(path)):
            holder = at_steps(scope, path[:size])
            if isinstance(holder, dict) and path[size] not in holder and missing in path[size:]:
                name, known = str(path[size]), list(map(str, holder))
                hint = did_you_mean(name, known) or f"; it has {abridge(known, 30) or 'none'}"
                return f"{'.'.join(map(str, path[:size]))} has no field '{name}'{hint}"
    return problem.detail + did_you_mean(missing, _keys_within(scope))


def refuse_text_as_number(expression: Expression) -> None:
    """For a file whose cells are all texts. A text never equals a number, so the rule would be wrong in silence."""
    if found := _TEXT_AS_NUMBER.search(expression.source):
        cell = found["left"] or found["right"]
        raise expression.error(
            f"{cell} is a text, as every cell of this file is; compare double({cell}), or with a text"
        )


def unused_rule(loaded: LoadedRule, strays: Sequence[str], columns: Collection[str]) -> Finding:
    why = (
        f"names '{strays[0]}', which is no column{did_you_mean(strays[0], columns)}" if strays else "applies to no row"
    )
    return finding("unused-rule", str(loaded.error((), f"the rule '{loaded.name}' {why}")))


def values_behind(
    expression: Expression, scope: Mapping[str, Any], calls: Iterable[tuple[str, tuple[Any, ...], Any]]
) -> str:
    """What it read, and what its functions made of that."""
    read = ((written, at_steps(scope, path)) for written, path in expression.paths.items())
    shown = [f"{written} is {text}" for written, value in read if value is not ABSENT and (text := _short(value))]
    for name, arguments, value in calls:
        if not isinstance(value, bool) and (text := _short(value)):
            shown.append(f"{name}({', '.join(_short(each) or '…' for each in arguments)}) is {text}")
    return "; ".join(list(dict.fromkeys(shown))[:_MOST_VALUES])


def _short(value: Any) -> str:
    """Nothing for a list or an object that is too long to show."""
    if isinstance(value, str):
        return json.dumps(value if len(value) <= _LONGEST_VALUE else f"{value[:_LONGEST_VALUE]}…", ensure_ascii=False)
    if isinstance(value, list | dict) and len(value) > _LONGEST_VALUE:
        return ""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _LONGEST_VALUE else ""


def _keys_within(value: Any, depth: int = 5) -> set[str]:
    """A loop's variable stands for the elements of some list, so its fields are looked for in all of them."""
    if not depth or not isinstance(value, list | Mapping):
        return set()
    keys = list(value)[:_LONGEST_VALUE] if isinstance(value, Mapping) else range(len(value[:1]))
    own = {key for key in keys if isinstance(key, str)}
    return own.union(*(_keys_within(value[key], depth - 1) for key in keys))
