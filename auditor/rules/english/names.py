"""How a sentence names things: "the `total` method of `Cart`", "`a.py` and `b.py`", "a class named Cart"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from auditor.languages.registry import all_languages
from auditor.languages.suffixes import is_code, language_of
from auditor.relations.technologies import is_technology
from auditor.rules.english import words
from auditor.rules.english.words import ARTICLES, KIND_OF_NOUN, Token, Tokens, singular, word_at

_BARE_NAME = re.compile(r"(?=.*[^\W\d])[\w@$*&./\\:#+\[\]<>-]+(?:\(\))?")
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]*(?:-[a-z]+)*")
_DATA_FILE = re.compile(r".\.(?:md|rst|txt|toml|cfg|ini|xml|mod|lock|csv)\Z")
_LINES = re.compile(r"(?::|#L)(\d+)(?:[-:]L?\d+)?\Z")
_MOST_IN_A_LIST = 20


class Name(NamedTuple):
    text: str
    is_quoted: bool
    # What the sentence calls it, in the singular.
    noun: str = ""
    article: str = ""
    # The file, module or class that it is said to be in.
    owner: "Name | None" = None
    # Adjectives that no check asks about.
    unread: tuple[str, ...] = ()

    @property
    def is_path(self) -> bool:
        if not self.is_quoted and self.text.endswith(".js") and self.text[0].isupper() and is_technology(self.text):
            return False
        return _is_path(self.text) or self.noun in ("file", "folder", "directory", "path")

    @property
    def is_plain_word(self) -> bool:
        """It may be English, and no name at all."""
        return not self.is_quoted and _PLAIN_WORD.fullmatch(self.text) is not None

    @property
    def is_prose(self) -> bool:
        return self.is_plain_word and self.text.islower()

    @property
    def line(self) -> int | None:
        found = _LINES.search(self.text) if self.is_path else None
        return int(found[1]) if found else None

    @property
    def spelling(self) -> str:
        """Without the marks that prose adds: `@final`, `total()`, `a.py:12`."""
        if self.is_path:
            return _LINES.sub("", self.text)
        return re.sub(r"\A@(?=[\w.]+(?:\(\))?\Z)|(?<=\w)\(\)\Z", "", self.text)

    @property
    def place(self) -> str | None:
        """The file or folder that it is said to be in."""
        return None if self.owner is None else self.owner.spelling if self.owner.is_path else self.owner.place

    @property
    def dotted(self) -> str:
        """With the classes and modules that own it."""
        return f"{self.owner.dotted}.{self.spelling}" if self.owner and not self.owner.is_path else self.spelling

    @property
    def whole(self) -> str:
        if self.place is None:
            return self.dotted
        return f"{self.place.rstrip('/')}/{self.spelling}" if self.is_path else f"{self.place}::{self.dotted}"


class Names(NamedTuple):
    """One name, or a list of them."""

    names: tuple[Name, ...]
    end: int
    # "and" or "or".
    joint: str = "and"
    # By "no" or "neither".
    is_denied: bool = False


@lru_cache(maxsize=4096)
def _is_path(text: str) -> bool:
    path = _LINES.sub("", text.partition("::")[0])
    # `Response.json` is a method, and `package.json` a file.
    is_file = is_code(path) or (language_of(path) is not None and not path[0].isupper()) or _DATA_FILE.search(path)
    return "/" in path or "\\" in path or bool(is_file)


def is_standard_module(word: str) -> bool:
    return any(word in language.standard_modules for language in all_languages().values())


def with_titles_joined(tokens: Tokens, project: str) -> Tokens:
    """ "Spring Boot" is one name, and so is the project's own, however its words are parted."""
    joined, at = [], 0
    while at < len(tokens):
        runs = (tokens[at : at + length] for length in (3, 2) if at + length <= len(tokens))
        titles = ((title, len(run)) for run in runs if (title := _title(run, project, is_first=not at)))
        title, count = next(titles, ("", 1))
        joined.append(Token(title, title.casefold()) if title else tokens[at])
        at += count
    return tuple(joined)


def _title(run: Tokens, project: str, is_first: bool) -> str:
    text = " ".join(each.text for each in run)
    is_spelt = all(each.word[:1].isalpha() for each in run) and text[0].isupper()
    if not is_spelt or not words.NEVER_NAMES.isdisjoint((run[0].word, run[-1].word)):
        return ""
    if letters_of(text) == letters_of(project):
        return project
    is_a_title = all(
        each.text.istitle() and each.text.isalpha() and each.word not in words.LANGUAGE_NAMES for each in run
    )
    # In "the Go module is", the second word is a noun of the sentence.
    is_known = is_technology(text) and run[-1].word not in KIND_OF_NOUN
    return text if is_known or (is_a_title and not is_first) else ""


def letters_of(text: str) -> str:
    return re.sub(r"[-_ ]+", "", text.casefold())


