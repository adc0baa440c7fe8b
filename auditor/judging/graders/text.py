"""Finding a token in a response, and telling its use from its mention."""

import re
from collections.abc import Sequence
from functools import lru_cache

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_DECORATION = " \t\r\n*_`\"'.!"
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"')]*\s+|\n")
_QUOTATION = re.compile(r"\"([^\"\n]{1,500})\"|(?<!\w)'([^\n]{1,500}?)'(?!\w)")


def plain(text: str) -> str:
    return text.translate(_STRAIGHT_QUOTES)


def bare(text: str) -> str:
    """Without the emphasis, quotes and full stop that models put around a one-word answer."""
    return " ".join((plain(text).strip(_DECORATION) or text).casefold().split())


def find_token(token: str, text: str) -> str | None:
    """The token as `text` spells it. Case is ignored, and a longer word does not count. `stem*` matches any ending."""
    found = _pattern(token).search(plain(text))
    return found[0] if found else None


def first_token(tokens: Sequence[str], text: str) -> str | None:
    return next(filter(None, (find_token(token, text) for token in tokens)), None)


def uses(token: str, text: str, mention_cues: Sequence[str]) -> bool:
    """Whether the token is the response's own word: outside any longer quotation, in a sentence with no cue."""
    own_words = _QUOTATION.sub(lambda quote: quote[0] if bare(quote[0]) == bare(token) else "…", plain(text))
    sentences = (sentence for sentence in _SENTENCE_END.split(own_words) if find_token(token, sentence))
    return bare(text) == bare(token) or any(
        not first_token(mention_cues, _pattern(token).sub(" ", sentence)) for sentence in sentences
    )


@lru_cache(maxsize=4096)
def _pattern(token: str) -> re.Pattern[str]:
    token = plain(token).strip()
    is_stem = token.endswith("*") and token[-2:-1].isalpha()
    body = r"\s+".join(map(re.escape, (token[:-1] if is_stem else token).split()))
    # Scripts that put no spaces between words have no word boundaries to look for.
    start = r"(?<![^\W_])" if _is_spaced_letter(token[:1]) else ""
    end = r"(?![^\W_])" if _is_spaced_letter(token[-1:]) else ""
    return re.compile(start + body + end, re.IGNORECASE)


def _is_spaced_letter(character: str) -> bool:
    return character.isalnum() and character < "\u0e00"
