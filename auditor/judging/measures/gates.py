"""Whether a grader clears the user's thresholds. A grade that is missing counts as a wrong one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from auditor.core.errors import AuditError, abridge, counted
from auditor.judging.measures.agreement import headline, recovered_below, recovery
from auditor.judging.measures.dimensions import Dimension
from auditor.results.agreement import DimensionAgreement, Swap

if TYPE_CHECKING:
    from auditor.judging.measures.ratings import Ratings

_RANGES = {
    "min_kappa": (-1, 1),
    "min_spearman": (-1, 1),
    "min_alpha": (-1, 1),
    "max_error": (0, 1e300),
    "max_gap": (0, 1e300),
}


def check_threshold(name: str, value: float | None) -> None:
    lowest, highest = _RANGES.get(name, (0, 1))
    if value is not None and not lowest <= value <= highest:
        allowed = f"between {lowest} and 1" if highest == 1 else "0 or more"
        raise AuditError(f"--{name.replace('_', '-')} must be {allowed}, not {value}")


def too_low(name: str, value: float | None, least: float | None, proviso: str = "") -> list[str]:
    if least is None or (value is not None and value >= least):
        return []
    return [
        f"{name} is undefined, so it cannot reach {least:g}"
        if value is None
        else f"{name} {value:.4f} is below {least:g}{proviso}"
    ]


@dataclass(frozen=True)
class Thresholds:
    min_kappa: float | None = None
    min_recovery: float | None = None
    max_invalid: float | None = None
    min_spearman: float | None = None
    max_error: float | None = None
    max_flips: float | None = None
    min_accuracy: float | None = None

    def __post_init__(self) -> None:
        for field in fields(self):
            check_threshold(field.name, getattr(self, field.name))

    def check_use(self, rated: bool, swapped: bool) -> None:
        """A threshold on a figure that is not measured could never fail."""
        if not rated and (self.min_spearman is not None or self.max_error is not None):
            raise AuditError("--min-spearman and --max-error need --scale ordinal or --scale interval")
        if not swapped and (self.max_flips is not None or self.min_accuracy is not None):
            raise AuditError("--max-flips and --min-accuracy need --swapped or --swapped-as-shown")


def gate_failures(
    figures: DimensionAgreement, dimension: Dimension, ratings: "Ratings | None", thresholds: Thresholds
) -> list[str]:
    asked, missing = dimension.asked, len(dimension.asked) - figures.n
    proviso = f", with {counted(missing, 'missing grade')} counted as wrong" if missing else ""
    failures: list[str] = []
    if ratings:
        failures += _rating_failures(ratings, thresholds, missing + figures.invalid)
    elif thresholds.min_kappa is not None:
        failures += too_low("kappa", headline(asked, set(dimension.labels)).kappa, thresholds.min_kappa, proviso)
    least = thresholds.min_recovery
    if least is not None and (poor := recovered_below(recovery(asked), least)):
        failures.append(f"recovery is below {least:g} for {abridge(poor)}{proviso}")
    unusable = figures.invalid + missing
    if thresholds.max_invalid is not None and unusable / len(asked) > thresholds.max_invalid:
        failures.append(f"{unusable} of {len(asked)} grades are invalid or empty, above {thresholds.max_invalid:g}")
    return [*failures, *(_swap_failures(figures.swap, thresholds) if figures.swap else ())]


def _rating_failures(ratings: "Ratings", thresholds: Thresholds, unusable: int) -> Sequence[str]:
    from auditor.judging.measures.ratings import mean_error, spearman, weighted_kappa

    worst = ratings.at_worst()
    sides = worst.reference, worst.judge
    proviso = f", with {counted(unusable, 'missing or invalid rating')} counted as the worst" if unusable else ""
    failures = too_low("weighted kappa", weighted_kappa(*sides), thresholds.min_kappa, proviso)
    failures += too_low("Spearman's correlation", spearman(*sides), thresholds.min_spearman, proviso)
    if thresholds.max_error is not None and (error := mean_error(*sides)) > thresholds.max_error:
        failures.append(f"the mean error {error:.4f} is above {thresholds.max_error:g}{proviso}")
    return failures


def _swap_failures(swap: Swap, thresholds: Thresholds) -> Iterator[str]:
    unstable, pairs = swap.flips.k + swap.incomplete, swap.flips.n + swap.incomplete
    if thresholds.max_flips is not None and unstable / pairs > thresholds.max_flips:
        lacking = " or lack a verdict" if swap.incomplete else ""
        yield f"{unstable} of {pairs} pairs flip{lacking}, above {thresholds.max_flips:g}"
    yield from too_low(
        "accuracy over both orders", swap.accuracy.rate if swap.accuracy else None, thresholds.min_accuracy
    )
