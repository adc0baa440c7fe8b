"""What only a whole log can show: how it numbers the dataset's rows, and so which copy of a question a trial asked.

A log is read once on the usual assumptions. Where what it holds shows others to be right, it is read again.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from statistics import median_low
from typing import NamedTuple

from auditor.core.errors import abridge
from auditor.runs.importers.item_index import ItemIndex
from auditor.runs.importers.log import Log, Sheet
from auditor.runs.importers.sightings import Sightings
from auditor.runs.importers.versions import Numbering, numberings

# Fewer stored keys, or trials in the dataset's order, than this may be chance.
_ENOUGH = 3


class Placed(NamedTuple):
    # Why some trials cannot be placed, and their items.
    problem: str | None = None
    ids: Sequence[str] = ()
    # Whether its numbers fit today's dataset and no earlier version.
    is_recent: bool = False


def read_placed(read: Callable[[], Log], index: ItemIndex, first: int | None) -> tuple[Log, Placed]:
    """`first` is the number of the first row, where the user has said."""
    seen = index.seen = Sightings()
    log, placed = read(), Placed()
    if log.compared and index.take_for_copies(_asked_more_often(log)):
        seen = index.seen = Sightings()
        log = read()
    if seen.cells_found == {True, False}:
        seen = index.seen = Sightings(by_cells=True)
        log = read()
    numbering, options = None, _numberings(index, log, first)
    if seen.worded and (seen.copies or seen.bare or len(index.versions) > 1 or seen.is_crowded):
        numbering = _shown_by_wording(options, seen, index)
    if seen.bare and numbering is None and (first is not None or any(each.by_position for each in index.versions)):
        numbering, placed = _shown_by_numbers(options, seen, index, first is not None)
    if numbering and _changes_anything(numbering, seen, index):
        seen = index.seen = Sightings(numbering, by_cells=seen.by_cells)
        log = read()
    if doubtful := _doubtful_copies(log, seen, index):
        seen = index.seen = Sightings(seen.numbering, by_key=True, by_cells=seen.by_cells)
        log = read()
        doubtful = _doubtful_copies(log, seen, index) or _unevenly_asked(log, doubtful)
    doubtful += _shared_with_dropped(log, seen.beside_dropped)
    if doubtful and not placed.problem and log.format != "auditor":  # Our own prompts for copies are the same.
        ids = sorted({key for group in doubtful for key in group})
        problem = (
            f"it does not say which copy of a question it asked, where copies have or had different keys: "
            f"{abridge(ids)}. Give it their ids, or a column in which they differ"
        )
        placed = Placed(problem, ids)
    return log, placed


def _asked_more_often(log: Log) -> set[str]:
    """An item with more trials than the others may be the one that stayed when its copies were taken out by hand."""
    often: set[str] = set()
    for sheet in log.sheets.values():
        counts = Counter(sheet.ids)
        usual = median_low(counts.values())
        often.update(key for key, count in counts.items() if count > usual)
    return often


def _numberings(index: ItemIndex, log: Log, first: int | None) -> list[Numbering]:
    named = [each for each in index.versions if log.fingerprints and each.fingerprint in log.fingerprints]
    if not named and log.fingerprints & {*index.ancestors}:  # No row has been taken out since.
        named = [index.today]
    return [each for version in named or index.versions for each in numberings(version) if first in (None, each.first)]


def _shown_by_wording(options: list[Numbering], seen: Sightings, index: ItemIndex) -> Numbering | None:
    """A numbering under which every number that comes with a question is that question's."""
    names = {name for name, _ in seen.worded} | seen.bare.keys()
    found = [(name, ids) for name, ids in seen.worded if ids]

    def fits(numbering: Numbering, name: str, ids: Collection[str]) -> bool:
        item = index.numbered(numbering, name, ids, seen.file)
        if item is None:  # A copy that was taken out by hand, beside the one that stayed.
            return not numbering.version.by_position and numbering.first is None and names.issuperset(ids)
        return item in ids or (not index.holds(item) and not index.copies.isdisjoint(ids))

    fitting = [each for each in options if all(fits(each, name, ids) for name, ids in found)]
    by_id = [each for each in fitting if each.first is None and not each.version.by_position]
    sure = [(name, ids) for name, ids in found if len(ids) == 1]
    shown = (each for each in fitting if any(index.numbered(each, name, ids, seen.file) in ids for name, ids in sure))
    fitting = (
        sorted(by_id, key=lambda each: -len(each.version.ids))[:1]
        or _complete(fitting, names, seen.file)
        or list(shown)
    )
    if not (sure or by_id):  # A harness may have shuffled the rows before it numbered them.
        fitting = [each for each in fitting if 2 * _keys_against(each, seen, index) <= len(seen.keys)]
    meanings = {tuple(index.numbered(each, *pair, seen.file) for pair in seen.worded) for each in fitting}
    return fitting[0] if len(meanings) == 1 else None


