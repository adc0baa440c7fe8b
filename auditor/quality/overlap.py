"""`overlap`: rows that are also, or nearly, in another dataset."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from auditor.answers.choice import answer_texts
from auditor.core.facts import Fact, in_play
from auditor.core.findings import Finding, Severity
from auditor.datasets.dataset import Dataset
from auditor.quality.copies import Copy, Texts, find_copies
from auditor.quality.item_text import quoted
from auditor.results.findings import WitnessLine
from auditor.rules.builtin import finding

_ADVICE = "Take it out of one of the two, or report scores with and without the rows that overlap."

_Sides = tuple[Sequence[Texts], Sequence[Texts]]
_Map = Callable[[Callable[[_Sides], list[Copy]], Iterable[_Sides]], Iterator[list[Copy]]]


def overlaps(dataset: Dataset, others: Sequence[Dataset], each: _Map = map) -> Iterator[Finding]:
    """Where `each` maps in workers, the search starts at once, and only reading the findings waits for it."""
    facts = in_play(dataset.facts)
    own = list(map(_texts, facts))
    searches = each(_search, [(own, list(map(_texts, other.facts))) for other in others])
    return (
        _report(facts[row], other.facts[twin], other, difference)
        for other, copies in zip(others, searches, strict=True)
        for row, twin, difference in copies
    )


def _texts(fact: Fact) -> Texts:
    claim = fact.claim
    about = claim.context or " ".join(filter(None, (claim.subject, claim.repo, claim.rev)))
    return claim.text, claim.choices, about, answer_texts(fact)


def _search(sides: _Sides) -> list[Copy]:
    return find_copies(*sides)


def _report(fact: Fact, twin: Fact, other: Dataset, difference: str) -> Finding:
    path, line = other.table.place(twin.row)
    copy = finding(
        "overlap",
        f"{fact.id} is also in {other.name}, as {twin.id}{difference and f', {difference}'}: {quoted(fact.claim.text)}",
        (fact.id,),
        field="question" if fact.key else "claim",
        witnesses=[WitnessLine(path, line or 1, quoted(twin.claim.text)[1:-1])],
        advice=_ADVICE,
        against=other.name,
        against_id=twin.id,
        exact=not difference,
    )
    return replace(copy, severity=Severity.WARNING) if difference else copy
