"""What the control arms of a run on items say about its scores."""

from collections.abc import Iterator

from auditor.results.rates import Rate
from auditor.results.rescore import Between, CellScores
from auditor.scoring.cells import BASELINE_PREFIX
from auditor.scoring.comparisons import Comparison
from auditor.scoring.significance import ALPHA
from auditor.scoring.wording import caveat_sentence, unread_sentence

STANDARD, CHOICES_ONLY, NO_PASSAGE, SHUFFLED = "standard", "choices-only", "no-passage", "shuffled"

# What each control does, and what it means if the score then differs.
_PAIRED = {
    NO_PASSAGE: ("Without the passage", "the passage matters"),
    SHUFFLED: ("With the choices in another order", "their order matters"),
}


def control_sentences(cells: list[CellScores], comparisons: list[Comparison]) -> Iterator[str]:
    for cell in cells:
        if cell.arm == CHOICES_ONLY and not cell.baseline and cell.constant.rate:
            yield _from_choices(cell, cell.constant.rate)
    for pair in comparisons:
        if pair.between is Between.ARMS and pair.n and not pair.first.model.startswith(BASELINE_PREFIX):
            yield from _against_standard(pair)


def _from_choices(cell: CellScores, constant: float) -> str:
    scores = f"From the choices alone, {cell.model} gets {cell.accuracy}, and one constant letter {cell.constant}"
    if _beats(cell.accuracy.k, cell.accuracy, constant):
        return f"{scores}: the choices give keys away, or it knows these items."
    hoped = " If the unread replies were right, it would." * _beats(cell.most_right, cell.accuracy, constant)
    return f"{scores}: that does not show that they give keys away.{hoped}"


def _beats(right: float, of: Rate, constant: float) -> bool:
    """The one-sided binomial test, on as many items as are independent."""
    from scipy.special import betainc

    hits = right / of.n * of.samples
    return right / of.n > constant and bool(betainc(hits, of.samples - hits + 1, constant) < ALPHA)


def _against_standard(pair: Comparison) -> Iterator[str]:
    right = {cell.arm: Rate(pair.right(cell), pair.n) for cell in (pair.first, pair.second)}
    for arm, (change, meaning) in _PAIRED.items():
        if right.keys() == {STANDARD, arm}:
            scores = f"{pair.first.model} gets {right[arm]}, against {right[STANDARD]}"
            verdict = meaning if pair.significant else f"that does not show that {meaning}"
            yield f"{change}, {scores}: {verdict}.{unread_sentence(pair)}{caveat_sentence(pair)}"
