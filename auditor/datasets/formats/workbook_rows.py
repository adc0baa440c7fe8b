"""Deletes rows inside an xlsx archive as a spreadsheet would: the rows below move up, and references follow them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection
from html import escape, unescape

from auditor.core.errors import AuditError

_TAG = r"(?:\w+:)?"
ROW = re.compile(rf"<(?P<prefix>{_TAG})row\b(?P<attributes>[^>]*?)(?:/>|>(?P<body>.*?)</(?P=prefix)row>)", re.DOTALL)
REFERENCE = re.compile(r"""\sr=["']([A-Z]*)(\d+)""")
FORMULA_FOR_A_RANGE = re.compile(rf"<{_TAG}f\b[^>]*\sref=")
_FORMULA = re.compile(rf"(<{_TAG}(?:f|formula[12]?|definedName)(?: [^>]*)?(?<!/)>)([^<]+)")
_RANGE = r"(?P<left>\$?[A-Z]{1,3}\$?)(?P<top>\d+)(?::(?P<right>\$?[A-Z]{1,3}\$?)(?P<bottom>\d+))?"
_IN_FORMULA = re.compile(
    rf""""[^"]*"|\[[^\]]*\](?:[\w.]+!)?|(?<![\w.$!])(?P<sheet>(?:'(?:[^']|'')+'|[\w.]+)!)?{_RANGE}(?![\w(!])"""
)
_AREAS = re.compile(r"""(\s(?:sq)?ref=["'])([^"']*)""")
_GONE = "#REF!"
# What was about the deleted cells alone goes with them, and so does a list of such things that is left empty.
_ABOUT_NOTHING = re.compile(
    rf"""<([\w:]+)\s[^<>]*?(?<![\w])(?:sq)?ref=["']{_GONE}["'][^<>]*?(?:/>|>.*?</\1>)""", re.DOTALL
)
_EMPTY_LIST = re.compile(rf"<({_TAG}(?:mergeCells|hyperlinks|dataValidations))\b[^<>]*>\s*</\1>")


class RowDeletion:
    def __init__(self, title: str, lines: Collection[int]) -> None:
        self._title, self._lines = title, sorted(lines)

    def in_sheet(self, xml: str, name: str) -> str:
        pieces, done, line, deleted = [], 0, 0, set(self._lines)
        for row in ROW.finditer(xml):
            reference = REFERENCE.search(row["attributes"])
            line = int(reference[2]) if reference else line + 1
            if line in deleted and FORMULA_FOR_A_RANGE.search(row[0]):
                raise AuditError(f"{name}:{line}: a formula here fills other cells too; paste them as values")
            moved = "" if line in deleted else _renumbered(row[0], line - bisect_left(self._lines, line))
            pieces += [xml[done : row.start()], moved]
            done = row.end()
        return self.in_attachment("".join([*pieces, xml[done:]]))

    def in_attachment(self, xml: str) -> str:
        """A part of the sheet's own, such as a table or its notes."""

        def areas(found: re.Match[str]) -> str:
            moved = (re.sub(_RANGE, self._moved, area) for area in found[2].split())
            return found[1] + (" ".join(area for area in moved if area != _GONE) or _GONE)

        xml = re.sub(r"<[^<>]*ref=[^<>]*>", lambda tag: _AREAS.sub(areas, tag[0]), xml)
        return self._in_formulas(_EMPTY_LIST.sub("", _ABOUT_NOTHING.sub("", xml)), True)

    def elsewhere(self, xml: str) -> str:
        """Another sheet, a chart or the workbook's names."""
        return self._in_formulas(xml, False)

    def _in_formulas(self, xml: str, is_own: bool) -> str:
        def reference(found: re.Match[str]) -> str:
            sheet = found["sheet"] or ""
            here = sheet[:-1].strip("'").replace("''", "'") == self._title if sheet else is_own
            return sheet + self._moved(found) if found["top"] and here else found[0]

        return _FORMULA.sub(lambda each: each[1] + escape(_IN_FORMULA.sub(reference, unescape(each[2])), False), xml)

    def _moved(self, area: re.Match[str]) -> str:
        top, bottom = int(area["top"]), int(area["bottom"] or area["top"])
        top, bottom = top - bisect_left(self._lines, top), bottom - bisect_right(self._lines, bottom)
        if bottom < top:
            return _GONE
        return f"{area['left']}{top}" + (f":{area['right']}{bottom}" if area["right"] else "")


def _renumbered(row: str, line: int) -> str:
    return re.sub(rf"""(<{_TAG}(?:row|c)\b[^<>]*?\sr=["'][A-Z]*)\d+""", rf"\g<1>{line}", row)
