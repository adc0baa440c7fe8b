"""The forms in which an item is asked: whole, or as one of three controls. No key comes near this module."""

import hashlib
import re
from collections.abc import Callable
from typing import NamedTuple

from auditor.core.rows import Claim
from auditor.scoring.controls import CHOICES_ONLY, NO_PASSAGE, SHUFFLED, STANDARD

# "None of the above" means the same while it stays last, and "none of these" anywhere.
_ABOVE = re.compile(
    r"\b(?:of|all|none)(?: the)?(?: \w+)? (?:above|preceding|foregoing)\b(?! (?:the|an?|\d))"
    r"|\b(?:the|listed|mentioned|given) above\b",
    re.I,
)
# To leave out "Vitamins A and C" costs one item. To shuffle "A and C" would make a right answer wrong.
_NAMES_A_PLACE = re.compile(
    r"(?<![\w'’])[a-h][.)]?(?: ?[,&+]| and| or| nor)(?: and| or)? ?\(?[a-h](?![\w'’])"
    r"|\b(?:only|options?|choices?|answers?) \(?[a-h]\)?\W*$"
    r"|^\W*(?:both|neither|either) (?:\(?[a-h1-9]\)?\.? n?(?:or|and)|of (?:these|them|the (?:op|st|an|ch)))"
    r"|^\W*(?:both|neither)\W*$"
    r"|\bof (?:the )?(?:below|following)\W*$"
    r"|\b(?:first|second|third|last|previous|above)(?: two| three)? (?:options?|choices?|answers?)\b",
    re.I,
)
_QUESTION_NAMES_A_CHOICE = re.compile(r"\b(?:[Oo]ption|[Cc]hoice) \(?[A-J]\b")


class Shown(NamedTuple):
    """What a model gets to see of an item."""

    question: str | None
    choices: tuple[str, ...]
    context: str | None
    # For each choice, its position in the dataset. Empty when they are in that order.
    order: tuple[int, ...] = ()


class ItemArm(NamedTuple):
    # None for an item that the arm does not suit.
    show: Callable[[Claim], Shown | None]
    needs: str = ""


def _whole(item: Claim) -> Shown:
    return Shown(item.text, item.choices, item.context)


def _choices_only(item: Claim) -> Shown | None:
    return Shown(None, item.choices, None) if len(item.choices) > 1 else None


def _no_passage(item: Claim) -> Shown | None:
    return Shown(item.text, item.choices, None) if item.context else None


def _shuffled(item: Claim) -> Shown | None:
    """Every choice that can move does, so the key moves without being looked at. The order is the same on any day."""
    choices, count = item.choices, len(item.choices)
    movable = count - 1 if count and _ABOVE.search(choices[-1]) else count
    if movable < 2 or _QUESTION_NAMES_A_CHOICE.search(item.text):
        return None
    if any(map(_ABOVE.search, choices[:movable])) or any(map(_NAMES_A_PLACE.search, choices)):
        return None
    order = list(range(count))
    for last in range(movable - 1, 0, -1):  # Sattolo's shuffle.
        digest = hashlib.sha256(f"{last} {item.text} {choices}".encode(errors="replace")).digest()
        other = int.from_bytes(digest[:8]) % last
        order[last], order[other] = order[other], order[last]
    return Shown(item.text, tuple(choices[position] for position in order), item.context, tuple(order))


ITEM_ARMS = {
    STANDARD: ItemArm(_whole),
    CHOICES_ONLY: ItemArm(_choices_only, "choices"),
    NO_PASSAGE: ItemArm(_no_passage, "a passage"),
    SHUFFLED: ItemArm(_shuffled, "choices that do not refer to each other's place, as 'A and B' does"),
}
