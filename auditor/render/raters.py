"""Text for `audit judge raters`."""

from auditor.core.errors import abridge, counted
from auditor.render.agreement import coefficient_text, render_gate
from auditor.render.terminal import Terminal
from auditor.results.agreement import Scale
from auditor.results.raters import Dispute, Distance, JudgeAmongRaters, RatersOutput

_DISPUTES_SHOWN = 10
_RATERS_SHOWN = 12
LEFT_OUT_HEADERS = ("left out", "items", "from the others", "the judge from them")


def render_raters(result: RatersOutput, out: Terminal) -> None:
    out.line((design_text(result), "bold"))
    width = max(map(len, figures(result)))
    for name, text in figures(result).items():
        out.line(f"{name:<{width}}  {text}")
    for note in result.notes:
        out.line((note, "yellow"))
    for judge in result.judges:
        out.heading(f"{judge.name} among the raters, {counted(judge.n, 'item')}")
        out.table(["", distance_title(result.scale)], judge_rows(judge))
        if len(judge.left_out) <= _RATERS_SHOWN:
            out.line()
            out.table(LEFT_OUT_HEADERS, left_out_rows(judge))
    if shown := result.disputed[:_DISPUTES_SHOWN]:
        out.heading(f"Most disputed ({len(shown)} of {len(result.disputed)})")
        out.table(["item", "ratings", "distance"], map(dispute_row, shown), text_columns=2)
    out.line()
    for sentence in (result.conclusion, *(judge.conclusion for judge in result.judges)):
        out.line((sentence, "bold"))
    render_gate(result.gate_failures, result.gated, out)


def design_text(result: RatersOutput) -> str:
    return (
        f"{counted(result.n, 'item')}, {counted(len(result.raters), 'rater')}, {result.ratings} {result.scale} ratings"
    )


def distance_title(scale: Scale) -> str:
    return "share that differ" if scale is Scale.NOMINAL else "mean distance"


def figures(result: RatersOutput) -> dict[str, str]:
    return {
        "Krippendorff's alpha": coefficient_text(result.alpha, result.alpha_low, result.alpha_high),
        "Fleiss's kappa": coefficient_text(result.fleiss_kappa, result.fleiss_kappa_low, result.fleiss_kappa_high),
        f"two ratings: {distance_title(result.scale)}": _distance(result.distance),
    }


def judge_rows(judge: JudgeAmongRaters) -> list[list[str]]:
    return [
        ["a person, from the others", _distance(judge.people)],
        ["the judge, from the people", _distance(judge.judge)],
        ["gap", _distance(judge.gap)],
        [f"always answering {judge.constant}", f"{judge.constant_distance:.4f}"],
    ]


def left_out_rows(judge: JudgeAmongRaters) -> list[list[object]]:
    return [[each.rater, each.n, f"{each.distance:.4f}", f"{each.judge_distance:.4f}"] for each in judge.left_out]


def dispute_row(dispute: Dispute) -> list[str]:
    counts = [f"{label} x{count}" if count > 1 else label for label, count in dispute.ratings.items()]
    return [dispute.id, abridge(counts), f"{dispute.distance:.2f}"]


def _distance(distance: Distance) -> str:
    return coefficient_text(distance.value, distance.low, distance.high)
