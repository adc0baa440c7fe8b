"""The section for `audit rescore`, which is also the heart of a run's."""

from collections.abc import Callable, Iterator, Sequence

from auditor.core.errors import abridge, counted
from auditor.experiments.evidence.arms import ARMS
from auditor.experiments.meanings import ARM_MEANINGS
from auditor.render import rescore_tables as content
from auditor.render.html import blocks as html
from auditor.render.html.blocks import Block, Plot, Section
from auditor.render.html.plots import DIAMOND, HOLLOW, SOLID, Rates, interval_plot
from auditor.render.html.sections import section
from auditor.render.rates import rate_text
from auditor.results.rates import Rate
from auditor.results.rescore import (
    CellScores,
    ConclusionType,
    Relabelled,
    RescoreOutput,
    Unit,
)

_INTERVALS = "Lines are 95% intervals."
_EARLIER = (
    "An earlier release made these scores. Its accuracy leaves unread replies out, its repeats are voted, and its "
    "tests take items on one passage as independent. Run `audit rescore` again."
)
_ANSWERS = (ConclusionType.CONTROL, ConclusionType.BEST_ARM, ConclusionType.BEST_MODEL)
_MOST_ANSWERS = 6
_MEANINGS = {
    "accuracy": "Right answers, of the {unit}s asked. The interval is where the rate may lie on more such {unit}s.",
    "balanced": "The mean of the accuracies on true and on false keys. Any constant answer gets 50%.",
    "constant": "What always giving the commonest answer would score. A useful model beats it.",
    "old labels": "The same answers, marked by the labels from before the correction.",
    "failed": "Calls that returned no reply. They are not scored.",
    "blocked": "Calls that a content filter refused. They are not scored.",
    "invalid": "Replies that were cut off, or in which no final answer can be read.",
    "strict": "Accuracy with invalid replies counted as wrong.",
    "recall": "True claims that the model accepted, of all true claims.",
    "false accepts": "False claims that the model accepted, of all false claims.",
    "missed true": "True claims that the model did not accept, of all true claims.",
    "precision": "Accepted claims that are true, of all accepted claims.",
    "unknown": 'Claims that the model answered with "unknown". Accuracy counts them as wrong.',
    "when decided": "Accuracy over the claims answered true or false.",
    "p": "How often two equally good sides would differ this much by chance.",
    "Holm p": "The same, allowing for the number of comparisons made.",
}


@section.register
def rescoring(result: RescoreOutput) -> Section:
    baseline, relabelled = result.baseline, result.relabelled
    scores, ranking = content.score_table(result), content.ranking_table(result)
    sentences = content.change_sentences(result, details=True)
    listed = len(sentences) - content.rank_noise(result)
    changes, noise = sentences[:listed], sentences[listed:]
    folded = [*([ranking] if ranking.groups and not relabelled else []), *content.tables(result, details=True)]
    lists = {"Changes of rank within noise": noise, content.UNREAD: list(content.unread_replies(result))}
    return Section(
        "Rescoring",
        _unread(result) + _headline(result),
        "warn" if result.overturned or result.notices else "plain",
        points=[
            *changes,
            *(conclusion.message for conclusion in result.conclusions),
            *(f"Recount: {change.message}" for change in result.recounts),
        ],
        notices=[*result.notices, *[_EARLIER] * (result.method.vote is None)],
        warnings=list(result.warnings),
        blocks=[
            *html.titled("Ranking, before and after", _table(ranking) if relabelled and ranking.groups else None),
            html.Paragraph(f"{content.summary(result)} {content.label_summary(result)}".replace(" -> ", " → ")),
            *_plots(result),
            *html.titled(scores.title, *_explained(scores, result)),
            *html.titled(content.HARNESS, html.bullets(content.harness_scores(result))),
            *(html.Folded(table.title, _explained(table, result)) for table in folded),
            *(html.Folded(title, [html.Bullets(lines)]) for title, lines in lists.items() if lines),
            *([_relabelled(relabelled)] if relabelled else []),
            html.Folded("Logs", [html.Bullets(list(content.coverage(result)))]),
        ],
        subject=abridge([log.path for log in result.logs], 1),
        identity={
            **html.dataset_identity(result.dataset),
            **(html.dataset_identity(baseline, "Baseline") if baseline else {}),
        },
    )


def _unread(result: RescoreOutput) -> str:
    names = list(dict.fromkeys(cell.model for cell in result.cells if cell.many_unread))
    return f"Over a fifth of the replies of {abridge(names, 3)} are unread. " if names else ""


def _headline(result: RescoreOutput) -> str:
    cells = result.cells
    if result.relabelled:
        noise = content.rank_noise(result)
        changes = len(result.overturned) - noise
        effect = f"{counted(changes, 'change')} to the conclusions" if changes else "no conclusion changes"
        left_out = len({fact.id for fact in result.relabelled if fact.left_out})
        corrected = len({fact.id for fact in result.relabelled if not fact.left_out})
        done = [f"{counted(corrected, 'label')} corrected"] * bool(corrected)
        done += [f"{left_out} left out"] * bool(left_out)
        return f"With {' and '.join(done)}: {effect}{f', and {noise} changes of rank within noise' if noise else ''}."
    scored = [cell for cell in cells if cell.accuracy.n]
    rates = [cell.accuracy for cell in [cell for cell in scored if not cell.baseline] or scored]
    if not rates:
        return f"No {result.unit} was answered, so there is no score."
    rates.sort(key=lambda rate: rate.k / rate.n)
    low, high = rate_text(rates[0]), rate_text(rates[-1])
    models, arms = counted(len({c.model for c in cells}), "model"), counted(len({c.arm for c in cells}), "arm")
    return f"{models} on {arms}: accuracy {low if low == high else f'from {low} to {high}'}."


