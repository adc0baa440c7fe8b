"""Text for `audit run`: a closed gate, a dry run, or the scores."""

from auditor.core.errors import counted
from auditor.core.facts import Document
from auditor.report.identity import label_text
from auditor.report.rates import rate_text
from auditor.report.rescore import render_scores
from auditor.report.terminal import Terminal

_MOST_FACTS = 20


def render_run(document: Document, out: Terminal) -> None:
    if not document["gate"]["passed"]:
        _closed_gate(document["gate"], out)
    elif "estimate" in document:
        _dry_run(document, out)
    else:
        _results(document, out)


def _closed_gate(gate: Document, out: Terminal) -> None:
    for fact in gate["unconfirmed"][:_MOST_FACTS]:
        seen = f"labelled {label_text(fact['label'])}, observed {fact['observed']} ({fact['reason']})"
        out.line((fact["id"], "bold"), " ", (fact["status"], "red"), f": {seen}")
        for witness in fact["witnesses"][:1]:
            out.line(f"  {witness['path']}:{witness['line']}: {witness['text']}")
    if len(gate["unconfirmed"]) > _MOST_FACTS:
        out.line(f"and {len(gate['unconfirmed']) - _MOST_FACTS} more, which `audit validate` lists")
    for sentence in (*gate["problems"], *gate["refusals"]):
        out.line(("! ", "bold red"), sentence)
    advice = ["Mend the dataset (see `audit correct`), or pass --allow-unconfirmed."] if gate["problems"] else []
    out.line(" ".join(["No model was called.", *advice]))


def _dry_run(document: Document, out: Terminal) -> None:
    for prompt in document["prompts"]:
        out.line((f"=== {prompt['id']} on {prompt['arm']}", "bold"))
        for message in prompt["messages"]:
            out.line((f"[{message['role']}]", "cyan"))
            for line in message["content"].split("\n"):
                out.line(line)
        out.line()
    for sentence in document["gate"]["overrides"]:
        out.line((f"! Gate overridden. {sentence}", "bold red"))
    estimate = document["estimate"]
    free = estimate["trials"] - estimate["reused"] - estimate["calls"]
    out.line(
        (f"{counted(estimate['calls'], 'call')} to make", "bold"),
        f", of {counted(estimate['trials'], 'trial')}: {estimate['reused']} already answered, {free} for baselines.",
    )
    if estimate["calls"]:
        most = estimate["most_completion_tokens"]
        out.line(
            f"About {estimate['prompt_tokens']:,} prompt tokens, ",
            f"{estimate['longest_prompt_tokens']:,} of them in the longest prompt. ",
            f"Replies take at most {most:,} tokens." if most else "Replies have no limit.",
        )
        out.line(_estimated_cost(estimate))
    out.line("This was a dry run: nothing was called or written.")


def _estimated_cost(estimate: Document) -> str:
    if estimate["cost"] is None:
        return "The cost is unknown; give --price IN,OUT for an estimate."
    ceiling = "" if estimate["most_cost"] is None else f", or {estimate['most_cost']:.4f} if every reply hits the limit"
    return f"Estimated cost: {estimate['cost']:.4f} for bare verdicts{ceiling}."


def _results(document: Document, out: Terminal) -> None:
    run = document["run"]
    cost = "" if run["cost"] is None else f", cost {run['cost']:.4f}"
    out.line(
        (run["path"], "bold"),
        f": {run['trials'] - run['remaining']} of {counted(run['trials'], 'trial')} done, {run['reused']} reused. ",
        f"{counted(run['calls'], 'call')} in {run['seconds']:.1f} s{cost}.",
    )
    if document["scores"]:
        render_scores(document["scores"], out)
    _tenses(document["tense"], out)
    _flips(document["flips"], out)
    if run["errors"]:
        out.heading("Faults")
    for error in run["errors"]:
        out.line(f"{error['count']} x {error['message']}")
    if run["message"]:
        out.line()
        out.line((run["message"], "yellow"))


def _tenses(contrasts: list[Document], out: Terminal) -> None:
    if contrasts:
        out.heading("Tense")
        rates = ("removed_accepted_now", "accuracy_now", "accuracy_past")
        rows = ([each["model"], each["arm"], *(rate_text(each[key]) for key in rates)] for each in contrasts)
        out.table(["model", "arm", "removed, accepted now", "right now", "right in the past"], rows, text_columns=2)


def _flips(flips: list[Document], out: Terminal) -> None:
    if not flips:
        return
    out.heading("Flips by provider")
    rows = (
        [entry["model"], each["provider"] or "not named", rate_text(each["flipped"])]
        for entry in flips
        for each in entry["providers"]
    )
    out.table(["model", "provider", "questions that flipped"], rows, text_columns=2)
    for entry in flips:
        out.line(entry["message"])
