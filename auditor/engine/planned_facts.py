"""Each fact of a dataset with the check that derives its label, by a rule or by a reading."""

from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING

from auditor.core.rows import Row
from auditor.engine.engine import Task
from auditor.engine.repositories import Repositories
from auditor.rules.loader import RuleSet
from auditor.rules.plan import Check, Plan
from auditor.rules.planner import Planner

if TYPE_CHECKING:
    from auditor.rules.readings import Reading

# Stands for the rule of a fact that a reading decides.
BY_READING = "reading"


class PlannedFacts:
    def __init__(
        self, repositories: Repositories, rules: RuleSet, answer_fields: Collection[str], readings_file: Path | None
    ) -> None:
        self.repositories, self.rules, self.readings_file = repositories, rules, readings_file
        self.dataset, self.engine = repositories.dataset, repositories.engine
        self.planner = Planner(rules, self.dataset.columns, answer_fields, repositories.project_names)

    @cached_property
    def plans(self) -> list[Plan]:
        """By row. `plan.check.leaves()` gives relation, value and subject."""
        plans = list(self._by_rules)
        for row, reading in self.readings.items():
            if reading.check is not None:
                plans[row] = Plan(BY_READING, _with_options(reading.check, self.rules.options))
        return plans

    @cached_property
    def readings(self) -> Mapping[int, "Reading"]:
        """By row, for the claims that no rule understands in full."""
        if self.readings_file is None:
            return {}
        from auditor.rules.readings import read_readings

        facts = self.dataset.rows
        given = read_readings(self.readings_file, [fact.claim for fact in facts])
        are_open = (plan.rule is None or not all(each.check for each in plan.clauses) for plan in self._by_rules)
        return {fact.position: given[fact.id] for fact in compress(facts, are_open) if fact.id in given}

    def task(self, fact: Row) -> Task:
        return self.repositories.task(fact.claim, self.plans[fact.position].check)

    @cached_property
    def _by_rules(self) -> list[Plan]:
        return [self.planner.plan(fact.claim) for fact in self.dataset.rows]


def _with_options(check: Check, options: Mapping[str, object]) -> Check:
    parts = tuple(_with_options(part, options) for part in check.parts)
    return check._replace(parts=parts) if parts else check._replace(options={**options, **check.options})
