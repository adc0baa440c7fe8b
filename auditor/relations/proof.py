"""False needs proof: every place where the name stands must be accounted for, in every relation and language.

A reader that finds nothing has not shown that there is nothing. So the places come from the syntax tree, and one that
no rule explains is a near miss, whether or not anybody thought of its construct.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from auditor.core.observations import AMBIGUOUS, UNVERIFIABLE, Reason
from auditor.languages.mentions import EMBEDDED_CODE, Mention, SyntaxRole, stands_in
from auditor.languages.packages import package_key
from auditor.languages.search import Focus, Search, Sighting, within
from auditor.languages.source import SourceFile, per_file

# The option that marks a value which a sentence gave without backquotes.
UNQUOTED = "unquoted"
# The option that marks a check which comes from a sentence, where a path may be shortened.
FROM_A_SENTENCE = "abbreviated"
# The reasons that show only that false was not proved.
DOUBTS = frozenset({Reason.NAMED_IN_STRING, Reason.UNKNOWN_RECEIVER, Reason.UNACCOUNTED})

# A name, a dotted path or a type, as in `pkg.mod:main` and `list[Cart] | None`.
_CODE_LIKE = re.compile(r"[\w.:$]+(?:#\w+)?(?:(?:[\[\]()]|, ?| \| )+[\w.:$]*)*")
_LONGEST_NAMING_STRING = 300
_LEAST_STEM = 6
_BESIDE = re.compile(
    r"(?:\A|[/_.-])(?:_*tests?_*|testdata|conftest|specs?|examples?|bench\w*|docs?|scripts|vendor)(?:[/_.-]|\Z)|Tests?\."
)


@lru_cache(maxsize=8192)
def is_beside_the_product(path: str) -> bool:
    """Whether it is a test, an example, a document or the like."""
    return _BESIDE.search(path) is not None


def near_misses(search: Search, accounts_for: Callable[[Mention], bool]) -> Iterator[Sighting]:
    """`accounts_for` says whether a place in code is shown not to be what the claim is about."""
    file, word = search.file, search.name[-1]
    if not any(within(line, search.spans) for line in file.word_lines(word)):
        return
    directive = file.analyser.directives.get(search.focus)
    for mention in file.mentions(word):
        if not within(mention.line, search.spans):
            continue
        line, is_string = file.lines[mention.line - 1], mention.role is SyntaxRole.STRING
        if mention.role is SyntaxRole.OPAQUE:
            yield Sighting(
                UNVERIFIABLE,
                Reason.OPAQUE_CODE,
                (mention.line,),
                "it stands in code that cannot be read, such as a macro's body",
            )
        elif mention.role is SyntaxRole.CODE:
            if not accounts_for(mention):
                reason = Reason.UNKNOWN_RECEIVER if f".{word}" in line else Reason.UNACCOUNTED
                yield Sighting(AMBIGUOUS, reason, (mention.line,))
        elif is_string and _is_named_by(search, mention):
            yield Sighting(AMBIGUOUS, Reason.NAMED_IN_STRING, (mention.line,))
        elif directive and stands_in(directive, line, word):
            yield Sighting(AMBIGUOUS, Reason.UNACCOUNTED, (mention.line,), "it stands in a directive or a tag")
        elif is_string and search.focus in (Focus.USES, Focus.CALLS) and stands_in(EMBEDDED_CODE, line, word):
            yield Sighting(AMBIGUOUS, Reason.NAMED_IN_STRING, (mention.line,), "a placeholder or a command has it")


def _is_named_by(search: Search, string: Mention) -> bool:
    language = search.file.analyser
    is_named = names_it(string.content, search.name, search.name[0] in language.standard_modules)
    return is_named and search.matcher.may_be_named_by(search, string)


def names_it(text: str, name: list[str], is_standard: bool) -> bool:
    """Whether a string is the name or a dotted path through it, and not prose."""
    text = text.strip()
    if len(text) > _LONGEST_NAMING_STRING or not _CODE_LIKE.fullmatch(text):
        return False
    # A standard module starts a path, so `data.json` is a file's name.
    return not (is_standard and len(name) == 1) or re.search(rf"(?<![\w.]){re.escape(name[0])}\b", text) is not None


def package_spellings(file: SourceFile, value: str) -> Iterator[str]:
    """The value with the name of a package that the file imports in place of another spelling of it."""
    head, dot, rest = value.partition(".")
    yield from (module + dot + rest for module in file.packages.get(package_key(head), ()) if module != head)
    # A distribution's title may be a little longer than its module's name, as PyDispatcher is than `pydispatch`.
    key = package_key(head) if head != head.lower() or "-" in head else ""
    for stem in (key[:-cut] for cut in (1, 2, 3) if len(key) - cut >= _LEAST_STEM):
        yield from (module + dot + rest for module in file.packages.get(stem, ()))
    if dot:  # Next.js
        yield from (module for module in file.packages.get(package_key(value), ()) if module != value)


@per_file
def word_spellings(file: SourceFile, value: str) -> Sequence[str]:
    """The value with its last word as the file spells it, in another letter case or with other separators."""
    head, dot, word = value.removesuffix("()").rpartition(".")
    letters = "".join(filter(str.isalnum, word))
    # Few files have them, and the pattern takes many times longer to say so.
    if not letters or letters.casefold() not in file.text.casefold().replace("_", ""):
        return ()
    found = re.findall(rf"(?<!\w)_*{'_?'.join(letters)}(?!\w)", file.text, re.IGNORECASE)
    return [head + dot + spelling for spelling in dict.fromkeys(found) if spelling != word]
