"""Changes cells inside an xlsx archive. Saving through openpyxl would drop charts, images and formula results."""

import io
import json
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from auditor.core.errors import AuditError
from auditor.datasets.formats.workbook_rows import FORMULA_FOR_A_RANGE, REFERENCE, ROW, RowDeletion

# New values by row and column, both counted from 1.
Cells = Mapping[tuple[int, int], Any]

_CELL = re.compile(r"<((?:\w+:)?)c\b(?P<attributes>[^>]*?)(?:/>|>(?P<body>.*?)</\1c>)", re.DOTALL)
_STYLE = re.compile(r"""\ss=["']\d+["']""")
# An index of the cells that hold formulas. Excel rebuilds a missing one, but calls a stale one damage.
_CALCULATION_CHAIN = "xl/calcChain.xml"
_CHAIN_ENTRY = re.compile(rb"<[^<>]*calcChain[^<>]*/>")
_HAS_FORMULAS = re.compile(r"xl/(?:workbook|(?:worksheets|charts)/[^/]+)\.xml")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")
_CALCULATION_SETTINGS = re.compile(rb"<(?:\w+:)?calcPr\b(?![^>]*fullCalcOnLoad)")


def edit_workbook(data: bytes, sheet_part: str, cells: Cells, deletion: RowDeletion | None, name: str) -> bytes:
    copy = io.BytesIO()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
            attached = _attachments(source, sheet_part)
            for member in source.infolist():
                content = source.read(member)
                if member.filename == sheet_part:
                    content = _edit_sheet(content.decode(), cells, name).encode()
                elif member.filename in ("[Content_Types].xml", "xl/_rels/workbook.xml.rels"):
                    content = _CHAIN_ENTRY.sub(b"", content)
                elif member.filename == "xl/workbook.xml":  # Totals over the labels are now out of date.
                    content = _CALCULATION_SETTINGS.sub(rb'\g<0> fullCalcOnLoad="1"', content)
                if deletion and member.filename == sheet_part:
                    content = deletion.in_sheet(content.decode(), name).encode()
                elif deletion and member.filename in attached:
                    content = deletion.in_attachment(content.decode()).encode()
                elif deletion and _HAS_FORMULAS.fullmatch(member.filename):
                    content = deletion.elsewhere(content.decode()).encode()
                if member.filename != _CALCULATION_CHAIN:
                    target.writestr(zipfile.ZipInfo(member.filename, member.date_time), content, zipfile.ZIP_DEFLATED)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise AuditError(f"{name}: cannot copy this workbook ({error}); save it again, or as CSV") from None
    return copy.getvalue()


def _attachments(archive: zipfile.ZipFile, sheet_part: str) -> set[str]:
    """The parts that belong to a sheet, such as its tables and notes."""
    folder, name = posixpath.split(sheet_part)
    index = f"{folder}/_rels/{name}.rels"
    links = archive.read(index).decode() if index in archive.namelist() else ""
    targets = re.findall(r"""Target=["']([^"']+\.xml)["']""", links)
    return {posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets}


def _edit_sheet(xml: str, cells: Cells, name: str) -> str:
    by_line: dict[int, dict[int, Any]] = {}
    for (line, column), value in cells.items():
        by_line.setdefault(line, {})[column] = value
    pieces, done, line = [], 0, 0
    for row in ROW.finditer(xml):
        reference = REFERENCE.search(row["attributes"])
        line = int(reference[2]) if reference else line + 1
        if line in by_line:
            body = row["body"]
            for column, value in by_line[line].items():
                body = _edit_row(body, row["prefix"], (line, column), value, name)
            pieces += [xml[done : row.start("body")], body]
            done = row.end("body")
    return "".join([*pieces, xml[done:]])


def _edit_row(body: str, prefix: str, place: tuple[int, int], value: Any, name: str) -> str:
    from openpyxl.utils import get_column_letter

    line, wanted = place
    reference, style = f"{get_column_letter(wanted)}{line}", None
    start = end = 0  # A blank cell may have no element, so the new one goes after its left neighbour.
    for column, cell in _numbered_cells(body):
        if column < wanted:
            start = end = cell.end()
        elif column == wanted:
            if FORMULA_FOR_A_RANGE.search(cell["body"] or ""):
                raise AuditError(
                    f"{name}: the formula in {reference} fills other cells too; paste the labels as values"
                )
            (start, end), style = cell.span(), _STYLE.search(cell["attributes"])
    head = f'<{prefix}c r="{reference}"{style[0] if style else ""}'
    return body[:start] + head + _cell_tail(value, prefix) + body[end:]


def _numbered_cells(body: str) -> Iterator[tuple[int, re.Match[str]]]:
    from openpyxl.utils import column_index_from_string

    column = 0
    for cell in _CELL.finditer(body):
        reference = REFERENCE.search(cell["attributes"])
        column = column_index_from_string(reference[1]) if reference else column + 1
        yield column, cell


def _cell_tail(value: Any, prefix: str) -> str:
    if value is None:
        return "/>"
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        text = _CONTROL.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(value))
        return f' t="inlineStr"><{prefix}is><{prefix}t>{text}</{prefix}t></{prefix}is></{prefix}c>'
    kind, number = ("b", int(value)) if isinstance(value, bool) else ("n", value)
    return f' t="{kind}"><{prefix}v>{number}</{prefix}v></{prefix}c>'
