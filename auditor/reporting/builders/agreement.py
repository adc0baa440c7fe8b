"""`audit judge agreement`."""

from collections.abc import Iterator, Sequence

from auditor.core.errors import counted
from auditor.reporting.blocks import (
    Block,
    Blocks,
    Conclusion,
    Detail,
    Fields,
    Folded,
    Heading,
    Headline,
    Notice,
    Paragraph,
    Report,
    Tone,
    table,
)
from auditor.reporting.build import builder
from auditor.reporting.figures import (
    DIAMOND,
    HOLLOW,
    INTERVALS,
    SOLID,
    Plotted,
    coefficient_text,
    matrix_cell,
    plot,
    rate_text,
    share_of_span,
)
from auditor.results import agreement as results
from auditor.results.agreement import AgreementOutput, ByGroup, DimensionAgreement, PositiveRates, Standing, Swap
from auditor.scoring.significance import ALPHA

_WIDEST_MATRIX = 20


@builder.register
def agreement(result: AgreementOutput) -> Report:
    identity: dict[str, object] = {"Grades": result.path, "Reference labels": result.reference_path}
    return Report("Grader agreement", _blocks(result), result.path, identity)


def gate(failures: Sequence[str], gated: bool) -> Iterator[Block]:
    yield from (Notice(failure, label="FAIL") for failure in failures)
    if gated and not failures:
        yield Conclusion("PASS every threshold is met", "good")


def gate_tone(gated: bool, passed: bool) -> Tone:
    return "plain" if not gated else "good" if passed else "bad"


def position_bias(swap: Swap) -> str:
    """For a headline, after the name of the judge."""
    share = swap.first_shown.rate
    if share is None:
        return "names no winner in both orders, so its position bias is unknown"
    if swap.first_shown_p >= ALPHA:
        return f"shows no clear position bias: it picks the answer shown first {share:.0%} of the time"
    place = "first" if share > 0.5 else "second"
    return f"has a position bias: it picks the answer shown {place} {max(share, 1 - share):.0%} of the time"


def swap_plot(swap: Swap, judge: str) -> Block | None:
    rates = {
        "verdict changes": swap.flips,
        "winner changes": swap.reversals,
        "picks the first shown": swap.first_shown,
        "picks the longer": swap.longer,
        "the reference picks the longer": swap.reference_longer,
        "ties": swap.ties,
        "right, over both orders": swap.accuracy,
        "right in both": swap.right_in_both,
    }
    rows = (
        Plotted(name, [rate], references=[0.5] if rate is swap.first_shown else [])
        for name, rate in rates.items()
        if rate
    )
    return plot(f"In both orders: {judge}", {"rate": SOLID}, rows, "no bias of position")


def _blocks(result: AgreementOutput) -> Blocks:
    dimensions = result.dimensions
    named = [(f"{each.name}: " if len(dimensions) > 1 else "", each) for each in dimensions]
    yield Detail([_against_a_constant(dimensions)])
    for each in dimensions:
        yield from _dimension(each)
    if len(dimensions) > 1:
        yield _overview(dimensions)
    yield Headline(_headline(dimensions), gate_tone(result.gated, result.passed))
    for name, each in named:
        sentences = [each.conclusion, *(text for own in (each.swap, each.by) if own for text in own.conclusions)]
        yield from (Conclusion(name + text) for text in sentences)
    yield from gate([name + text for name, each in named for text in each.gate_failures], result.gated)


def _headline(dimensions: Sequence[DimensionAgreement]) -> str:
    if len(dimensions) != 1:
        ahead = sum(each.versus_constant is Standing.ABOVE for each in dimensions)
        biases = "".join(f" On {each.name} it {position_bias(each.swap)}." for each in dimensions if each.swap)
        return f"The grader clearly beats a constant answer on {ahead} of {len(dimensions)} dimensions.{biases}"
    only = dimensions[0]
    if only.errors:
        constant, order = only.errors.constant_error, _figures(only)["Spearman"]
        return f"Mean error {only.mean_error:.2f} against a constant rating's {constant:.2f}; Spearman {order}."
    bias = f"The judge {position_bias(only.swap)}. " if only.swap else ""
    return (
        f"{bias}Agreement {only.agreement or 0:.1%} against a base rate of {only.base_rate:.1%}; kappa {_kappa(only)}."
    )


def _figures(one: DimensionAgreement) -> dict[str, str]:
    if not (errors := one.errors):
        return {
            "agreement": f"{one.agreement or 0:.4f}  {rate_text(one.agreed)}",
            "base rate": f"{one.base_rate:.4f}  always answering {one.majority}",
            "kappa": _kappa(one),
        }
    return {
        "Spearman": coefficient_text(one.spearman, one.spearman_low, one.spearman_high),
        "Kendall": coefficient_text(one.kendall, one.kendall_low, one.kendall_high),
        "weighted kappa": coefficient_text(one.weighted_kappa, one.weighted_kappa_low, one.weighted_kappa_high),
        "mean error": coefficient_text(one.mean_error, errors.low, errors.high),
        "constant's error": f"{errors.constant_error:.4f}  always answering {errors.constant_rating}",
    }


