"""Which conclusions the new labels overturn, and the facts responsible."""

from collections.abc import Iterator

import numpy as np
from msgspec import UNSET, UnsetType

from auditor.core.errors import abridge, counted
from auditor.results.rescore import Between, CellScores, Change, ChangeType, Direction, Relabelled
from auditor.scoring.cells import Cell
from auditor.scoring.codes import LEFT_OUT
from auditor.scoring.comparisons import Comparison, contenders
from auditor.scoring.fact_index import FactIndex
from auditor.scoring.item_marks import ItemMarks
from auditor.scoring.wording import caveat_sentence, gap, named, setting, unread_ones, unread_sentence


def relabelled(cells: list[Cell], index: FactIndex) -> list[Relabelled]:
    """Each fact that some cell was asked under another label. `removed` facts are no longer in the dataset."""
    found: set[tuple[int, int]] = set()
    for cell in cells:
        if cell.old_labels is not None:
            positions = np.flatnonzero((cell.old_labels != index.labels) & cell.asked())
            found.update(zip(positions.tolist(), cell.old_labels[positions].tolist(), strict=True))
    decode = index.codes.decode
    return [
        Relabelled(index.ids[position], decode(old), decode(int(index.labels[position])), position >= index.count)
        for position, old in sorted(found)
    ]


def find_changes(
    marks: list[tuple[ItemMarks, ItemMarks]],
    scores: list[CellScores],
    before: list[Comparison],
    after: list[Comparison],
) -> list[Change]:
    """`marks` are each cell's, under the old labels and the new."""
    pairs = [
        _Shift(old, new)
        for old, new in zip(before, after, strict=True)
        if old.first.old_labels is not None and old.second.old_labels is not None
    ]
    changes = [change for pair in pairs for change in pair.changes()]
    changes += _best_arms(pairs, before, after)
    changes += (change for own, score in zip(marks, scores, strict=True) for change in _constant(*own, score))
    changes += (change for own in marks for change in _cleared_false_accepts(*own))
    changes += _hidden_mistakes(marks)
    return sorted(changes, key=lambda change: list(ChangeType).index(change.type))


class _Shift:
    """One comparison under both sets of labels."""

    def __init__(self, old: Comparison, new: Comparison) -> None:
        self.old, self.new, self._index = old, new, new.first.index

    def changes(self) -> Iterator[Change]:
        old, new = self.old, self.new
        if old.leader and new.leader and old.leader is not new.leader:
            yield self._change(ChangeType.RANKING)
        elif old.leader is not new.leader and old.n and new.n:
            yield self._change(ChangeType.TIE)
        if old.significant != new.significant:
            yield self._change(ChangeType.SIGNIFICANCE, Direction.GAINED if new.significant else Direction.LOST)

    def responsible(self) -> list[str]:
        """The facts that favour one side differently now."""
        return self._index.named(self.old.gaps != self.new.gaps)

    def unread(self) -> str:
        return unread_sentence(self.new) or unread_sentence(self.old, " under the old labels")

    def _change(self, kind: ChangeType, direction: Direction | UnsetType = UNSET) -> Change:
        old, new, ids = self.old, self.new, self.responsible()
        cell = old.leader or new.leader or old.first
        one, other = named(old, cell), named(old, old.other(cell))
        if direction is not UNSET:
            story = (
                f"the difference between {one} and {other} {direction} significance: "
                f"under the old labels {gap(old, cell)}; under the corrected ones {gap(new, cell)}"
            )
        else:
            was = "led" if old.leader else "tied with"
            now = "ties" if not new.leader else "leads" if new.leader is cell else "trails"
            story = (
                f"{one} {was} {other} under the old labels ({gap(old, cell)}) "
                f"and {now} under the corrected ones ({gap(new, cell)})"
            )
        cause = (
            _responsible(ids, self._index)
            or f" No {self._index.unit} changed this gap; the other tests moved Holm's correction."
        )
        message = f"{setting(new)}, {story}.{cause}{self.unread()}{caveat_sentence(new)}"
        return Change(
            kind,
            message,
            ids,
            between=new.between,
            first=new.first.identity(),
            second=new.second.identity(),
            before=old.result(),
            after=new.result(),
            direction=direction,
        )