def _shown_by_numbers(
    options: list[Numbering], seen: Sightings, index: ItemIndex, stated: bool
) -> tuple[Numbering | None, Placed]:
    """For trials that hold nothing but a row's number."""
    names, file = list(seen.bare), seen.file
    items = {each: tuple(each.item(name, file) for name in names) for each in options}
    options = [each for each in options if any(items[each]) and (stated or each.version.by_position or not each.first)]
    if not options:
        return None, Placed()
    against = {each: _keys_against(each, seen, index) for each in options}
    fewest = min(against.values())
    margin = 1 if not fewest and len(seen.keys) >= _ENOUGH else _ENOUGH
    backed = [each for each in options if against[each] < fewest + margin]
    if fewest > _ENOUGH and 2 * fewest > len(seen.keys) and not stated:
        cause, left = "most keys that it stored are not those of the rows at these numbers", []
    else:
        inside = [each for each in backed if all(items[each])]
        left = _complete(inside, names, file) or [each for each in inside if each.first != 2]
        cause = "its numbers fit more than one way of counting the rows" if left else "its numbers go past the last row"
        if not left and (stated or (margin == 1 and len(backed) < len(options))):
            left = backed
    # A log with only ids is taken to have been run on the baseline.
    chosen = [each for each in left if each.version is index.baseline] or left
    if len({items[each] for each in chosen}) == 1:
        return chosen[0], Placed(
            is_recent=all(each.version is index.today for each in left) and len(index.versions) > 1
        )
    problem = (
        f"it names its items only by number ({abridge(names, 4)}), and {cause}. Give it a column of questions; or say "
        "how it counts, with --log-field COLUMN=position-0 or position-1, and pass the dataset of the run as --baseline"
    )
    return None, Placed(problem, sorted(filter(None, items[options[0]])))


def _complete(options: Iterable[Numbering], names: Collection[str], file: str) -> list[Numbering]:
    """Those under which the log has every row, and no other."""
    return [each for each in options if {each.item(name, file) for name in names} == set(each.rows(file))]


def _keys_against(numbering: Numbering, seen: Sightings, index: ItemIndex) -> int:
    items = ((numbering.item(name, seen.file), key) for name, key in seen.keys.items())
    return sum(item is not None and index.holds(item) and not index.has_key(item, key) for item, key in items)


def _changes_anything(numbering: Numbering, seen: Sightings, index: ItemIndex) -> bool:
    if any(numbering.item(name, seen.file) != item for name, item in seen.bare.items()):
        return True
    if seen.bare and index.baseline and numbering.version is not index.baseline:
        return True
    items = ((index.numbered(numbering, name, ids, seen.file), ids) for name, ids in seen.worded)
    return any(ids != (item,) if ids else item in index.dropped for item, ids in items)


def _doubtful_copies(log: Log, seen: Sightings, index: ItemIndex) -> list[tuple[str, ...]]:
    """Copies take their trials in turn. These are the groups for which that may be wrong, and would change a score."""
    groups = [group for group in seen.copies if not index.are_interchangeable(group)]
    doubtful: set[tuple[str, ...]] = set()
    for sheet in log.sheets.values() if groups else ():
        answers: dict[str, list[object]] = {}
        for key, answer in zip(sheet.ids, sheet.answers, strict=True):
            answers.setdefault(key, []).append(answer)
        in_order = _follows_the_dataset(sheet, groups, index)
        for group in groups:
            given = [answers.get(key, []) for key in group]
            if any(own != given[0] if not in_order else len(own) != len(given[0]) for own in given):
                doubtful.add(group)
    return list(doubtful)


def _follows_the_dataset(sheet: Sheet, groups: Iterable[Sequence[str]], index: ItemIndex) -> bool:
    asked = list(dict.fromkeys(sheet.ids))
    if len(set(asked).difference(*groups)) < _ENOUGH:
        return False
    return any(
        [key for key in asked if key in known] == [key for key in version.rows if key in present]
        for version in index.versions
        for known, present in [(set(version.rows), set(asked))]
    )


def _shared_with_dropped(log: Log, ids: Collection[str]) -> list[tuple[str, ...]]:
    """Those that got two different answers in one repeat."""
    shared = set()
    for sheet in log.sheets.values() if ids else ():
        first: dict[tuple[str, int], object] = {}
        trials = zip(sheet.ids, sheet.repeats, sheet.answers, strict=True)
        shared |= {key for key, repeat, said in trials if key in ids and first.setdefault((key, repeat), said) != said}
    return [(key,) for key in shared]


def _unevenly_asked(log: Log, groups: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Where a key has been corrected since, the stored keys send two trials to one copy and none to another."""
    counts = [
        Counter(key for key, repeat in zip(s.ids, s.repeats, strict=True) if repeat == s.repeats[0])
        for s in log.sheets.values()
    ]
    asked = {group: [[count[key] for key in group] for count in counts] for group in groups}
    return [group for group, by_sheet in asked.items() if any(max(own) - min(own) > 1 for own in by_sheet)]
