"""A validation in the formats that CI systems read. Each problem points at its line in the dataset."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from xml.etree import ElementTree

from auditor.core.facts import Record
from auditor.core.findings import Severity
from auditor.core.observations import CONFIRMED
from auditor.core.version import __version__
from auditor.report.escape import one_line, printable
from auditor.report.facts import comparison_text, place_text, summary_text
from auditor.results.base import to_plain
from auditor.results.findings import FindingReport, Location
from auditor.results.validate import FactReport, ValidateOutput

_LINK = re.compile(r"(?<!\\)(\\*)\]\(")


class Problem(NamedTuple):
    rule: str
    severity: Severity
    # The fact's id, or for a finding what it is about.
    name: str
    message: str
    path: str
    line: int
    waived: str | None


def _problem_of_fact(fact: FactReport) -> Problem:
    witnesses = [f"{place_text(witness)}  {witness.text}" for witness in fact.witnesses]
    lines = [
        f"{fact.id} is {fact.status}: {fact.claim}",
        comparison_text(fact),
        *witnesses,
        f"Next: {fact.advice}",
    ]
    message = "\n".join(map(one_line, lines))
    severity = Severity.INFO if fact.waived else Severity.ERROR
    return Problem(fact.status, severity, fact.id, message, *_place(fact), fact.waived or None)


def _problem_of_finding(finding: FindingReport) -> Problem:
    name = " ".join([finding.rule, *filter(None, [finding.field]), *finding.ids[:3]])
    return Problem(
        finding.rule,
        finding.severity,
        name,
        one_line(finding.message),
        *_place(finding),
        finding.waived or None,
    )


def _problems(result: ValidateOutput) -> Iterator[Problem]:
    yield from (_problem_of_fact(fact) for fact in result.facts if fact.status != CONFIRMED)
    yield from map(_problem_of_finding, result.findings)


def _place(entry: FactReport | FindingReport) -> tuple[str, int]:
    """CI systems match paths relative to the checkout, which is where the command runs."""
    location = entry.location or Location("")
    path, here = Path(location.path), Path.cwd()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix(), location.line or 1


def sarif(result: ValidateOutput) -> bytes:
    problems = list(_problems(result))
    rules = [{"id": rule} for rule in dict.fromkeys(problem.rule for problem in problems)]
    run = {
        "tool": {"driver": {"name": "auditor", "version": __version__, "rules": rules}},
        "results": [_sarif_result(problem) for problem in problems],
        "properties": {"commit": result.commit, "dataset": to_plain(result.dataset)},
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2).encode() + b"\n"


def _sarif_result(problem: Problem) -> Record:
    path = Path(problem.path)
    uri = path.as_uri() if path.is_absolute() else quote(problem.path, errors="replace")
    # In a SARIF message, `[text](target)` is a link and `{0}` is a placeholder.
    text = _LINK.sub(r"\1\1\\](", printable(problem.message)).replace("{", "{{").replace("}", "}}")
    return {
        "ruleId": problem.rule,
        "level": "note" if problem.severity == Severity.INFO else problem.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": problem.line}}}],
        "partialFingerprints": {"auditor/v1": f"{problem.rule}:{problem.name}"},
        **({"suppressions": [{"kind": "external", "justification": problem.waived}]} if problem.waived else {}),
    }


def junit(result: ValidateOutput) -> bytes:
    """One test case for each fact and each finding. Only what makes the command exit with 1 is a failure."""
    name = printable(result.dataset.path)
    suite = ElementTree.Element("testsuite", name=name)
    for fact in result.facts:
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=printable(fact.id))
        if fact.status != CONFIRMED:
            _describe_case(case, _problem_of_fact(fact))
    for problem in map(_problem_of_finding, result.findings):
        _describe_case(ElementTree.SubElement(suite, "testcase", classname=name, name=printable(problem.name)), problem)
    counts = {
        "tests": len(suite),
        "failures": len(suite.findall("*/failure")),
        "skipped": len(suite.findall("*/skipped")),
    }
    suite.attrib |= {key: str(count) for key, count in counts.items()} | {"errors": "0"}
    root = ElementTree.Element("testsuites", {**suite.attrib, "name": "audit validate"})
    root.append(suite)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _describe_case(case: ElementTree.Element, problem: Problem) -> None:
    message = printable(problem.message)
    case.attrib |= {"file": printable(problem.path), "line": str(problem.line)}
    if problem.waived:
        ElementTree.SubElement(case, "skipped", message=printable(f"waived: {problem.waived}"))
    elif problem.severity == Severity.ERROR:
        failure = ElementTree.SubElement(case, "failure", type=printable(problem.rule), message=message.split("\n")[0])
        failure.text = f"{printable(problem.path)}:{problem.line}: {message}"
    else:
        ElementTree.SubElement(case, "system-out").text = f"{problem.severity}: {message}"


def github(result: ValidateOutput) -> bytes:
    lines = [
        f"::{'notice' if each.severity == 'info' else each.severity} "
        f"file={_property(each.path)},line={each.line},title={_property(each.rule)}::{_data(each.message)}"
        for each in _problems(result)
    ]
    return "\n".join([*lines, summary_text(result), ""]).encode()


def _data(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


CI_FORMATS: dict[str, Callable[[ValidateOutput], bytes]] = {"sarif": sarif, "junit": junit, "github": github}
