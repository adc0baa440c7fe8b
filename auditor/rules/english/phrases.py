"""Phrase templates, such as `{subject} (inherits|derives) from {value}`, and their matches in a sentence."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from auditor.core.errors import did_you_mean
from auditor.rules.english.actions import actions_at
from auditor.rules.english.names import NameReader, Names
from auditor.rules.english.slots import SLOTS
from auditor.rules.english.verbs import Verb, verbs_at
from auditor.rules.english.words import ADJECTIVES, ARTICLES, NARROWING_ADVERBS, forms_of, singular, word_at

_PIECE = re.compile(r"\{(?P<slot>[^{}]*)\}|\((?P<choice>[^()]*)\)|\[(?P<optional>[^\[\]]*)\]|(?P<word>'s|[\w,-]+)|\S")
_SLOT = re.compile(r"\s*(?P<name>[a-z][a-z0-9_]*)\s*(?::\s*(?P<type>.+?)\s*)?")
_MOST_WORDINGS = 2000
# The slot that stands for a verb of the sentence's own choosing.
ANY_VERB = "action"


class Word(NamedTuple):
    text: str
    is_verb: bool = False


class Hole(NamedTuple):
    name: str
    type: str


class Wording(NamedTuple):
    """One way through a template's choices."""

    parts: tuple[Word | Hole, ...]
    # What its choices capture.
    captures: Mapping[str, str]

    @property
    def verb(self) -> str:
        return next((part.text for part in self.parts if isinstance(part, Word) and part.is_verb), ANY_VERB)


class Match(NamedTuple):
    verb: Verb
    filled: Mapping[Hole, Names]
    end: int


@cache
def wordings(template: str) -> tuple[Wording, ...]:
    """Raises ValueError for a mistake in it."""
    choices = [_choices(piece) for piece in _PIECE.finditer(template)]
    found = []
    for chosen in product(*choices):
        parts = [part for each in chosen for part in each.parts]
        captures = {name: text for each in chosen for name, text in each.captures.items()}
        found.append(Wording(_with_verb(parts), captures))
        if len(found) > _MOST_WORDINGS:
            raise ValueError(f"the phrase has over {_MOST_WORDINGS} wordings; split it")
    return tuple(found)


def _choices(piece: re.Match[str]) -> list[Wording]:
    if piece["word"]:
        return [_words(piece["word"])]
    if piece["choice"] or piece["optional"]:
        options = (piece["choice"] or f"{piece['optional']}|").split("|")
        if re.search(r"[{}\[\]()]", "".join(options)):
            raise ValueError("a choice holds only words; write two phrases instead")
        return list(map(_words, options))
    slot = _SLOT.fullmatch(piece["slot"] or "")
    if slot is None:
        raise ValueError(f"cannot read '{piece[0]}'; a phrase has words, {{slots}}, (this|that) and [optional words]")
    name, stated = slot["name"], slot["type"] or ("subject" if slot["name"] == "subject" else "name")
    if "|" in stated or "=" in stated:
        pairs = (option.partition("=") for option in stated.split("|"))
        return [_words(said)._replace(captures={name: (meant or said).strip()}) for said, _, meant in pairs]
    if stated not in SLOTS:
        hint = did_you_mean(stated, SLOTS) or f"; the types are {', '.join(SLOTS)}"
        raise ValueError(f"unknown type of slot '{stated}'{hint}")
    return [Wording((Hole(name, stated),), {})]


def _words(text: str) -> Wording:
    return Wording(tuple(map(Word, text.lower().split())), {})


def _with_verb(parts: Sequence[Word | Hole]) -> tuple[Word | Hole, ...]:
    if any(isinstance(part, Hole) and part.type == ANY_VERB for part in parts):
        return tuple(parts)
    for position, part in enumerate(parts):
        if isinstance(part, Word) and position and re.fullmatch(r"is|[\w-]+[^s]s", part.text):
            return (*parts[:position], part._replace(is_verb=True), *parts[position + 1 :])
    raise ValueError("write the phrase in the present tense, with a verb such as 'is' or 'uses' after its subject")


def signs_of(verb: str) -> frozenset[str]:
    """A sentence with this verb has one of these words. Every sentence has the empty one."""
    if verb == ANY_VERB:
        return frozenset({""})
    if verb == "is":
        return frozenset({"is", "are", "was", "were", "be", "been"})
    return forms_of(verb).past | {verb, forms_of(verb).base}


def needed_words(wording: Wording) -> frozenset[str]:
    """In the singular."""
    words = (part.text for part in wording.parts if isinstance(part, Word) and not part.is_verb)
    return frozenset(singular(word) for word in words if word not in ARTICLES)


def matches(wording: Wording, reader: NameReader) -> Iterator[Match]:
    """Those that begin with the sentence, longest first."""
    tokens = reader.tokens

    def walk(step: int, position: int, verb: Verb | None, filled: Mapping[Hole, Names]) -> Iterator[Match]:
        if step == len(wording.parts):
            assert verb is not None
            yield Match(verb, filled, position)
            return
        part, word = wording.parts[step], word_at(tokens, position)
        is_wanted = isinstance(part, Word) and part.text == word
        if verb and word in NARROWING_ADVERBS and not verb.is_negated and not is_wanted:
            yield from walk(step, position + 1, verb._replace(unread=(*verb.unread, word)), filled)
        elif isinstance(part, Hole) and part.type == ANY_VERB:
            for found, names in actions_at(tokens, position):
                yield from walk(step + 1, names.end, found, {**filled, part: names})
        elif isinstance(part, Hole):
            for names in SLOTS[part.type].read(reader, position):
                yield from walk(step + 1, names.end, verb, {**filled, part: names})
        elif part.is_verb:
            for found in verbs_at(tokens, position, part.text):
                yield from walk(step + 1, found.end, found, filled)
        elif part.text in ARTICLES:  # Any article will do, and a plural has none.
            position += word in ARTICLES or word == "its"
            yield from walk(step + 1, position, verb, filled)
            while verb and word_at(tokens, position) in ADJECTIVES:
                verb = verb._replace(unread=(*verb.unread, tokens[position].word))
                position += 1
                yield from walk(step + 1, position, verb, filled)
        elif singular(word) == singular(part.text):
            yield from walk(step + 1, position + 1, verb, filled)

    return walk(0, 0, None, {})