class NameReader:
    """Every way to read names at each place of one sentence, longest first."""

    def __init__(self, tokens: Tokens, project: str = "") -> None:
        self.tokens = tokens
        self.project = project.casefold()
        self._lists: dict[int, list[Names]] = {}
        self._singles: dict[int, list[tuple[Name, int]]] = {}

    def at(self, start: int) -> list[Names]:
        if start not in self._lists:
            self._lists[start] = sorted(self._read_lists(start), key=lambda each: -each.end)
        return self._lists[start]

    def _word(self, position: int) -> str:
        return word_at(self.tokens, position)

    def _read_lists(self, start: int) -> Iterator[Names]:
        opener = self._word(start)
        first = start + (opener in ("both", "either", "neither", "no"))
        pending: list[tuple[tuple[Name, ...], int]] = [((name,), end) for name, end in self._single(first)]
        if opener not in ("both", "either", "neither"):
            yield from (Names(names, end, is_denied=opener == "no") for names, end in pending)
        while pending:
            names, end = pending.pop()
            has_comma = self._word(end) == ","
            joint = self._word(end + has_comma)
            if joint in (("nor",) if opener == "neither" else ("and", "or")):
                for name, after in self._single(end + has_comma + 1):
                    shared = self._share((*names, name))
                    yield Names(shared, after, "and" if joint == "and" else "or", opener in ("no", "neither"))
            elif has_comma and len(names) < _MOST_IN_A_LIST:
                pending += [((*names, name), after) for name, after in self._single(end + 1)[:1]]

    def _share(self, names: tuple[Name, ...]) -> tuple[Name, ...]:
        """In "the `get` and `put` methods of `Store`", the noun and the owner belong to both."""
        if any(name.article for name in names[1:]):
            return names
        noun, owner = names[0].noun or names[-1].noun, names[-1].owner
        return tuple(name._replace(noun=name.noun or noun, owner=name.owner or owner) for name in names)

    def _single(self, start: int) -> list[tuple[Name, int]]:
        if start not in self._singles:
            self._singles[start] = sorted(self._read_single(start), key=lambda each: -each[1])
        return self._singles[start]

    def _read_single(self, start: int) -> Iterator[tuple[Name, int]]:
        for name, end in self._heads(start):
            if self._word(end) == "'s":
                for owned, after in self._heads(end + 1):
                    yield self._owned(owned, name), after
            # "The parser" is prose, and "the parser module" a name.
            if name.noun or not (name.article and name.is_prose):
                yield name, end
            link = end + (self._word(end) in ("defined", "declared"))
            if self._word(link) in ("of", "in") and (name.noun or not name.is_prose):
                for owner, after in self._single(link + 1):
                    if (owner.is_path or not name.is_path) and (
                        owner.noun or not owner.is_prose or owner.text == self.project
                    ):
                        yield self._owned(name, owner), after

    def _owned(self, name: Name, owner: Name) -> Name:
        """ "Python's `dict`" and "`Cart` in Shop" name no class. A method's class may share the project's name."""
        is_project = (
            not owner.is_quoted and owner.text.casefold() == self.project and owner.noun in ("", *words.PROJECT_NOUNS)
        )
        is_language = not owner.is_quoted and owner.text.lower() in words.LANGUAGE_NAMES
        is_standard = owner.is_prose and (owner.text, owner.noun) == ("standard", "library")
        is_idle = is_language or is_standard or (is_project and name.noun not in ("method", "field"))
        return name if is_idle else name._replace(owner=owner)

    def _heads(self, start: int) -> Iterator[tuple[Name, int]]:
        """An article, adjectives, and the name with its noun on either side."""
        article = self._word(start) if self._word(start) in ARTICLES else ""
        first = position = start + bool(article)
        while self._word(position) in words.ADJECTIVES or self._word(position) in words.IDLE_ADJECTIVES:
            position += 1
        unread = tuple(token.word for token in self.tokens[first:position] if token.word in words.ADJECTIVES)
        noun, after_noun = self._noun(position)
        if noun:
            at = after_noun + (self._word(after_noun) in ("named", "called"))
            if name := self._name(at):
                yield name._replace(noun=noun, article=article, unread=unread), at + 1
        for at in dict.fromkeys((position, first)):
            if name := self._name(at):
                name = name._replace(article=article, unread=unread if at == position else ())
                noun, after_noun = self._noun(at + 1)
                # "Two classes" and "helper functions" name nothing, and neither does "no module".
                is_described = name.is_plain_word and self._word(after_noun - 1) != singular(self._word(after_noun - 1))
                yield from [(name._replace(noun=noun), after_noun)] if noun and not is_described else []
                is_noun = self._noun(at)[0] and name.is_prose and not is_standard_module(name.text)
                yield from [] if is_noun else [(name, at + 1)]

    def _noun(self, position: int) -> tuple[str, int]:
        word, following = singular(self._word(position)), singular(self._word(position + 1))
        if (word, following) in words.COMPOUND_NOUNS:
            return words.COMPOUND_NOUNS[word, following], position + 2
        return (word, position + 1) if word in KIND_OF_NOUN or word in words.PARAMETER_NOUNS else ("", position)

    def _name(self, position: int) -> Name | None:
        if position >= len(self.tokens):
            return None
        token = self.tokens[position]
        if token.is_code:
            return Name(token.text, True) if token.text else None
        is_name = token.word not in words.NEVER_NAMES and _BARE_NAME.fullmatch(token.text.replace(" ", ""))
        return Name(token.text, False) if is_name and token.word else None