def _best_arms(pairs: list[_Shift], before: list[Comparison], after: list[Comparison]) -> Iterator[Change]:
    old, new = contenders(before), contenders(after)
    hoped = [contenders([pair.if_unread_right or pair for pair in own]) for own in (before, after)]
    for model in filter(old.__contains__, new):
        was, now = _best(old, model), _best(new, model)
        own = [pair for pair in pairs if pair.new.between is Between.ARMS and pair.new.first.model == model]
        if was != now and own:
            ids = sorted({key for pair in own for key in pair.responsible()})
            then = f"the best arm was {was}" if was else "no arm was clearly best"
            today = f"it is {now}" if now and was else f"{now} is" if now else "the data cannot name one"
            message = f"For {model}, {then} under the old labels; under the corrected ones {today}."
            message += _responsible(ids, own[0].new.first.index)
            if [_best(arms, model) for arms in hoped] != [was, now]:
                message += f" That would not hold if the {unread_ones(own[0].new.first.index.unit)} were right."
            yield Change(ChangeType.BEST_ARM, message, ids, model=model, before=was, after=now)


def _best(arms: dict[str, list[Cell]], model: str) -> str | None:
    return arms[model][0].arm if len(arms[model]) == 1 else None


def _constant(old_marks: ItemMarks, marks: ItemMarks, new: CellScores) -> Iterator[Change]:
    cell, old = marks.cell, new.before
    if old is None or not (old.constant.n and new.constant.n) or old.beats_constant == new.beats_constant:
        return
    ids = cell.index.named((old_marks.labels != marks.labels) & (old_marks.scored | marks.scored))
    message = (
        f"{cell.name} {'now beats' if new.beats_constant else 'no longer beats'} the constant answer: "
        f"{new.accuracy} to {new.constant}, where the old labels gave {old.accuracy} to {old.constant}."
    )
    direction = Direction.GAINED if new.beats_constant else Direction.LOST
    message += _responsible(ids, cell.index)
    if all(score.most_right > score.constant.k for score in (old, new)):
        message += " If its unread replies were right, it would beat the constant under both."
    yield Change(ChangeType.CONSTANT, message, ids, model=cell.model, arm=cell.arm, direction=direction)


def _cleared_false_accepts(old: ItemMarks, new: ItemMarks) -> Iterator[Change]:
    cell, index = new.cell, new.cell.index
    true, false = index.codes[True], index.codes[False]
    blamed = (old.accepted() > 0) & (old.labels == false)
    if ids := index.named(blamed & (index.labels == true)):
        total = int(blamed.sum())
        subject = 'its one "false accept"' if total == 1 else f'{len(ids)} of its {total} "false accepts"'
        message = f"{cell.name}: {subject} {'was a right answer' if len(ids) == 1 else 'were right answers'}"
        left_out = index.named(blamed & (index.labels == LEFT_OUT))
        message += f" ({abridge(ids)})" + (f"; now left out: {abridge(left_out)}." if left_out else ".")
        yield Change(ChangeType.FALSE_ACCEPT, message, ids, model=cell.model, arm=cell.arm)


def _hidden_mistakes(marks: list[tuple[ItemMarks, ItemMarks]]) -> Iterator[Change]:
    """Cells that made the same mistakes share a sentence."""
    found: dict[tuple[ChangeType, str, tuple[str, ...]], list[Cell]] = {}
    for old, new in marks:
        cell, index = new.cell, new.cell.index
        true, false = index.codes[True], index.codes[False]
        for kind, noun, mask in (
            (
                ChangeType.NEW_FALSE_ACCEPT,
                "false accept",
                (new.accepted() > 0) & (old.labels == true) & (index.labels == false),
            ),
            (
                ChangeType.NEW_MISSED_TRUE,
                "missed true claim",
                new.scored & (new.right < 1) & (old.labels == false) & (index.labels == true),
            ),
        ):
            if mask.any():
                found.setdefault((kind, noun, tuple(index.named(mask))), []).append(cell)
    for (kind, noun, ids), own in found.items():
        who = abridge([cell.name for cell in own])
        message = f"The old labels hid {counted(len(ids), noun)} ({abridge(ids)}) by {who}."
        yield Change(kind, message, list(ids), cells=[cell.identity() for cell in own])


def _responsible(ids: list[str], index: FactIndex) -> str:
    return f" {index.unit.capitalize()}s responsible: {abridge(ids)}." if ids else ""
