"""The functions that rules call. They take the names of fields, since an expression's maps lose their order."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from auditor.checks.fields import field_value, where_joined
from auditor.checks.tools.arguments import Arguments, Misfit
from auditor.checks.tools.calls import Call, calls_in, in_code
from auditor.checks.tools.offered import schema_of, tools_in
from auditor.core.errors import abridge, did_you_mean
from auditor.core.findings import Finding, Severity, fault
from auditor.core.rows import Record
from auditor.rules.expressions import CannotEvaluate
from auditor.rules.side_files import SideFiles
from auditor.rules.variables import Current

_Tools = Mapping[str, list[Record]]


def calls_fit(
    calls: str | list[str], tools: str | list[str], *, current: Current, files: SideFiles
) -> Iterator[Finding]:
    """Each call is to one of the tools, as its schema allows. Of several fields, the first that has calls counts."""
    found = next(filter(None, (list(calls_in(field_value(name, current))) for name in _listed(calls))), [])
    offered = _offered(tools, current, files) if found else {}
    yield from _faults(each for call in found for each in _misfits(call, offered, is_listing=False))


def accepted_calls_fit(calls: str, tools: str | list[str], *, current: Current, files: SideFiles) -> Iterator[Finding]:
    """Like `calls_fit`, for gold that is code, or `{function: {parameter: [accepted values]}}`."""
    gold, offered = field_value(calls, current), _offered(tools, current, files)
    if isinstance(gold, dict):
        # In one object, the calls to one function are numbered.
        gold = [{name if name in offered else re.sub(r"[_ ]\d+$", "", name): each} for name, each in gold.items()]
    found = _listed_calls(gold)
    for finding in _faults(each for call, is_listing in found for each in _misfits(call, offered, is_listing)):
        witnesses = where_joined(calls, current)
        yield replace(finding, details={"witnesses": witnesses}) if witnesses else finding


def called(value: Any) -> list[str]:
    """The names of the functions that a value calls, in any of the forms that `calls_fit` reads."""
    return [call.name for call in calls_in(value)]


def _listed_calls(gold: Any) -> Iterator[tuple[Call, bool]]:
    if isinstance(gold, list):
        yield from (pair for each in gold for pair in _listed_calls(each))
    elif isinstance(gold, str):
        yield from ((call, False) for call in (calls_in(gold) if re.match(r"\s*\[\s*\{", gold) else in_code(gold)))
    elif isinstance(gold, dict) and gold and all(isinstance(each, dict) for each in gold.values()):
        yield from ((Call(name, arguments), True) for name, arguments in gold.items())
    else:
        unread = [Call("", problem=f"{gold!r:.120} is no call")]
        yield from ((call, False) for call in list(calls_in(gold)) or unread)


def _listed(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names


def _offered(names: str | list[str], current: Current, files: SideFiles) -> _Tools:
    """Each name is a field, a side file, or `FOLDER/FILE` in a side folder."""
    offered: dict[str, list[Record]] = {}
    for name in _listed(names):
        folder, _, file = name.partition("/")
        held = files.records(folder, file) if folder in files.names else field_value(name, current)
        for function, tool in tools_in(held):
            offered.setdefault(function, []).append(tool)
    return offered


def _misfits(call: Call, offered: _Tools, is_listing: bool) -> list[Misfit]:
    if call.problem:
        return [Misfit(call.name, call.problem)]
    if call.name not in offered:
        hint = did_you_mean(call.name, offered) or f"; the row offers {abridge(list(offered), 6) or 'none'}"
        return [Misfit(call.name, f"this function is not offered{hint}")]
    # Two definitions may share a name.
    return min((list(_against(call, schema_of(tool), is_listing)) for tool in offered[call.name]), key=len)


def _against(call: Call, schema: Record, is_listing: bool) -> Iterator[Misfit]:
    if is_listing:
        yield from Arguments(schema).accepted(call.name, call.arguments)
        return
    parameters = list(schema.get("properties", ()))
    if "**" in call.arguments or (call.positional and "properties" not in schema):
        raise CannotEvaluate(f"the arguments of {call.name} cannot be matched to its parameters")
    placed = dict(zip(parameters, call.positional, strict=False))
    if len(call.positional) > len(parameters):
        yield Misfit(call.name, f"it is given {len(call.positional)} arguments, and takes {len(parameters)}")
    for name in placed.keys() & call.arguments.keys():
        yield Misfit(f"{call.name}.{name}", "it is given twice, by position and by name")
    # A null is how Parquet, and many a service, leaves an argument out.
    readings = (Arguments(schema).given(call.name, {**placed, **call.arguments}, each) for each in (False, True))
    misfits = list(next(readings))
    yield from min(misfits, list(next(readings)), key=len) if misfits else ()


def _faults(misfits: Iterable[Misfit]) -> Iterator[Finding]:
    """Of the elements of one list that are wrong, the first is witness enough."""
    first: dict[tuple[str, str | bool], Misfit] = {}
    for each in misfits:
        in_list = re.sub(r"\[\d+\]$", "[]", each.path)
        first.setdefault((in_list, each.problem if in_list == each.path else each.is_fatal), each)
    for path, problem, is_fatal in first.values():
        yield fault(
            f"{path}: {problem}" if path else problem, severity=Severity.ERROR if is_fatal else Severity.WARNING
        )
