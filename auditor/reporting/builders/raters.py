"""`audit judge raters`."""

from auditor.core.errors import abridge, counted
from auditor.reporting.blocks import (
    Block,
    Blocks,
    Conclusion,
    Detail,
    Fields,
    Heading,
    Headline,
    Paragraph,
    Report,
    table,
)
from auditor.reporting.build import builder
from auditor.reporting.builders.agreement import gate, gate_tone
from auditor.reporting.figures import INTERVALS, SOLID, Plotted, coefficient_text, plot, share_of_span
from auditor.results.agreement import Scale
from auditor.results.raters import Distance, JudgeAmongRaters, RatersOutput

_DISPUTES_IN_TEXT, _DISPUTES_ON_A_PAGE = 10, 200
_RATERS_IN_TEXT = 12
_PERSON, _JUDGE = "a person, from the others", "the judge, from the people"


@builder.register
def raters(result: RatersOutput) -> Report:
    return Report("Agreement among raters", _blocks(result), result.path, {"Ratings": result.path})


def _blocks(result: RatersOutput) -> Blocks:
    measure = "share that differ" if result.scale is Scale.NOMINAL else "mean distance"
    panel = f"{counted(result.n, 'item')}, {counted(len(result.raters), 'rater')}"
    yield Heading(f"{panel}, {result.ratings} {result.scale} ratings")
    yield Fields(
        {
            "Krippendorff's alpha": coefficient_text(result.alpha, result.alpha_low, result.alpha_high),
            "Fleiss's kappa": coefficient_text(result.fleiss_kappa, result.fleiss_kappa_low, result.fleiss_kappa_high),
            f"two ratings: {measure}": coefficient_text(*_ends(result.distance)),
        }
    )
    yield from (Paragraph(note, "warn") for note in result.notes)
    yield Detail([_plot(result, measure)]) if result.span else None
    for judge in result.judges:
        yield from _judge(judge, measure)
    yield Detail([_disputes(result, _DISPUTES_ON_A_PAGE)], [_disputes(result, _DISPUTES_IN_TEXT)])
    yield Headline(result.conclusion, gate_tone(result.gated, result.passed))
    yield from (Conclusion(judge.conclusion) for judge in result.judges)
    yield from gate(result.gate_failures, result.gated)


def _judge(judge: JudgeAmongRaters, measure: str) -> Blocks:
    distances = {_PERSON: judge.people, _JUDGE: judge.judge, "gap": judge.gap}
    rows = [[name, coefficient_text(*_ends(each))] for name, each in distances.items()]
    rows.append([f"always answering {judge.constant}", f"{judge.constant_distance:.4f}"])
    yield table(["", measure], rows, title=f"{judge.name} among the raters, {counted(judge.n, 'item')}")
    left_out = table(
        ["left out", "items", "from the others", "the judge from them"],
        ([each.rater, each.n, f"{each.distance:.4f}", f"{each.judge_distance:.4f}"] for each in judge.left_out),
    )
    yield left_out if len(judge.left_out) <= _RATERS_IN_TEXT else Detail([left_out])


def _disputes(result: RatersOutput, most: int) -> Block | None:
    rows = [
        [
            each.id,
            abridge([f"{label} x{n}" if n > 1 else label for label, n in each.ratings.items()]),
            f"{each.distance:.2f}",
        ]
        for each in result.disputed[:most]
    ]
    return table(["item", "ratings", "distance"], rows, 2, f"Most disputed ({len(rows)} of {len(result.disputed)})")


def _plot(result: RatersOutput, measure: str) -> Block | None:
    span = result.span or 1
    rows = [
        Plotted(name, [share_of_span(*_ends(each), span)], judge.name, [judge.constant_distance / span])
        for judge in result.judges
        for name, each in ((_PERSON, judge.people), (_JUDGE, judge.judge))
    ] or [Plotted(_PERSON, [share_of_span(*_ends(result.distance), span)])]
    measure += "" if result.scale is Scale.NOMINAL else ", as a share of the scale"
    constant = "the best constant answer" if result.judges else ""
    note = f"The {measure}: less is better. {INTERVALS}"
    return plot("Agreement among the raters", {measure: SOLID}, rows, constant, note)


def _ends(distance: Distance) -> tuple[float, float, float]:
    return distance.value, distance.low, distance.high
