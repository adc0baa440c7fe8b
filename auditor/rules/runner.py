"""Runs the rules that assert expressions, on every row or group of a dataset."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from auditor.core.errors import abridge
from auditor.core.findings import Finding, Fix, Severity, fault
from auditor.core.observations import Unknowable, Witness
from auditor.core.rows import Row
from auditor.datasets.dataset import Dataset
from auditor.datasets.fields import cell_text
from auditor.datasets.formats.nested import Origin, origins
from auditor.results.code import Coverage
from auditor.rules.background import Background
from auditor.rules.compiled import CompiledRule, Condition
from auditor.rules.expressions import VARIABLES, CannotEvaluate, Evaluator, Expression, Runaway
from auditor.rules.functions import Functions, Subjects
from auditor.rules.loader import LoadedRule
from auditor.rules.mistakes import cause_of, refuse_text_as_number, values_behind
from auditor.rules.side_files import SideFiles
from auditor.rules.tally import Memo, Tally, coverage_of, doubts, not_checked
from auditor.rules.variables import FEW_VALUED, Current, item_fields, scope_of
from auditor.rules.watchdog import Watchdog, watched

Progress = Callable[[int, int], None]

_GRAVEST_FIRST = list(Severity)
_ROWS_A_TICK = 1000


@dataclass
class Remarks:
    """A subject through which functions add to the report, besides their faults."""

    # Sentences that say what was not checked.
    notes: dict[str, None] = field(default_factory=dict)
    # What was read, under a name that the report knows.
    lists: dict[str, list[Any]] = field(default_factory=dict)


class RulesRun(NamedTuple):
    findings: list[Finding]
    # For each rule that is about single rows, and applied to some.
    coverage: list[Coverage]
    remarks: Remarks
    # The functions that the rules name.
    called: set[str]

    @property
    def unchecked(self) -> list[str]:
        """The ids of the rows on which some rule could not be evaluated."""
        return list(dict.fromkeys(key for each in self.coverage for cause in each.unchecked for key in cause.ids))


def check_rules(rules: Iterable[LoadedRule], side_files: Sequence[str]) -> None:
    """Raises AuditError for a mistake that shows without any data."""
    expressions = [each for loaded in rules if loaded.rule.computes for each in CompiledRule(loaded).expressions]
    if expressions:
        Evaluator(expressions, [*VARIABLES, *side_files], Functions(Subjects()))


def run_rules(
    rules: Iterable[LoadedRule], subjects: Subjects, progress: Progress | None = None, is_case: bool = False
) -> RulesRun:
    """`subjects` holds the Dataset and its SideFiles. A user's rule that fits no row is refused, but for a case."""
    computing = [CompiledRule(loaded) for loaded in rules if loaded.rule.computes]
    ours, foreign = ([each for each in computing if each.loaded.is_foreign is wanted] for wanted in (False, True))
    remarks = Remarks()
    subjects.add(remarks)
    tallies = _Runner(ours, subjects, None).run(progress) if ours else []
    if all(".csv" in part.suffixes for part in subjects[Dataset].table.parts.values()):
        for expression in (each for rule in foreign for each in rule.expressions):
            refuse_text_as_number(expression)
    if foreign:
        more, remarks = watched(lambda watchdog: (_Runner(foreign, subjects, watchdog).run(None), subjects[Remarks]))
        tallies = [*more, *tallies]
    findings = [each for tally in tallies for each in tally.findings]
    if not is_case:
        findings += (each for tally in tallies for each in doubts(tally, subjects[Dataset]))
    coverage = [coverage_of(each) for each in tallies if is_case or not each.rule.group_by]
    applied = [each for each in coverage if each.passed or each.failed or each.not_checked]
    notes = {each.rule.loaded.rule.note: None for each in tallies if each.passed or each.failed or each.unchecked}
    remarks.notes = {note: None for note in (*notes, *remarks.notes) if note}
    return RulesRun(
        [*findings, *not_checked(tallies)],
        applied,
        remarks,
        {name for rule in computing for each in rule.expressions for name in each.calls},
    )


