"""`audit validate`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from auditor.answers.boolean import BOOLEAN
from auditor.core.errors import abridge, counted
from auditor.core.findings import Severity
from auditor.core.observations import (
    AMBIGUOUS,
    CONFIRMED,
    MISLABELED,
    OUTCOMES,
    STATUSES,
    UNSUPPORTED,
    UNVERIFIABLE,
    status_of,
)
from auditor.reporting.blocks import (
    NAME_ONLY,
    Block,
    Blocks,
    Cell,
    Conclusion,
    Detail,
    Entries,
    Entry,
    Headline,
    Notice,
    Paragraph,
    Report,
    StackedBar,
    grouped,
    table,
)
from auditor.reporting.build import builder
from auditor.reporting.builders import references
from auditor.reporting.builders.common import (
    WAIVED,
    advice,
    dataset_identity,
    finding_entry,
    findings_by_rule,
    first_of,
    some_of_each_rule,
    source,
)
from auditor.reporting.builders.facts import fact_entry, interpretation_text, shown_status, tone_of
from auditor.reporting.builders.review import Desk, NamedItems
from auditor.reporting.figures import matrix_cell
from auditor.results.validate import Category, Cause, FactReport, ValidateOutput

# Highlighting takes half the time that a page does, so in larger datasets confirmed facts go without.
_MOST_FULLY_HIGHLIGHTED = 1000
# More facts than this, left open by one cause, are told as a group in text.
_MOST_OF_A_CAUSE = 3
_FEWEST_TO_TABULATE = 11
# The order in which a reader should meet facts and findings.
_ORDER = (MISLABELED, Severity.ERROR, UNSUPPORTED, AMBIGUOUS, UNVERIFIABLE, Severity.WARNING, Severity.INFO)
_MEANINGS = {
    MISLABELED: "The source contradicts the label of {}.",
    UNSUPPORTED: "Nothing bears out the label of {}, and nothing proves it wrong.",
    AMBIGUOUS: "Careful readers could differ on {}.",
    UNVERIFIABLE: "The source could not settle {}.",
    WAIVED: "A rule file waives {}, which the source does not confirm.",
}


@builder.register
def validation(result: ValidateOutput) -> Report:
    identity = {
        **dataset_identity(result.dataset),
        "Commit": result.commit,
        "Read from": _uncommitted(result),
        "Rules": f"{' + '.join(result.rules.files)} ({result.rules.hash})",
    }
    return Report("Validation", _blocks(result), result.dataset.path, identity)


def summary_text(result: ValidateOutput) -> str:
    count, summary = result.dataset.count, result.summary
    counts = {**{str(status): summary.count(status) for status in STATUSES}, "waived": summary.waived}
    parts = [f"{number} {key}" for key, number in counts.items() if number or key == CONFIRMED]
    head = f"{counted(count, 'fact')}: {', '.join(parts)}" if result.facts else counted(count, result.noun or "row")
    errors, warnings = (len(result.findings_of(severity)) for severity in (Severity.ERROR, Severity.WARNING))
    return f"{head}; {counted(errors, 'error')}, {counted(warnings, 'warning')}"


def _blocks(result: ValidateOutput) -> Blocks:
    yield Detail(_everything(result), _the_gravest(result))
    yield _observations(result.categories)
    yield Detail(_fates(result.facts))
    yield from references.coverage(result)
    yield Paragraph(f"Read as {result.layout}.") if result.layout else None
    yield Detail(map(Notice, result.notes or ()), map(Paragraph, result.notes or ()))
    yield Headline(summary_text(result), "good" if result.ok else "bad")
    where = f"commit {result.commit[:12]}" if result.commit else _uncommitted(result)
    encoding = result.dataset.encoding and f"read as {result.dataset.encoding}"
    parts = [f"fingerprint {result.dataset.fingerprint}", where, f"rules {' + '.join(result.rules.files)}", encoding]
    yield Detail((), [Paragraph(", ".join(str(part) for part in parts if part))])


def _uncommitted(result: ValidateOutput) -> str:
    return "staged files" if result.staged else "work tree" if result.worktree else ""


def _everything(result: ValidateOutput) -> Blocks:
    """One list that a search covers, and what it comes to."""
    by_status: dict[str, list[FactReport]] = {status: [] for status in (*STATUSES, WAIVED)}
    for fact in result.facts:
        by_status[shown_status(fact)].append(fact)
    for status, sentence in _MEANINGS.items():
        if by_status[status]:
            yield Conclusion(sentence.format(abridge([fact.id for fact in by_status[status]])))
    for (severity, rule), own in findings_by_rule(each for each in result.findings if not each.waived).items():
        more = f"; and {len(own) - 1} more of this rule" if len(own) > 1 else ""
        yield (
            Conclusion(f"{severity.capitalize()}, {rule}: {own[0].message}{more}.")
            if severity != Severity.INFO
            else None
        )
    if result.facts:
        yield StackedBar([(status, len(own), tone_of(status)) for status, own in by_status.items() if own])
    yield _causes(result.causes)
    confirmed, few = by_status.pop(CONFIRMED), len(result.facts) <= _MOST_FULLY_HIGHLIGHTED
    desk = Desk(result.dataset, result.correct_with)
    named = NamedItems(desk, result.facts, result.findings, result.rows or ())
    problems = [named.of_fact(fact_entry(fact), fact) for own in by_status.values() for fact in own]
    problems += (named.of_finding(finding_entry(each), each) for each in result.findings)
    problems.sort(key=lambda each: len(_ORDER) if each.status == WAIVED else _ORDER.index(each.status))
    others, title = (fact_entry(fact, few) for fact in confirmed), counted(len(confirmed), "confirmed fact")
    yield desk.decisions()
    yield Entries(problems, "Findings" if problems else "Facts", others=others, others_title=title)


def _the_gravest(result: ValidateOutput) -> Blocks:
    """Each contradiction is told in full. So is any other problem, unless many facts have the same cause."""
    problems = [fact for fact in result.facts if fact.status != CONFIRMED]
    sizes = Counter(map(_cause, problems))
    single, groups = [], defaultdict(list)
    for fact in sorted(problems, key=lambda fact: (bool(fact.waived), STATUSES.index(fact.status))):
        if shown_status(fact) in (MISLABELED, UNSUPPORTED) or sizes[_cause(fact)] <= _MOST_OF_A_CAUSE:
            single.append(fact)
        else:
            groups[_cause(fact)].append(fact)
    yield from first_of(single, fact_entry, "facts", spaced=True)
    yield Entries((_group(*cause, own) for cause, own in groups.items()), spaced=True)
    # A wrong reading can confirm a wrong label, so these are shown too.
    by_readings = [fact for fact in result.facts if fact.reading and fact.status == CONFIRMED]
    yield from first_of(by_readings, fact_entry, "facts", spaced=True)
    yield from some_of_each_rule(result.findings, with_places=bool(result.noun))


def _cause(fact: FactReport) -> tuple[str, str]:
    return shown_status(fact), fact.waived or fact.reason


def _group(status: str, cause: str, facts: Sequence[FactReport]) -> Entry:
    examples = (
        Entry(
            status,
            "plain",
            fact.id,
            fact.claim,
            [*map(Paragraph, interpretation_text(fact)), source(fact.witnesses[:1])],
            place=fact.detail or "",
            form=NAME_ONLY,
        )
        for fact in facts[:_MOST_OF_A_CAUSE]
    )
    body = [Entries(examples), None if facts[0].waived else advice(facts[0].advice, None)]
    text = f"({cause}): {abridge([fact.id for fact in facts])}"
    return Entry(status, tone_of(status), counted(len(facts), "fact"), text, body, form="{status} {name} {text}")


def _causes(causes: Sequence[Cause]) -> Block | None:
    """A short list shows its causes by itself."""
    rows = ([Cell(one.status, tone_of(one.status)), one.reason, abridge(one.ids, 6), len(one.ids)] for one in causes)
    many = sum(len(one.ids) for one in causes) >= _FEWEST_TO_TABULATE
    return table(["status", "cause", "ids", "facts"], rows, 3, "Problems by cause") if many else None


def _observations(categories: Sequence[Category]) -> Block | None:
    rows = (
        [
            each.kind or "(none)",
            BOOLEAN.show(each.label),
            *(
                matrix_cell(each.observed[seen], sum(each.observed.values()), status_of(each.label, seen) == CONFIRMED)
                for seen in OUTCOMES
            ),
        ]
        for each in categories
    )
    return table(["category", "label", *OUTCOMES], rows, 2, "Label against observation")


def _fates(facts: Iterable[FactReport]) -> Blocks:
    fates = grouped((fact.history.fate, fact.id) for fact in facts if fact.history)
    rows = ([fate, abridge(ids, 6), len(ids)] for fate, ids in fates.items())
    note = "Claims about the past that once held, by what has become of them at the audited commit."
    yield table(["now", "ids", "facts"], rows, 2, "Now against past", note)
