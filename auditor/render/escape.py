"""Claims, replies and source lines are untrusted text. These keep them text in each output format."""

import re

from auditor.core.escape import printable as printable
from auditor.core.escape import spreadsheet_cell as spreadsheet_cell

_MARKDOWN = re.compile(r"([\\`*\[\]|~!#$]|(?<![^\W_])_|_(?![^\W_]))")


def one_line(text: object) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", " ")


def markdown(text: object) -> str:
    escaped = _MARKDOWN.sub(r"\\\1", one_line(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
