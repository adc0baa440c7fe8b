"""A sentence as tokens, and the small closed classes of words that the grammar knows."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from auditor.relations.words import word_lists

_LISTS = word_lists(Path(__file__).with_suffix(".yaml"))


def _set(name: str) -> frozenset[str]:
    return frozenset(_LISTS[name].split())


def _meanings(name: str) -> dict[str, str]:
    """From each way to say a thing to the thing."""
    listed = _LISTS[name].items()
    return {said: meant for meant, ways in listed for said in (ways.split() if isinstance(ways, str) else ways)}


ARTICLES = _set("articles")
NEUTRAL_ADVERBS = _set("neutral adverbs")
PAST_ADVERBS = _set("past adverbs")
NARROWING_ADVERBS = _set("narrowing adverbs")
IDLE_ADJECTIVES = _set("idle adjectives")
LANGUAGE_NAMES = _set("language names")
MODIFIERS = _meanings("modifiers")
ADJECTIVES = _set("adjectives").union(MODIFIERS)
NARROWING_OPENERS = _set("narrowing openers")
MOVABLE_OPENERS = _set("movable openers")
WIDENING = _set("widening")
NEVER_NAMES = ARTICLES | NEUTRAL_ADVERBS | NARROWING_ADVERBS | _set("never names")
NOT_IN_DESCRIPTIONS = _set("not in descriptions")
NOT_IN_ACTIONS = (NOT_IN_DESCRIPTIONS | _set("not in actions") | WIDENING) - {"each", "all", "every"}
NOT_ACTIONS = _set("not actions")
NOT_PARTICIPLES = _set("not participles")
PACKAGES = _set("packages")
UNSEEN_TECHNOLOGIES = _set("unseen technologies")
TECHNOLOGY_NOUNS = _set("technology nouns")
KINDS = _meanings("kinds")
# What people call a name, with the kind of definition that the word asserts.
KIND_OF_NOUN = {**{noun: noun for noun in _set("nouns of kind")}, **dict.fromkeys(_set("other nouns"), "")}
COMPOUND_NOUNS = {tuple(said.split()): noun for said, noun in _meanings("compound nouns").items()}
PLACE_NOUNS = _set("place nouns")
MEMBER_NOUNS = _set("member nouns")
PARAMETER_NOUNS = _set("parameter nouns")
SETTING_NOUNS = _set("setting nouns")
PROJECT_NOUNS = _set("project nouns")
PRODUCT_NOUNS = _set("product nouns")
TYPE_WORDS = _set("type words")
VALUE_WORDS = _set("value words")
SPELT_VALUES = _meanings("spelt values")
NUMBERS = {word: str(number) for number, word in enumerate(_LISTS["numbers"].split())}
MULTIPLES: dict[str, int] = _LISTS["multiples"]
COUNTED_THINGS = _set("counted things")
BEFORE_A_LOWEST_VERSION: list[str] = _LISTS["before a lowest version"]
AFTER_A_LOWEST_VERSION: list[str] = _LISTS["after a lowest version"]
PARAPHRASES = {tuple(said.split()): meant for said, meant in _LISTS["paraphrases"].items()}
OPENINGS_OF_NOTES = _meanings("openings of notes")
_IRREGULAR = {verb: forms.split() for verb, forms in _LISTS["irregular verbs"].items()}
IRREGULAR_PASTS = {past: verb for verb, (_, *pasts) in _IRREGULAR.items() for past in pasts}

_TOKEN = re.compile(
    r"""`(?P<code>[^`]+)`
      | (?<![\w`)])(?P<string>"[^"]*"|'[^']*'(?!\w)|“[^”]*”)
      | \d{1,3}(?:,\d{3})+(?:\.\d+)?(?![\d,]\d|\d)
      | ['’]s\b | n['’]t\b | [,;] | \.(?=\s|\Z)
      | (?:(?!n['’]t\b|['’]s\b|\.(?:\s|\Z))[^\s,;`])+
      | \S""",
    re.VERBOSE,
)
# Bold type, and brackets around a place. Code is matched first, so that it stays as it is.
_DRESSING = re.compile(r"(`[^`]+`)|\*\*(`[^`]+`|\w[\w./]*)\*\*|\(((?:defined )?in `[^`]+`)\)")
_SPELT_OUT = {"wo": "will", "n't": "not", ".": ";"}


class Token(NamedTuple):
    # As written, without backquotes.
    text: str
    # In lower case; empty for anything in quotes, so that no name is taken for a word of the grammar.
    word: str
    is_code: bool = False

    def __str__(self) -> str:
        return f"`{self.text}`" if self.is_code else self.text


Tokens = tuple[Token, ...]


def tokenize(sentence: str) -> Tokens:
    tokens = []
    for found in _TOKEN.finditer(
        _DRESSING.sub(lambda each: each[1] or each[2] or each[3], sentence).strip().removesuffix(".")
    ):
        if found["code"] or found["string"]:
            tokens.append(Token((found["code"] or found["string"]).strip(), "", bool(found["code"])))
        else:
            word = found[0].lower().replace("’", "'")
            if word in NEVER_NAMES and found[0].istitle() and tokens and tokens[-1].word != ";":
                word = found[0]  # Inside a sentence, `A` and `Any` are names.
            tokens.append(Token(found[0], _SPELT_OUT.get(word, word)))
    for said, meant in PARAPHRASES.items():
        for at in (at for at, token in enumerate(tokens) if token.word == said[0]):
            if tuple(token.word for token in tokens[at : at + len(said)]) == said:
                tokens[at : at + len(said)] = plain_tokens(meant)
    return tuple(tokens)


def plain_tokens(text: str) -> Tokens:
    return tuple(Token(word, word) for word in text.split())


def end_of(tokens: Tokens, start: int, ways: Iterable[str]) -> int | None:
    """Where the first of some runs of words ends, if it begins here."""
    runs = (tuple(way.split()) for way in ways)
    return next((start + len(run) for run in runs if run == words_at(tokens, start, len(run))), None)


def words_at(tokens: Tokens, start: int, count: int) -> tuple[str, ...]:
    return tuple(token.word for token in tokens[start : start + count])


def spell(tokens: Sequence[Token]) -> str:
    return re.sub(r" (?=[,;]|\.(?: |\Z)|['’]s\b|n['’]t\b)", "", " ".join(map(str, tokens)))


def word_at(tokens: Tokens, position: int) -> str:
    return tokens[position].word if 0 <= position < len(tokens) else ""


@lru_cache(maxsize=4096)
def singular(noun: str) -> str:
    return re.sub(r"(?<=ss)es\Z|(?<!s)s\Z", "", re.sub(r"ies\Z", "y", noun))


class Forms(NamedTuple):
    base: str
    past: frozenset[str]


@cache
def forms_of(verb: str) -> Forms:
    """From the form that goes with "it". Wrong spellings of the past do no harm, since nobody writes them."""
    if verb in _IRREGULAR:
        return Forms(_IRREGULAR[verb][0], frozenset(_IRREGULAR[verb][1:]))
    base = re.sub(r"(?<=ss|sh|ch)es\Z|(?<=x)es\Z|s\Z", "", re.sub(r"ies\Z", "y", verb))
    return Forms(base, frozenset({f"{base}d", f"{base}ed", f"{base}{base[-1:]}ed", f"{base[:-1]}ied"}))
