"""What the control arms of a run on items say about its scores."""

from collections.abc import Iterator

from auditor.results.rescore import Between, CellScores
from auditor.scoring.cells import BASELINE_PREFIX
from auditor.scoring.comparisons import Comparison
from auditor.scoring.significance import ALPHA
from auditor.scoring.wording import caveat_sentence

STANDARD, CHOICES_ONLY, NO_PASSAGE, SHUFFLED = "standard", "choices-only", "no-passage", "shuffled"

# What each control does, and what it means if the score then differs.
_PAIRED = {
    NO_PASSAGE: ("Without the passage", "the passage matters"),
    SHUFFLED: ("With the choices in another order", "their order matters"),
}


def control_sentences(cells: list[CellScores], comparisons: list[Comparison]) -> Iterator[str]:
    for cell in cells:
        if cell.arm == CHOICES_ONLY and not cell.baseline and cell.constant.rate:
            yield _unread(cell, cell.constant.rate)
    for pair in comparisons:
        if pair.between is Between.ARMS and pair.n and not pair.first.model.startswith(BASELINE_PREFIX):
            yield from _against_standard(pair)


def _unread(cell: CellScores, constant: float) -> str:
    from scipy.special import bdtrc

    scores = f"From the choices alone, {cell.model} gets {cell.accuracy}, and one constant letter {cell.constant}"
    if cell.beats_constant and bdtrc(cell.accuracy.k - 1, cell.accuracy.n, constant) < ALPHA:
        return f"{scores}: the choices give keys away, or it knows these items."
    return f"{scores}: that does not show that they give keys away."


def _against_standard(pair: Comparison) -> Iterator[str]:
    right = {cell.arm: pair.right(cell) for cell in (pair.first, pair.second)}
    for arm, (change, meaning) in _PAIRED.items():
        if right.keys() == {STANDARD, arm}:
            scores = f"{pair.first.model} gets {right[arm]}/{pair.n}, against {right[STANDARD]}/{pair.n}"
            verdict = meaning if pair.significant else f"that does not show that {meaning}"
            yield f"{change}, {scores}: {verdict}.{caveat_sentence(pair)}"
