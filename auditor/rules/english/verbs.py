"""A phrase's verb as a sentence inflects it: negated, in the past, or with adverbs."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from auditor.rules.english.words import NARROWING_ADVERBS, NEUTRAL_ADVERBS, PAST_ADVERBS, Tokens, forms_of, word_at

_ADVERBS = NEUTRAL_ADVERBS | PAST_ADVERBS | NARROWING_ADVERBS | {"not", "never", "no", "longer", "ever"}
_ONLY = frozenset({"only", "solely", "exclusively"})


class Tense(Enum):
    NOW = auto()
    # At some commit.
    PAST = auto()
    # Not now, but at some commit.
    NO_LONGER = auto()


class Verb(NamedTuple):
    start: int
    end: int
    tense: Tense
    is_negated: bool
    # Adverbs that no check asks about.
    unread: tuple[str, ...]


def verbs_at(tokens: Tokens, start: int, verb: str) -> Iterator[Verb]:
    for words, tense in _spellings(verb):
        position, adverbs = start, list[str]()
        for wanted in (*words, None):
            # Only "is" has its adverbs after it.
            while (wanted or verb == "is") and word_at(tokens, position) in _ADVERBS:
                if word_at(tokens, position) == "no" and word_at(tokens, position + 1) != "longer":
                    break
                adverbs.append(tokens[position].word)
                position += 1
            if wanted is None:
                yield from _with_adverbs(start, position, tense, adverbs)
            elif word_at(tokens, position) not in wanted:
                break
            position += 1


@cache
def _spellings(verb: str) -> list[tuple[tuple[frozenset[str], ...], Tense]]:
    def one_of(words: str) -> frozenset[str]:
        return frozenset(words.split())

    used, to, has = one_of("used"), one_of("to"), one_of("has have had")
    if verb == "is":
        return [
            ((one_of("is are"),), Tense.NOW),
            ((one_of("was were"),), Tense.PAST),
            ((has, one_of("been")), Tense.PAST),
            ((used, to, one_of("be")), Tense.PAST),
        ]
    forms = forms_of(verb)
    base = one_of(forms.base)
    return [
        ((base | {verb},), Tense.NOW),
        ((one_of("does do will"), base), Tense.NOW),
        ((forms.past,), Tense.PAST),
        ((has, forms.past), Tense.PAST),
        ((used, to, base), Tense.PAST),
    ]


def _with_adverbs(start: int, end: int, tense: Tense, adverbs: list[str]) -> Iterator[Verb]:
    """Nothing where people would disagree: "was not defined" may mean never, or not at one time."""
    said = set(adverbs)
    denials = [word for word in adverbs if word in ("not", "never", "no")]
    if len(denials) > 1 or (denials and said & (_ONLY | PAST_ADVERBS | {"both", "all", "each"})):
        return
    if ("longer" in said) != (denials == ["no"]) or (tense is Tense.PAST and denials not in ([], ["never"])):
        return
    if tense is Tense.NOW and said & PAST_ADVERBS:
        return
    unread = tuple(word for word in adverbs if word in NARROWING_ADVERBS)
    yield Verb(start, end, Tense.NO_LONGER if "longer" in said else tense, bool(denials), unread)
