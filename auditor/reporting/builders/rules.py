"""`audit rules` and `audit init`."""

import shlex
from collections.abc import Iterator

from auditor.core.errors import abridge, counted
from auditor.reporting.blocks import (
    Block,
    Conclusion,
    Detail,
    Entries,
    Entry,
    Headline,
    Paragraph,
    Report,
    grouped,
    table,
)
from auditor.reporting.build import builder
from auditor.results.rules import InitOutput, RulesListOutput, RulesTestOutput, RuleSummary


@builder.register
def rule_list(result: RulesListOutput) -> Report:
    files = grouped((rule.file, [rule.name, _gives(rule), rule.description]) for rule in result.rules)
    functions = [[f"{each.name}({', '.join(each.arguments)})", each.description] for each in result.functions]
    blocks = [
        Detail([Headline(f"{counted(len(result.rules), 'rule')}.")]),
        table(["pack", "description"], [list(each) for each in result.pack_descriptions.items()], 2, "packs"),
        *(table(["rule", "gives", "description"], rows, 3, file) for file, rows in files.items()),
        table(["function", "description"], functions, 2, "functions"),
    ]
    return Report("Rules", blocks)


def _gives(rule: RuleSummary) -> str:
    return f"{rule.severity} {rule.reported_as}" if rule.reported_as else rule.severity or "label"


@builder.register
def rule_cases(result: RulesTestOutput) -> Report:
    failed, passed = list[Entry](), list[Entry]()
    for case in result.cases:
        text, form = f"{case.rule}, case {case.case}", "{status} {name}: {text}"
        if case.problem:
            failed.append(Entry("failed", "bad", case.where, f"{text}: {case.problem}", form=form))
        else:
            passed.append(Entry("passed", "good", case.where, text, form=form))
    blocks = [
        Entries(failed, "Cases", others=passed, others_title=f"{counted(len(passed), 'case')} that passed"),
        Conclusion(f"no cases: {abridge(result.untested)}", "warn") if result.untested else None,
        Headline(f"{counted(result.passed, 'case')} passed, {result.failed} failed", "good" if result.ok else "bad"),
    ]
    return Report("Rule tests", blocks)


@builder.register
def starter(result: InitOutput) -> Report:
    return Report("Starter rules", _starter(result), result.dataset.path)


def _starter(result: InitOutput) -> Iterator[Block]:
    yield Headline(f"Wrote {' and '.join(filter(None, (result.rule_file, result.subject_map)))}.")
    if result.fields:
        yield Paragraph(
            "Columns, to check: " + ", ".join(f"{name} -> {field}" for name, field in result.fields.items())
        )
    if guessed := [name for name, files in result.subjects.items() if files]:
        yield Paragraph(f"Subjects matched by name, to check: {abridge(guessed)}")
    if unmapped := [name for name, files in result.subjects.items() if not files]:
        yield Paragraph(f"Subjects that need their files in {result.subject_map}: {abridge(unmapped)}", "warn")
    if result.unselected:
        unselected = counted(len(result.unselected), "fact")
        yield Paragraph(f"No rule selects {unselected}; the rule file has one to edit.", "warn")
    words = [
        "validate",
        result.dataset.path,
        *(["--repo", result.repo] if result.repo else ()),
        "--rules",
        result.rule_file,
    ]
    yield Paragraph(f"Next: audit {shlex.join(words)}")
