"""What the agreement figures mean, in sentences, and whether they clear the user's thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass

from auditor.core.errors import AuditError, abridge, counted
from auditor.judging.measures.wording import percent
from auditor.results.agreement import DimensionAgreement, Standing

_STANDINGS = {
    Standing.BELOW: "below the constant judge: worse than always answering",
    Standing.EQUAL: "no better than always answering",
    Standing.UNCLEAR: "not clearly better than always answering",
    Standing.ABOVE: "better than always answering",
}
_POOR_RECOVERY = 0.5


@dataclass(frozen=True)
class Thresholds:
    min_kappa: float | None = None
    min_recovery: float | None = None
    max_invalid: float | None = None

    def __post_init__(self) -> None:
        for name, lowest in (("min_kappa", -1), ("min_recovery", 0), ("max_invalid", 0)):
            value = getattr(self, name)
            if value is not None and not lowest <= value <= 1:
                raise AuditError(f"--{name.replace('_', '-')} must be between {lowest} and 1, not {value}")


def conclusion(figures: DimensionAgreement) -> str:
    if figures.kappa is None:
        return (
            f"Kappa is undefined: the reference has a single class, {figures.majority}, so these rows cannot "
            "tell this grader from a constant one. Add rows of the other classes."
        )
    sentence = (
        f"The grader is {_STANDINGS[figures.versus_constant]} {figures.majority} "
        f"({percent(figures.agreement)} against {percent(figures.base_rate)})."
    )
    poor = _recovered_below(figures, _POOR_RECOVERY)
    return f"{sentence} It misses most of {abridge(poor)}." if poor else sentence


def notes(figures: DimensionAgreement) -> list[str]:
    """What was left out of the figures, or counted against the grader."""
    found = []
    for count, column in ((figures.no_reference, figures.reference), (figures.no_grade, figures.judge)):
        if count:
            found.append(f"Left out {counted(count, 'row')} where '{column}' is empty.")
    if figures.invalid == figures.n:
        found.append("No reply is in the label set. If the grader names its labels differently, use --map FROM=TO.")
    elif figures.invalid:
        found.append(
            f"{figures.invalid} of {figures.n} replies are outside the label set, and count as disagreements. "
            "If some are real labels that the reference never uses, list them all with --labels."
        )
    return found


def gate_failures(figures: DimensionAgreement, thresholds: Thresholds) -> list[str]:
    failures = []
    if thresholds.min_kappa is not None:
        if figures.kappa is None:
            failures.append(f"kappa is undefined, so it cannot reach {thresholds.min_kappa:g}")
        elif figures.kappa < thresholds.min_kappa:
            failures.append(f"kappa {figures.kappa:.4f} is below {thresholds.min_kappa:g}")
    if thresholds.min_recovery is not None and (poor := _recovered_below(figures, thresholds.min_recovery)):
        failures.append(f"recovery is below {thresholds.min_recovery:g} for {abridge(poor)}")
    unusable, asked = figures.invalid + figures.no_grade, figures.n + figures.no_grade
    if thresholds.max_invalid is not None and unusable / asked > thresholds.max_invalid:
        failures.append(f"{unusable} of {asked} grades are invalid or empty, above {thresholds.max_invalid:g}")
    return failures


def _recovered_below(figures: DimensionAgreement, least: float) -> Sequence[str]:
    rates = figures.recovery.items()
    return [f"{label} (recovered {rate})" for label, rate in rates if rate.k / rate.n < least]
