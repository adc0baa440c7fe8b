"""Chooses each claim's rule. It sees claims only, so no label can steer it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from auditor.core.errors import AuditError, did_you_mean
from auditor.core.observations import Reason
from auditor.core.rows import FACT_FIELDS, HIDDEN_FROM_CHECKS, Claim, Row
from auditor.datasets.table import fold
from auditor.rules import plan
from auditor.rules.compiler import Compiler, Context
from auditor.rules.loader import LoadedRule, RuleSet
from auditor.rules.plan import Check, Plan
from auditor.rules.selectors import Captures, compile_selector, is_presence

if TYPE_CHECKING:
    from auditor.rules.english.planning import SentencePlanner

_UNSELECTED = Plan(None, plan.stuck(Reason.NO_RULE, "no rule selects this fact"))


@dataclass
class _Compiled:
    loaded: LoadedRule
    select: Callable[[Claim | Row], Captures | None]
    options: Mapping[str, object]

    @cached_property
    def compiler(self) -> Compiler:
        return Compiler(self.loaded, self.options)


class Planner:
    def __init__(
        self,
        rules: RuleSet,
        columns: Collection[str] | None = None,
        answer_fields: Collection[str] = (),
        project_names: Callable[[], Sequence[str]] = tuple,
    ) -> None:
        """With the dataset's `columns`, a variable that names none of them is an error once its rule applies.

        `project_names` gives what a sentence may call the repository.
        """
        self._project_names = project_names
        self._off = {name for name, severity in rules.severity.items() if severity == "off"}
        self._columns = columns
        self._answer_fields = {fold(name) for name in (*answer_fields, *rules.answer_fields)}
        compiled = [
            _Compiled(each, compile_selector(each.rule.select), rules.options)
            for each in rules.active()
            if each.rule.truth or each.rule.assertion
        ]
        self._truths = [each for each in compiled if each.loaded.rule.truth]
        self._spoken = {each.loaded.name: each for each in self._truths if each.loaded.rule.says}
        self._speaks_by_packs = all(each.loaded.file.is_pack for each in self._spoken.values())
        self._assertions = [each for each in compiled if each.loaded.rule.assertion]
        self._candidates = cache(self._for_relation)
        self.used: set[str] = set()
        # A pack serves many datasets, so its rules are compiled, and held to this, only once they apply.
        for candidate in compiled:
            if not candidate.loaded.file.is_pack:
                self._refuse_answer_fields(candidate)

    def plan(self, claim: Claim) -> Plan:
        """A sentence goes to the rule of its first statement. One that is partly understood waits for every other."""
        spoken: Plan | None = None
        first: str | None = None
        for candidate in self._candidates(claim.relation):
            if candidate.loaded.rule.says:
                if spoken is None:
                    first, spoken = self._read_sentence(claim)
                if candidate.loaded.name == first and all(clause.check for clause in spoken.clauses):
                    return spoken
            elif (captures := self._select(candidate, claim)) is not None:
                check = self._build(candidate, Context(claim, captures))
                past = "past" in (claim.tense, candidate.loaded.rule.tense)
                is_sentence = "claim" in candidate.loaded.rule.select and claim.relation is None
                return Plan(candidate.loaded.name, plan.ever(check) if past else check, is_sentence=is_sentence)
        return spoken or _UNSELECTED

    def _select(self, candidate: _Compiled, claim: Claim) -> Captures | None:
        try:
            return candidate.select(claim)
        except AuditError as error:
            raise candidate.loaded.error(("select",), f"on {claim.id}, {error}") from None

    @cached_property
    def _sentences(self) -> "SentencePlanner":
        """Facts that state their relation need no grammar."""
        from auditor.rules.english.planning import SentencePlanner

        rules = {name: each.loaded.rule for name, each in self._spoken.items()}
        return SentencePlanner(rules, self._project_names, self._off)

    def _read_sentence(self, claim: Claim) -> tuple[str | None, Plan]:
        def selecting() -> set[str]:
            return {name for name, each in self._spoken.items() if self._select(each, claim) is not None}

        def build(name: str, captures: Captures) -> Check:
            rule = self._spoken[name]
            return self._build(rule, Context(claim, {**(self._select(rule, claim) or {}), **captures}))

        # The shipped phrases look at no field but the subject.
        is_all_in_the_text = self._speaks_by_packs and claim.subject is None
        return self._sentences.plan(claim, selecting, build, is_all_in_the_text) or (None, _UNSELECTED)

    def assertions(self, facts: Sequence[Row], plans: Sequence[Plan]) -> Iterator[tuple[LoadedRule, Row, Check]]:
        for candidate in self._assertions:
            for fact in facts if self._may_select(candidate.loaded) else ():
                if (captures := candidate.select(fact)) is not None:
                    context = Context(fact.claim, captures, plans[fact.position].check)
                    yield candidate.loaded, fact, self._build(candidate, context)

    def _for_relation(self, relation: str | None) -> list[_Compiled]:
        """Most rules turn on the relation alone, which saves trying each on every row."""
        sample = Claim("", "", relation)
        kept = []
        for candidate in self._truths:
            others = dict(candidate.loaded.rule.select)
            on_relation = {"relation": others.pop("relation")} if "relation" in others else {}
            found = compile_selector(on_relation)(sample)
            if found is not None:
                kept.append(candidate if found else replace(candidate, select=compile_selector(others)))
        return kept

    def _may_select(self, loaded: LoadedRule) -> bool:
        """False when the rule needs a value in a column that the dataset lacks."""
        if self._columns is None:
            return True
        present = {*map(fold, self._columns), *FACT_FIELDS}
        missing = {name: wanted for name, wanted in loaded.rule.select.items() if fold(name) not in present}
        return compile_selector(missing)(Claim("", "")) is not None

    def _build(self, candidate: _Compiled, context: Context) -> Check:
        if candidate.loaded.name not in self.used:
            self.used.add(candidate.loaded.name)
            self._refuse_answer_fields(candidate)
            self._check_variables(candidate)
        return candidate.compiler.build(context)

    def _refuse_answer_fields(self, candidate: _Compiled) -> None:
        """A rule that read the label would confirm it, whatever the subject says. An assertion may read it."""
        rule = candidate.loaded.rule
        # Whether a column is filled gives nothing away where the dataset has no such column.
        columns = set(map(fold, self._columns or ()))
        selected = [name for name, wanted in rule.select.items() if fold(name) in columns or not is_presence(wanted)]
        read = {**candidate.compiler.columns, **{name: ("select", name) for name in selected}}
        for name, steps in read.items():
            if rule.truth and fold(name) in self._answer_fields:
                raise candidate.loaded.error(
                    steps,
                    f"a rule that derives the label cannot read '{name}', which `answer_fields` says gives it away. "
                    "If the claim needs that field, take it off the list, and waive its label-leak",
                )

    def _check_variables(self, candidate: _Compiled) -> None:
        if self._columns is None or candidate.loaded.file.is_pack:
            return
        fields = {*self._columns, *FACT_FIELDS} - set(HIDDEN_FROM_CHECKS)
        for name, steps in candidate.compiler.columns.items():
            if fold(name) not in map(fold, fields):
                hint = did_you_mean(name, sorted(fields | candidate.compiler.captures))
                raise candidate.loaded.error(steps, f"${name} is neither a capture nor a column of the dataset{hint}")
