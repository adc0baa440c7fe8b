"""Findings from the rules about code that never relabel, and about those that select no claim."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from auditor.core.errors import abridge, counted
from auditor.core.findings import Finding, Severity
from auditor.core.observations import FALSE, TRUE, Observation
from auditor.core.rows import FACT_FIELDS, Row
from auditor.datasets.table import fold
from auditor.rules.loader import LoadedRule
from auditor.rules.mistakes import unused_rule


def assertion_findings(results: Iterable[tuple[LoadedRule, Row, Observation]]) -> Iterator[Finding]:
    """One finding for the facts that fail a rule, and one for those on which it could not be decided."""
    rules: dict[str, LoadedRule] = {}
    groups: dict[tuple[str, bool], list[tuple[Row, Observation]]] = defaultdict(list)
    for loaded, fact, seen in results:
        if seen.outcome != TRUE:
            rules[loaded.name] = loaded
            groups[loaded.name, seen.outcome == FALSE].append((fact, seen))
    for (name, failed), group in groups.items():
        rule, ids = rules[name].rule, tuple(fact.id for fact, _ in group)
        facts, first = f"{counted(len(ids), 'fact')} ({abridge(ids, 12)})", group[0][1]
        details = {"field": next(iter(rule.select), None), "outcome": first.outcome}
        if failed:
            message = f"{facts}: {rule.message or rule.description or 'the assertion does not hold'}"
        else:
            message = f"{facts} could not be checked: {first.detail or first.reason}"
        yield Finding(name, Severity(rule.severity), message, ids, details)


def unused_rules(rules: Iterable[LoadedRule], used: Collection[str], columns: Collection[str]) -> Iterator[Finding]:
    """A misspelt column would otherwise pass every row in silence. Packs serve many datasets, so they are exempt."""
    known = {*map(fold, columns), *FACT_FIELDS}
    for loaded in rules:
        if not (loaded.file.is_pack or loaded.rule.computes or loaded.name in used):
            yield unused_rule(loaded, [name for name in loaded.rule.select if fold(name) not in known], columns)
