"""What may fill each type of slot in a phrase, and when a failed check of it would prove nothing."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from auditor.languages.suffixes import LANGUAGES, is_code, language_of
from auditor.relations.returns import ERROR_VALUE, EVERYDAY_TYPES
from auditor.relations.technologies import is_technology
from auditor.rules.english import actions, words
from auditor.rules.english.names import Name, NameReader, Names
from auditor.rules.english.quantities import counts, expressions, versions
from auditor.rules.english.words import ARTICLES, singular, word_at

_MOST_WORDS_OF_A_SETTING = 4
_ORDINARY = re.compile(r"[A-Za-z_](?:[\w./-]*\w)?", re.ASCII)
_LITERAL = re.compile(r"""[-+]?\.?\d.*|[a-z]{0,2}["'].*|[\[({].*""")
# "Uses recursion", "uses threads" and "uses TLS" describe; they name nothing.
_IDEA = re.compile(r"[A-Za-z][a-z-]{2,}(?:ing|ion|ity|ment|[ae]nce|ism|ness|ure|[^s]s)|[A-Z][A-Z0-9]+")


class Slot(NamedTuple):
    # Every way to fill it at one place of a sentence.
    read: Callable[[NameReader, int], Iterator[Names]]
    # Whether the words may mean something else than a name, so that a failed check shows nothing.
    is_doubtful: Callable[[Name], bool] = lambda _: False
    # Whether it holds a value as code would write it, and so no path or owner.
    is_verbatim: bool = False


def _names(fits: Callable[[Name], bool]) -> Callable[[NameReader, int], Iterator[Names]]:
    return lambda reader, start: (each for each in reader.at(start) if all(map(fits, each.names)))


def _is_thing(name: Name) -> bool:
    return name.noun not in words.PARAMETER_NOUNS


def _is_symbol(name: Name) -> bool:
    return _is_thing(name) and name.noun not in words.PLACE_NOUNS and (not name.is_path or "::" in name.text)


def _is_place(name: Name) -> bool:
    is_module = "." in name.text and name.text.islower()
    return name.is_path or name.noun in words.PLACE_NOUNS or (is_module and not name.noun)


def _is_package(name: Name) -> bool:
    return name.noun in ("", "package", "library", "crate", "module", "framework") and name.owner is None


def _is_distribution(name: Name) -> bool:
    return name.noun in ("package", "library", "crate") or (name.is_plain_word and not name.is_prose and not name.noun)


def _may_describe(name: Name) -> bool:
    is_an_idea = not name.is_quoted and not name.noun and (" " in name.text or _IDEA.fullmatch(name.text) is not None)
    return is_an_idea and (_is_unseen(name) or not is_technology(name.text))


def _is_unseen(name: Name) -> bool:
    return not name.is_quoted and name.text.lower() in words.UNSEEN_TECHNOLOGIES


def _may_be_no_definition(name: Name) -> bool:
    """ "Defines middleware" names nothing, and a module is defined by no statement."""
    is_english = name.is_prose and len(name.text) > 2
    return (is_english and not (name.noun and name.article == "the")) or name.noun in words.PLACE_NOUNS


def _may_be_no_type(name: Name) -> bool:
    """ "Returns `result`" and "returns `None`" are about a value, and "returns a string" names no type exactly."""
    if name.is_plain_word and (name.text.islower() or name.text.lower() in words.TYPE_WORDS):
        return True
    is_value = name.text.lower() in words.VALUE_WORDS or _LITERAL.fullmatch(name.text) or name.text.endswith(")")
    is_variable = _ends_in_letters(name.text) and name.text.islower()
    return bool(is_value) or (is_variable and not name.article and name.text not in words.TYPE_WORDS)


def _may_be_a_value(name: Name) -> bool:
    """ "Returns `NOT_SET`" may name a constant."""
    if not name.is_quoted and name.article and name.text in EVERYDAY_TYPES:
        return False
    return _may_be_no_type(name) or (name.text.isupper() and not name.article)


