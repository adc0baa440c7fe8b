"""What something is said to do, with any verb: "compresses payloads", "jobs are stored", "to sign cookies"."""

import re
from collections.abc import Iterator

from auditor.rules.english import words
from auditor.rules.english.names import Name, NameReader, Names
from auditor.rules.english.verbs import Verb, verbs_at
from auditor.rules.english.words import Tokens, forms_of, spell, word_at

_MOST_WORDS = 7
# Adverbs and "does not" may come before the verb.
_MOST_BEFORE = 4
_THIRD_PERSON = re.compile(r"[a-z][a-z-]+[^su]s")


def actions_at(tokens: Tokens, start: int) -> Iterator[tuple[Verb, Names]]:
    """A verb in the present tense, and its object if it has one."""
    for at in range(start, min(start + _MOST_BEFORE, len(tokens))):
        word = tokens[at].word
        spellings = (word, f"{word}s", f"{word}es", f"{word[:-1]}ies") if at > start else (word,)
        verbs = [each for each in spellings if _THIRD_PERSON.fullmatch(each) and word in (each, forms_of(each).base)]
        if (
            verbs
            and not _governs_a_verb(tokens, at)
            and tokens[at].text == word
            and words.NOT_ACTIONS.isdisjoint(verbs)
            and word not in words.NEVER_NAMES
        ):
            for verb in (each for each in verbs_at(tokens, start, verbs[0]) if each.end == at + 1):
                yield from ((verb, each) for each in _runs(tokens, at, at + 1))


def _governs_a_verb(tokens: Tokens, at: int) -> bool:
    """ "Refuses to compress" and "stops compressing" need not mean that it does."""
    following, then = tokens[at + 1 : at + 2], tokens[at + 2 : at + 3]
    if not following or not then:
        return False
    is_an_infinitive = following[0].word == "to" and then[0].word == then[0].text and then[0].word not in words.ARTICLES
    return is_an_infinitive or (following[0].word.endswith("ing") and following[0].word != "string")


def participles(reader: NameReader, start: int) -> Iterator[Names]:
    word = word_at(reader.tokens, start)
    if (word.endswith("ed") or word in words.IRREGULAR_PASTS) and word not in words.NOT_PARTICIPLES:
        yield Names((Name(words.IRREGULAR_PASTS.get(word, word), True),), start + 1)


def topics(reader: NameReader, start: int) -> Iterator[Names]:
    """Plain words that name no code: "progress bars", "the documentation"."""
    tokens = reader.tokens
    for each in _runs(tokens, start, start):
        said = tokens[start : each.end]
        is_plain = all(
            token.word
            and (token.text.islower() or token.text.isupper() or (token is tokens[0] and token.text.istitle()))
            for token in said
        )
        is_a_word = all(token.word.replace("-", "").isalpha() for token in said)
        if said and is_plain and is_a_word and said[-1].word not in words.NEVER_NAMES - {"code"}:
            yield each


def is_a_purpose(tokens: Tokens) -> bool:
    """ "To sign cookies", "for linting" or "as its build tool", and nothing else."""
    return word_at(tokens, 0) in ("to", "for", "as") and any(_runs(tokens, 0, max(len(tokens), 2)))


def _runs(tokens: Tokens, start: int, least_end: int) -> Iterator[Names]:
    """Longest first."""
    ends = []
    for end in range(start + 1, min(start + _MOST_WORDS, len(tokens)) + 1):
        if tokens[end - 1].word in words.NOT_IN_ACTIONS or Name(tokens[end - 1].text, False).is_path:
            break
        ends += [end] if end >= least_end else []
    return (Names((Name(spell(tokens[start:end]), True),), end) for end in reversed(ends))
