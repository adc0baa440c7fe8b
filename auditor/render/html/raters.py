"""The section for `audit judge raters`."""

from auditor.render import raters as text
from auditor.render.html import blocks as html
from auditor.render.html.agreement import gate_section, share_of_span
from auditor.render.html.blocks import Block, Section
from auditor.render.html.plots import SOLID, Rates, interval_plot
from auditor.render.html.sections import section
from auditor.results.agreement import Scale
from auditor.results.raters import RatersOutput

_DISPUTES_SHOWN = 200


@section.register
def raters(result: RatersOutput) -> Section:
    shown = result.disputed[:_DISPUTES_SHOWN]
    blocks = html.titled(
        "Agreement among the raters", _plot(result), html.Pairs(dict(text.figures(result))), html.bullets(result.notes)
    )
    for judge in result.judges:
        distances = html.table(["", text.distance_title(result.scale)], text.judge_rows(judge))
        blocks += html.titled(
            f"{judge.name} among the raters", distances, html.table(text.LEFT_OUT_HEADERS, text.left_out_rows(judge))
        )
    if shown:
        disputes = html.table(["item", "ratings", "distance"], map(text.dispute_row, shown), text_columns=2)
        blocks += html.titled(f"Most disputed: {len(shown)} of {len(result.disputed)}", disputes)
    page = Section(
        "Agreement among raters",
        result.conclusion,
        points=[judge.conclusion for judge in result.judges],
        blocks=blocks,
        subject=result.path,
        identity={"Ratings": result.path, "Panel": text.design_text(result)},
    )
    return gate_section(page, result.gate_failures, result.gated)


def _plot(result: RatersOutput) -> Block | None:
    if not result.span:
        return None
    rows = [
        Rates(
            judge.name,
            name,
            [share_of_span(each.value, each.low, each.high, result.span)],
            min(1.0, judge.constant_distance / result.span),
        )
        for judge in result.judges
        for name, each in (("a person, from the others", judge.people), ("the judge, from the people", judge.judge))
    ]
    own = result.distance
    rows = rows or [Rates("", "a person, from the others", [share_of_span(own.value, own.low, own.high, result.span)])]
    unit = "" if result.scale is Scale.NOMINAL else ", as a share of the scale"
    constant = "the best constant answer" if result.judges else ""
    return interval_plot(
        {f"{text.distance_title(result.scale)}{unit}": SOLID},
        rows,
        constant,
        f"The {text.distance_title(result.scale)}{unit}: less is better. Lines are 95% intervals.",
    )
