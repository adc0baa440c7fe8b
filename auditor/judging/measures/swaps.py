"""What a pairwise judge does when the two answers change places."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from auditor.core.errors import AuditError, abridge
from auditor.judging.labels import LabelReader, is_no_value
from auditor.judging.measures.dimensions import Columns, Dimension, read_dimension
from auditor.judging.measures.joining import Joined
from auditor.judging.measures.repeats import by_item, rate_over
from auditor.judging.measures.wording import percent
from auditor.judging.sides import Side, SideReader
from auditor.results.agreement import Swap
from auditor.scoring.significance import ALPHA, sign_flip

_FEWEST_FOR_DOUBT = 10


class Contest(NamedTuple):
    """One pair of answers. Every side is named in the first order; None is a verdict that is missing or unreadable."""

    item: int
    verdict: Side | None
    swapped: Side | None
    reference: Side | None = None
    longer: Side | None = None

    @property
    def verdicts(self) -> list[Side]:
        return [side for side in (self.verdict, self.swapped) if side]

    @property
    def winners(self) -> list[Side]:
        return [side for side in self.verdicts if side is not Side.TIE]

    @property
    def picked_first_shown(self) -> list[bool]:
        orders = ((self.verdict, Side.FIRST), (self.swapped, Side.SECOND))
        return [side is first for side, first in orders if side in (Side.FIRST, Side.SECOND)]


@dataclass(frozen=True)
class SwapColumn:
    name: str
    # Whether "first" there means the answer that was then shown first.
    as_shown: bool
    # The labels of the first answer, the second and ties, where they are not the usual ones.
    sides: Sequence[str] = ()
    # The columns of the two answers.
    answers: tuple[str, str] | None = None


def longer_side(first: str | None, second: str | None) -> Side | None:
    """In characters."""
    if not first or not second or len(first) == len(second):
        return None
    return Side.FIRST if len(first) > len(second) else Side.SECOND


def read_contests(
    joined: Joined, columns: Columns, swap: SwapColumn, renames: Mapping[str, str]
) -> tuple[Dimension, list[Contest]]:
    """Every graded row, and the first order's verdicts as classes."""
    spelt, second = LabelReader((), renames), joined.graded.column(swap.name)
    if second == columns.judge:
        raise AuditError(f"{joined.graded.name}: '{second}' is named as the verdict in both orders")
    references = [spelt(record.get(columns.reference)) for record in joined.references.records]
    verdicts, swapped = ([spelt(row.get(name)) for row in joined.graded.records] for name in (columns.judge, second))
    used = list(dict.fromkeys(filter(None, [*references, *verdicts, *swapped])))
    reader = SideReader(swap.sides, used)
    side = cache(reader)
    for row, label in enumerate(references):
        if label and not side(label) and not is_no_value(label):
            raise AuditError(
                f"{joined.references.where(row)}: cannot tell which answer '{label:.60}' names; "
                f"pass --sides FIRST,SECOND[,TIE] (the labels are {abridge(used)})"
            )
    if not any(side(one) and side(other) for one, other in zip(verdicts, swapped, strict=True)):
        raise AuditError(f"{joined.graded.name}: no row has a verdict in both '{columns.judge}' and '{second}'")
    names = {side(label): label for label in reversed(used)}
    labels = [names[each] for each in Side if each in names]
    read = LabelReader(labels, renames, {label: names[side(label)] for label in used if side(label)})
    dimension = read_dimension(joined, columns, labels, read)
    texts = [joined.texts(name) for name in swap.answers or ()]
    contests = []
    for row, partner in enumerate(joined.partners):
        other = side(swapped[row])
        contests.append(
            Contest(
                joined.items[row],
                side(verdicts[row]),
                other.mirrored if other and swap.as_shown else other,
                None if partner is None else side(references[partner]),
                longer_side(texts[0][row], texts[1][row]) if texts else None,
            )
        )
    unanswered = (Contest(-1 - row, None, None, side(references[row])) for row in joined.unmatched_references)
    contests += (each for each in unanswered if each.reference)
    warnings = [reader.assumption] if reader.assumption else []
    if _seems_mirrored(contests):
        option = "--swapped" if swap.as_shown else "--swapped-as-shown"
        warnings.append(f"'{second}' is mostly wrong where '{columns.judge}' is mostly right; should it be {option}?")
    return replace(dimension, warnings=warnings), contests


