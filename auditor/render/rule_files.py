"""Text for `audit rules` and `audit init`."""

import shlex
from itertools import groupby

from auditor.core.errors import abridge, counted
from auditor.render.terminal import Terminal
from auditor.results.rules import InitOutput, RulesListOutput, RulesTestOutput


def render_rules(result: RulesListOutput, out: Terminal) -> None:
    width = max(len(rule.name) for rule in result.rules) + 2
    for file, rules in groupby(result.rules, key=lambda rule: rule.file):
        out.line((file, "bold"))
        for rule in rules:
            out.line("  ", (rule.name.ljust(width), "cyan"), f"{rule.severity or 'label':<9}", rule.description)
        out.line()


def render_cases(result: RulesTestOutput, out: Terminal) -> None:
    for case in result.cases:
        if case.problem:
            out.line(("failed", "bold red"), f" {case.where}: {case.rule}, case {case.case}: {case.problem}")
    if result.untested:
        out.line(("no cases", "yellow"), f": {abridge(result.untested)}")
    summary = f"{counted(result.passed, 'case')} passed, {result.failed} failed"
    out.line((summary, "bold green" if result.ok else "bold red"))


def render_starter(result: InitOutput, out: Terminal) -> None:
    out.line((f"Wrote {result.rule_file} and {result.subject_map}.", "bold"))
    if result.fields:
        out.line("Columns, to check: ", ", ".join(f"{column} -> {field}" for column, field in result.fields.items()))
    if guessed := [name for name, files in result.subjects.items() if files]:
        out.line(f"Subjects matched by name, to check: {abridge(guessed)}")
    if unmapped := [name for name, files in result.subjects.items() if not files]:
        out.line((f"Subjects that need their files in {result.subject_map}: {abridge(unmapped)}", "yellow"))
    if result.unselected:
        out.line(
            (f"No rule selects {counted(len(result.unselected), 'fact')}; the rule file has one to edit.", "yellow")
        )
    words = ["validate", result.dataset.path, "--repo", result.repo, "--rules", result.rule_file]
    out.line("Next: ", (f"audit {shlex.join(words)}", "cyan"))
