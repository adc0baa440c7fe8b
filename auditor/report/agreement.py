"""Text for `audit judge agreement`, `estimate` and `sample`."""

from auditor.core.errors import counted
from auditor.report.rates import rate_text
from auditor.report.terminal import Terminal
from auditor.results.agreement import AgreementOutput, ByGroup, DimensionAgreement, Group, Headline, PositiveRates
from auditor.results.estimate import EstimateOutput, RateEstimate, SampleOutput
from auditor.results.rates import Rate

_WIDEST_MATRIX = 12


def render_agreement(result: AgreementOutput, out: Terminal) -> None:
    dimensions = result.dimensions
    several = len(dimensions) > 1
    for figures in dimensions:
        _dimension(figures, out)
        out.line()
    if several:
        headers = ["dimension", "n", "invalid", "agreement", "base rate", "kappa"]
        rows = (
            [one.name, one.n, one.invalid, f"{one.agreement:.4f}", f"{one.base_rate:.4f}", _kappa(one)]
            for one in dimensions
        )
        out.table(headers, rows)
        out.line()
    for figures in dimensions:
        name = f"{figures.name}: " if several else ""
        out.line(name, (figures.conclusion, "bold"))
        for failure in figures.gate_failures:
            out.line(("FAIL ", "red"), name, failure)
    if result.gated and result.passed:
        out.line(("PASS ", "green"), "every threshold is met")


def _dimension(figures: DimensionAgreement, out: Terminal) -> None:
    out.line((f"{figures.judge} against {figures.reference}", "bold"), f", {counted(figures.n, 'row')}")
    out.line(f"agreement  {figures.agreement:.4f}  {rate_text(figures.agreed)}")
    out.line(f"base rate  {figures.base_rate:.4f}  always answering {figures.majority}")
    out.line(f"kappa      {_kappa(figures)}")
    out.line(f"invalid    {figures.invalid}")
    for entry in figures.invalid_replies:
        out.line(f"{entry.count:>13} x ", entry.reply)
    if (valid := figures.valid_only) and valid.n:
        out.line(f"Over the {valid.n} valid replies alone: agreement {valid.agreement:.4f}, kappa {_kappa(valid)}")
    for note in figures.notes:
        out.line((note, "yellow"))
    out.line()
    _matrix(figures, out)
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
    """Each class's recovery, rarest first; the grader's labels, or none past `widest`; and any column for invalid."""
    recovery = dict(sorted(figures.recovery.items(), key=lambda item: (item[1].n, item[0])))
    labels = [*recovery, *(label for label in figures.labels if label not in recovery)]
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


def _kappa(figures: Headline) -> str:
    if figures.kappa is None:
        return "undefined"
    return f"{figures.kappa:.4f}  [{figures.kappa_low:.2f}, {figures.kappa_high:.2f}]"


def render_estimate(result: EstimateOutput, out: Terminal) -> None:
    estimates = result.estimates
    rows = (
        [one.name, one.group, rate_text(one.judge_rate), rate_text(one.sample_rate), _corrected(one)]
        for one in estimates
    )
    out.table(["grader", result.by or "rows", "grader alone", "sample alone", "corrected"], rows, text_columns=2)
    out.line()
    for one in estimates:
        out.line(f"{one.name}, {one.group}: " if len(estimates) > 1 else "", (one.conclusion, "bold"))
    out.line(result.assumption)


def _corrected(estimate: RateEstimate) -> str:
    corrected = estimate.corrected
    return f"{corrected.rate:.1%} [{100 * corrected.low:.1f}-{100 * corrected.high:.1f}]" if corrected else "n/a"


def render_sample(result: SampleOutput, out: Terminal) -> None:
    out.line(f"Wrote {result.count} of {counted(result.of, 'row')} to ", (result.out, "bold"), ".")
    hidden = counted(len(result.hidden), "column")
    out.line(f"Hid {hidden}." if result.hidden else "No column was hidden; hide a grader's labels with --hide.")
    out.line(f"Fill in '{result.column}', then give the file to `audit judge estimate` as --reference-file.")
    if result.by:
        out.line(f"Each {result.by} was sampled on its own, so estimate with --by {result.by} too.")