def _seems_mirrored(contests: Sequence[Contest]) -> bool:
    """No bias of position makes a judge wrong about both sides in one order, and right about both in the other."""

    def mostly(right: bool, side: Side, verdict: Callable[[Contest], Side | None]) -> bool:
        given = [verdict(each) is side for each in contests if each.reference is side and len(each.winners) == 2]
        return len(given) >= _FEWEST_FOR_DOUBT and given.count(right) > len(given) / 2

    return all(
        mostly(True, side, lambda each: each.verdict) and mostly(False, side, lambda each: each.swapped)
        for side in (Side.FIRST, Side.SECOND)
    )


def measure_swap(contests: Sequence[Contest]) -> Swap:
    """The two verdicts on a pair are not independent, and the intervals allow for that."""
    whole = [each for each in contests if len(each.verdicts) == 2]
    labelled = [each for each in contests if each.reference]
    unequal = [each for each in contests if each.longer]
    leanings = [sum(1 if first else -1 for first in each.picked_first_shown) for each in whole]
    swap = Swap(
        flips=rate_over((each.verdict is not each.swapped, each.item) for each in whole),
        reversals=rate_over((len(set(each.winners)) == 2, each.item) for each in whole),
        # A lone verdict would carry the order that the right answers happen to have in the file.
        first_shown=rate_over((first, each.item) for each in whole for first in each.picked_first_shown),
        first_shown_p=sign_flip(by_item(leanings, (each.item for each in whole))),
        ties=rate_over((side is Side.TIE, each.item) for each in contests for side in each.verdicts),
        incomplete=len(contests) - len(whole),
    )
    if labelled:
        both = [[each.verdict is each.reference, each.swapped is each.reference] for each in labelled]
        swap.accuracy = rate_over((one, each.item) for each, right in zip(labelled, both, strict=True) for one in right)
        swap.right_in_both = rate_over((all(right), each.item) for each, right in zip(labelled, both, strict=True))
    if unequal:
        swap.longer = rate_over((side is each.longer, each.item) for each in unequal for side in each.winners)
    decided = [each for each in unequal if each.reference in (Side.FIRST, Side.SECOND)]
    excess = [sum((side is each.longer) - (each.reference is each.longer) for side in each.winners) for each in decided]
    if decided:
        swap.reference_longer = rate_over((each.reference is each.longer, each.item) for each in decided)
        swap.longer_p = sign_flip(by_item(excess, (each.item for each in decided)))
    swap.conclusions = _conclusions(swap, sum(excess))
    return swap


def _conclusions(swap: Swap, excess_of_longer: int) -> list[str]:
    if not swap.flips.n:
        return ["No pair has a verdict in both orders."]
    sentences = [
        f"When the answers are swapped, the judge changes its verdict on {swap.flips.k} of {swap.flips.n} pairs."
    ]
    if swap.first_shown.rate is not None:
        picks = f"picks the first shown {percent(swap.first_shown.rate)} of the time (p = {swap.first_shown_p:.2g})"
        place = "first" if swap.first_shown.rate > 0.5 else "second"
        finding = (
            f"favours the answer shown {place}" if swap.first_shown_p < ALPHA else "shows no clear bias of position"
        )
        sentences.append(f"It {finding}: it {picks}.")
    if swap.longer and swap.longer.n:
        picks = f"picks the longer answer {percent(swap.longer.rate)} of the time"
        if swap.reference_longer and swap.longer_p is not None:
            length = "longer" if excess_of_longer > 0 else "shorter"
            finding = f"favours the {length} answer" if swap.longer_p < ALPHA else "shows no clear bias of length"
            reference = f"the reference {percent(swap.reference_longer.rate)} (p = {swap.longer_p:.2g})"
            sentences.append(f"It {finding}: it {picks}, and {reference}.")
        else:
            sentences.append(f"It {picks}. Without reference labels, that may be because they are better.")
    if swap.accuracy and swap.right_in_both:
        sentences.append(
            f"Over both orders it is right {percent(swap.accuracy.rate)} of the time, "
            f"and in both on {swap.right_in_both.k} of {swap.right_in_both.n} pairs."
        )
    return sentences
