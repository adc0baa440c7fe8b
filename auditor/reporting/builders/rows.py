"""`audit show DATASET`."""

from auditor.answers.base import show_answer
from auditor.answers.choice import letter
from auditor.core.errors import counted
from auditor.reporting.blocks import Entries, Entry, Headline, Paragraph, Report, Verbatim
from auditor.reporting.build import builder
from auditor.results.base import to_json
from auditor.results.rows import RowsOutput, ShownRow


@builder.register
def rows(result: RowsOutput) -> Report:
    blocks = [
        Entries(map(_entry, result.items), spaced=True),
        Paragraph(f"Read as {result.layout}."),
        Headline(f"{len(result.items)} of {counted(result.dataset.count, 'row')}"),
    ]
    return Report("Rows", blocks, result.dataset.path)


def _entry(row: ShownRow) -> Entry:
    parts = {
        "context": row.context,
        "question": row.question,
        "choices": "\n".join(f"{letter(at)}. {choice}" for at, choice in enumerate(row.choices)),
        "solution": row.solution,
        "answer": " or ".join(map(show_answer, row.answers or row.written)),
        "row": row.row and to_json(row.row).decode().rstrip(),
    }
    place = ":".join(map(str, filter(None, (row.location.path, row.location.line))))
    body = [Verbatim(name, str(text)) for name, text in parts.items() if text]
    return Entry("row", "plain", row.id, row.kind or "", body, place=place, facets={"category": [row.kind]})
