"""Our score on the old keys beside the harness's own, with the reason for every trial on which they part."""

import numpy as np

from auditor.core.errors import abridge, counted
from auditor.results.harness import Disagreement, HarnessScore, Parting
from auditor.results.rates import Rate
from auditor.runs.importers.log import UNGRADED
from auditor.scoring.cells import Cell
from auditor.scoring.codes import LEFT_OUT, UNKNOWN, Codes, Mask

_MOST_IDS_LISTED = 1000
_PHRASES = {
    Parting.NO_KEY: "it marked right where there is no key to score by",
    Parting.OTHER_KEY: "it marked by another key",
    Parting.FORM: "it marked wrong although the final answer is the key",
    Parting.UNREAD: "it marked right although no final answer can be read",
    Parting.NOT_THE_KEY: "it marked right although the final answer is not the key",
}


def harness_score(cell: Cell) -> HarnessScore | None:
    """None when the log does not say how its trials were marked."""
    graded = cell.grades != UNGRADED
    if not graded.any():
        return None if cell.published is None else _uncheckable(cell, cell.published)
    index = cell.index
    stored = cell.stored_codes
    labels = next(codes for codes in (cell.old_labels, stored, index.labels) if codes is not None)
    keys = labels[cell.facts]
    ours, theirs = graded & index.codes.right(cell.answers, keys), cell.grades == 1
    parted = ours != theirs
    found = []
    for reason, mask in _reasons(cell, keys, None if stored is None else stored[cell.facts], ours).items():
        if count := int((parted & mask).sum()):
            ids = index.named(np.bincount(cell.facts[parted & mask]) > 0, _MOST_IDS_LISTED)
            found.append(Disagreement(reason, count, ids))
            parted &= ~mask
    own, marked = Rate(int(ours.sum()), int(graded.sum())), Rate(int(theirs.sum()), int(graded.sum()))
    return HarnessScore(marked, own, cell.published, found, _message(cell, marked, own, found))


def _uncheckable(cell: Cell, published: float) -> HarnessScore:
    message = (
        f"{cell.name}: its harness published {published:.1%}, which cannot be compared, since the log does not mark "
        "each trial right or wrong. It may give partial credit, or combine repeats."
    )
    return HarnessScore(Rate(0, 0), Rate(0, 0), published, [], message)


def _reasons(cell: Cell, keys: Codes, stored: Codes | None, ours: Mask) -> dict[Parting, Mask]:
    """The first that applies is the one given."""
    return {
        Parting.NO_KEY: keys == LEFT_OUT,
        Parting.OTHER_KEY: np.zeros_like(ours) if stored is None else (stored != keys) & (stored != LEFT_OUT),
        Parting.FORM: ours,
        Parting.UNREAD: cell.answers < UNKNOWN,
        Parting.NOT_THE_KEY: ~ours,
    }


def _message(cell: Cell, marked: Rate, own: Rate, found: list[Disagreement]) -> str:
    if found:
        reasons = "; ".join(f"{each.count} that {_PHRASES[each.reason]} ({abridge(each.ids, 3)})" for each in found)
        message = f"{cell.name}: its harness marked {marked} right, and the old keys give {own}: {reasons}."
    else:
        message = f"{cell.name}: its harness marked {marked} right, and the old keys give the same."
    if cell.published is not None and abs(cell.published - marked.k / marked.n) > 5e-5:
        message += (
            f" It published {cell.published:.1%}, so it counted other trials than the "
            f"{counted(marked.n, 'marked one')} in this log, or combined them otherwise."
        )
    return message
