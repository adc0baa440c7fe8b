"""The section for `audit rescore`, which is also the heart of a run's."""

from collections.abc import Callable, Iterator, Sequence

from auditor.core.errors import abridge, counted
from auditor.core.facts import Document
from auditor.experiments.evidence.arms import ARMS
from auditor.report import rescore_tables as content
from auditor.report.html import blocks as html
from auditor.report.html.blocks import Block, Plot, Section
from auditor.report.html.facts import label_change
from auditor.report.html.plots import DIAMOND, HOLLOW, SOLID, Rates, interval_plot
from auditor.report.rates import rate_text

_INTERVALS = "Lines are 95% Wilson intervals."


def rescoring(document: Document) -> Section:
    baseline, relabelled = document["baseline"], document["relabelled"]
    scores, *others = content.tables(document, details=True)
    return Section(
        "Rescoring",
        _headline(document),
        "warn" if document["changes"] or document["notices"] else "plain",
        points=[each["message"] for each in (*document["changes"], *document["conclusions"])],
        notices=list(document["notices"]),
        warnings=list(document["warnings"]),
        blocks=[
            html.Paragraph(f"{content.summary(document)} {content.label_summary(document)}".replace(" -> ", " → ")),
            *_plots(document),
            *html.titled(scores.title, _table(scores)),
            *(html.Folded(table.title, [_table(table)]) for table in others),
            *([_relabelled(relabelled)] if relabelled else []),
            html.Folded("Logs", [html.Bullets(list(content.coverage(document)))]),
        ],
        subject=abridge([log["path"] for log in document["logs"]], 1),
        identity={
            **html.dataset_identity(document["dataset"]),
            **(html.dataset_identity(baseline, "Baseline") if baseline else {}),
        },
    )


def _headline(document: Document) -> str:
    cells, changes = document["cells"], document["changes"]
    if document["relabelled"]:
        effect = f"{counted(len(changes), 'change')} to the conclusions" if changes else "no conclusion changes"
        return f"With {counted(len(document['relabelled']), 'label')} corrected: {effect}."
    scored = [cell for cell in cells if cell["accuracy"]["n"]]
    rates = [cell["accuracy"] for cell in [cell for cell in scored if not cell["baseline"]] or scored]
    if not rates:
        return "No fact was answered, so there is no score."
    rates.sort(key=lambda rate: rate["rate"])
    low, high = rate_text(rates[0]), rate_text(rates[-1])
    models, arms = (counted(len({cell[key] for cell in cells}), key) for key in ("model", "arm"))
    return f"{models} on {arms}: accuracy {low if low == high else f'from {low} to {high}'}."


def _plots(document: Document) -> Iterator[Block]:
    cells, corrected = _in_ladder_order(document["cells"]), bool(document["relabelled"])
    note = _INTERVALS + content.small_note(document, cells)
    ladder = (
        _row(cell, _old_and_new(cell, "accuracy") if corrected else [cell["accuracy"]], cell["constant"]["rate"])
        for cell in cells
    )
    series = {"old labels": HOLLOW, "corrected labels": SOLID} if corrected else {"accuracy": SOLID}
    constant = f"always giving the commoner answer{', by the corrected labels' if corrected else ''}"
    plot = interval_plot(series, ladder, constant, note)
    yield from html.titled("Accuracy by arm, old labels against new" if corrected else "Accuracy by arm", plot)
    if corrected:
        plot = _plot(series, cells, lambda cell: _old_and_new(cell, "false_accept_rate"), "Lower is better.")
        yield from html.titled("False accepts, old labels against new", plot)
    tensed = [cell for cell in cells if {"now", "past"} <= cell["tense"].keys()]
    series = {"right about now": SOLID, "right about the past": HOLLOW, "removed, yet accepted as true now": DIAMOND}
    yield from html.titled("Now against past", _plot(series, tensed, _by_tense))


def _in_ladder_order(cells: Sequence[Document]) -> list[Document]:
    """From the least evidence to the most. Other harnesses' arms keep their order."""
    models = list(dict.fromkeys(cell["model"] for cell in cells))
    rungs = {arm: rung for rung, arm in enumerate(ARMS)}
    return sorted(cells, key=lambda cell: (models.index(cell["model"]), rungs.get(cell["arm"], len(rungs))))


def _plot(
    series: dict[str, str],
    cells: Sequence[Document],
    rates: Callable[[Document], list[Document | None]],
    note: str = "",
) -> Plot | None:
    return interval_plot(series, (_row(cell, rates(cell)) for cell in cells), note=f"{_INTERVALS} {note}".strip())


def _row(cell: Document, rates: list[Document | None], reference: float | None = None) -> Rates:
    return Rates(content.model_title(cell), f"{cell['arm']} ~" if cell["small"] else cell["arm"], rates, reference)


def _old_and_new(cell: Document, key: str) -> list[Document | None]:
    return [cell["before"] and cell["before"][key], cell[key]]


def _by_tense(cell: Document) -> list[Document | None]:
    now, past = cell["tense"]["now"], cell["tense"]["past"]
    return [now["accuracy"], past["accuracy"], now["categories"].get("removed", {}).get("false_accept_rate")]


def _table(table: content.Grouped) -> Block:
    groups = {title: list(map(html.cells, rows)) for title, rows in table.groups.items()}
    return html.Table(table.headers, groups, note=table.note)


def _relabelled(facts: Sequence[Document]) -> Block:
    rows = [html.cells([fact["id"], "removed" if fact["removed"] else label_change(fact)]) for fact in facts]
    return html.Folded("Labels that differ", [html.Table(["id", "label"], {"": rows}, text_columns=2)])
