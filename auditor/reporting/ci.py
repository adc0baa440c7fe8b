"""A validation in the formats that CI systems read. Each problem points at its line in the dataset."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from xml.etree import ElementTree

from auditor.core.findings import Severity
from auditor.core.observations import CONFIRMED, MISLABELED, STATUSES, Status
from auditor.core.rows import Record
from auditor.core.version import __version__
from auditor.reporting.builders.common import place_text
from auditor.reporting.builders.facts import comparison_text, interpretation_text
from auditor.reporting.builders.validate import summary_text
from auditor.reporting.escape import one_line, printable
from auditor.results.base import to_plain
from auditor.results.findings import FindingReport, Location, WitnessLine
from auditor.results.validate import FactReport, ValidateOutput
from auditor.subjects.clones import is_repository
from auditor.subjects.repository import enclosing_repository

_LINK = re.compile(r"(?<!\\)(\\*)\]\(")
# GitHub shows this many results of a run, and refuses a file with over 25,000.
_MOST_RESULTS = 5000
_LONGEST_DESCRIPTION = 1000
_STATUS_DESCRIPTIONS: dict[str, str] = {
    Status.MISLABELED: "The source contradicts a fact's label.",
    Status.UNSUPPORTED: "Nothing bears out a sentence's label, and nothing proves it wrong.",
    Status.AMBIGUOUS: "Careful readers could label a fact differently, so neither true nor false is safe.",
    Status.UNVERIFIABLE: "The source could not settle a fact.",
}


class Problem(NamedTuple):
    rule: str
    severity: Severity
    # The fact's id, or for a finding what it is about.
    name: str
    message: str
    path: str
    line: int
    waived: str | None


def _witness_texts(witnesses: Iterable[WitnessLine]) -> list[str]:
    return [f"{place_text(witness)}  {witness.text}" for witness in witnesses]


def _problem_of_fact(fact: FactReport) -> Problem:
    lines = [
        f"{fact.id} is {fact.status}: {fact.claim}",
        comparison_text(fact),
        *interpretation_text(fact),
        *_witness_texts(fact.witnesses),
        f"Next: {fact.advice}",
    ]
    message = "\n".join(map(one_line, lines))
    severity = Severity.INFO if fact.waived else Severity.ERROR
    return Problem(fact.status, severity, fact.id, message, *_place(fact), fact.waived or None)


def _problem_of_finding(finding: FindingReport) -> Problem:
    name = " ".join([finding.rule, *filter(None, [finding.field]), *finding.ids[:3]])
    lines = [finding.message, *_witness_texts(finding.witnesses or ())]
    lines += [f"Next: {finding.advice}"] if finding.advice else []
    return Problem(
        finding.rule,
        finding.severity,
        name,
        "\n".join(map(one_line, lines)),
        *_place(finding),
        finding.waived or None,
    )


def _open_problems(result: ValidateOutput) -> list[Problem]:
    """Gravest first, since GitHub shows only the first ones. It takes no notice of a suppression."""
    facts = sorted((fact for fact in result.facts if fact.is_problem), key=lambda fact: STATUSES.index(fact.status))
    findings = [_problem_of_finding(finding) for finding in result.findings if not finding.waived]
    contradictions = sum(fact.status == MISLABELED for fact in facts)
    ordered = [
        *map(_problem_of_fact, facts[:contradictions]),
        *findings,
        *map(_problem_of_fact, facts[contradictions:]),
    ]
    return sorted(ordered, key=lambda problem: list(Severity).index(problem.severity))


def _place(entry: FactReport | FindingReport) -> tuple[str, int]:
    location = entry.location or Location("")
    return _from_the_top(location.path, Path.cwd()), location.line or 1


@lru_cache(maxsize=1024)
def _from_the_top(name: str, here: Path) -> str:
    """CI systems match paths from the top of the checkout, wherever the command runs."""
    path = (here / name).parent.resolve() / Path(name).name
    tops = (top for top in map(enclosing_repository, (here, path.parent)) if is_repository(top))
    top = next((top for top in (*tops, here) if path.is_relative_to(top)), None)
    return (path.relative_to(top) if top else path).as_posix()


def sarif(result: ValidateOutput) -> bytes:
    problems = _open_problems(result)
    shown, repeats = problems[:_MOST_RESULTS], Counter[tuple[str, str]]()
    descriptions = {**result.descriptions, **_STATUS_DESCRIPTIONS}
    rules = [_sarif_rule(rule, descriptions.get(rule, rule)) for rule in dict.fromkeys(each.rule for each in shown)]
    results = []
    for problem in shown:
        repeats[problem.rule, problem.name] += 1
        results.append(_sarif_result(problem, repeats[problem.rule, problem.name]))
    waived = [fact.id for fact in result.facts if fact.waived] + [each.rule for each in result.findings if each.waived]
    run: Record = {
        "tool": {"driver": {"name": "auditor", "version": __version__, "rules": rules}},
        "results": results,
        "properties": {"commit": result.commit, "dataset": to_plain(result.dataset), "waived": waived},
    }
    if len(problems) > len(shown):
        note = {"level": "warning", "message": {"text": _left_out(len(problems))}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [note]}]
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2).encode() + b"\n"


def _left_out(total: int) -> str:
    return f"{total - _MOST_RESULTS:,} of {total:,} problems are left out; --format json lists them all."


def _sarif_rule(rule: str, description: str) -> Record:
    text = _sarif_text(one_line(description))[:_LONGEST_DESCRIPTION]
    return {
        "id": rule,
        "shortDescription": {"text": text.partition(". ")[0]},
        "fullDescription": {"text": text},
        "help": {"text": f"{text} Mend the dataset, or waive this with a reason in a rule file."},
    }


def _sarif_result(problem: Problem, repeat: int) -> Record:
    path, identity = Path(problem.path), f"{problem.rule}:{problem.name}"
    uri = path.as_uri() if path.is_absolute() else quote(problem.path, errors="replace")
    region = {"startLine": problem.line}
    # GitHub follows an alert by this key alone. Made from the id, it survives a move to another line.
    line_hash = f"{hashlib.sha256(printable(identity).encode()).hexdigest()[:16]}:{repeat}"
    return {
        "ruleId": problem.rule,
        "level": "note" if problem.severity == Severity.INFO else problem.severity,
        "message": {"text": _sarif_text(problem.message)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "partialFingerprints": {"auditor/v1": identity, "primaryLocationLineHash": line_hash},
    }


def _sarif_text(text: str) -> str:
    """In a SARIF message, `[text](target)` is a link and `{0}` is a placeholder."""
    return _LINK.sub(r"\1\1\\](", printable(text)).replace("{", "{{").replace("}", "}}")


def junit(result: ValidateOutput) -> bytes:
    """A test case for each fact and each finding. Only what makes the command exit with 1 is a failure."""
    name = printable(result.dataset.path)
    suite = ElementTree.Element("testsuite", name=name)
    for fact in result.facts:
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=printable(fact.id))
        if fact.status != CONFIRMED:
            _describe_case(case, _problem_of_fact(fact))
    for problem in map(_problem_of_finding, result.findings):
        _describe_case(ElementTree.SubElement(suite, "testcase", classname=name, name=printable(problem.name)), problem)
    if not len(suite):  # Jenkins fails a report that has no test case.
        ElementTree.SubElement(suite, "testcase", classname=name, name="no findings")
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
    problems = _open_problems(result)
    lines = [
        f"::{'notice' if each.severity == 'info' else each.severity} "
        f"file={_property(each.path)},line={each.line},title={_property(each.rule)}::{_data(each.message)}"
        for each in problems[:_MOST_RESULTS]
    ]
    lines += [_left_out(len(problems))] if len(problems) > _MOST_RESULTS else []
    return "\n".join([*lines, summary_text(result), ""]).encode()


def _data(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


CI_FORMATS: dict[str, Callable[[ValidateOutput], bytes]] = {"sarif": sarif, "junit": junit, "github": github}
