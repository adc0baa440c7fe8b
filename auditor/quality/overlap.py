"""`overlap`: rows that are also, or nearly, in another dataset."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from auditor.answers.choice import answer_texts
from auditor.core.findings import Finding, Severity
from auditor.core.rows import Row, in_play
from auditor.datasets.dataset import Dataset
from auditor.datasets.table import Table
from auditor.quality.copies import Copy, Texts, find_copies
from auditor.quality.item_text import quoted
from auditor.results.findings import WitnessLine
from auditor.rules.builtin import finding

_ADVICE = "Take it out of one of the two, or report scores with and without the rows that overlap."

_Sides = tuple[Sequence[Texts], Sequence[Texts]]
_Map = Callable[[Callable[[_Sides], list[Copy]], Iterable[_Sides]], Iterator[list[Copy]]]


class _Other(NamedTuple):
    """As little of the other dataset as a finding needs, since a training set may be large."""

    table: Table
    ids: Sequence[str]
    texts: Sequence[Texts]

    @classmethod
    def of(cls, dataset: Dataset) -> "_Other":
        return cls(dataset.table, [fact.id for fact in dataset.rows], list(map(_texts, dataset.rows)))


def overlaps(dataset: Dataset, datasets: Iterable[Dataset], each: _Map = map) -> Iterator[Finding]:
    """Where `each` maps in workers, the search starts at once, and only reading the findings waits for it."""
    facts, others = in_play(dataset.rows), list(map(_Other.of, datasets))
    own = list(map(_texts, facts))
    searches = each(_search, [(own, other.texts) for other in others])
    return (
        _report(facts[row], twin, other, difference)
        for other, copies in zip(others, searches, strict=True)
        for row, twin, difference in copies
    )


def _texts(fact: Row) -> Texts:
    claim = fact.claim
    about = claim.context or " ".join(filter(None, (claim.subject, claim.repo, claim.rev)))
    return claim.text, claim.choices, about, tuple(answer_texts(fact))


def _search(sides: _Sides) -> list[Copy]:
    return find_copies(*sides)


def _report(fact: Row, twin: int, other: _Other, difference: str) -> Finding:
    path, line = other.table.place(twin)
    name, key = other.table.name, other.ids[twin]
    copy = finding(
        "overlap",
        f"{fact.id} is also in {name}, as {key}{difference and f', {difference}'}: {quoted(fact.claim.text)}",
        (fact.id,),
        field="question" if fact.key else "claim",
        witnesses=[WitnessLine(path, line or 1, quoted(other.texts[twin][0])[1:-1])],
        advice=_ADVICE,
        against=name,
        against_id=key,
        exact=not difference,
    )
    return replace(copy, severity=Severity.WARNING) if difference else copy
