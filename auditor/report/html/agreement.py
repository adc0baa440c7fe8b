"""Sections for `audit judge agreement` and `audit judge estimate`."""

from collections.abc import Iterator, Sequence

from auditor.core.errors import counted
from auditor.report.agreement import error_rates, matrix_axes
from auditor.report.html import blocks as html
from auditor.report.html.blocks import Block, Section, Tone
from auditor.report.html.plots import DIAMOND, HOLLOW, SOLID, Rates, interval_plot, matrix_cell
from auditor.report.html.sections import section
from auditor.report.rates import rate_text
from auditor.results.agreement import AgreementOutput, DimensionAgreement, Headline, Standing
from auditor.results.estimate import EstimateOutput

_WIDEST_MATRIX = 20


@section.register
def agreement(result: AgreementOutput) -> Section:
    dimensions = result.dimensions
    several = len(dimensions) > 1
    named = [(f"{each.name}: " if several else "", each) for each in dimensions]
    points = [f"{name}{each.conclusion}" for name, each in named]
    points += (f"{name}{text}" for name, each in named if each.by for text in each.by.conclusions)
    if result.gated and result.passed:
        points.append("Every threshold is met.")
    tone: Tone = "plain" if not result.gated else "good" if result.passed else "bad"
    return Section(
        "Grader agreement",
        _headline(dimensions),
        tone,
        points=points,
        notices=[f"Threshold missed: {name}{text}." for name, each in named for text in each.gate_failures],
        blocks=[*_overview(dimensions), *(block for each in dimensions for block in _dimension(each))],
        subject=result.path,
        identity={"Grades": result.path, "Reference labels": result.reference_path},
    )


@section.register
def estimate(result: EstimateOutput) -> Section:
    estimates = result.estimates
    only = estimates[0].conclusion if len(estimates) == 1 else None
    points = [] if only else [f"{each.name}, {each.group}: {each.conclusion}" for each in estimates]
    plot = interval_plot(
        {"grader alone": HOLLOW, "sample alone": DIAMOND, "corrected": SOLID},
        (Rates(each.name, each.group, [each.judge_rate, each.sample_rate, each.corrected]) for each in estimates),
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
        return f"Agreement {only.agreement:.1%} against a base rate of {only.base_rate:.1%}; kappa {_kappa(only)}."
    ahead = sum(each.versus_constant is Standing.ABOVE for each in dimensions)
    return f"The grader clearly beats a constant answer on {ahead} of {len(dimensions)} dimensions."


def _overview(dimensions: Sequence[DimensionAgreement]) -> list[Block]:
    plot = interval_plot(
        {"agreement": SOLID},
        (Rates("", each.name, [each.agreed], each.base_rate) for each in dimensions),
        "always giving the commonest label",
        "Lines are 95% Wilson intervals.",
    )
    rows = (
        [each.name, each.n, each.invalid, f"{each.agreement:.4f}", f"{each.base_rate:.4f}", _kappa(each)]
        for each in dimensions
    )
    return html.titled("Agreement", plot, html.table(["", "rows", "invalid", "agreement", "base rate", "kappa"], rows))


def _dimension(figures: DimensionAgreement) -> Iterator[Block]:
    title = f"Confusion matrix: {figures.judge} against {figures.reference}"
    yield from html.titled(title, _matrix(figures), html.bullets(figures.notes))
    if (valid := figures.valid_only) and valid.n:
        alone = f"agreement {valid.agreement:.4f}, kappa {_kappa(valid)}"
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
    note = "Rows are reference labels, rarest first; columns are the grader's. Shading is the share of the row."
    if not columns:
        note = f"With over {_WIDEST_MATRIX} classes, only the JSON holds the whole matrix."
    return html.table(["reference", *columns, *invalid, "recovery"], rows, note=note)


def _kappa(figures: Headline) -> str:
    if figures.kappa is None:
        return "undefined"
    return f"{figures.kappa:.4f} [{figures.kappa_low:.2f}, {figures.kappa_high:.2f}]"
