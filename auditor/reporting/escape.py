"""Claims, replies and source lines are untrusted text. These keep them text in each output format."""

import re

from auditor.core.escape import printable as printable

_MARKDOWN = re.compile(r"([\\`*\[\]|~!#$]|(?<![^\W_])_|_(?![^\W_]))")
# What would start a list, a rule or a block of code at the start of a line.
_BLOCK_START = re.compile(r"^ *(\d+(?=[.)](?: |$))|(?=[+=-](?:[ =-]|$)))")


def one_line(text: object) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", " ")


def markdown(text: object) -> str:
    escaped = _MARKDOWN.sub(r"\\\1", one_line(text))
    escaped = _BLOCK_START.sub(r"\1\\", escaped).lstrip(" ")
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
