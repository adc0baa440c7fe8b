"""`audit correct --review`: what needs a person, as a sheet that `--decisions` takes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.answers.base import show_answer
from auditor.answers.choice import letter
from auditor.core.rows import Record, Row
from auditor.datasets.dataset import Dataset
from auditor.datasets.plain_rows import GoldRows
from auditor.results.correct import CorrectOutput, ReviewSheet
from auditor.results.findings import FindingReport, WitnessLine
from auditor.results.validate import FactReport
from auditor.workflows.sheets import write_sheet

_DECIDED = ("id", "decision", "reason", "field")
_FOUND = ("problem", "why", "witnesses", "fingerprint")
# Why a row was not checked, where the cure is an option or a file, or the row has an error that says it all.
_NOT_FOR_A_REVIEWER = ("no-side-file", "no-database", "not-executed", "bad-sql")


class _Problem(NamedTuple):
    id: str
    name: str
    why: str
    witnesses: Sequence[WitnessLine] = ()


def write_review(path: Path, dataset: Dataset, result: CorrectOutput) -> ReviewSheet:
    """One row for each id, gravest first. The decision is left empty: a doubt is never written as a label."""
    facts = {fact.id: fact for fact in dataset.rows}
    problems: dict[str, list[_Problem]] = defaultdict(list)
    for problem in _problems(result):
        if problem.id in facts:
            problems[problem.id].append(problem)
    is_labelled = "truth" in dataset.columns
    # Relabelling leaves the claims' fingerprint as it is, so the sheet applies to the copy too.
    fingerprint = dataset.claim_fingerprint if is_labelled else dataset.fingerprint
    shown = {key: _shown(dataset, facts[key]) for key in problems}
    filled = [name for name in _shown(dataset, dataset.rows[0]) if any(row[name] for row in shown.values())]
    rows = [
        dict(zip(_DECIDED, (key, "", "", ""), strict=True))
        | {name: shown[key][name] for name in filled}
        | dict(zip(_FOUND, (*_found(own), fingerprint), strict=True))
        for key, own in problems.items()
    ]
    write_sheet(path, rows, (*_DECIDED, *_FOUND))
    return ReviewSheet(str(path), list(problems))


def _problems(result: CorrectOutput) -> Iterator[_Problem]:
    yield from (_of_fact(fact, fact.status) for fact in result.unsupported)
    for disputed in result.disagreements:
        second = disputed.second_reader
        yield _of_fact(disputed, "disputed", f"{second.reader} observed {second.observed} ({second.detail})")
    for fact in result.unaccepted or ():
        yield _of_fact(fact, "reading not accepted", f"read as {fact.reading.text}" if fact.reading else "")
    yield from (_of_fact(fact, fact.status) for fact in result.unverifiable)
    for cited in result.still_stale or ():
        yield _Problem(cited.id, "stale-reference", f"{cited.text} is {cited.status}")
    yield from (_Problem(key, "not-checked", "its references could not be read") for key in result.not_checked or ())
    for finding in result.findings:
        if _needs_a_person(finding):
            yield from (_Problem(key, finding.rule, finding.message, finding.witnesses or ()) for key in finding.ids)


def _needs_a_person(finding: FindingReport) -> bool:
    return finding.needs_decisions and (finding.details or {}).get("reason") not in _NOT_FOR_A_REVIEWER


def _of_fact(fact: FactReport, name: str, more: str = "") -> _Problem:
    detail = fact.detail or (f"looked for in {', '.join(fact.subjects)}" if fact.subjects else "")
    why = "; ".join(filter(None, (f"observed {fact.observed} ({fact.reason})", detail, more)))
    return _Problem(fact.id, name, why, fact.witnesses)


def _shown(dataset: Dataset, fact: Row) -> Record:
    """Enough of the row to decide on it."""
    if "truth" in dataset.columns:
        return {"claim": fact.claim.text, "label": show_answer(fact.label)}
    if isinstance(dataset, GoldRows):
        return {"question": fact.claim.text, "answer": dataset.gold(fact) or ""}
    return {
        "question": fact.claim.text,
        "choices": "\n".join(f"{letter(at)}. {text}" for at, text in enumerate(fact.claim.choices)),
        "answer": " or ".join(map(show_answer, fact.accepted or (fact.key.written if fact.key else ()))),
        "solution": (fact.key and fact.key.solution) or "",
        "context": fact.claim.context or "",
    }


def _found(problems: Sequence[_Problem]) -> tuple[str, str, str]:
    lines = (f"{it.path}:{it.line}  {it.text}".rstrip() for each in problems for it in each.witnesses)
    return (
        ", ".join(dict.fromkeys(each.name for each in problems)),
        "\n".join(dict.fromkeys(each.why for each in problems)),
        "\n".join(dict.fromkeys(lines)),
    )