def _plots(result: RescoreOutput) -> Iterator[Block]:
    cells, corrected = _in_ladder_order(result.cells), bool(result.relabelled)
    note = _INTERVALS + content.small_note(result, cells)
    ladder = (
        _row(result, cell, _old_and_new(cell, content.ACCURACY), cell.constant.rate)._replace(
            first_reference=cell.before.constant.rate if cell.before else None
        )
        if corrected
        else _row(result, cell, [cell.accuracy], cell.constant.rate)
        for cell in cells
    )
    series = {"old labels": HOLLOW, "corrected labels": SOLID} if corrected else {"accuracy": SOLID}
    constant = f"always giving the commoner answer{', by the same labels' if corrected else ''}"
    plot = interval_plot(series, ladder, "" if result.unit is Unit.TASK else constant, note)
    title = f"Accuracy by {'model' if content.share_one_arm(cells) else 'arm'}"
    answers = [each.message for each in result.conclusions if each.type in _ANSWERS]
    yield from html.titled(
        f"{title}, old labels against new" if corrected else title,
        plot,
        *map(html.Answer, answers[:_MOST_ANSWERS]),
        plot and _terms(result, ["accuracy", "constant"][: 1 + (result.unit is not Unit.TASK)], arms=True),
    )
    if corrected and content.has_truths(result):
        plot = _plot(result, series, cells, lambda cell: _old_and_new(cell, content.FALSE_ACCEPTS), "Lower is better.")
        yield from html.titled(
            "False accepts, old labels against new", plot, plot and _terms(result, ["false accepts"])
        )
    tensed = [cell for cell in cells if {"now", "past"} <= cell.tense.keys()]
    series = {"right about now": SOLID, "right about the past": HOLLOW, "removed, yet accepted as true now": DIAMOND}
    yield from html.titled("Now against past", _plot(result, series, tensed, _by_tense))


def _in_ladder_order(cells: Sequence[CellScores]) -> list[CellScores]:
    """Models by rank, and their arms from the least evidence to the most. Other harnesses' arms keep their order."""
    models = list(dict.fromkeys(cell.model for cell in content.in_rank_order(cells)))
    rungs = {arm: rung for rung, arm in enumerate(ARMS)}
    return sorted(cells, key=lambda cell: (models.index(cell.model), rungs.get(cell.arm, len(rungs))))


def _plot(
    result: RescoreOutput,
    series: dict[str, str],
    cells: Sequence[CellScores],
    rates: Callable[[CellScores], list[Rate | None]],
    note: str = "",
) -> Plot | None:
    return interval_plot(
        series, (_row(result, cell, rates(cell)) for cell in cells), note=f"{_INTERVALS} {note}".strip()
    )


def _row(result: RescoreOutput, cell: CellScores, rates: list[Rate | None], reference: float | None = None) -> Rates:
    group, name = content.row_names(cell, result.cells)
    return Rates(group, name, rates, reference)


def _old_and_new(cell: CellScores, measure: content.Measure) -> list[Rate | None]:
    return [measure.of(cell.before) if cell.before else None, measure.of(cell)]


def _by_tense(cell: CellScores) -> list[Rate | None]:
    now, past = cell.tense["now"], cell.tense["past"]
    removed = now.categories.get("removed")
    return [now.accuracy, past.accuracy, removed.false_accept_rate if removed else None]


def _explained(table: content.Grouped, result: RescoreOutput) -> list[Block]:
    """A table, and the meaning of each measure that first appears in it."""
    explained = ("accuracy", "constant") if table.title in ("Scores", "Rates") else table.headers
    terms = _terms(result, [name for name in table.headers if name not in explained or table.title == "Comparisons"])
    return [_table(table), *([terms] if terms else [])]


def _terms(result: RescoreOutput, measures: list[str], arms: bool = False) -> Block | None:
    # Another harness's arm may have the name of one of ours, and mean something else.
    ours = {log.path for log in result.logs if log.format == "auditor"}
    named = [cell.arm for cell in _in_ladder_order(result.cells) if arms and ours.issuperset(cell.logs)]
    items = {name: _MEANINGS[name].format(unit=result.unit) for name in measures if name in _MEANINGS}
    items = {**{arm: ARM_MEANINGS[arm] for arm in named if arm in ARM_MEANINGS}, **items}
    return html.Terms(items) if items else None


def _table(table: content.Grouped) -> Block:
    groups = {title: list(map(html.cells, rows)) for title, rows in table.groups.items()}
    return html.Table(table.headers, groups, note=table.note)


def _relabelled(facts: Sequence[Relabelled]) -> Block:
    rows = [html.cells([fact.id, content.key_change(fact).replace("->", "→")]) for fact in facts]
    return html.Folded("Labels that differ", [html.Table(["id", "label"], {"": rows}, text_columns=2)])