class _Runner:
    def __init__(self, rules: Sequence[CompiledRule], subjects: Subjects, watchdog: Watchdog | None) -> None:
        self._dataset, side_files = subjects[Dataset], subjects[SideFiles]
        self._tallies = [Tally(rule) for rule in rules]
        self._current, self._background = Current(self._dataset), subjects[Background]
        self._rehearsed: set[CompiledRule] = set()
        subjects.add(self._current)
        self._functions = Functions(subjects, watchdog)
        expressions = [each for rule in rules for each in rule.expressions]
        self._evaluator = Evaluator(expressions, [*VARIABLES, *side_files.names], self._functions, watchdog)
        self._evaluator.read_side_files(side_files.value)
        self._listed: tuple[object, str, Any] = (None, "", None)
        self._all_fields = item_fields(self._dataset)
        read = None if "items" in self._evaluator.reads else self._evaluator.reads.get("item", set())
        self._fields = {name: each for name, each in self._all_fields.items() if read is None or name in read}

    def run(self, progress: Progress | None) -> list[Tally]:
        with closing(self._background):
            return self._run(progress)

    def _run(self, progress: Progress | None) -> list[Tally]:
        facts, table = self._dataset.rows, self._dataset.table
        by_row = [each for each in self._tallies if each.rule.when or each.rule.groups_rows or not each.rule.group_by]
        fields = {each.rule: each.rule.deciding_fields for each in by_row}
        alike = [each for each in by_row if (own := fields[each.rule]) is not None and own <= FEW_VALUED]
        others, memo = [each for each in by_row if each not in alike], Memo(alike, self._all_fields)
        for fact, origin in zip(facts, origins(table), strict=True) if by_row else ():
            if progress and (others or fact.position % _ROWS_A_TICK == 0):
                progress(fact.position, len(facts))
            is_known = memo.recalls(fact)
            if others or not is_known:
                self._evaluator.bind(**scope_of(fact, origin, self._fields))
                self._current.rows = (fact,)
                for tally in others if is_known else by_row:
                    self._try(self._on_row, tally)
                    if self._background.was_asked:
                        self._rehearse(tally.rule, fact, origin)
            if not is_known:
                memo.learn()
        memo.settle()
        for tally in self._tallies:
            for key, group in (tally.groups if tally in by_row else {(): facts}).items():
                self._bind_group(group)
                self._current.rows, self._group = group, " ".join(filter(None, key))
                self._try(self._judge, tally)
            tally.groups = {}
        return self._tallies

    def _rehearse(self, rule: CompiledRule, fact: Row, origin: Origin) -> None:
        """Starts the slow work that the rule will ask for on the rows after this one, and keeps no result."""
        self._background.was_asked = False
        if rule in self._rehearsed:
            return
        self._rehearsed.add(rule)
        rows = zip(self._dataset.rows, origins(self._dataset.table), strict=True)
        self._background.is_rehearsal, discarded = True, Tally(rule)
        # It ends on the row at which the run goes on.
        for row, its_origin in (*islice(rows, fact.position + 1, None), (fact, origin)):
            self._evaluator.bind(**scope_of(row, its_origin, self._fields))
            self._current.rows = (row,)
            self._try(self._on_row, discarded)
        self._background.is_rehearsal = False

    def _bind_group(self, group: Sequence[Row]) -> None:
        """`row` and `item` are the group's first."""
        is_read = self._evaluator.reads.keys() & {"rows", "items"}
        origin_of = self._origins if is_read or group[0].position else [next(origins(self._dataset.table))]
        scopes = [scope_of(fact, origin_of[fact.position], self._fields) for fact in (group if is_read else group[:1])]
        self._evaluator.bind(
            **scopes[0], rows=[each["row"] for each in scopes], items=[each["item"] for each in scopes]
        )

    @cached_property
    def _origins(self) -> list[Origin]:
        return list(origins(self._dataset.table))

    def _try(self, step: Callable[[Tally], None], tally: Tally) -> None:
        self._current.strays = tally.strays
        try:
            step(tally)
        except Unknowable as problem:
            expression, loaded = self._evaluator.current, tally.rule.loaded
            assert expression is not None
            if isinstance(problem, Runaway) and loaded.is_foreign:
                raise expression.error(f"the rule '{loaded.name}' was stopped: {problem.detail}") from None
            tally.unchecked[str(problem.reason), problem.detail] += (fact.id for fact in self._current.rows)
            if not tally.mistake:
                item = {name: read(self._current.row) for name, read in self._all_fields.items()}
                cause = cause_of(problem, expression, {**self._evaluator.values, "item": item})
                tally.mistake = str(expression.error(f"the rule '{loaded.name}' can be evaluated on no row: {cause}"))

    def _on_row(self, tally: Tally) -> None:
        rule = tally.rule
        if rule.when and not self._holds(rule.when):
            return
        if not rule.group_by:
            self._judge(tally)
        elif any(key := tuple(cell_text(self._evaluator(each)) for each in rule.group_by)):
            tally.groups[key].append(self._current.row)

    def _judge(self, tally: Tally) -> None:
        """A row fails if any condition does, and otherwise has passed only if all could be evaluated."""
        rule, functions = tally.rule, self._functions
        found: list[Finding] = []
        unknown: tuple[Unknowable, Expression | None] | None = None
        for element in self._elements(rule.each) if rule.each else (None,):
            self._evaluator.bind(it=element)
            for condition in rule.conditions:
                functions.faults, functions.given = [], []
                try:
                    if not self._holds(condition.that):
                        found += self._findings(rule, condition)
                except Runaway:
                    raise
                except Unknowable as problem:
                    unknown = unknown or (problem, self._evaluator.current)
                if functions.faults:
                    tally.findings += (each for each in functions.faults if each.rule)
        if found:
            tally.findings += {repr(each): each for each in found}.values()
            tally.failed += 1
        elif unknown:
            self._evaluator.current = unknown[1]
            raise unknown[0]
        else:
            tally.passed += 1

    def _holds(self, expression: Expression) -> bool:
        value = self._evaluator(expression)
        if not isinstance(value, bool):
            raise CannotEvaluate(f"`{expression.source:.80}` gives {value!r:.40}, not true or false")
        return value

    def _elements(self, expression: Expression) -> Sequence[Any]:
        # Rules often share their `each`.
        if self._listed[0] is not self._current.rows or self._listed[1] != expression.source:
            self._listed = self._current.rows, expression.source, self._evaluator(expression)
        if not isinstance(value := self._listed[2], list | dict):
            hint = "; parse() reads a list in a text" if isinstance(value, str) else ""
            raise CannotEvaluate(f"`{expression.source:.80}` gives {value!r:.40}, not a list{hint}")
        return value if isinstance(value, list) else sorted(value, key=str)

    def _findings(self, rule: CompiledRule, condition: Condition) -> Iterator[Finding]:
        loaded, row = rule.loaded, self._current.row
        faults = [each for each in self._functions.faults if not each.rule]
        values = values_behind(condition.that, self._evaluator.values, self._functions.given)
        stated = "".join(map(self._filled_in, condition.message))
        if not faults:
            shows = values and (loaded.is_foreign or not stated)
            path, line = self._dataset.table.place(row.position) if shows else ("", None)
            witnesses: dict[str, Any] = {"witnesses": [Witness(path, line or 1, values)]} if shows else {}
            faults, stated = [fault(stated or f"`{' '.join(condition.that.source.split())}` is false", **witnesses)], ""
        fixes, unfixed = self._fixes(rule, row)
        for each in faults:
            ids = each.ids or tuple(fact.id for fact in self._current.rows)
            message = f"{stated}: {each.message}" if stated else each.message
            details = {"field": condition.field, **each.details}
            details |= {"advice": loaded.rule.advice} if loaded.rule.advice and "advice" not in details else {}
            if rule.group_by and not rule.groups_rows and len(ids) == 1:
                message = f"{ids[0]}: {message}"
            elif rule.group_by:
                group = self._group if rule.groups_rows else ""
                message = f"{f'{rule.group_name} {group:.80}: '.lstrip() if group else ''}{message} ({abridge(ids)})"
                details |= {"group": group} if group else {}
            elif not each.ids:
                message = f"{row.id}: {message}"
            severity = max(condition.severity, each.severity, key=_GRAVEST_FIRST.index)
            yield Finding(loaded.finding_name, severity, message + unfixed, ids, details, (*each.fixes, *fixes))

    def _filled_in(self, part: str | Expression) -> str:
        if isinstance(part, str):
            return part
        try:
            value = self._evaluator(part)
        except CannotEvaluate as problem:
            return f"{{{part.source}: {cause_of(problem, part, self._evaluator.values)}}}"
        text = value if isinstance(value, str) else cell_text(value) or "null"
        return text if len(text) <= 2000 else f"{text[:2000]}…"

    def _fixes(self, rule: CompiledRule, row: Row) -> tuple[list[Fix], str]:
        """All of them, or none and why. A row whose right value cannot be worked out is left to a person."""
        fixes = []
        for name, expression in rule.fix.items():
            try:
                fixes.append(Fix(row.position, name, _without_rounding_error(self._evaluator(expression))))
            except CannotEvaluate as problem:
                cause = cause_of(problem, expression, self._evaluator.values)
                return [], f"; its fix has no value: {cause}" if rule.loaded.is_foreign else ""
        return fixes, ""


def _without_rounding_error(value: Any) -> Any:
    """3 * 1.1 is 3.3000000000000003, which no reply would equal."""
    if isinstance(value, float) and (short := float(f"{value:.12g}")) == float(f"{value:.15g}"):
        return short
    return value
