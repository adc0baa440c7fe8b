"""What a sentence says is used, and the names of packages that are it."""

import re
from functools import cached_property, lru_cache

from auditor.languages.packages import package_key
from auditor.languages.registry import all_languages
from auditor.relations.proof import UNQUOTED
from auditor.relations.query import Query
from auditor.relations.technologies import Technology, affixes, name_key, technology_named, words_of

_SEGMENT = re.compile(r"[./:]+")
_VERSION = re.compile(r"v\d+")
# Where a package's name begins with its maker's address.
_DOMAINS = ("com", "org", "io", "net", "dev")


class UsedName:
    def __init__(self, name: str, is_quoted: bool, known: Technology | None) -> None:
        self.name = name
        self.key = name_key(self.name)
        self.is_quoted = is_quoted
        self.is_known = known is not None
        self.technology = known or Technology()
        # `json` is one module, and JSON is a format. So is `Redis` a product, but `Black` may be any class.
        is_module = any(self.name in language.standard_modules for language in all_languages().values())
        self.is_literal = is_module or (
            self.is_quoted and (self.name.islower() or self.name not in self.technology.also)
        )
        self.clients = [_segments(each) for each in self.technology.code if not self.is_literal]

    @cached_property
    def keys(self) -> set[str]:
        """Those of all its names, with and without an affix such as the "Apache" of Apache Lucene."""
        names = (self.name, *(() if self.is_literal else self.technology.also))
        cores = ("".join(each for each in words_of(name) if each not in ("apache", "google")) for name in names)
        return {*map(name_key, names), *cores} - {""}

    def is_client(self, name: str) -> bool:
        """Whether a module or a package is, or lies inside, one of the table's."""
        segments = _segments(name)
        return any(segments[: len(client)] == client for client in self.clients)

    def is_package(self, name: str) -> bool:
        """`flask`, `@angular/core`, `github.com/spf13/pflag` and `spring-boot-starter-thymeleaf` each name one."""
        segments = [each for each in _SEGMENT.split(name) if not _VERSION.fullmatch(each)] or [name]
        if ":" in name or segments[0] in _DOMAINS:  # Java's, where a group may stand for its artifacts.
            group = _SEGMENT.split(name.partition(":")[0])
            segments = [*group[1:3], *group[-1:], segments[-1]]
        elif name.startswith("@"):
            segments = [segments[0], *([] if self.is_tool_of_another(segments[0]) else segments[1:2])]
        else:
            segments = segments[-1:] if "/" in name else []
        return any(not self.keys.isdisjoint(_cores(each)) for each in (name, *segments))

    def is_tool_of_another(self, scope: str) -> bool:
        """`@types/express` and `@sentry/react` are neither Express nor React."""
        return not self.is_quoted or scope == "@types"

    def resembles(self, name: str) -> bool:
        """Whether its words all stand in a package's name, as React does in `eslint-plugin-react`."""
        return set(words_of(self.name)) <= set(words_of(name)) or package_key(name) == package_key(self.name)


_used_name = lru_cache(maxsize=256)(UsedName)


def used_name(query: Query) -> UsedName:
    """The same object for the same name, so that what a file shows of it can be remembered."""
    return _used_name(query.value, not query.options.get(UNQUOTED), technology_named(query.value, query.technologies))


def _segments(name: str) -> list[str]:
    return [each for each in _SEGMENT.split(name.replace("-", "_")) if each]


def _cores(name: str) -> set[str]:
    """The name, and what is left as its affixes are taken off either end."""
    words = words_of(name)
    kept = [at for at, word in enumerate(words) if word not in affixes()] or [0, len(words) - 1]
    ends = range(kept[-1] + 1, len(words) + 1)
    found = {"".join(words[start:end]) for start in range(kept[0] + 1) for end in ends}
    return found | {each.removesuffix("js") for each in found}
