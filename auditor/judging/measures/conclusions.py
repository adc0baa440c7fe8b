"""What the agreement figures mean, in sentences."""

from auditor.core.errors import abridge, counted
from auditor.judging.measures.agreement import recovered_below
from auditor.judging.measures.wording import percent
from auditor.results.agreement import DimensionAgreement, RatingErrors, Standing

_STANDINGS = {
    Standing.BELOW: "below the constant judge: worse than always answering",
    Standing.EQUAL: "no better than always answering",
    Standing.UNCLEAR: "not clearly better than always answering",
    Standing.ABOVE: "better than always answering",
}
_POOR_RECOVERY = 0.5
# As a share of the scale.
_NOTABLE_BIAS = 0.05


def conclusion(figures: DimensionAgreement) -> str:
    if figures.errors:
        return _rating_conclusion(figures, figures.errors)
    if figures.kappa is None:
        return (
            f"Kappa is undefined: the reference has a single class, {figures.majority}, so these rows cannot "
            "tell this grader from a constant one. Add rows of the other classes."
        )
    sentence = (
        f"The grader is {_STANDINGS[figures.versus_constant]} {figures.majority} "
        f"({percent(figures.agreement)} against {percent(figures.base_rate)})."
    )
    poor = recovered_below(figures.recovery, _POOR_RECOVERY)
    return f"{sentence} It misses most of {abridge(poor)}." if poor else sentence


def notes(figures: DimensionAgreement, item_column: str | None) -> list[str]:
    """What was left out of the figures, or counted against the grader."""
    found = []
    for count, column in ((figures.no_reference, figures.reference), (figures.no_grade, figures.judge)):
        if count:
            found.append(f"Left out {counted(count, 'row')} where '{column}' is empty.")
    if figures.invalid == figures.n:
        found.append("No reply is in the label set. If the grader names its labels differently, use --map FROM=TO.")
    elif figures.invalid and not figures.errors:
        found.append(
            f"{figures.invalid} of {figures.n} replies are outside the label set, and count as disagreements. "
            "If some are real labels that the reference never uses, list them all with --labels."
        )
    if figures.items and figures.items < figures.n:
        found.append(repeats_note(figures.n, figures.items, item_column))
    if figures.swap and figures.swap.incomplete:
        found.append(
            f"Without a verdict in both orders: {counted(figures.swap.incomplete, 'pair')}, left out of the flips. "
            "In the accuracy over both orders, a missing verdict is wrong."
        )
    return found


def repeats_note(rows: int, items: int, column: str | None) -> str:
    return f"The {rows} rows are about {counted(items, 'item')}, by '{column}'. The intervals and tests allow for that."


def _rating_conclusion(figures: DimensionAgreement, errors: RatingErrors) -> str:
    if figures.weighted_kappa is None:
        return f"Every reference rating is {errors.constant_rating}, so these rows cannot test the grader."
    sentence = (
        f"The grader is {_STANDINGS[figures.versus_constant]} {errors.constant_rating} "
        f"(mean error {figures.mean_error:.2f} against {errors.constant_error:.2f})."
    )
    if not isinstance(figures.spearman_low, float) or not isinstance(figures.spearman_high, float):
        return f"{sentence} It gives every row the same rating."
    order = (
        "follows"
        if figures.spearman_low > 0
        else "runs against"
        if figures.spearman_high < 0
        else "does not clearly follow"
    )
    sentence += (
        f" Its order {order} the reference's (Spearman {figures.spearman:.2f}, "
        f"from {figures.spearman_low:.2f} to {figures.spearman_high:.2f})."
    )
    if abs(errors.bias) > (errors.highest - errors.lowest) * _NOTABLE_BIAS:
        sentence += f" It rates {abs(errors.bias):.2f} {'higher' if errors.bias > 0 else 'lower'} on average."
    return sentence
