"""Each trial's mark. The harness's own stands unless the item's key changed."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from auditor.runs.importers.log import BLOCKED, FAILED, UNGRADED, Sheet
from auditor.scoring.codes import LEFT_OUT, Codes

if TYPE_CHECKING:
    from auditor.scoring.cells import Cell, FactIndex

Marks = NDArray[np.float64]


def trial_marks(cell: "Cell", keys: Codes, reread: bool = False) -> Marks:
    """From 0 to 1, by a key for each fact of the index. NaN for a failed or blocked call, and where there is no key."""
    codes, own = cell.index.codes, keys[cell.facts]
    marks = codes.right(cell.answers, own).astype(np.float64)
    if not reread:
        logged = np.asarray(cell.sheet.grades, np.float64)
        stands = (logged != UNGRADED) & (marked_by(cell)[cell.facts] == own)
        marks[stands] = logged[stands]
    marks[(own == LEFT_OUT) | np.isin(cell.answers, [codes[FAILED], codes[BLOCKED]])] = np.nan
    return marks


def marked_by(cell: "Cell") -> Codes:
    """The keys behind the log's marks. A log that stores none was run on the baseline, or else on the dataset."""
    return next(keys for keys in (cell.stored_codes, cell.old_labels, cell.index.labels) if keys is not None)


def stored_keys(sheet: Sheet, index: "FactIndex", baseline: Codes | None) -> Codes | None:
    """A log stores one answer, so where the dataset accepts it the key has not changed."""
    if not sheet.labels:
        return None
    codes, known = index.labels.copy(), [key for key in sheet.labels if key in index.positions]
    positions = np.fromiter(map(index.positions.__getitem__, known), np.intp, len(known))
    stored = index.codes.encode(map(sheet.labels.__getitem__, known))
    changed = ~index.codes.right(stored, codes[positions])
    codes[positions[changed]] = stored[changed]
    return codes
