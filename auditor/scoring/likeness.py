"""Where like is not compared with like: something other than the model or the arm differs."""

from collections.abc import Iterator

from auditor.core.errors import abridge, counted
from auditor.results.rescore import Unlike, UnlikeType
from auditor.scoring.cells import Cell
from auditor.scoring.comparisons import Comparison

_OPENING = "Not like with like:"


def unlike(cells: list[Cell], comparisons: list[Comparison]) -> list[Unlike]:
    return [*(found for cell in cells for found in _within(cell)), *_prompts_between(comparisons)]


def caveats(comparison: Comparison) -> list[str]:
    """What, besides the model or the arm, differs between the two sides."""
    first, second = comparison.first, comparison.second
    found = []
    if comparison.providers_differ:
        found.append(f"served by different providers: {', '.join(first.providers)} and {', '.join(second.providers)}")
    if first.model == second.model and first.served_models and second.served_models:
        served = (", ".join(cell.served_models) for cell in (first, second))
        found += [f"served as different models: {' and '.join(served)}"] * (first.served_models != second.served_models)
    if comparison.prompts_differ:
        found.append("given different prompts")
    if comparison.n and comparison.marks[0].counting.vote and first.most_repeats != second.most_repeats:
        found.append(f"votes over unequal repeats: {first.most_repeats} and {second.most_repeats}")
    return found


def _within(cell: Cell) -> Iterator[Unlike]:
    for kind, noun, names in (
        (UnlikeType.SERVED_MODEL, "served model", cell.served_models),
        (UnlikeType.PROVIDER, "provider", cell.providers),
        (UnlikeType.PROMPT, "prompt's wording", sorted(cell.templates)),
    ):
        if len(names) > 1:
            message = f"{_OPENING} the {noun} changed within {cell.name} ({abridge(names)}), and its score mixes them."
            yield Unlike(kind, message, [cell.identity()])


def _prompts_between(comparisons: list[Comparison]) -> Iterator[Unlike]:
    by_arm: dict[str, list[Comparison]] = {}
    for pair in comparisons:
        if pair.prompts_differ:
            by_arm.setdefault(pair.first.arm, []).append(pair)
    for arm, pairs in by_arm.items():
        cells = list(dict.fromkeys(cell for pair in pairs for cell in (pair.first, pair.second)))
        first = pairs[0]
        ids = first.first.index.named(first.other_prompts)
        where = f" for {counted(len(ids), first.first.index.unit)} ({abridge(ids, 3)})" if ids else ""
        others = f" So were {counted(len(pairs) - 1, 'other pair')} of models." if len(pairs) > 1 else ""
        names = f"{first.first.model} and {first.second.model}"
        message = f"{_OPENING} on {arm}, {names} were given different prompts{where}.{others}"
        yield Unlike(UnlikeType.PROMPT, message, [cell.identity() for cell in cells])
