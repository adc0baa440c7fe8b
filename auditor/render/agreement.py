"""Text for `audit judge agreement`, `estimate` and `sample`."""

from collections.abc import Sequence

from msgspec import UnsetType

from auditor.core.errors import counted
from auditor.render.rates import rate_text
from auditor.render.terminal import Terminal
from auditor.results.agreement import AgreementOutput, ByGroup, DimensionAgreement, Group, Headline, PositiveRates, Swap
from auditor.results.estimate import CorrectedRate, EstimateOutput, RateEstimate, SampleOutput
from auditor.results.rates import Rate

_WIDEST_MATRIX = 12


def render_agreement(result: AgreementOutput, out: Terminal) -> None:
    dimensions = result.dimensions
    several = len(dimensions) > 1
    for figures in dimensions:
        _dimension(figures, out)
        out.line()
    if several:
        out.table(*overview(dimensions, "dimension", "n"))
        out.line()
    for figures in dimensions:
        name = f"{figures.name}: " if several else ""
        for sentence in (figures.conclusion, *(figures.swap.conclusions if figures.swap else ())):
            out.line(name, (sentence, "bold"))
        render_gate([f"{name}{failure}" for failure in figures.gate_failures], False, out)
    render_gate((), result.gated and result.passed, out)


def render_gate(failures: Sequence[str], gated: bool, out: Terminal) -> None:
    for failure in failures:
        out.line(("FAIL ", "red"), failure)
    if gated and not failures:
        out.line(("PASS ", "green"), "every threshold is met")


def overview(dimensions: Sequence[DimensionAgreement], *first: str) -> tuple[list[str], list[list[object]]]:
    """The headers and rows of a table with a row for each dimension. `first` heads its name and its size."""
    cells = [
        rating_figures(each)
        or {"agreement": f"{each.agreement:.4f}", "base rate": f"{each.base_rate:.4f}", "kappa": kappa_text(each)}
        | ({"flips": rate_text(each.swap.flips)} if each.swap else {})
        for each in dimensions
    ]
    rows: list[list[object]] = [
        [each.name, each.n, each.invalid, *own.values()] for each, own in zip(dimensions, cells, strict=True)
    ]
    return [*first, "invalid", *cells[0]], rows


def rating_figures(figures: DimensionAgreement) -> dict[str, str]:
    """Nothing, unless the labels are ratings."""
    errors = figures.errors
    if not errors:
        return {}
    return {
        "Spearman": coefficient_text(figures.spearman, figures.spearman_low, figures.spearman_high),
        "Kendall": coefficient_text(figures.kendall, figures.kendall_low, figures.kendall_high),
        "weighted kappa": coefficient_text(
            figures.weighted_kappa, figures.weighted_kappa_low, figures.weighted_kappa_high
        ),
        "mean error": coefficient_text(figures.mean_error, errors.low, errors.high),
        "constant's error": f"{errors.constant_error:.4f}  always answering {errors.constant_rating}",
    }


def swap_rates(swap: Swap) -> dict[str, Rate]:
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
    return {title: rate for title, rate in rates.items() if rate}


def render_swap(swap: Swap, out: Terminal) -> None:
    out.table(["in both orders", "rate"], ([title, rate_text(rate)] for title, rate in swap_rates(swap).items()))


def _dimension(figures: DimensionAgreement, out: Terminal) -> None:
    out.line((f"{figures.judge} against {figures.reference}", "bold"), f", {counted(figures.n, 'row')}")
    lines = rating_figures(figures) or {
        "agreement": f"{figures.agreement:.4f}  {rate_text(figures.agreed)}",
        "base rate": f"{figures.base_rate:.4f}  always answering {figures.majority}",
        "kappa": kappa_text(figures),
    }
    for name, text in {**lines, "invalid": str(figures.invalid)}.items():
        out.line(f"{name:<{max(map(len, lines))}}  {text}")
    for entry in figures.invalid_replies:
        out.line(f"{entry.count:>13} x ", entry.reply)
    if (valid := figures.valid_only) and valid.n and not figures.errors:
        out.line(f"Over the {valid.n} valid replies alone: agreement {valid.agreement:.4f}, kappa {kappa_text(valid)}")
    for note in figures.notes:
        out.line((note, "yellow"))
    out.line()
    _matrix(figures, out)
    if figures.swap:
        out.line()
        render_swap(figures.swap, out)
    if positive := figures.positive:
        out.line()
        rates = {
            "rate in the reference": positive.reference_rate,
            "rate by the grader": positive.judge_rate,
            **error_rates(positive),
        }
        rows = ([title, rate_text(rate)] for title, rate in rates.items())
        out.table([f"positive: {', '.join(positive.labels)}", "rate"], rows)
    if figures.by:
        out.line()
        _groups(figures.by, out)


