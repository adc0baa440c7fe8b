"""Large datasets repeat a few sentences with other names. Each is read once, with stand-ins for its quoted names."""

import re
from collections.abc import Callable, Mapping

from auditor.rules.english.slots import traits_of
from auditor.rules.plan import Check, Clause, Plan

# The rule of a sentence's first statement, and its plan.
Planned = tuple[str, Plan] | None

_QUOTED = re.compile(r"`([^`]+)`")
_STAND_IN = "zqxj"
_MOST_MOULDS = 10_000
_MOST_NAMES = 8


class Moulds:
    def __init__(self) -> None:
        self._known: dict[object, tuple[list[str], Planned]] = {}

    def plan(self, text: str, project: str, tense: str, read: Callable[[str], Planned]) -> Planned:
        """The same as `read(text)`, for rules that look at nothing but the sentence."""
        pieces = _QUOTED.split(text)
        names = pieces[1::2]
        traits = list(map(traits_of, names))
        if not all(traits) or len(names) > _MOST_NAMES or _STAND_IN in text.lower():
            return read(text)
        key = (project, tense, *pieces[::2], *traits)
        if key not in self._known:
            stand_ins = [_stand_in(name, position) for position, name in enumerate(names)]
            if list(map(traits_of, stand_ins)) != traits or len(self._known) == _MOST_MOULDS:
                return read(text)
            pieces[1::2] = (f"`{name}`" for name in stand_ins)
            self._known[key] = stand_ins, read("".join(pieces))
        stand_ins, planned = self._known[key]
        return planned and (planned[0], _cast(planned[1], dict(zip(stand_ins, names, strict=True))))


def _stand_in(name: str, position: int) -> str:
    """Like the name in all that the grammar can tell, and unlike anything else in the sentence."""
    mark = _STAND_IN + chr(ord("a") + position)
    return (mark.upper() if name[0].isupper() else mark) + name


def _cast(plan: Plan, names: Mapping[str, str]) -> Plan:
    def text(written: str) -> str:
        if written in names:
            return names[written]
        for stand_in, name in names.items():
            written = written.replace(stand_in, name)
        return written

    def check(old: Check) -> Check:
        parts = tuple(map(check, old.parts)) if old.parts else ()
        return Check(old.op, text(old.value), old.subject and text(old.subject), old.options, parts)

    clauses = tuple(Clause(text(words), part and check(part)) for words, part in plan.clauses)
    return Plan(plan.rule, check(plan.check), clauses, plan.is_sentence)