def _may_be_no_package(name: Name) -> bool:
    """Many packages have a plural for a name. No manifest lists a language among them."""
    return (
        _is_a_language(name)
        or (" " in name.text and _may_describe(name))
        or (name.is_prose and _may_describe(name) and not name.text.endswith("s"))
    )


def _ends_in_letters(text: str) -> bool:
    """`max_size` may be a variable, and `int64` hardly."""
    return text.rpartition(".")[2].replace("_", "").isalpha()


def _may_be_no_parameter(name: Name) -> bool:
    """ "Takes a `Request` argument" gives its type."""
    is_type = name.text[0].isupper() or name.text in words.TYPE_WORDS or not name.text.isidentifier()
    return is_type or name.is_plain_word


def _may_be_no_interface(name: Name) -> bool:
    """ "Implements OAuth" is about behaviour."""
    return not (name.is_quoted or name.noun in ("interface", "trait")) or name.is_prose


def _is_a_language(name: Name) -> bool:
    return name.text.lower().removesuffix(".js") in ("node", *LANGUAGES)


def _subject(reader: NameReader, start: int) -> Iterator[Names]:
    yield from _the_project(reader, start)
    yield from _names(_is_thing)(reader, start)


def _the_project(reader: NameReader, start: int) -> Iterator[Names]:
    noun = word_at(reader.tokens, start + 1)
    if word_at(reader.tokens, start) in ("the", "this") and noun in words.PROJECT_NOUNS | words.PRODUCT_NOUNS:
        yield Names((Name(".", True, noun=noun if noun in words.PRODUCT_NOUNS else ""),), start + 2)
    at = start + (word_at(reader.tokens, start) == "the")
    is_named = reader.project and word_at(reader.tokens, at) == reader.project
    if is_named and word_at(reader.tokens, at + 1) in ("project", "repository", "repo", "codebase"):
        yield Names((Name(".", True),), at + 2)


def _publisher(reader: NameReader, start: int) -> Iterator[Names]:
    """What has a manifest, or the manifest itself."""
    yield from _project(reader, start)
    if words.words_at(reader.tokens, start, 2) in (("the", "module"), ("this", "module")):
        yield Names((Name(".", True, noun="module"),), start + 2)
    for each in reader.at(start):
        if [name.whole.casefold() for name in each.names] == [reader.project] and not each.is_denied:
            yield Names((Name(".", True),), each.end)
        elif all(_is_manifest(name) or name.noun in ("package", "crate") for name in each.names):
            yield each


def _is_manifest(name: Name) -> bool:
    return name.is_path and "." in name.text[-5:] and not is_code(name.text)


def _is_technology(name: Name) -> bool:
    """In lower case, "make" and "black" may be English."""
    is_known = name.text.lower() in words.PACKAGES or (is_technology(name.text) and (not name.is_prose or name.noun))
    return bool(is_known) and not name.is_quoted and not name.unread and name.owner is None


def _technology(reader: NameReader, start: int) -> Iterator[Names]:
    at = start + (word_at(reader.tokens, start) in ARTICLES)
    for each in _names(_is_technology)(reader, at):
        if singular(word_at(reader.tokens, each.end)) in words.TECHNOLOGY_NOUNS:
            yield each._replace(end=each.end + 1)
    yield from _names(_is_technology)(reader, start)


def _is_tool(name: Name) -> bool:
    """Something that code may work with. A file is not, though a package may have a slash in its name."""
    is_file = is_code(name.text) or _is_manifest(name) or name.text.endswith("/") or name.noun in ("file", "folder")
    return _is_thing(name) and name.place is None and not is_file and not _is_literal(name.text)


def _may_be_no_tool(name: Name) -> bool:
    """ "With care" and "in UTC" name none."""
    return not (name.is_quoted or name.noun or _is_technology(name) or is_technology(name.text)) and (
        name.is_plain_word or _may_describe(name)
    )


def _is_code(name: Name) -> bool:
    return _is_tool(name) and (name.is_quoted or not name.is_plain_word)


