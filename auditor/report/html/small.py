"""Sections for the commands with little to show: fingerprint, diff, generate, rules and probe."""

from auditor.core.errors import abridge, counted
from auditor.core.facts import Document
from auditor.report.html import blocks as html
from auditor.report.html import identity
from auditor.report.html.blocks import Cell, Entry, Section
from auditor.report.html.facts import finding_entry

fingerprint, diff = identity.fingerprint, identity.diff

_CHECKS = {True: Cell("ok", "good"), False: Cell("failed", "bad"), None: Cell("note", "warn")}


def generated(document: Document) -> Section:
    dataset, dropped = document["dataset"], document["dropped"]
    findings = list(map(finding_entry, document["findings"]))
    return Section(
        "Generated dataset",
        f"{counted(dataset['count'], 'claim')} written.",
        "warn" if findings else "plain",
        points=[each.text for each in findings],
        blocks=[
            *html.titled("Categories", html.table(["category", "claims"], document["kinds"].items())),
            *html.titled("Dropped proposals", html.table(["reason", "count"], dropped.items()) if dropped else None),
            *html.titled("Findings", html.entries(findings)),
            *html.titled("Recipe", html.Pairs({key: _listed(value) for key, value in document["generator"].items()})),
        ],
        subject=dataset["path"],
        identity={**html.dataset_identity(dataset), "Commit": document["commit"]},
    )


def rule_list(document: Document) -> Section:
    rules = [
        Entry(rule["severity"] or "label", "plain", rule["name"], rule["description"], [], [], file, file)
        for rule in document["rules"]
        for file in [rule["file"]]
    ]
    return Section("Rules", f"{counted(len(rules), 'rule')}.", blocks=[html.Entries(rules)])


def rule_cases(document: Document) -> Section:
    cases = [
        Entry("passed", "good", case["rule"], case["case"], footer=case["where"])
        if case["passed"]
        else Entry("failed", "bad", case["rule"], case["case"], [case["problem"]], footer=case["where"])
        for case in sorted(document["cases"], key=lambda case: case["passed"])
    ]
    return Section(
        "Rule tests",
        f"{counted(document['passed'], 'case')} passed, {document['failed']} failed.",
        "good" if document["ok"] else "bad",
        points=[f"Rules with no cases: {abridge(document['untested'])}."] if document["untested"] else [],
        blocks=html.titled("Cases", html.entries(cases)),
    )


def probe(document: Document) -> Section:
    models = document["models"]
    checks = [(model["model"], check) for model in models for check in model["checks"]]
    groups: dict[str, list[list[Cell]]] = {}
    for name, check in checks:
        groups.setdefault(name, []).append([Cell(check["name"]), _CHECKS[check["ok"]], Cell(check["message"])])
    return Section(
        "Probe",
        f"{sum(model['ok'] for model in models)} of {counted(len(models), 'model')} passed every check.",
        "good" if document["ok"] else "bad",
        points=[f"{name}, {check['name']}: {check['message']}" for name, check in checks if check["ok"] is False],
        blocks=[html.Table(["check", "result", "detail"], groups, text_columns=3)],
        identity={"Endpoint": document["settings"]["base_url"]},
    )


def _listed(value: object) -> object:
    return ", ".join(map(str, value)) if isinstance(value, list) else value
