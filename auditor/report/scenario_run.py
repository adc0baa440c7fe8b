"""Text for `audit run` on scenarios: a closed gate, a dry run, or the grades."""

from auditor.core.errors import counted
from auditor.core.facts import Document
from auditor.report.grades import estimate_text, render_calls, render_grading, render_overrides
from auditor.report.terminal import Terminal


def render_scenario_run(document: Document, out: Terminal) -> None:
    if not document["gate"]["passed"]:
        for sentence in document["gate"]["problems"]:
            out.line(("! ", "bold red"), sentence)
        out.line("No model was called. Mend the scenarios, or pass --allow-unconfirmed.")
    elif "estimate" in document:
        _dry_run(document, out)
    else:
        _results(document, out)


def _results(document: Document, out: Terminal) -> None:
    run = document["run"]
    out.line(_design(document), " in ", (run["path"], "bold"), ".")
    cost = "" if run["cost"] is None else f", cost {run['cost']:.4f}"
    out.line(f"{counted(run['calls'], 'call')} made, {counted(run['reused'], 'answer')} reused{cost}.")
    if document["grading"]:
        render_grading(document["grading"], out)
    else:
        render_overrides(document["gate"], out)
    render_calls(run, out)


def _dry_run(document: Document, out: Terminal) -> None:
    for prompt in document["prompts"]:
        out.line((f"=== {prompt['id']} under {prompt['condition']}", "bold"))
        for message in prompt["messages"]:
            calls = [f"(calls {call['function']['name']})" for call in message.get("tool_calls", ())]
            out.line((f"[{message['role']}]", "cyan"))
            for line in [*message["content"].splitlines(), *calls]:
                out.line(line)
        out.line()
    render_overrides(document["gate"], out)
    out.line(_design(document), ": ", estimate_text(document["estimate"]))
    if document["most_judge_calls"]:
        out.line(f"Grading takes up to {counted(document['most_judge_calls'], 'call')} more.")
    out.line("This was a dry run: nothing was called or written.")


def _design(document: Document) -> str:
    sizes = document["dataset"]["count"], len(document["conditions"]), len(document["models"])
    repeats = f" x {document['repeats']} repeats" if document["repeats"] > 1 else ""
    return " x ".join(map(counted, sizes, ("scenario", "condition", "model"))) + repeats
