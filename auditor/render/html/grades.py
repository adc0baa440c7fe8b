"""Sections for `audit judge grade` and `audit judge compare`."""

from collections.abc import Iterable, Iterator, Sequence

from auditor.core.errors import counted
from auditor.render.grades import blocked_text, rate_rows
from auditor.render.html import blocks as html
from auditor.render.html import sections
from auditor.render.html.agreement import swap_plot
from auditor.render.html.blocks import Block, Entry, Section
from auditor.render.html.plots import SOLID, Rates, interval_plot
from auditor.render.rates import fraction, rate_text
from auditor.results.calls import CallSummary
from auditor.results.grades import CompareOutput, ContrastProfile, GradeOutput, GraderSummary, RateTable


@sections.section.register
def grading(result: GradeOutput) -> Section:
    graders = result.graders
    section = comparison(result.comparison) if result.comparison else Section("", "")
    graded = f"{counted(result.count, 'response')}, {counted(len(graders), 'grader')}."
    section.title, section.subject = "Grading", result.path
    section.headline = section.headline or graded
    section.notices += override_notices(result.overrides)
    if result.failed_calls:
        section.notices.append(f"Not graded, because the call had failed: {result.failed_calls}.")
    if result.truncated:
        section.notices.append(f"Cut off at the token limit, and graded as far as they go: {result.truncated}.")
    if result.blocked:
        section.notices.append(blocked_text(result.blocked))
    for grader in graders:
        section.points += grader.swap.conclusions if grader.swap else ()
        section.blocks += _grader(grader)
        section.notices += call_notices(grader.run) if grader.run else ()
    section.warnings = list(result.warnings)
    section.identity = {"Responses": f"{result.count} in {result.path}", "Grades": result.out}
    section.identity |= {f"Grader {grader.name}": grader.signature for grader in graders}
    return section


@sections.section.register
def comparison(result: CompareOutput) -> Section:
    disputed = result.disagreements
    design = f"{counted(len(result.conditions), 'condition')} under {counted(len(result.graders), 'grader')}"
    return Section(
        "Comparison of conditions",
        f"{design}: {counted(len(disputed), 'disagreement')} between the graders." if disputed else f"{design}.",
        "warn" if disputed else "plain",
        points=[*disputed, *result.conclusions, *result.notes],
        notices=override_notices(result.overrides or ()),
        blocks=[*(block for table in result.rates for block in _rates(table)), *_pairs(result.contrasts)],
        subject=result.path,
        identity={"Grades": result.path},
    )


def override_notices(sentences: Iterable[str]) -> list[str]:
    return [f"Gate overridden. {sentence}" for sentence in sentences]


def call_notices(calls: CallSummary) -> list[str]:
    """Nothing, unless calls failed or remain."""
    if calls.complete:
        return []
    remaining = f"Incomplete: {calls.remaining} of {counted(calls.trials, 'trial')} still to do."
    faults = (f"{error.count} × {error.message}" for error in calls.errors)
    return [f"{remaining} {calls.message or ''}".strip(), *faults]


def _grader(grader: GraderSummary) -> list[Block]:
    counts: dict[str, object] = {
        result: ", ".join(f"{label} {count}" for label, count in labels.items())
        for result, labels in grader.counts.items()
        if result != "saw_expected"
    }
    if grader.saw_expected is not None:
        counts["saw the expected behaviour"] = "yes" if grader.saw_expected else "no"
    review = [Entry("review", "warn", each.id, each.why, [each.response]) for each in grader.review]
    title = f"Review first: {len(review)} of {grader.flagged} flagged"
    queue = html.Folded(title, [html.Entries(review)]) if review else None
    return html.titled(
        f"Grader: {grader.name}", html.Pairs(counts), swap_plot(grader.swap) if grader.swap else None, queue
    )


def _rates(table: RateTable) -> list[Block]:
    rows = table.rows
    plot = interval_plot(
        {table.title: SOLID},
        (Rates(f"grader: {row.grader}", row.condition, [row.rate]) for row in rows),
        note="Lines are 95% intervals.",
    )
    figures = html.table(*rate_rows(table, "Holm p"), text_columns=2)
    title = f"{table.title.capitalize()}, model: {table.model}"
    if plot is None or any(row.blocked for row in rows):
        return html.titled(title, plot, figures)
    return html.titled(title, plot, html.Folded("Differences from the first condition", [figures]))


def _pairs(contrasts: Sequence[ContrastProfile]) -> Iterator[Block]:
    if any(each.pairs.n for each in contrasts):
        rows = (
            [each.grader, each.condition, model, rate_text(own.pairs), own.pairs_ungraded]
            for each in contrasts
            for model, own in [*([("(all)", each)] if len(each.models) != 1 else []), *each.models.items()]
        )
        headers = ["grader", "condition", "model", "pairs passed", "ungraded"]
        yield from html.titled("Paired contrasts", html.table(headers, rows, 3, "A pair passes when both items do."))
    families = {
        f"{each.grader}, {each.condition}": [
            html.cells([name, fraction(family.items), fraction(family.pairs)]) for name, family in each.families.items()
        ]
        for each in contrasts
        if each.families
    }
    if families:
        yield html.Folded("Passes by family", [html.Table(["family", "items", "pairs"], families)])
