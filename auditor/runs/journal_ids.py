"""An item keeps the id under which a run's journal first knew it, wherever its row has moved since.

A trial's key holds that id, so nothing is paid for again when rows are taken out, added, reordered or renamed.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from itertools import count

import msgspec
from msgspec.structs import replace

from auditor.runs.folder import MANIFEST, RunFolder
from auditor.runs.importers.log import expecting_layout
from auditor.runs.stored_items import StoredItem


def carry_over(
    items: Sequence[StoredItem], earlier: RunFolder, by_position: bool
) -> tuple[list[StoredItem], list[StoredItem]]:
    """Today's items with their journal ids, and the earlier ones that have trials and are gone."""
    with expecting_layout(earlier.path / MANIFEST):
        stored = [*earlier.manifest.get("facts", ()), *earlier.manifest.get("removed", ())]
        before = {item.in_journal: item for item in msgspec.convert(stored, list[StoredItem])}
    with_trials = {row["id"]: row.get("asked") for row in earlier.trials()}
    asked = {key: item.asked for key, item in before.items()} | with_trials
    free, kept = dict.fromkeys(asked), dict[str, str]()

    def pair(likeness: Callable[[StoredItem], Hashable], same_question: bool = True) -> None:
        waiting: dict[Hashable, deque[str]] = defaultdict(deque)
        for key in free:
            waiting[same_question and asked[key], likeness(before[key]) if key in before else None].append(key)
        for item in items:
            if item.id not in kept and (keys := waiting.get((same_question and item.asked, likeness(item)))):
                kept[item.id] = keys.popleft()
                del free[kept[item.id]]

    if not by_position:
        pair(lambda item: item.id)
    # From the strictest, so that copies of one question keep their own answers.
    pair(lambda item: (item.id, item.accepted))
    pair(lambda item: item.accepted)
    pair(lambda item: None)
    if not (by_position and kept):  # Reworded.
        pair(lambda item: item.id, same_question=False)
    taken = {*kept.values(), *with_trials}
    for item in items:
        if item.id not in kept:
            names = (f"{item.id}+{number}" if number else item.id for number in count())
            kept[item.id] = next(name for name in names if name not in taken)
            taken.add(kept[item.id])
    today = [replace(item, journal_id=None if kept[item.id] == item.id else kept[item.id]) for item in items]
    return today, [before[key] for key in free if key in before and key in with_trials]
