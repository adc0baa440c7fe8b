"""From a rule's check, with its variables, to a function that fills them in for one claim."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from auditor.core.errors import did_you_mean
from auditor.core.observations import Reason
from auditor.core.rows import HIDDEN_FROM_CHECKS, Claim
from auditor.datasets.cells import structure
from auditor.datasets.fields import cell_text
from auditor.datasets.table import fold
from auditor.files.patterns import compile_pattern
from auditor.relations.registry import built_in_relations, custom_relations, find_relation
from auditor.rules import plan, schema
from auditor.rules.loader import LoadedRule
from auditor.rules.plan import Check
from auditor.rules.selectors import Captures, capture_names, captures_in, field_of, text_of
from auditor.rules.templates import EmptyVariable, compile_template, variables

Steps = tuple[str | int, ...]


@dataclass(slots=True)
class Context:
    claim: Claim
    captures: Captures
    # What the claim's own rule checks, for assertions about it.
    own: Check | None = None

    def lookup(self, name: str) -> str | None:
        return self.captures.get(name) or text_of(self.claim, name)


Build = Callable[[Context], Check]


class Compiler:
    def __init__(self, loaded: LoadedRule, options: Mapping[str, object]) -> None:
        self._loaded = loaded
        self._options = {**options, **loaded.rule.options}
        # Variables that no capture supplies, so a column must, each with where it is first used.
        self.columns: dict[str, Steps] = {}
        self.captures = capture_names(loaded.rule.select) | _slot_variables(loaded)
        spec = loaded.rule.truth or loaded.rule.assertion
        assert spec is not None
        self.build = self._check(spec, ("truth" if loaded.rule.truth else "assert",), self.captures)

    def _check(self, spec: schema.CheckSpec, steps: Steps, known: Collection[str]) -> Build:
        key = next(iter(spec.model_fields_set))
        argument, op = getattr(spec, key), key.removesuffix("_")
        steps = (*steps, op)
        if op in (plan.ALL, plan.ANY):
            parts = [self._check(part, (*steps, position), known) for position, part in enumerate(argument)]
            return lambda context: Check(op, parts=tuple(part(context) for part in parts))
        if op in (plan.NOT, plan.EVER):
            inner = self._check(argument, steps, known)
            return lambda context: Check(op, parts=(inner(context),))
        if op == "unknown":
            why = self._template(argument, steps, known)
            return lambda context: plan.stuck(Reason.PARTLY_UNDERSTOOD, why(context))
        special: dict[str, Callable[..., Build]] = {"at": self._at, "each": self._each, "holds": self._holds}
        build = special.get(op, partial(self._relation, op))(argument, steps, known)

        def guarded(context: Context) -> Check:
            try:
                return build(context)
            except EmptyVariable as empty:
                return plan.stuck(Reason.MISSING_FIELD, f"the rule needs '{empty}', which this row leaves empty")

        return guarded

    def _relation(self, op: str, argument: Any, steps: Steps, known: Collection[str]) -> Build:
        given = {"value": argument} if isinstance(argument, str) else argument.model_dump(exclude_defaults=True)
        subject = self._subject(given.pop("subject", "$subject"), steps, known)
        key = next(key for key in ("value", "name", "text", "regex", "pattern", "path") if key in given)
        written = given.pop(key)
        value = self._template(written, (*steps, key), known, key == "regex")
        if not written.strip():
            raise self._loaded.error((*steps, key), f"`{op}` needs something to look for")
        if key == "regex":
            given["regex"] = True
            try:
                compile_pattern(value(Context(Claim("", ""), dict.fromkeys(variables(written), "x"))))
            except ValueError as error:
                raise self._loaded.error((*steps, key), str(error)) from None
        options = self._with_kind(given.pop("kind", ""), {**self._options, **given}, steps, known)
        return lambda context: Check(op, value(context), subject(context), options(context))

    def _with_kind(
        self, template: str, options: Mapping[str, object], steps: Steps, known: Collection[str]
    ) -> Callable[[Context], Mapping[str, object]]:
        kind = self._template(template, (*steps, "kind"), known)

        def with_kind(context: Context) -> Mapping[str, object]:
            try:
                return {**options, "kind": kind(context)}
            except EmptyVariable:
                return options

        return with_kind if template else lambda _: options

    def _holds(self, argument: schema.Holds, steps: Steps, known: Collection[str]) -> Build:
        relation = self._template(argument.relation, (*steps, "relation"), known)
        value = self._template(argument.value, (*steps, "value"), known)
        subject = self._subject(argument.subject, steps, known)
        fixed = {**self._options, "abbreviated": True} if argument.abbreviated else self._options
        options = self._with_kind(argument.kind, fixed, steps, known)
        if not variables(argument.relation) and (problem := _unknown_relation(argument.relation)):
            raise self._loaded.error((*steps, "relation"), problem)

        def build(context: Context) -> Check:
            op = relation(context)
            op = fold(op) if fold(op) in built_in_relations() else op
            if problem := _unknown_relation(op):
                return plan.stuck(Reason.UNKNOWN_RELATION, problem)
            written, stated = subject(context), (context.claim.subject or "").replace("\\", "/")
            spelt_out = argument.abbreviated and stated.endswith(f"/{written}")
            return Check(op, value(context), stated if spelt_out else written, options(context))

        return build

    def _at(self, argument: schema.At, steps: Steps, known: Collection[str]) -> Build:
        revision = self._template(argument.rev, (*steps, "rev"), known)
        if argument.check is None and self._loaded.rule.truth:
            raise self._loaded.error(steps, "`at` needs a `check` here; only an `assert` can leave it out")
        inner = self._check(argument.check, (*steps, "check"), known) if argument.check else _own_claim
        return lambda context: Check(plan.AT, revision(context), parts=(inner(context),))

    def _each(self, argument: schema.Each, steps: Steps, known: Collection[str]) -> Build:
        column = argument.of.removeprefix("$")
        self._template(f"${{{column}}}", (*steps, "of"), ())
        cases = []
        for position, case in enumerate(argument.cases):
            names = {*known, "item", *(compile_pattern(case.matches).groupindex if case.matches else ())}
            cases.append((case.matches, self._check(case.check, (*steps, "cases", position, "check"), names)))

        def build_item(context: Context, item: str) -> Check:
            for pattern, build in cases:
                if (captures := captures_in(pattern, item) if pattern else {}) is not None:
                    return build(replace(context, captures={**context.captures, "item": item, **captures}))
            return plan.stuck(Reason.NO_RULE, f"no case of the rule matches the item '{item}'")

        def build(context: Context) -> Check:
            parts = tuple(build_item(context, item) for item in _items(field_of(context.claim, column)))
            return parts[0] if len(parts) == 1 else Check(argument.need, parts=parts)

        return build

    def _subject(self, template: str, steps: Steps, known: Collection[str]) -> Callable[[Context], str | None]:
        if template == "$subject" and "subject" not in known:
            self.columns.setdefault("subject", steps)
            return lambda context: context.claim.subject  # When empty, the subject map's default applies.
        return self._template(template, (*steps, "in"), known)

    def _template(
        self, text: str, steps: Steps, known: Collection[str], is_regex: bool = False
    ) -> Callable[[Context], str]:
        for name in variables(text):
            if name not in known:
                if fold(name) in HIDDEN_FROM_CHECKS:
                    raise self._loaded.error(steps, f"a check cannot read '{name}', which gives the label away")
                self.columns.setdefault(name, steps)
        fill = compile_template(text, is_regex)
        if text == "$value" and "value" not in known:  # Nearly every fact comes this way.
            return lambda context: context.claim.value or fill(context.lookup)
        return lambda context: fill(context.lookup)


def _slot_variables(loaded: LoadedRule) -> set[str]:
    names: set[str] = set()
    for position, phrase in enumerate(loaded.rule.says):
        from auditor.rules.english.meaning import variables_of

        try:
            names |= variables_of(phrase)
        except ValueError as error:
            raise loaded.error(("says", position), str(error)) from None
    return names


def _own_claim(context: Context) -> Check:
    return context.own.in_present if context.own else plan.stuck(Reason.NO_RULE, "no rule says what the claim means")


def _unknown_relation(name: str) -> str | None:
    if find_relation(name):
        return None
    known = (*built_in_relations(), *custom_relations())
    return f"unknown relation '{name}'" + (did_you_mean(name, known) or f"; the relations are {', '.join(known)}")


def _items(cell: Any) -> list[str]:
    """A list, or in a flat file the JSON text of one, or a single item."""
    if isinstance(cell := structure(cell), str) and cell.lstrip().startswith("["):
        cell = [part.strip(" '\"") for part in cell.strip()[1:-1].split(",")]  # As a person types a list.
    return list(filter(None, map(cell_text, cell if isinstance(cell, list) else [cell])))