def _kappa(figures: results.Headline) -> str:
    return coefficient_text(figures.kappa, figures.kappa_low, figures.kappa_high)


def _overview(dimensions: Sequence[DimensionAgreement]) -> Block | None:
    """Only coefficients keep their intervals here."""
    cells = [
        {
            name: text if text.endswith("]") and "%" not in text else text.split()[0]
            for name, text in _figures(each).items()
        }
        | ({"flips": rate_text(each.swap.flips)} if each.swap else {})
        for each in dimensions
    ]
    columns = list(dict.fromkeys(name for own in cells for name in own))
    rows = (
        [each.name, each.n, each.invalid, *(own.get(name, "") for name in columns)]
        for each, own in zip(dimensions, cells, strict=True)
    )
    return table(["dimension", "n", "invalid", *columns], rows, title="Every dimension")


def _against_a_constant(dimensions: Sequence[DimensionAgreement]) -> Block | None:
    errors = (
        Plotted(each.name, [share_of_span(each.mean_error or 0.0, own.low, own.high, span)], "", [constant])
        for each in dimensions
        if (own := each.errors) and (span := own.highest - own.lowest)
        for constant in [own.constant_error / span]
    )
    agreements = (Plotted(each.name, [each.agreed], references=[each.base_rate]) for each in dimensions)
    error = {"mean error, as a share of the scale": SOLID}
    return plot("Agreement", error, errors, "always giving the median", f"Less is better. {INTERVALS}") or plot(
        "Agreement", {"agreement": SOLID}, agreements, "always giving the commonest label"
    )


def _dimension(one: DimensionAgreement) -> Blocks:
    yield Heading(f"{one.judge} against {one.reference}, {counted(one.n, 'row')}")
    yield Fields({**_figures(one), "invalid": one.invalid})
    if (valid := one.valid_only) and valid.n and not one.errors:
        alone = f"agreement {valid.agreement or 0:.4f}, kappa {_kappa(valid)}"
        yield Paragraph(f"Over the {valid.n} valid replies alone: {alone}")
    yield from (Paragraph(note, "warn") for note in one.notes)
    yield _matrix(one)
    replies = (Paragraph(f"{each.count} x {each.reply}") for each in one.invalid_replies)
    yield Folded("Invalid replies", replies)
    yield swap_plot(one.swap, one.judge) if one.swap else None
    yield _positive_rates(one.positive) if one.positive else None
    yield from _groups(one.by) if one.by else ()


def _matrix(one: DimensionAgreement) -> Block | None:
    recovery = dict(sorted(one.recovery.items(), key=lambda item: (item[1].n, item[0])))
    columns = [*recovery, *(label for label in one.labels if label not in recovery)]
    if one.errors:
        recovery, columns = {label: recovery[label] for label in one.labels if label in recovery}, one.labels
    note = f"Rows are reference labels, {'lowest' if one.errors else 'rarest'} first; columns are the grader's."
    if len(columns) > _WIDEST_MATRIX:
        columns, note = [], f"With over {_WIDEST_MATRIX} classes, only the JSON holds the whole matrix."
    invalid = ["(invalid)"] if one.invalid else []
    rows = (
        [
            label,
            *(matrix_cell(one.confusion[label][column], rate.n, column == label) for column in columns),
            *(matrix_cell(one.invalid_by_reference[label], rate.n, False) for _ in invalid),
            rate_text(rate),
        ]
        for label, rate in recovery.items()
    )
    title = f"Confusion matrix: {one.judge} against {one.reference}"
    return table(["reference", *columns, *invalid, "recovery"], rows, title=title, note=note)


def _positive_rates(positive: PositiveRates) -> Block | None:
    rates = {
        "rate in the reference": positive.reference_rate,
        "rate by the grader": positive.judge_rate,
        "false positives, of real negatives": positive.false_positive_rate,
        "over-reports, of the grader's positives": positive.over_report_rate,
        "misses, of real positives": positive.miss_rate,
    }
    rows = (Plotted(name, [rate]) for name, rate in rates.items())
    return plot(f"Rate of {' or '.join(positive.labels)}", {"rate": SOLID}, rows)


def _groups(by: ByGroup) -> Blocks:
    rates = (
        Plotted(one.group, [one.error_rate, one.reference_rate or None, one.judge_rate or None]) for one in by.groups
    )
    yield plot(f"By {by.column}", {"errors": DIAMOND, "reference": HOLLOW, "grader": SOLID}, rates)
    errors = (Plotted(one.group, [one.false_positive_rate or None, one.miss_rate or None]) for one in by.groups)
    yield plot(f"The grader's errors by {by.column}", {"false positives": SOLID, "misses": HOLLOW}, errors)
