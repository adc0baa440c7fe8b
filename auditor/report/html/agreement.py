"""Sections for `audit judge agreement` and `audit judge estimate`."""

from collections.abc import Iterator, Sequence

from auditor.core.errors import counted
from auditor.core.facts import Document
from auditor.report.agreement import matrix_axes
from auditor.report.html import blocks as html
from auditor.report.html.blocks import Block, Section, Tone
from auditor.report.html.plots import DIAMOND, HOLLOW, SOLID, Rates, interval_plot, matrix_cell
from auditor.report.rates import rate_text

_WIDEST_MATRIX = 20
_ERRORS = {
    "reference_rate": "in the reference",
    "judge_rate": "by the grader",
    "false_positive_rate": "false positives, of real negatives",
    "over_report_rate": "over-reports, of the grader's positives",
    "miss_rate": "misses, of real positives",
}


def agreement(document: Document) -> Section:
    dimensions = document["dimensions"]
    several = len(dimensions) > 1
    named = [(f"{each['name']}: " if several else "", each) for each in dimensions]
    points = [f"{name}{each['verdict']}" for name, each in named]
    points += (f"{name}{text}" for name, each in named if each["by"] for text in each["by"]["conclusions"])
    if document["gated"] and document["passed"]:
        points.append("Every threshold is met.")
    tone: Tone = "plain" if not document["gated"] else "good" if document["passed"] else "bad"
    return Section(
        "Grader agreement",
        _headline(dimensions),
        tone,
        points=points,
        notices=[f"Threshold missed: {name}{text}." for name, each in named for text in each["gate_failures"]],
        blocks=[*_overview(dimensions), *(block for each in dimensions for block in _dimension(each))],
        subject=document["path"],
        identity={"Grades": document["path"], "Reference labels": document["reference_path"]},
    )


def estimate(document: Document) -> Section:
    estimates = document["estimates"]
    only = estimates[0]["conclusion"] if len(estimates) == 1 else None
    points = [] if only else [f"{each['name']}, {each['group']}: {each['conclusion']}" for each in estimates]
    plot = interval_plot(
        {"grader alone": HOLLOW, "sample alone": DIAMOND, "corrected": SOLID},
        (
            Rates(each["name"], each["group"], [each["judge_rate"], each["sample_rate"], each["corrected"]])
            for each in estimates
        ),
        note="Lines are 95% intervals.",
    )
    return Section(
        "Corrected rate",
        only or f"{counted(len(estimates), 'rate')} corrected with reference labels.",
        points=[*points, document["assumption"]],
        blocks=html.titled(f"Rate of {' or '.join(estimates[0]['positive'])}", plot),
        subject=document["path"],
        identity={"Grades": document["path"]},
    )


def _headline(dimensions: Sequence[Document]) -> str:
    if len(dimensions) == 1:
        only = dimensions[0]
        return (
            f"Agreement {only['agreement']:.1%} against a base rate of {only['base_rate']:.1%}; kappa {_kappa(only)}."
        )
    ahead = sum(each["versus_constant"] == "above" for each in dimensions)
    return f"The grader clearly beats a constant answer on {ahead} of {len(dimensions)} dimensions."


def _overview(dimensions: Sequence[Document]) -> list[Block]:
    plot = interval_plot(
        {"agreement": SOLID},
        (Rates("", each["name"], [each["agreed"]], each["base_rate"]) for each in dimensions),
        "always giving the commonest label",
        "Lines are 95% Wilson intervals.",
    )
    rows = (
        [each["name"], each["n"], each["invalid"], f"{each['agreement']:.4f}", f"{each['base_rate']:.4f}", _kappa(each)]
        for each in dimensions
    )
    return html.titled("Agreement", plot, html.table(["", "rows", "invalid", "agreement", "base rate", "kappa"], rows))


def _dimension(figures: Document) -> Iterator[Block]:
    title = f"Confusion matrix: {figures['judge']} against {figures['reference']}"
    yield from html.titled(title, _matrix(figures), html.bullets(figures["notes"]))
    if (valid := figures["valid_only"]) and valid["n"]:
        alone = f"agreement {valid['agreement']:.4f}, kappa {_kappa(valid)}"
        yield html.Paragraph(f"Over the {valid['n']} valid replies alone: {alone}.")
    if replies := figures["invalid_replies"]:
        rows = ([each["reply"], each["count"]] for each in replies)
        yield html.Folded("Invalid replies", [html.table(["reply", "times"], rows)])
    if positive := figures["positive"]:
        rates = (Rates("", name, [positive[key]]) for key, name in _ERRORS.items())
        yield from html.titled(f"Rate of {' or '.join(positive['labels'])}", interval_plot({"rate": SOLID}, rates))
    if by := figures["by"]:
        series = {"rate in the reference": HOLLOW, "rate by the grader": SOLID, "the grader's errors": DIAMOND}
        keys = ("reference_rate", "judge_rate", "error_rate")
        groups = (Rates("", group["group"], list(map(group.get, keys))) for group in by["groups"])
        yield from html.titled(f"By {by['column']}", interval_plot(series, groups))


def _matrix(figures: Document) -> Block:
    recovery, columns, invalid = matrix_axes(figures, _WIDEST_MATRIX)
    rows = (
        [
            label,
            *(matrix_cell(figures["confusion"][label][column], rate["n"], column == label) for column in columns),
            *(matrix_cell(figures["invalid_by_reference"][label], rate["n"], False) for _ in invalid),
            rate_text(rate),
        ]
        for label, rate in recovery.items()
    )
    note = "Rows are reference labels, rarest first; columns are the grader's. Shading is the share of the row."
    if not columns:
        note = f"With over {_WIDEST_MATRIX} classes, only the JSON holds the whole matrix."
    return html.table(["reference", *columns, *invalid, "recovery"], rows, note=note)


def _kappa(figures: Document) -> str:
    if figures["kappa"] is None:
        return "undefined"
    return "{kappa:.4f} [{kappa_low:.2f}, {kappa_high:.2f}]".format_map(figures)
