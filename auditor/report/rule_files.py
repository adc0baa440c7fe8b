"""Text for `audit rules`."""

from itertools import groupby

from auditor.core.errors import abridge, counted
from auditor.core.facts import Document
from auditor.report.terminal import Terminal


def render_rules(document: Document, out: Terminal) -> None:
    width = max(len(rule["name"]) for rule in document["rules"]) + 2
    for file, rules in groupby(document["rules"], key=lambda rule: rule["file"]):
        out.line((file, "bold"))
        for rule in rules:
            out.line(
                "  ", (rule["name"].ljust(width), "cyan"), f"{rule['severity'] or 'label':<9}", rule["description"]
            )
        out.line()


def render_cases(document: Document, out: Terminal) -> None:
    for case in document["cases"]:
        if case["problem"]:
            out.line(
                ("failed", "bold red"), f" {case['where']}: {case['rule']}, case {case['case']}: {case['problem']}"
            )
    if document["untested"]:
        out.line(("no cases", "yellow"), f": {abridge(document['untested'])}")
    summary = f"{counted(document['passed'], 'case')} passed, {document['failed']} failed"
    out.line((summary, "bold green" if document["ok"] else "bold red"))
