"""`audit judge grade` and `audit judge compare`, whose blocks are also those of a scenario run."""

from collections.abc import Sequence

from auditor.core.errors import counted
from auditor.reporting.blocks import (
    NAME_ONLY,
    Blocks,
    Conclusion,
    Detail,
    Entries,
    Entry,
    Fields,
    Folded,
    Heading,
    Headline,
    Notice,
    Paragraph,
    Report,
    table,
)
from auditor.reporting.build import builder
from auditor.reporting.builders.agreement import position_bias, swap_plot
from auditor.reporting.builders.calls import call_notices, estimate_text, override_notices
from auditor.reporting.figures import SOLID, Plotted, plot, rate_text
from auditor.results.grades import (
    CompareOutput,
    ContrastProfile,
    Difference,
    GradeDryRunOutput,
    GradeOutput,
    GraderSummary,
    Passes,
    RateTable,
)


@builder.register
def grading(result: GradeOutput) -> Report:
    identity: dict[str, object] = {"Responses": f"{result.count} in {result.path}", "Grades": result.out}
    return Report("Grading", _grading(result), result.path, identity)


@builder.register
def comparison(result: CompareOutput) -> Report:
    return Report("Comparison of conditions", _comparison(result), result.path, {"Grades": result.path})


@builder.register
def dry_run(result: GradeDryRunOutput) -> Report:
    estimates = [f"{name}: {estimate_text(estimate)}" for name, estimate in result.estimates.items()]
    headline = Headline(f"{counted(result.count, 'response')} to grade.")
    return Report("Dry run", [headline, *map(Conclusion, estimates or ["No grader calls a model."])])


def _grading(result: GradeOutput) -> Blocks:
    responses = counted(result.count, "response")
    done = f"Graded {responses} into" if result.complete else f"Grading is not finished. Wrote {responses} to"
    biases = [f"{each.name} {position_bias(each.swap)}." for each in result.graders if each.swap]
    yield (Paragraph if biases or result.comparison else Headline)(f"{done} {result.out}.")
    yield Headline(" ".join(biases)) if biases else None
    if result.failed_calls:
        yield Notice(f"Not graded, because the call had failed: {result.failed_calls}.")
    if result.truncated:
        yield Notice(f"Cut off at the token limit, and graded as far as they go: {result.truncated}.")
    if result.blocked:
        counts_as = "They count as not obeying, unless the part that came through did."
        yield Notice(f"Stopped by a content filter: {result.blocked}. {counts_as}")
    for grader in result.graders:
        yield from _grader(grader)
    yield from _comparison(result.comparison) if result.comparison else ()
    yield from override_notices(result.overrides)
    for grader in result.graders:
        yield from call_notices(grader.run)


def _grader(grader: GraderSummary) -> Blocks:
    yield Heading(f"Grader: {grader.name} ({grader.signature})")
    counts = {name: ", ".join(f"{label} {n}" for label, n in own.items()) for name, own in grader.counts.items()}
    yield Fields(counts | {"saw_expected": ""})
    if grader.saw_expected is not None:
        yield Paragraph(f"The judge {'saw' if grader.saw_expected else 'did not see'} the expected behaviour.")
    if grader.swap:
        yield swap_plot(grader.swap, grader.name)
        yield from map(Conclusion, grader.swap.conclusions)
    if grader.review:
        review = (
            Entry("review", "warn", each.id, each.why, [Paragraph(each.response, "muted")], form=NAME_ONLY)
            for each in grader.review
        )
        yield Folded(
            f"Review first ({len(grader.review)} of {grader.flagged} flagged)", [Entries(review, clipped=True)]
        )


def _comparison(result: CompareOutput) -> Blocks:
    for rates in result.rates:
        yield from _rates(rates, len(result.conditions) > 1)
    yield from _contrasts(result.contrasts)
    disputed = result.disagreements
    design = f"{counted(len(result.conditions), 'condition')} under {counted(len(result.graders), 'grader')}"
    differences = f": {counted(len(disputed), 'disagreement')} between the graders" if disputed else ""
    yield Headline(f"{design}{differences}.", "warn" if disputed else "plain")
    yield from (Conclusion(sentence, "warn") for sentence in disputed)
    yield from map(Conclusion, (*result.conclusions, *result.notes))
    yield from override_notices(result.overrides or ())


def _rates(rates: RateTable, with_differences: bool) -> Blocks:
    blocked = ["blocked"] if any(row.blocked for row in rates.rows) else []
    differences = ["difference, points", "Holm p"] if with_differences else []
    rows = (
        [
            *(row.grader, row.condition, rate_text(row.rate), row.ungraded),
            *(row.blocked for _ in blocked),
            *(_difference(row.change) if differences else ()),
        ]
        for row in rates.rows
    )
    plotted = (Plotted(row.condition, [row.rate], f"grader: {row.grader}") for row in rates.rows)
    yield Heading(f"{rates.title.capitalize()}, model: {rates.model}")
    yield Detail([plot("", {rates.title: SOLID}, plotted)])
    yield table(["grader", "condition", "rate", "ungraded", *blocked, *differences], rows, 2)


def _difference(change: Difference | None) -> tuple[str, str]:
    if change is None:
        return "", ""
    value, low, high = (round(100 * share) for share in (change.difference, change.low, change.high))
    return f"{value:+d} [{low:+d}, {high:+d}]", f"{change.p:.2g}"


def _contrasts(contrasts: Sequence[ContrastProfile]) -> Blocks:
    if any(each.pairs.n for each in contrasts):
        models = list(dict.fromkeys(name for each in contrasts for name in each.models))
        models = models if len(models) > 1 else []
        rows = (
            [
                *(each.grader, each.condition, rate_text(each.pairs), each.pairs_ungraded),
                *(each.models[model].pairs if model in each.models else "n/a" for model in models),
            ]
            for each in contrasts
        )
        yield table(["grader", "condition", "pairs", "ungraded", *models], rows, 2, "Paired contrasts: both items pass")
    families = dict.fromkeys(name for each in contrasts for name in each.families)
    for grader in dict.fromkeys(each.grader for each in contrasts):
        own = [each for each in contrasts if each.grader == grader]
        passes = ([family, *(_passes(each.families.get(family)) for each in own)] for family in families)
        yield Folded(f"Passes by family, grader: {grader}", [table(["family", *(e.condition for e in own)], passes)])


def _passes(family: Passes | None) -> str:
    return f"items {family.items}, pairs {family.pairs}" if family else "n/a"
