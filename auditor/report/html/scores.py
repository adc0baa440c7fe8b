"""The section for `audit rescore`, which is also the heart of a run's."""

from collections.abc import Callable, Iterator, Sequence

from auditor.core.errors import abridge, counted
from auditor.experiments.evidence.arms import ARMS
from auditor.report import rescore_tables as content
from auditor.report.html import blocks as html
from auditor.report.html.blocks import Block, Plot, Section
from auditor.report.html.plots import DIAMOND, HOLLOW, SOLID, Rates, interval_plot
from auditor.report.html.sections import section
from auditor.report.rates import rate_text
from auditor.results.rates import Rate
from auditor.results.rescore import (
    CellScores,
    Relabelled,
    RescoreOutput,
)

_INTERVALS = "Lines are 95% Wilson intervals."


@section.register
def rescoring(result: RescoreOutput) -> Section:
    baseline, relabelled = result.baseline, result.relabelled
    scores, *others = content.tables(result, details=True)
    return Section(
        "Rescoring",
        _headline(result),
        "warn" if result.changes or result.notices else "plain",
        points=[*(change.message for change in result.changes), *(each.message for each in result.conclusions)],
        notices=list(result.notices),
        warnings=list(result.warnings),
        blocks=[
            html.Paragraph(f"{content.summary(result)} {content.label_summary(result)}".replace(" -> ", " → ")),
            *_plots(result),
            *html.titled(scores.title, _table(scores)),
            *(html.Folded(table.title, [_table(table)]) for table in others),
            *([_relabelled(relabelled)] if relabelled else []),
            html.Folded("Logs", [html.Bullets(list(content.coverage(result)))]),
        ],
        subject=abridge([log.path for log in result.logs], 1),
        identity={
            **html.dataset_identity(result.dataset),
            **(html.dataset_identity(baseline, "Baseline") if baseline else {}),
        },
    )


def _headline(result: RescoreOutput) -> str:
    cells, changes = result.cells, result.changes
    if result.relabelled:
        effect = f"{counted(len(changes), 'change')} to the conclusions" if changes else "no conclusion changes"
        return f"With {counted(len(result.relabelled), 'label')} corrected: {effect}."
    scored = [cell for cell in cells if cell.accuracy.n]
    rates = [cell.accuracy for cell in [cell for cell in scored if not cell.baseline] or scored]
    if not rates:
        return "No fact was answered, so there is no score."
    rates.sort(key=lambda rate: rate.k / rate.n)
    low, high = rate_text(rates[0]), rate_text(rates[-1])
    models, arms = counted(len({c.model for c in cells}), "model"), counted(len({c.arm for c in cells}), "arm")
    return f"{models} on {arms}: accuracy {low if low == high else f'from {low} to {high}'}."


def _plots(result: RescoreOutput) -> Iterator[Block]:
    cells, corrected = _in_ladder_order(result.cells), bool(result.relabelled)
    note = _INTERVALS + content.small_note(result, cells)
    ladder = (
        _row(cell, _old_and_new(cell, content.ACCURACY) if corrected else [cell.accuracy], cell.constant.rate)
        for cell in cells
    )
    series = {"old labels": HOLLOW, "corrected labels": SOLID} if corrected else {"accuracy": SOLID}
    constant = f"always giving the commoner answer{', by the corrected labels' if corrected else ''}"
    plot = interval_plot(series, ladder, constant, note)
    yield from html.titled("Accuracy by arm, old labels against new" if corrected else "Accuracy by arm", plot)
    if corrected:
        plot = _plot(series, cells, lambda cell: _old_and_new(cell, content.FALSE_ACCEPTS), "Lower is better.")
        yield from html.titled("False accepts, old labels against new", plot)
    tensed = [cell for cell in cells if {"now", "past"} <= cell.tense.keys()]
    series = {"right about now": SOLID, "right about the past": HOLLOW, "removed, yet accepted as true now": DIAMOND}
    yield from html.titled("Now against past", _plot(series, tensed, _by_tense))


def _in_ladder_order(cells: Sequence[CellScores]) -> list[CellScores]:
    """From the least evidence to the most. Other harnesses' arms keep their order."""
    models = list(dict.fromkeys(cell.model for cell in cells))
    rungs = {arm: rung for rung, arm in enumerate(ARMS)}
    return sorted(cells, key=lambda cell: (models.index(cell.model), rungs.get(cell.arm, len(rungs))))


def _plot(
    series: dict[str, str],
    cells: Sequence[CellScores],
    rates: Callable[[CellScores], list[Rate | None]],
    note: str = "",
) -> Plot | None:
    return interval_plot(series, (_row(cell, rates(cell)) for cell in cells), note=f"{_INTERVALS} {note}".strip())


def _row(cell: CellScores, rates: list[Rate | None], reference: float | None = None) -> Rates:
    return Rates(content.model_title(cell), f"{cell.arm} ~" if cell.small else cell.arm, rates, reference)


def _old_and_new(cell: CellScores, measure: content.Measure) -> list[Rate | None]:
    return [measure.of(cell.before) if cell.before else None, measure.of(cell)]


def _by_tense(cell: CellScores) -> list[Rate | None]:
    now, past = cell.tense["now"], cell.tense["past"]
    removed = now.categories.get("removed")
    return [now.accuracy, past.accuracy, removed.false_accept_rate if removed else None]


def _table(table: content.Grouped) -> Block:
    groups = {title: list(map(html.cells, rows)) for title, rows in table.groups.items()}
    return html.Table(table.headers, groups, note=table.note)


def _relabelled(facts: Sequence[Relabelled]) -> Block:
    rows = [html.cells([fact.id, content.key_change(fact).replace("->", "→")]) for fact in facts]
    return html.Folded("Labels that differ", [html.Table(["id", "label"], {"": rows}, text_columns=2)])
