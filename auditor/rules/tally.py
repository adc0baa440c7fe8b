"""What one rule made of a dataset's rows: its counts, and the findings that follow from them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from string import digits
from typing import Any

from auditor.core.errors import AuditError, abridge, counted
from auditor.core.findings import Finding
from auditor.core.rows import Row
from auditor.datasets.dataset import Dataset
from auditor.results.code import Coverage, Unchecked
from auditor.rules.builtin import finding
from auditor.rules.compiled import CompiledRule
from auditor.rules.mistakes import unused_rule

_MOST_REMEMBERED = 10_000


@dataclass(eq=False)
class Tally:
    rule: CompiledRule
    findings: list[Finding] = field(default_factory=list)
    passed: int = 0
    failed: int = 0
    # The ids of the rows, by reason and detail.
    unchecked: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))
    # The first thing that had no value, with its line and the nearest real field.
    mistake: str = ""
    strays: dict[str, bool] = field(default_factory=dict)
    groups: dict[tuple[str | None, ...], list[Row]] = field(default_factory=lambda: defaultdict(list))


class Memo:
    """Rules that read only a few plain fields need no second look at a row that is like one with no fault."""

    def __init__(self, tallies: Sequence[Tally], fields: Mapping[str, Callable[[Row], Any]]) -> None:
        names = {name for each in tallies for name in each.rule.deciding_fields or ()}
        self._tallies, self._readers = tallies, [read for name, read in fields.items() if name in names]
        # For each set of values: whether each rule passed, as opposed to not applying; and how many more rows had them.
        self._passes: dict[str, list[int]] = {}
        self._recalled: Counter[str] = Counter()
        self._values, self._before = "", self._counts()

    def recalls(self, fact: Row) -> bool:
        self._values = repr([read(fact) for read in self._readers])
        if self._values not in self._passes:
            return False
        self._recalled[self._values] += 1
        return True

    def learn(self) -> None:
        """From the row that was just not recalled, and has been judged."""
        before, self._before = self._before, self._counts()
        if self._before[1] == before[1] and len(self._passes) < _MOST_REMEMBERED:
            self._passes[self._values] = [new - old for new, old in zip(self._before[0], before[0], strict=True)]

    def settle(self) -> None:
        for values, count in self._recalled.items():
            for tally, passes in zip(self._tallies, self._passes[values], strict=True):
                tally.passed += passes * count

    def _counts(self) -> tuple[list[int], int]:
        troubles = sum(each.failed + sum(map(len, each.unchecked.values())) for each in self._tallies)
        return [each.passed for each in self._tallies], troubles


def coverage_of(tally: Tally) -> Coverage:
    causes = [Unchecked(reason, detail, ids) for (reason, detail), ids in tally.unchecked.items()]
    loaded, count = tally.rule.loaded, sum(len(each.ids) for each in causes)
    return Coverage(loaded.name, tally.passed, tally.failed, count, causes, loaded.rule.note)


def doubts(tally: Tally, dataset: Dataset) -> Iterator[Finding]:
    """A misspelt field would otherwise pass every row in silence. Packs serve many datasets, so they are exempt."""
    loaded, judged = tally.rule.loaded, tally.passed + tally.failed
    if loaded.file.is_pack:
        return
    if loaded.is_foreign and tally.mistake and not judged:
        raise AuditError(tally.mistake)
    columns = [*dataset.columns, *dataset.table.columns]
    # has() hides a misspelt field from evaluation. One that is like no column may be for other datasets.
    named = (
        str(path[1])
        for each in tally.rule.expressions
        for path in each.paths.values()
        if path[:1] == ("row",) and path[1:]
    )
    slips = [name for name in named if name not in dataset.table.columns and _is_a_slip(name, dataset.table.columns)]
    asked = tally.strays.items()
    strays = [*(name for name, alone in asked if alone or not loaded.is_foreign or _is_a_slip(name, columns)), *slips]
    if strays or not (judged or tally.unchecked):
        unused = unused_rule(loaded, strays, columns)
        if strays and loaded.is_foreign:
            raise AuditError(unused.message)
        yield unused


def _is_a_slip(name: str, columns: Sequence[str]) -> bool:
    from rapidfuzz.distance import OSA

    # `choice3` beside `choice2` is no slip.
    alike = (each for each in map(str, columns) if each.rstrip(digits) != name.rstrip(digits))
    return any(OSA.distance(name.casefold(), each.casefold()) <= min(len(name) // 4, 2) for each in alike)


def not_checked(tallies: Sequence[Tally]) -> Iterator[Finding]:
    """One for each reason, so that CI shows what a clean result leaves out."""
    by_reason: dict[str, list[tuple[str, str, list[str]]]] = defaultdict(list)
    for tally in tallies:
        for (reason, detail), ids in tally.unchecked.items():
            by_reason[reason].append((tally.rule.loaded.name, detail, ids))
    for reason, causes in by_reason.items():
        rules = list(dict.fromkeys(rule for rule, _, _ in causes))
        details = list(dict.fromkeys(detail for _, detail, _ in causes))
        named = tuple(dict.fromkeys(key for *_, ids in causes for key in ids))
        others = f" (and {len(details) - 1} more like it)" if details[1:] else ""
        message = f"{counted(len(named), 'row')} not checked for {abridge(rules)}: {details[0]}{others}"
        yield finding("not-checked", message, named, reason=reason)
