"""A sentence as tokens, and the small closed classes of words that the grammar knows."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = _set("a an the")
# They change nothing that a check asks.
NEUTRAL_ADVERBS = _set("currently still now also both each all internally")
PAST_ADVERBS = _set("once previously formerly")
# With one of these, a claim says more than its check asks, and never less.
NARROWING_ADVERBS = _set("only always directly explicitly solely exclusively originally lazily first")
# They say where a name comes from, which the name itself settles.
IDLE_ADJECTIVES = _set("built-in builtin standard external third-party")
LANGUAGE_NAMES = _set("python java go rust typescript javascript")
ADJECTIVES = _set(
    "static async asynchronous abstract final public private protected internal exported generic custom "
    "optional required positional keyword-only boolean global top-level module-level nested read-only"
)
# They begin a condition, a purpose or a manner.
NARROWING_OPENERS = _set("if when whenever unless to for so because while during after before with on as from instead "
                         "rather upon which that")  # fmt: skip
# After one of these, a claim may be true although its check is false.
WIDENING = _set(
    "or otherwise else either via through indirectly transitively implicitly effectively version versions release "
    "releases subclass subclasses wrong true false untrue"
)
NEVER_NAMES = (
    ARTICLES
    | NEUTRAL_ADVERBS
    | NARROWING_ADVERBS
    | _set(
        "it its itself they them their this that these those there which what who nothing something anything "
        "everything nobody none no not never neither nor either and or but if every any some many several other "
        "is are was were has have had does do did in of to from by with for on as at code text named called"
    )
)
# With one of these, the words before a verb may do more than describe its subject.
NOT_IN_DESCRIPTIONS = _set(
    "not never no none nothing nobody only neither every each all that which if and or but rarely is was , ; 's"
)
# What a definition may be said to be.
KINDS = {
    **{kind: kind for kind in _set("class function method property enum constant variable interface struct trait")},
    **{
        "type": "type",
        "enumeration": "enum",
        "enum class": "enum",
        "dataclass": "dataclass",
        "data class": "dataclass",
    },
    **dict.fromkeys(("exception", "exception class", "exception type"), "exception"),
    **dict.fromkeys(("async function", "async method", "coroutine", "coroutine function"), "async"),
}
# What people call a name, with the kind of definition that the word asserts.
KIND_OF_NOUN = {
    **{noun: noun for noun in _set("class function method property enum constant interface struct trait dataclass")},
    **dict.fromkeys(_set("exception type variable attribute field member variant setting decorator annotation"), ""),
    **dict.fromkeys(
        _set("fixture protocol middleware macro helper symbol name word error warning object instance"), ""
    ),
    **dict.fromkeys(_set("file module package folder directory path library crate"), ""),
}
COMPOUND_NOUNS = {
    ("keyword", "argument"): "argument",
    ("keyword", "parameter"): "parameter",
    ("exception", "class"): "class",
    ("base", "class"): "class",
    ("error", "class"): "class",
    ("helper", "function"): "function",
    ("utility", "function"): "function",
    ("instance", "method"): "method",
    ("class", "attribute"): "attribute",
    ("instance", "attribute"): "attribute",
    ("source", "file"): "file",
    ("library", "module"): "module",
}
PLACE_NOUNS = _set("file module package folder directory path crate")
MEMBER_NOUNS = _set("method property attribute field member variant constant variable function class")
PARAMETER_NOUNS = _set("parameter argument")
PROJECT_NOUNS = _set("project repository repo codebase library crate package")
# A name that is one of these is a type, whatever else the sentence suggests.
TYPE_WORDS = _set("str int bool float bytes dict list tuple set string boolean number void long double usize error any")
VALUE_WORDS = _set("true false none null nil undefined")

# Ways to say what a phrase's verb says, whatever the phrase.
PARAPHRASES: dict[tuple[str, ...], str] = {
    **{(modal, verb): f"{verb}s" for modal in ("can", "may") for verb in ("raise", "throw")},
    ("can", "be", "found"): "is found",
    ("is", "declared", "to", "return"): "returns",
    ("is", "annotated", "to", "return"): "returns",
}

_IRREGULAR = {
    "has": ("have", "had"),
    "throws": ("throw", "threw thrown"),
    "takes": ("take", "took taken"),
    "holds": ("hold", "held"),
    "sets": ("set", "set"),
    "makes": ("make", "made"),
    "overrides": ("override", "overrode overridden"),
}
_TOKEN = re.compile(
    r"""`(?P<code>[^`]+)`
      | (?<![\w`)])(?P<string>"[^"]*"|'[^']*'(?!\w)|“[^”]*”)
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
                tokens[at : at + len(said)] = (Token(word, word) for word in meant.split())
    return tuple(tokens)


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
        return Forms(_IRREGULAR[verb][0], _set(_IRREGULAR[verb][1]))
    base = re.sub(r"(?<=ss|sh|ch)es\Z|s\Z", "", re.sub(r"ies\Z", "y", verb))
    return Forms(base, frozenset({f"{base}d", f"{base}ed", f"{base}{base[-1:]}ed", f"{base[:-1]}ied"}))
