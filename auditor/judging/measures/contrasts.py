"""Paired-contrast passes, and the profile by family. A pair passes when both of its items do."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import asdict

from auditor.core.errors import counted
from auditor.judging.measures.differences import rate_of
from auditor.judging.measures.outcomes import Outcome
from auditor.results.grades import ContrastProfile, Passes

_NO_FAMILY = "(none)"


def ineligible_pairs(outcomes: Sequence[Outcome]) -> dict[str, str]:
    """Why each pair that is not a controlled contrast is left out."""
    members: dict[str, dict[str, str]] = defaultdict(dict)
    for outcome in outcomes:
        if outcome.pair:
            members[outcome.pair][outcome.id] = outcome.family or _NO_FAMILY
    reasons = {}
    for pair, families in members.items():
        if len(families) != 2:
            reasons[pair] = f"it has {counted(len(families), 'item')}"
        elif len(set(families.values())) > 1:
            reasons[pair] = f"its items differ in phenomenon ({' and '.join(sorted(families.values()))})"
    return reasons


def contrast_profile(outcomes: Sequence[Outcome], conditions: Sequence[str]) -> list[ContrastProfile]:
    """For each grader and condition: items and pairs passed, in all, by model and by family."""
    left_out = ineligible_pairs(outcomes)
    groups: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: {condition: [] for condition in conditions})
    for outcome in outcomes:
        groups[outcome.grader][outcome.condition].append(outcome)
    return [
        ContrastProfile(
            **asdict(_passes(rows, left_out)),
            grader=grader,
            condition=condition,
            models={name: _passes(own, left_out) for name, own in _split(rows, "model").items()},
            families={name: _passes(own, left_out) for name, own in _split(rows, "family").items()},
        )
        for grader, by_condition in groups.items()
        if any(row.passed is not None for rows in by_condition.values() for row in rows)
        for condition, rows in by_condition.items()
    ]


def _split(outcomes: Sequence[Outcome], field: str) -> dict[str, list[Outcome]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        if name := getattr(outcome, field):
            groups[name].append(outcome)
    return groups


def _passes(outcomes: Sequence[Outcome], left_out: dict[str, str]) -> Passes:
    items: dict[str, list[bool]] = defaultdict(list)
    cells: dict[tuple[str, str, str], list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.passed is not None:
            items[outcome.id].append(outcome.passed)
        if outcome.pair and outcome.pair not in left_out:
            cells[outcome.pair, outcome.model, outcome.repeat].append(outcome)
    pairs: dict[str, list[bool]] = defaultdict(list)
    for (pair, _, _), members in cells.items():
        # Counting a half-graded pair only when its graded half fails would bias the rate downwards.
        if len({member.id for member in members}) == 2 and all(member.passed is not None for member in members):
            pairs[pair].append(all(member.passed for member in members))
    passed = rate_of(pairs)
    return Passes(items=rate_of(items), pairs=passed, pairs_ungraded=len(cells) - int(passed.n))
