"""Sections for `audit rules`."""

from auditor.core.errors import abridge, counted
from auditor.render.html import blocks as html
from auditor.render.html.blocks import Entry, Section
from auditor.render.html.sections import section
from auditor.results.rules import RulesListOutput, RulesTestOutput


@section.register
def rule_list(result: RulesListOutput) -> Section:
    rules = [
        Entry(rule.severity or "label", "plain", rule.name, rule.description, footer=rule.file, category=rule.file)
        for rule in result.rules
    ]
    return Section("Rules", f"{counted(len(rules), 'rule')}.", blocks=[html.Entries(rules)])


@section.register
def rule_cases(result: RulesTestOutput) -> Section:
    cases = [
        Entry("passed", "good", case.rule, case.case, footer=case.where)
        if case.passed
        else Entry("failed", "bad", case.rule, case.case, [case.problem], footer=case.where)
        for case in sorted(result.cases, key=lambda case: case.passed)
    ]
    return Section(
        "Rule tests",
        f"{counted(result.passed, 'case')} passed, {result.failed} failed.",
        "good" if result.ok else "bad",
        points=[f"Rules with no cases: {abridge(result.untested)}."] if result.untested else [],
        blocks=html.titled("Cases", html.entries(cases)),
    )