def _setting(reader: NameReader, start: int) -> Iterator[Names]:
    """`max_size`, "the `--quote` option", or "the pool size"."""
    tokens = reader.tokens
    start += word_at(tokens, start) in ARTICLES
    if start < len(tokens) and tokens[start].is_code:
        has_noun = word_at(tokens, start + 1) in words.SETTING_NOUNS
        if re.fullmatch(r"(?:--)?[^\W\d][\w-]*", tokens[start].text) and not tokens[start].text[0].isupper():
            yield Names((Name(tokens[start].text, True),), start + 1 + has_noun)
        return
    for end in range(min(start + _MOST_WORDS_OF_A_SETTING, len(tokens)), start, -1):
        said = tokens[start:end]
        if all(
            re.fullmatch(r"(?:--)?[a-z][\w-]*", each.word) and each.word not in words.NEVER_NAMES - {"code"}
            for each in said
        ):
            named = said[:-1] if said[-1].word in words.SETTING_NOUNS else said
            yield from [Names((Name(words.spell(named), True),), end)] if named else []


def _modifier(reader: NameReader, start: int) -> Iterator[Names]:
    for token in reader.tokens[start : start + 1]:
        if token.text in words.MODIFIERS:
            yield Names((Name(words.MODIFIERS[token.text], True),), start + 1)


def _word(reader: NameReader, start: int) -> Iterator[Names]:
    for token in reader.tokens[start : start + 1]:
        if token.text.strip("\"'") and token.word not in words.NEVER_NAMES:
            yield Names((Name(token.text.strip("\"'"), True),), start + 1)


def _is_bare(names: Names) -> bool:
    """In backquotes, the project's name is that of its package."""
    return not names.is_denied and not names.names[0].is_quoted


def _project(reader: NameReader, start: int) -> Iterator[Names]:
    """The repository itself, by that word or by its name."""
    yield from _the_project(reader, start)
    for each in reader.at(start):
        if [name.whole.casefold() for name in each.names] == [reader.project] and _is_bare(each):
            yield Names((Name(".", True),), each.end)
    at = start + (word_at(reader.tokens, start) == "the")
    is_named = reader.project and word_at(reader.tokens, at) == reader.project
    if is_named and word_at(reader.tokens, at + 1) in words.PROJECT_NOUNS:
        yield Names((Name(".", True),), at + 2)


def _title(reader: NameReader, start: int) -> Iterator[Names]:
    """Such as a licence's: "MIT", "Apache 2.0"."""
    for end in range(start + 1, min(start + 4, len(reader.tokens)) + 1):
        if reader.tokens[end - 1].word in words.NEVER_NAMES or reader.tokens[end - 1].text.islower():
            return
        yield Names((Name(" ".join(each.text for each in reader.tokens[start:end]), True),), end)


def _callable(reader: NameReader, start: int) -> Iterator[Names]:
    """A symbol. A class stands for its constructor, in any of the ways to say that."""
    symbols = _names(_is_symbol)
    if [word_at(reader.tokens, start + offset) for offset in range(3)] == ["the", "constructor", "of"]:
        yield from symbols(reader, start + 3)
    for each in symbols(reader, start):
        after = each.end + (word_at(reader.tokens, each.end) == "'s")
        yield from [each._replace(end=after + 1)] if word_at(reader.tokens, after) == "constructor" else []
        yield each


def _type(reader: NameReader, start: int) -> Iterator[Names]:
    yield from _names(lambda name: _is_symbol(name) and name.place is None)(reader, start)
    if word_at(reader.tokens, start) in ARTICLES and word_at(reader.tokens, start + 1) in words.TYPE_WORDS:
        yield Names((Name(reader.tokens[start + 1].text, False, article="a"),), start + 2)


def _literal(reader: NameReader, start: int) -> Iterator[Names]:
    yield from (each for each in expressions(reader, start) if _is_literal(each.names[0].text))


def _is_literal(text: str) -> bool:
    return text.lower() in words.VALUE_WORDS or text in words.SPELT_VALUES or _LITERAL.fullmatch(text) is not None


def _kind(reader: NameReader, start: int) -> Iterator[Names]:
    for length in (2, 1):
        said = " ".join(singular(word_at(reader.tokens, start + offset)) for offset in range(length))
        if said in words.KINDS:
            yield Names((Name(words.KINDS[said], True),), start + length)


