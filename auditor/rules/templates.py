"""`$name` and `${any name}` in a rule's text. `$NAME` is left for ast-grep, and `\\$` is a dollar sign."""

import re
from collections.abc import Callable

import regex

Lookup = Callable[[str], str | None]

_VARIABLE = re.compile(r"\\\$|\$([a-z][A-Za-z0-9_]*)|\$\{([^{}]+)\}")


class EmptyVariable(Exception):
    """A row leaves a field empty that the rule needs."""


def variables(template: str) -> list[str]:
    return [found[1] or found[2] for found in _VARIABLE.finditer(template) if found[1] or found[2]]


def compile_template(template: str, is_regex: bool = False) -> Callable[[Lookup], str]:
    """Inside a longer regular expression a value stands for itself, so it is escaped."""

    def value(lookup: Lookup, name: str) -> str:
        text = lookup(name)
        if not text:
            raise EmptyVariable(name)
        return text

    def piece(lookup: Lookup, found: re.Match[str]) -> str:
        if found[0] == "\\$":
            return found[0] if is_regex else "$"
        text = value(lookup, found[1] or found[2])
        return regex.escape(text) if is_regex else text

    if _VARIABLE.fullmatch(template) and (names := variables(template)):
        return lambda lookup: value(lookup, names[0])
    return lambda lookup: _VARIABLE.sub(lambda found: piece(lookup, found), template)
