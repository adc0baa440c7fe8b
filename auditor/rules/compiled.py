"""A rule's expressions, each with the line at which it stands."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auditor.core.findings import Severity
from auditor.rules.expressions import Expression
from auditor.rules.loader import LoadedRule
from auditor.rules.schema import Assertion

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_PLACEHOLDER = re.compile(rf"\{{\{{|\}}\}}|\{{((?:{_QUOTED}|[^{{}}]|\{{[^{{}}]*+\}})++)\}}")
# Parts of the language that look like a variable or a function.
_WORDS = {"true", "false", "null", "in", "size", "has", "type", "string", "int", "double"}
_ONE_FIELD = re.compile(r"""(?:row|item|parent)(?:\.\??\w+)*?\.\??(\w+)|cell\(["']([^"']*)["']\)""")


class Condition(NamedTuple):
    that: Expression
    # Texts, and the expressions between them.
    message: list[str | Expression]
    severity: Severity
    field: str | None


class CompiledRule:
    def __init__(self, loaded: LoadedRule) -> None:
        rule = loaded.rule
        self.loaded = loaded
        self.expressions: list[Expression] = []
        self.when = self._read(rule.when, "when") if rule.when else None
        self.each = self._read(rule.each, "each") if rule.each else None
        self.group_by = [self._read(each, "group_by", at) for at, each in enumerate(rule.group_by)]
        self.fix = {name: self._read(each, "fix", name) for name, each in rule.fix.items()}
        stated = rule.asserted if isinstance(rule.asserted, list) else [Assertion(that=str(rule.asserted))]
        self.conditions = [
            Condition(
                self._read(each.that, "assert", at),
                list(self._template(each.message or rule.message, *(("assert", at) if each.message else ("message",)))),
                Severity(each.severity or rule.severity),
                each.field or rule.field or next(iter(rule.fix), None),
            )
            for at, each in enumerate(stated)
        ]
        self._refuse_unbound_variables()
        # False where all the rows are one group.
        self.groups_rows = any(each.source != "true" for each in self.group_by)
        fields = (_ONE_FIELD.fullmatch(each.source) for each in self.group_by)
        self.group_name = " ".join(found[found.lastindex or 0] for found in fields if found)

    @property
    def deciding_fields(self) -> set[str] | None:
        """The fields of `item` that alone decide whether a row passes. None where anything else may."""
        deciding = [each for each in (self.when, self.each, *(each.that for each in self.conditions)) if each]
        paths = [
            path for each in deciding for path in each.paths.values() if path[0] not in {"it", *each.bound, *_WORDS}
        ]
        if self.group_by or any(each.calls - _WORDS for each in deciding):
            return None
        return {str(path[1]) for path in paths} if all(path[0] == "item" and path[1:] for path in paths) else None

    def _refuse_unbound_variables(self) -> None:
        choosing = [self.when, *self.group_by]
        for expression in self.expressions:
            named = {path[0] for path in expression.paths.values()} - expression.bound
            if "it" in named and (not self.each or expression in (*choosing, self.each)):
                raise expression.error("`it` goes with `each`, and is not known to `when`")
            for name in named & {"rows", "items"} if not self.group_by or expression in choosing else ():
                raise expression.error(f"`{name}` goes with `group_by`, and is not known to `when`")

    def _read(self, source: str, *steps: str | int) -> Expression:
        self.expressions.append(self.loaded.file.expression(source, "rules", self.loaded.name, *steps))
        return self.expressions[-1]

    def _template(self, text: str, *steps: str | int) -> Iterator[str | Expression]:
        end = 0
        for found in _PLACEHOLDER.finditer(text):
            yield text[end : found.start()]
            yield self._read(found[1], *steps) if found[1] else found[0][0]
            end = found.end()
        yield text[end:]
