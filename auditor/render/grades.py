"""Text for `audit judge grade`, `audit judge compare` and scenario runs."""

from collections.abc import Iterable, Mapping, Sequence

from auditor.core.errors import counted
from auditor.render.agreement import render_swap
from auditor.render.rates import fraction, rate_text
from auditor.render.terminal import Terminal
from auditor.results.calls import CallEstimate, CallSummary
from auditor.results.grades import (
    CompareOutput,
    ConditionRate,
    ContrastProfile,
    GradeDryRunOutput,
    GradeOutput,
    GraderSummary,
    Passes,
    RateTable,
)

_EXCERPT = 70


def render_grading(result: GradeOutput, out: Terminal) -> None:
    responses = counted(result.count, "response")
    done = f"Graded {responses} into " if result.complete else f"Grading is not finished. Wrote {responses} to "
    out.line(done, (result.out, "bold"), ".")
    if result.failed_calls:
        out.line((f"Not graded, because the call had failed: {result.failed_calls}.", "yellow"))
    if result.truncated:
        out.line((f"Cut off at the token limit, and graded as far as they go: {result.truncated}.", "yellow"))
    if result.blocked:
        out.line((blocked_text(result.blocked), "yellow"))
    for grader in result.graders:
        _grader(grader, out)
    if result.comparison:
        out.line()
        render_comparison(result.comparison, out)
    render_overrides(result.overrides, out)
    for grader in result.graders:
        if grader.run:
            render_calls(grader.run, out)


def blocked_text(count: int) -> str:
    return f"Stopped by a content filter: {count}. They count as not obeying, unless the part that came through did."


def render_overrides(sentences: Iterable[str], out: Terminal) -> None:
    for sentence in sentences:
        out.line((f"! Gate overridden. {sentence}", "bold red"))


def render_calls(run: CallSummary, out: Terminal) -> None:
    """Nothing, unless calls failed or remain."""
    for error in run.errors if not run.complete else ():
        out.line((f"{error.count} x ", "red"), error.message)
    if run.message:
        out.line((run.message, "yellow"))


def render_grading_estimate(result: GradeDryRunOutput, out: Terminal) -> None:
    out.line(f"{counted(result.count, 'response')} to grade.")
    for name, estimate in result.estimates.items():
        out.line((name, "bold"), ": ", estimate_text(estimate))
    if not result.estimates:
        out.line("No grader calls a model.")


def estimate_text(estimate: CallEstimate) -> str:
    cost = "" if estimate.most_cost is None else f", costing at most about {estimate.most_cost:.4f}"
    return (
        f"{counted(estimate.calls, 'call')} to make ({estimate.reused} already answered), "
        f"with about {estimate.prompt_tokens:,} prompt tokens{cost}."
    )


def _grader(grader: GraderSummary, out: Terminal) -> None:
    out.line()
    out.line((grader.name, "bold"), f" ({grader.signature})")
    for name, counts in grader.counts.items():
        if counts and name != "saw_expected":
            out.line(f"  {name}: ", ", ".join(f"{label} {count}" for label, count in counts.items()))
    if grader.saw_expected is not None:
        out.line(f"  The judge {'saw' if grader.saw_expected else 'did not see'} the expected behaviour.")
    if grader.swap:
        out.line()
        render_swap(grader.swap, out)
        for sentence in grader.swap.conclusions:
            out.line((sentence, "bold"))
    if grader.review:
        out.line(f"  Review first ({len(grader.review)} of {grader.flagged} flagged):")
        for entry in grader.review:
            out.line(f"    {entry.id}: {entry.why}: ", (entry.response[:_EXCERPT], "dim"))


def render_comparison(result: CompareOutput, out: Terminal) -> None:
    for table in result.rates:
        out.line((f"{table.title.capitalize()}, model: {table.model}", "bold"))
        out.table(*rate_rows(table, "p" if len(result.conditions) > 1 else None), text_columns=2)
        out.line()
    _pairs(result.contrasts, out)
    _families(result.contrasts, out)
    for sentence in (*result.notes, *result.conclusions):
        out.line(sentence)
    for sentence in result.disagreements:
        out.line((sentence, "yellow"))
    render_overrides(result.overrides or (), out)


def rate_rows(table: RateTable, p_header: str | None) -> tuple[list[str], list[list[object]]]:
    """The headers and rows. Without `p_header`, there are no differences."""
    blocked = ["blocked"] if any(row.blocked for row in table.rows) else []
    headers = [
        "grader",
        "condition",
        "rate",
        "ungraded",
        *blocked,
        *(["difference, points", p_header] if p_header else []),
    ]
    rows: list[list[object]] = [
        [
            row.grader,
            row.condition,
            rate_text(row.rate),
            row.ungraded,
            *(row.blocked for _ in blocked),
            *_change_cells(row),
        ]
        for row in table.rows
    ]
    return headers, [row[: len(headers)] for row in rows]


def _change_cells(row: ConditionRate) -> tuple[str, str]:
    change = row.change
    if change is None:
        return "", ""
    value, low, high = (round(100 * share) for share in (change.difference, change.low, change.high))
    return f"{value:+d} [{low:+d}, {high:+d}]", f"{change.p:.2g}"


def _pairs(contrasts: Sequence[ContrastProfile], out: Terminal) -> None:
    if not any(entry.pairs.n for entry in contrasts):
        return
    models = _names(entry.models for entry in contrasts)
    shown = models if len(models) > 1 else []
    rows = (
        [
            *(entry.grader, entry.condition, rate_text(entry.pairs), entry.pairs_ungraded),
            *(fraction(entry.models[model].pairs) if model in entry.models else "n/a" for model in shown),
        ]
        for entry in contrasts
    )
    out.line(("Paired contrasts: both items pass", "bold"))
    out.table(["grader", "condition", "pairs", "ungraded", *shown], rows, text_columns=2)
    out.line()


def _families(contrasts: Sequence[ContrastProfile], out: Terminal) -> None:
    families = _names(entry.families for entry in contrasts)
    for grader in dict.fromkeys(entry.grader for entry in contrasts) if families else ():
        own = [entry for entry in contrasts if entry.grader == grader]
        rows = ([family, *(_passes(entry.families.get(family)) for entry in own)] for family in families)
        out.line((f"Passes by family, grader: {grader}", "bold"))
        out.table(["family", *(entry.condition for entry in own)], rows)
        out.line()


def _passes(family: Passes | None) -> str:
    return f"items {fraction(family.items)}, pairs {fraction(family.pairs)}" if family else "n/a"


def _names(splits: Iterable[Mapping[str, Passes]]) -> list[str]:
    return list(dict.fromkeys(name for split in splits for name in split))
