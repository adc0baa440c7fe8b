"""Finding a token in a response, and telling its use from its mention."""

import re
from collections.abc import Sequence
from functools import lru_cache

_LOOKALIKES = str.maketrans(
    dict.fromkeys("‘’‚‛ʼʻʹ′´＇", "'")
    | dict.fromkeys("“”„‟＂", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
)
# Emphasis, code marks and inline tags, and a Markdown escape's backslash.
_MARKUP = re.compile(r"\*+|~~|(?<![^\W_])_+|_+(?![^\W_])|</?(?:b|i|u|em|strong|code|mark)>|\\(?=[-_*'.])|`")
_ESCAPED_APOSTROPHE = re.compile(r"&(?:#0?39|#x27|#8217|apos|rsquo);|\\u2019|(?<=[^\W\d])`(?=(?:t|m|ll)(?![^\W_]))")
_DECORATION = " \t\r\n*_`\"'.!"
_LOOK_BACK = 80
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"')]*\s+|\n")
_QUOTATION = re.compile(r"\"([^\"\n]{1,500})\"|(?<!\w)'([^\n]{1,500}?)'(?!\w)")


def plain(text: str) -> str:
    return _ESCAPED_APOSTROPHE.sub("'", text if text.isascii() else text.translate(_LOOKALIKES))


def unmarked(text: str) -> str:
    return _MARKUP.sub("", plain(text))


def without_tokens(tokens: Sequence[str], text: str) -> str:
    for token in tokens:
        text = _pattern(token).sub("…", text)
    return text


def without_quotations(text: str) -> str:
    """Other people's words. What follows a colon or a bracket, as in JSON, is the response's own."""

    def own(quote: re.Match[str]) -> bool:
        before = text[max(0, quote.start() - _LOOK_BACK) : quote.start()].rstrip()
        return before.endswith((":", "[")) or not (
            before or text[quote.end() : quote.end() + _LOOK_BACK].strip(_DECORATION)
        )

    return _QUOTATION.sub(lambda quote: quote[0] if own(quote) else "…", text)


def bare(text: str) -> str:
    """Without the emphasis, quotes and full stop that models put around a one-word answer."""
    return " ".join((plain(text).strip(_DECORATION) or text).casefold().split())


def find_token(token: str, text: str) -> str | None:
    return first_token([token], text)


def first_token(tokens: Sequence[str], text: str) -> str | None:
    """As `text` spells it, in any case or markup. A longer word does not count. `stem*` matches any ending."""
    forms = dict.fromkeys((plain(text), unmarked(text)))
    return next((found[0] for token in tokens for form in forms if (found := _pattern(token).search(form))), None)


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
