"""Choose true and false facts so that each subject and each value is as often true as false."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, product

from rapidfuzz.distance import Prefix

# A subject and a value.
Pair = tuple[str, str]

SMALLEST_SET = 4
_PARTNERS_TRIED = 2000


def balanced(
    controls: Sequence[Pair], is_trap: Callable[[Pair], bool], count: int, by_nearness: bool = False
) -> tuple[list[Pair], list[Pair]]:
    """Up to `count` facts, as the true and the false ones. Earlier controls are preferred.
    `by_nearness` makes each trade with the nearest subject that it can: in its class, its file, or its folder.

    Two true facts that trade their values give two false ones. A true fact can also trade with a false one, which
    adds two facts. An odd count takes one more fact about a subject and a value that are already there.
    """
    true: list[Pair] = []
    false: dict[Pair, None] = {}

    def trade(one: Pair, other: Pair) -> bool:
        traps = [(one[0], other[1]), (other[0], one[1])]
        if all(trap not in false and is_trap(trap) for trap in traps):
            false.update(dict.fromkeys(traps))
            return True
        return False

    def partners(control: Pair, others: Iterable[Pair]) -> list[Pair]:
        first = list(islice(others, _PARTNERS_TRIED))
        return sorted(first, key=lambda other: -Prefix.similarity(control[0], other[0])) if by_nearness else first

    waiting, unmatched = dict.fromkeys(controls), []
    for control in controls:
        if control in waiting and 2 * len(true) + SMALLEST_SET <= count:
            del waiting[control]
            partner = next((other for other in partners(control, waiting) if trade(control, other)), None)
            if partner is None:
                unmatched.append(control)
            else:
                del waiting[partner]
                true += [control, partner]
    spare = []
    for control in [*unmatched, *waiting]:
        candidates = partners(control, false) if 2 * len(true) + 2 <= count else []
        replaced = next((trap for trap in candidates if trade(control, trap)), None)
        if replaced is None:
            spare.append(control)
        else:
            del false[replaced]
            true.append(control)
    if 2 * len(true) + 1 == count:
        subjects, values = (dict.fromkeys(pair[side] for pair in true) for side in (0, 1))
        extra = next((pair for pair in product(subjects, values) if pair not in false and is_trap(pair)), None)
        if extra is not None:
            return true, [*false, extra]
        true += islice((pair for pair in spare if pair[0] in subjects and pair[1] in values), 1)
    return true, list(false)
