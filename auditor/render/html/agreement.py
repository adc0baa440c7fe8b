"""Sections for `audit judge agreement` and `audit judge estimate`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auditor.core.errors import counted
from auditor.render.agreement import error_rates, kappa_text, matrix_axes, overview, rating_figures, swap_rates
from auditor.render.html import blocks as html
from auditor.render.html.blocks import Block, Section
from auditor.render.html.plots import DIAMOND, HOLLOW, SOLID, Rates, interval_plot, matrix_cell
from auditor.render.html.sections import section
from auditor.render.rates import rate_text
from auditor.results.agreement import AgreementOutput, DimensionAgreement, Standing, Swap
from auditor.results.estimate import EstimateOutput

_WIDEST_MATRIX = 20


class _Share(NamedTuple):
    rate: float
    low: float
    high: float


@section.register
def agreement(result: AgreementOutput) -> Section:
    dimensions = result.dimensions
    several = len(dimensions) > 1
    named = [(f"{each.name}: " if several else "", each) for each in dimensions]
    points = [f"{name}{each.conclusion}" for name, each in named]
    points += (f"{name}{text}" for name, each in named if each.by for text in each.by.conclusions)
    points += (f"{name}{text}" for name, each in named if each.swap for text in each.swap.conclusions)
    page = Section(
        "Grader agreement",
        _headline(dimensions),
        points=points,
        blocks=[*_overview(dimensions), *(block for each in dimensions for block in _dimension(each))],
        subject=result.path,
        identity={"Grades": result.path, "Reference labels": result.reference_path},
    )
    return gate_section(page, [f"{name}{text}" for name, each in named for text in each.gate_failures], result.gated)


def gate_section(page: Section, failures: Sequence[str], gated: bool) -> Section:
    if gated:
        page.tone = "bad" if failures else "good"
        page.notices += (f"Threshold missed: {text}." for text in failures)
        page.points += () if failures else ["Every threshold is met."]
    return page


def share_of_span(value: float, low: float, high: float, span: float) -> _Share:
    """A distance on a plot that runs from 0 to 100%."""
    return _Share(*(min(1.0, each / span) for each in (value, low, high)))


def swap_plot(swap: Swap) -> Block | None:
    rows = (
        Rates("", name, [rate], 0.5 if rate is swap.first_shown else None) for name, rate in swap_rates(swap).items()
    )
    return interval_plot({"rate": SOLID}, rows, "no bias of position", "Lines are 95% intervals.")


@section.register
def estimate(result: EstimateOutput) -> Section:
    estimates = result.estimates
    only = estimates[0].conclusion if len(estimates) == 1 else None
    points = [] if only else [f"{each.name}, {each.group}: {each.conclusion}" for each in estimates]
    plot = interval_plot(
        {"grader alone": HOLLOW, "sample alone": DIAMOND, "corrected": SOLID},
        (
            Rates(each.name, each.group, [each.judge_rate, each.weighted_sample or each.sample_rate, each.corrected])
            for each in estimates
        ),
        note="Lines are 95% intervals.",
    )
    return Section(
        "Corrected rate",
        only or f"{counted(len(estimates), 'rate')} corrected with reference labels.",
        points=[*points, result.assumption],
        blocks=html.titled(f"Rate of {' or '.join(estimates[0].positive)}", plot),
        subject=result.path,
        identity={"Grades": result.path},
    )


def _headline(dimensions: Sequence[DimensionAgreement]) -> str:
    if len(dimensions) == 1:
        only = dimensions[0]
        if only.errors:
            constant, order = only.errors.constant_error, rating_figures(only)["Spearman"]
            return f"Mean error {only.mean_error:.2f} against a constant rating's {constant:.2f}; Spearman {order}."
        return f"Agreement {only.agreement:.1%} against a base rate of {only.base_rate:.1%}; kappa {kappa_text(only)}."
    ahead = sum(each.versus_constant is Standing.ABOVE for each in dimensions)
    return f"The grader clearly beats a constant answer on {ahead} of {len(dimensions)} dimensions."


def _overview(dimensions: Sequence[DimensionAgreement]) -> list[Block]:
    errors = (
        Rates(
            "",
            each.name,
            [share_of_span(each.mean_error or 0.0, own.low, own.high, span)],
            min(1.0, own.constant_error / span),
        )
        for each in dimensions
        if (own := each.errors) and (span := own.highest - own.lowest)
    )
    note = "Less is better. Lines are 95% intervals."
    plot = interval_plot(
        {"mean error, as a share of the scale": SOLID}, errors, "always giving the median", note
    ) or interval_plot(
        {"agreement": SOLID},
        (Rates("", each.name, [each.agreed], each.base_rate) for each in dimensions),
        "always giving the commonest label",
        "Lines are 95% Wilson intervals.",
    )
    return html.titled("Agreement", plot, html.table(*overview(dimensions, "", "rows")))


def _dimension(figures: DimensionAgreement) -> Iterator[Block]:
    if figures.swap:
        yield from html.titled(f"In both orders: {figures.judge}", swap_plot(figures.swap))
    title = f"Confusion matrix: {figures.judge} against {figures.reference}"
    yield from html.titled(title, _matrix(figures), html.bullets(figures.notes))
    if (valid := figures.valid_only) and valid.n and not figures.errors:
        alone = f"agreement {valid.agreement:.4f}, kappa {kappa_text(valid)}"
        yield html.Paragraph(f"Over the {valid.n} valid replies alone: {alone}.")
    if replies := figures.invalid_replies:
        rows = ([each.reply, each.count] for each in replies)
        yield html.Folded("Invalid replies", [html.table(["reply", "times"], rows)])
    if positive := figures.positive:
        named = {"in the reference": positive.reference_rate, "by the grader": positive.judge_rate}
        rates = (Rates("", name, [rate]) for name, rate in (named | error_rates(positive)).items())
        yield from html.titled(f"Rate of {' or '.join(positive.labels)}", interval_plot({"rate": SOLID}, rates))
    if by := figures.by:
        series = {"rate in the reference": HOLLOW, "rate by the grader": SOLID, "the grader's errors": DIAMOND}
        groups = (
            Rates("", one.group, [one.reference_rate or None, one.judge_rate or None, one.error_rate])
            for one in by.groups
        )
        yield from html.titled(f"By {by.column}", interval_plot(series, groups))


def _matrix(figures: DimensionAgreement) -> Block:
    recovery, columns, invalid = matrix_axes(figures, _WIDEST_MATRIX)
    rows = (
        [
            label,
            *(matrix_cell(figures.confusion[label][column], rate.n, column == label) for column in columns),
            *(matrix_cell(figures.invalid_by_reference[label], rate.n, False) for _ in invalid),
            rate_text(rate),
        ]
        for label, rate in recovery.items()
    )
    order = "lowest" if figures.errors else "rarest"
    note = f"Rows are reference labels, {order} first; columns are the grader's. Shading is the share of the row."
    if not columns:
        note = f"With over {_WIDEST_MATRIX} classes, only the JSON holds the whole matrix."
    return html.table(["reference", *columns, *invalid, "recovery"], rows, note=note)
