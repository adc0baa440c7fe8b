"""Text for `audit run` on scenarios."""

from auditor.core.errors import counted
from auditor.core.facts import Document
from auditor.report.grades import estimate_text, render_calls, render_grading
from auditor.report.terminal import Terminal


def render_scenario_run(document: Document, out: Terminal) -> None:
    run = document["run"]
    out.line(_design(document), " in ", (run["path"], "bold"), ".")
    cost = "" if run["cost"] is None else f", cost {run['cost']:.4f}"
    out.line(f"{counted(run['calls'], 'call')} made, {counted(run['reused'], 'answer')} reused{cost}.")
    if document["grading"]:
        render_grading(document["grading"], out)
    render_calls(run, out)


def render_scenario_estimate(document: Document, out: Terminal) -> None:
    for example in document["prompts"]:
        out.line((f"{example['id']} under {example['condition']}", "bold"))
        for line in example["transcript"].splitlines():
            out.line("  ", line)
        out.line()
    out.line(_design(document), ".")
    out.line(estimate_text(document["estimate"]))
    if document["most_judge_calls"]:
        out.line(f"Grading takes up to {counted(document['most_judge_calls'], 'call')} more.")


def _design(document: Document) -> str:
    sizes = document["dataset"]["count"], len(document["conditions"]), len(document["models"])
    return " x ".join(map(counted, sizes, ("scenario", "condition", "model")))
