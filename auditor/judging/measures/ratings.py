"""How well a grader's ratings follow the reference's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from auditor.core.errors import AuditError, counted
from auditor.judging.labels import LabelReader, is_no_value
from auditor.judging.measures.differences import standing
from auditor.judging.measures.dimensions import Columns, Dimension, read_dimension
from auditor.judging.measures.intervals import Figure, Values, coefficient_with_interval, mean_with_interval
from auditor.judging.measures.joining import Joined
from auditor.judging.measures.repeats import by_item
from auditor.judging.measures.scale import RatingReader
from auditor.results.agreement import DimensionAgreement, RatingErrors, Scale
from auditor.scoring.significance import sign_flip


@dataclass(frozen=True)
class Ratings:
    """Each row that has a reference rating. The grader's is NaN where it is missing or invalid."""

    reference: Values
    judge: Values
    items: Sequence[int]
    reader: RatingReader

    @property
    def ends(self) -> tuple[float, float]:
        return self.reader.ends([*self.reference, *self.judge[~np.isnan(self.judge)]])

    def valid(self) -> "Ratings":
        kept = np.flatnonzero(~np.isnan(self.judge)).tolist()
        return Ratings(self.reference[kept], self.judge[kept], [self.items[row] for row in kept], self.reader)

    def at_worst(self) -> "Ratings":
        """A rating that the grader failed to give is the end of the scale furthest from the reference."""
        low, high = self.ends
        furthest = np.where(self.reference - low > high - self.reference, low, high)
        return replace(self, judge=np.where(np.isnan(self.judge), furthest, self.judge))


def read_ratings(
    joined: Joined, columns: Columns, labels: Sequence[str], renames: Mapping[str, str]
) -> tuple[Dimension, Ratings]:
    """The ratings, and the same rows as classes."""
    reader, spelt = RatingReader.of(labels), LabelReader((), renames)
    rating = cache(reader)
    references = [spelt(record.get(columns.reference)) for record in joined.references.records]
    for row, label in enumerate(references):
        if label and rating(label) is None and not is_no_value(label):
            raise reader.refusal(label, joined.references.where(row))
    judged = [spelt(record.get(columns.judge)) for record in joined.graded.records]
    # Each rated reference row, with the grader's label and the item.
    rows = [
        (references[partner], judged[row], joined.items[row])
        for row, partner in enumerate(joined.partners)
        if partner is not None
    ]
    rows += [(references[row], None, -1 - row) for row in joined.unmatched_references]
    rated = [(value, rating(label), item) for given, label, item in rows if (value := rating(given)) is not None]
    if all(judge is None for _, judge, _ in rated):
        raise AuditError(
            f"{joined.graded.name}: no row has a rating in both '{columns.reference}' and '{columns.judge}'"
        )
    numbers = {label: value for label in {*references, *judged} if label and (value := rating(label)) is not None}
    classes = reader.classes(numbers.values())
    dimension = read_dimension(
        joined,
        columns,
        list(dict.fromkeys(classes.values())),
        LabelReader(classes.values(), renames, {label: classes[value] for label, value in numbers.items()}),
    )
    if any(name != reader.show(value) for value, name in classes.items()):
        dimension = replace(dimension, notes=["The table of classes rounds the ratings. The figures above it do not."])
    reference, judge, items = zip(*rated, strict=True)
    dimension = replace(dimension, warnings=reader.doubts(columns.reference, reference))
    return dimension, Ratings(np.array(reference, float), np.array(judge, float), items, reader)


def spearman(first: Values, second: Values) -> float | None:
    return float(np.corrcoef(midranks(first), midranks(second))[0, 1]) if _both_vary(first, second) else None


def kendall(first: Values, second: Values) -> float | None:
    """Tau-b, which allows for ties."""
    from scipy.stats import kendalltau

    return (
        float(kendalltau(first, second, method="asymptotic").statistic)
        if len(first) > 2 and _both_vary(first, second)
        else None
    )


def weighted_kappa(reference: Values, judge: Values) -> float | None:
    """With quadratic weights on the ratings themselves, so that it also serves for means of several ratings."""
    if not np.ptp(reference):
        return None
    by_chance = reference.var() + judge.var() + (reference.mean() - judge.mean()) ** 2
    return float(1 - ((reference - judge) ** 2).mean() / by_chance)


def mean_error(reference: Values, judge: Values) -> float:
    return float(np.abs(judge - reference).mean())


def midranks(values: Values) -> Values:
    _, place, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[place], float)


def add_rating_figures(figures: DimensionAgreement, ratings: Ratings, scale: Scale) -> None:
    """The constant judge is now the one with the least error, which always gives the median."""
    valid = ratings.valid()
    reference, judge, items = valid.reference, valid.judge, valid.items

    def coefficient(statistic: Callable[[Values, Values], float | None]) -> Figure | tuple[None, None, None]:
        found = coefficient_with_interval(lambda rows: statistic(reference[rows], judge[rows]), items)
        return found or (None, None, None)

    figures.scale = scale
    figures.spearman, figures.spearman_low, figures.spearman_high = coefficient(spearman)
    figures.kendall, figures.kendall_low, figures.kendall_high = coefficient(kendall)
    figures.weighted_kappa, figures.weighted_kappa_low, figures.weighted_kappa_high = coefficient(weighted_kappa)
    low, high = ratings.ends
    constant = float(np.sort(reference)[(len(reference) - 1) // 2])
    errors, constant_errors = np.abs(judge - reference), np.abs(constant - reference)
    error = mean_with_interval(errors, items, (0, (high - low) / 2))
    figures.mean_error = error.value
    figures.errors = RatingErrors(
        n=len(reference),
        low=max(0.0, error.low),
        high=min(high - low, error.high),
        bias=float((judge - reference).mean()),
        constant_rating=ratings.reader.show(constant),
        constant_error=float(constant_errors.mean()),
        lowest=float(low),
        highest=float(high),
    )
    gains = by_item((constant_errors - errors).tolist(), items)
    figures.versus_constant_p = sign_flip(gains)
    figures.versus_constant = standing(sum(gains), figures.versus_constant_p)
    figures.notes += _notes(valid, figures.invalid)


def _notes(valid: Ratings, invalid: int) -> list[str]:
    notes = []
    if invalid:
        notes.append(
            f"Left out of the correlations and the error: {counted(invalid, 'grade')} that cannot be read as a rating."
        )
    spans = [(float(side.min()), float(side.max())) for side in (valid.reference, valid.judge)]
    (low, high), (judge_low, judge_high) = spans
    if high > low and max(low - judge_low, judge_high - high) > (high - low) / 2:
        notes.append(
            f"The reference runs from {low:g} to {high:g}, and the grader from {judge_low:g} to {judge_high:g}. "
            "If the scales differ, only the rank correlations mean anything. --labels LOWEST,HIGHEST states the scale."
        )
    return notes


def _both_vary(first: Values, second: Values) -> bool:
    return bool(np.ptp(first) and np.ptp(second))
