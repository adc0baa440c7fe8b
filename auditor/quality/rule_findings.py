"""Findings from the rules that never relabel: invariants on groups, and assertions on single facts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from auditor.core.errors import abridge, counted, did_you_mean
from auditor.core.facts import FACT_FIELDS, Fact
from auditor.core.findings import Finding, Severity
from auditor.core.observations import FALSE, TRUE, Observation
from auditor.datasets.table import fold
from auditor.quality.invariants import violations
from auditor.rules.builtin import finding
from auditor.rules.loader import LoadedRule
from auditor.rules.selectors import compile_selector, text_of


def invariant_findings(loaded: LoadedRule, facts: Sequence[Fact]) -> Iterator[Finding]:
    rule, select = loaded.rule, compile_selector(loaded.rule.select)
    rows = [fact for fact in facts if select(fact) is not None]
    for each in violations(rows, rule.group_by, rule.require):
        where = f"{' '.join(rule.group_by)} {each.group}: " if each.group else ""
        message = f"{where}{each.message} ({abridge(each.ids)}){f'. {rule.message}' if rule.message else ''}"
        details = {"field": each.field, **({"group": each.group} if each.group else {})}
        details |= each.details
        yield Finding(loaded.name, Severity(rule.severity), message, each.ids, details)


def assertion_findings(results: Iterable[tuple[LoadedRule, Fact, Observation]]) -> Iterator[Finding]:
    """One finding for the facts that fail a rule, and one for those on which it could not be decided."""
    rules: dict[str, LoadedRule] = {}
    groups: dict[tuple[str, bool], list[tuple[Fact, Observation]]] = defaultdict(list)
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


def unused_rules(
    rules: Iterable[LoadedRule], used: Collection[str], facts: Sequence[Fact], columns: Collection[str]
) -> Iterator[Finding]:
    """A misspelt column would otherwise pass every row in silence. Packs serve many datasets, so they are exempt."""
    known = {*map(fold, columns), *FACT_FIELDS}
    for loaded in rules:
        if loaded.file.is_pack or loaded.name in used:
            continue
        rule, select = loaded.rule, compile_selector(loaded.rule.select)
        compared = [
            name for each in rule.require for name in (each.same or each.differ or each.one_of or each.spelt_as or ())
        ]
        compared += [name for each in rule.require for name in each.measured]
        strays = [name for name in (*rule.select, *rule.group_by, *compared) if fold(name) not in known]
        rows = (fact for fact in facts if select(fact) is not None) if rule.require or rule.check else ()
        applies = any(not rule.group_by or any(text_of(row, name) for name in rule.group_by) for row in rows)
        if strays or not applies:
            why = (
                f"names '{strays[0]}', which is no column{did_you_mean(strays[0], columns)}"
                if strays
                else "applies to no row"
            )
            line = loaded.file.document.line(("rules", loaded.name))
            yield finding("unused-rule", f"{loaded.file.name}:{line}: the rule '{loaded.name}' {why}")