def _prose(reader: NameReader, start: int) -> Iterator[Names]:
    """Two words or more that describe something, and name nothing."""
    for end, token in enumerate(reader.tokens[start:], start + 1):
        if not token.word or token.word in words.NOT_IN_DESCRIPTIONS or Name(token.text, False).is_path:
            return
        if end - start > 1:
            yield Names((Name(words.spell(reader.tokens[start:end]), True),), end)


@lru_cache(maxsize=65536)
def traits_of(text: str) -> tuple[object, ...] | None:
    """All that any slot can tell about a quoted name. None for one that must be looked at by itself."""
    name = Name(text, True)
    is_special = text.lower() in words.VALUE_WORDS or text in words.TYPE_WORDS or _is_a_language(name)
    is_special = (
        is_special or text in words.MODIFIERS or text in words.SPELT_VALUES or ERROR_VALUE.fullmatch(text) is not None
    )
    if is_special or not _ORDINARY.fullmatch(text):
        return None
    letters = (text.islower(), text.isupper(), text[0].isupper(), text.isidentifier(), _ends_in_letters(text))
    return (name.is_path, is_code(text), language_of(text), "." in text, "." in text[-5:], *letters)


SLOTS = {
    "name": Slot(_names(lambda name: _is_thing(name) and name.place is None), _may_describe),
    "subject": Slot(_subject),
    "symbol": Slot(_names(_is_symbol)),
    "callable": Slot(_callable),
    "definition": Slot(
        _names(lambda name: _is_thing(name) and not name.is_path and not name.place), _may_be_no_definition
    ),
    "member": Slot(_names(lambda name: name.noun in words.MEMBER_NOUNS and name.owner is None), _may_be_no_definition),
    "parameter": Slot(_names(lambda name: name.noun in words.PARAMETER_NOUNS and not name.owner), _may_be_no_parameter),
    "identifier": Slot(_names(lambda name: not (name.noun or name.owner) and name.spelling.lstrip("*").isidentifier())),
    "type": Slot(_type, _may_be_no_type),
    "package": Slot(_names(_is_package), _may_be_no_package),
    "result": Slot(_type, _may_be_a_value),
    "interface": Slot(_type, _may_be_no_interface),
    "module": Slot(_names(lambda name: name.noun in ("module", "package") and not name.is_path and not name.owner)),
    "class": Slot(_names(lambda name: name.article in ("a", "an") and _is_symbol(name) and not name.is_prose)),
    "distribution": Slot(_names(_is_distribution)),
    "manifest": Slot(_names(_is_manifest)),
    "path": Slot(_names(lambda name: name.is_path and (name.owner is None or name.owner.is_path))),
    "place": Slot(_names(_is_place)),
    "project": Slot(_project),
    "literal": Slot(_literal, is_verbatim=True),
    "expression": Slot(expressions, is_verbatim=True),
    "kind": Slot(_kind),
    "prose": Slot(_prose),
    "publisher": Slot(_publisher),
    "base": Slot(_type, lambda name: not name.is_quoted and _may_be_no_type(name)),
    "title": Slot(_title, is_verbatim=True),
    "versioned": Slot(_names(_is_package)),
    "count": Slot(counts, is_verbatim=True),
    "version": Slot(versions, is_verbatim=True),
    "word": Slot(_word, is_verbatim=True),
    "setting": Slot(_setting, is_verbatim=True),
    "modifier": Slot(_modifier),
    "error": Slot(_names(lambda name: ERROR_VALUE.fullmatch(name.text) is not None)),
    "technology": Slot(_technology, _is_unseen),
    "tool": Slot(_names(_is_tool), _may_be_no_tool),
    "code": Slot(_names(_is_code), _may_describe),
    "topic": Slot(actions.topics, is_verbatim=True),
    "participle": Slot(actions.participles, is_verbatim=True),
    # `phrases` reads it, since it holds the verb.
    "action": Slot(lambda reader, start: iter(()), is_verbatim=True),
}