def error_rates(positive: PositiveRates) -> dict[str, Rate]:
    return {
        "false positives, of real negatives": positive.false_positive_rate,
        "over-reports, of the grader's positives": positive.over_report_rate,
        "misses, of real positives": positive.miss_rate,
    }


def matrix_axes(figures: DimensionAgreement, widest: int) -> tuple[dict[str, Rate], list[str], list[str]]:
    """Each class's recovery, in the order to show; the grader's labels, or none past `widest`; any invalid column."""
    recovery = dict(sorted(figures.recovery.items(), key=lambda item: (item[1].n, item[0])))
    labels = [*recovery, *(label for label in figures.labels if label not in recovery)]
    if figures.errors:
        recovery, labels = {label: recovery[label] for label in figures.labels if label in recovery}, figures.labels
    return recovery, labels if len(labels) <= widest else [], ["(invalid)"] if figures.invalid else []


def _matrix(figures: DimensionAgreement, out: Terminal) -> None:
    """With very many classes, the matrix is left to the JSON output."""
    recovery, columns, invalid = matrix_axes(figures, _WIDEST_MATRIX)
    rows = (
        [
            label,
            *(figures.confusion[label][column] for column in columns),
            *(figures.invalid_by_reference[label] for _ in invalid),
            rate_text(rate),
        ]
        for label, rate in recovery.items()
    )
    out.table(["reference \\ grader", *columns, *invalid, "recovery"], rows)


def _groups(by: ByGroup, out: Terminal) -> None:
    rows = ([group.group, *map(rate_text, _group_rates(group).values())] for group in by.groups)
    out.table([by.column, *_group_rates(by.groups[0])], rows)
    for sentence in by.conclusions:
        out.line(sentence)


def _group_rates(group: Group) -> dict[str, Rate]:
    rates = {
        "errors": group.error_rate,
        "reference": group.reference_rate,
        "grader": group.judge_rate,
        "false positives": group.false_positive_rate,
        "misses": group.miss_rate,
    }
    return {title: rate for title, rate in rates.items() if rate}


def kappa_text(figures: Headline) -> str:
    return coefficient_text(figures.kappa, figures.kappa_low, figures.kappa_high)


def coefficient_text(
    value: float | UnsetType | None, low: float | UnsetType | None, high: float | UnsetType | None
) -> str:
    return f"{value:.4f}  [{low:.2f}, {high:.2f}]" if isinstance(value, float) else "undefined"


def render_estimate(result: EstimateOutput, out: Terminal) -> None:
    estimates = result.estimates
    rows = (
        [one.name, one.group, rate_text(one.judge_rate), _sample_alone(one), _share(one.corrected)] for one in estimates
    )
    out.table(["grader", result.by or "rows", "grader alone", "sample alone", "corrected"], rows, text_columns=2)
    out.line()
    for one in estimates:
        out.line(f"{one.name}, {one.group}: " if len(estimates) > 1 else "", (one.conclusion, "bold"))
    out.line(result.assumption)


def _sample_alone(estimate: RateEstimate) -> str:
    return _share(estimate.weighted_sample) if estimate.weighted_sample else rate_text(estimate.sample_rate)


def _share(share: CorrectedRate | None) -> str:
    return f"{share.rate:.1%} [{100 * share.low:.1f}-{100 * share.high:.1f}]" if share else "n/a"


def render_sample(result: SampleOutput, out: Terminal) -> None:
    out.line(f"Wrote {result.count} of {counted(result.of, 'row')} to ", (result.out, "bold"), ".")
    hidden = counted(len(result.hidden), "column")
    out.line(f"Hid {hidden}." if result.hidden else "No column was hidden; hide a grader's labels with --hide.")
    out.line(f"Fill in '{result.column}', then give the file to `audit judge estimate` as --reference-file.")
    if result.by:
        out.line(f"Each {result.by} was sampled on its own, and the column 'sampled_by' says so: keep it.")
