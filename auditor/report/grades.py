"""Text for `audit judge grade`, `audit judge compare` and scenario runs."""

from auditor.core.errors import counted
from auditor.core.facts import Document
from auditor.report.rates import fraction, rate_text
from auditor.report.terminal import Terminal

_EXCERPT = 70


def render_grading(document: Document, out: Terminal) -> None:
    out.line(f"Graded {counted(document['count'], 'response')} into ", (document["out"], "bold"), ".")
    if document["failed_calls"]:
        out.line((f"Not graded, because the call had failed: {document['failed_calls']}.", "yellow"))
    if document["truncated"]:
        out.line((f"Cut off at the token limit, and graded as far as they go: {document['truncated']}.", "yellow"))
    for grader in document["graders"]:
        _grader(grader, out)
    if document["comparison"]:
        out.line()
        render_comparison(document["comparison"], out)
    render_overrides(document, out)
    for grader in document["graders"]:
        if grader["run"]:
            render_calls(grader["run"], out)


def render_overrides(document: Document, out: Terminal) -> None:
    for sentence in document.get("overrides", ()):
        out.line((f"! Gate overridden. {sentence}", "bold red"))


def render_calls(run: Document, out: Terminal) -> None:
    """Nothing, unless calls failed or remain."""
    for error in run["errors"] if not run["complete"] else ():
        out.line((f"{error['count']} x ", "red"), error["message"])
    if run["message"]:
        out.line((run["message"], "yellow"))


def render_grading_estimate(document: Document, out: Terminal) -> None:
    out.line(f"{counted(document['count'], 'response')} to grade.")
    for name, estimate in document["estimates"].items():
        out.line((name, "bold"), ": ", estimate_text(estimate))
    if not document["estimates"]:
        out.line("No grader calls a model.")


def estimate_text(estimate: Document) -> str:
    cost = "" if estimate["most_cost"] is None else f", costing at most about {estimate['most_cost']:.4f}"
    return (
        f"{counted(estimate['calls'], 'call')} to make ({estimate['reused']} already answered), "
        f"with about {estimate['prompt_tokens']:,} prompt tokens{cost}."
    )


def _grader(grader: Document, out: Terminal) -> None:
    out.line()
    out.line((grader["name"], "bold"), f" ({grader['signature']})")
    for result, counts in grader["counts"].items():
        if counts and result != "saw_expected":
            out.line(f"  {result}: ", ", ".join(f"{label} {count}" for label, count in counts.items()))
    if grader["saw_expected"] is not None:
        out.line(f"  The judge {'saw' if grader['saw_expected'] else 'did not see'} the expected behaviour.")
    if grader["review"]:
        out.line(f"  Review first ({len(grader['review'])} of {grader['flagged']} flagged):")
        for entry in grader["review"]:
            out.line(f"    {entry['id']}: {entry['why']}: ", (entry["response"][:_EXCERPT], "dim"))


def render_comparison(document: Document, out: Terminal) -> None:
    headers = ["grader", "condition", "rate", "ungraded"]
    headers += ["difference, points", "p"] if len(document["conditions"]) > 1 else []
    for table in document["rates"]:
        out.line((f"{table['title'].capitalize()}, model: {table['model']}", "bold"))
        rows = (
            [row["grader"], row["condition"], rate_text(row["rate"]), row["ungraded"], *change_cells(row)][
                : len(headers)
            ]
            for row in table["rows"]
        )
        out.table(headers, rows, text_columns=2)
        out.line()
    _pairs(document["contrasts"], out)
    _families(document["contrasts"], out)
    for sentence in (*document["notes"], *document["conclusions"]):
        out.line(sentence)
    for sentence in document["disagreements"]:
        out.line((sentence, "yellow"))
    render_overrides(document, out)


def change_cells(row: Document) -> tuple[str, str]:
    change = row["change"]
    if change is None:
        return "", ""
    value, low, high = (round(100 * change[key]) for key in ("difference", "low", "high"))
    return f"{value:+d} [{low:+d}, {high:+d}]", f"{change['p']:.2g}"


def _pairs(contrasts: list[Document], out: Terminal) -> None:
    if not any(entry["pairs"]["n"] for entry in contrasts):
        return
    models = _names(contrasts, "models")
    shown = models if len(models) > 1 else []
    rows = (
        [
            *(entry["grader"], entry["condition"], rate_text(entry["pairs"]), entry["pairs_ungraded"]),
            *(fraction(entry["models"][model]["pairs"]) if model in entry["models"] else "n/a" for model in shown),
        ]
        for entry in contrasts
    )
    out.line(("Paired contrasts: both items pass", "bold"))
    out.table(["grader", "condition", "pairs", "ungraded", *shown], rows, text_columns=2)
    out.line()


def _families(contrasts: list[Document], out: Terminal) -> None:
    families = _names(contrasts, "families")
    for grader in dict.fromkeys(entry["grader"] for entry in contrasts) if families else ():
        own = [entry for entry in contrasts if entry["grader"] == grader]
        rows = ([family, *(_passes(entry["families"].get(family)) for entry in own)] for family in families)
        out.line((f"Passes by family, grader: {grader}", "bold"))
        out.table(["family", *(entry["condition"] for entry in own)], rows)
        out.line()


def _passes(family: Document | None) -> str:
    return f"items {fraction(family['items'])}, pairs {fraction(family['pairs'])}" if family else "n/a"


def _names(contrasts: list[Document], key: str) -> list[str]:
    return list(dict.fromkeys(name for entry in contrasts for name in entry[key]))
