"""A rescoring as Markdown, for a write-up, and as CSV, for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator

from auditor.core.facts import Document
from auditor.report import rescore_tables as content
from auditor.report.escape import markdown, spreadsheet_cell
from auditor.report.rescore_tables import RATES, Grouped

_COUNTS = ("trials", "errors", "invalid", "ambiguous", "small", "cost")
_RATE_PARTS = ("k", "n", "rate", "low", "high")


def rescore_markdown(document: Document, details: bool = False) -> str:
    blocks = ["# Rescoring", markdown(content.summary(document))]
    blocks += (f"> **Notice.** {markdown(notice)}" for notice in document["notices"])
    blocks += ["## What changed", markdown(content.label_summary(document))]
    blocks.append(_list(change["message"] for change in document["changes"]))
    if document["conclusions"]:
        blocks += ["## Conclusions", _list(entry["message"] for entry in document["conclusions"])]
    for table in content.tables(document, details):
        blocks += [f"## {table.title}", _table(table), markdown(table.note)]
    blocks += ["## Logs", _list([*content.coverage(document), *(f"Warning: {text}" for text in document["warnings"])])]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _list(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {markdown(sentence)}" for sentence in sentences)


def _table(table: Grouped) -> str:
    width = len(table.headers)
    rows = [[title, *row, *[""] * (width - len(row))] for title, own in table.groups.items() for row in own]
    lines = ["| " + " | ".join(markdown(cell.strip()) for cell in row) + " |" for row in [["", *table.headers], *rows]]
    return "\n".join([lines[0], "|---|---|" + "---:|" * (width - 1), *lines[1:]])


def rescore_csv(document: Document) -> str:
    """One row for each cell, set of labels, tense and category. An empty tense or category means all of them."""
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    rates = [*RATES, "constant"]
    titles = [key if part == "rate" else f"{key}_{part}" for key in rates for part in _RATE_PARTS]
    writer.writerow(["model", "arm", "labels", "tense", "category", *_COUNTS, *titles, "baseline", "notices"])
    for cell in document["cells"]:
        for labels, scores in (("current", cell), ("old", cell["before"])):
            for tense, category, score in _scopes(scores) if scores else ():
                figures = [*(score[key] for key in _COUNTS), *(score[key][p] for key in rates for p in _RATE_PARTS)]
                row = [cell["model"], cell["arm"], labels, tense, category, *figures, cell["baseline"]]
                writer.writerow(map(_csv_cell, [*row, " ".join(document["notices"])]))
    return stream.getvalue()


def _scopes(scores: Document) -> Iterator[tuple[str, str, Document]]:
    tenses = scores["tense"] if len(scores["tense"]) > 1 else {}
    for tense, score in {"": scores, **tenses}.items():
        yield tense, "", score
        yield from ((tense, category, own) for category, own in score["categories"].items())


def _csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return "n/a" if value is None else round(value, 8) if isinstance(value, float) else spreadsheet_cell(value)
