"""A rescoring as CSV, for a spreadsheet."""

import csv
import io
from collections.abc import Iterator

from msgspec.structs import astuple

from auditor.core.escape import spreadsheet_cell
from auditor.reporting.builders.score_tables import MEASURES, Measure
from auditor.results.rescore import Breakdown, RescoreOutput, Score

_COUNTS = ("trials", "errors", "invalid", "ambiguous", "small", "cost")
# After the others, so that no column moves.
_LATER = (
    *("blocked", "accuracy_strict_k", "accuracy_strict_n", "accuracy_strict"),
    *("balanced_accuracy", "balanced_accuracy_low", "balanced_accuracy_high"),
)
_RATE_PARTS = ("_k", "_n", "", "_low", "_high")
_RATES = (*MEASURES, Measure("constant", "constant", lambda score: score.constant))


def rescore_csv(result: RescoreOutput) -> str:
    """One row for each cell, set of labels, tense and category. An empty tense or category means all of them."""
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    titles = [measure.key + part for measure in _RATES for part in _RATE_PARTS]
    writer.writerow(["model", "arm", "labels", "tense", "category", *_COUNTS, *titles, "baseline", "notices", *_LATER])
    for cell in result.cells:
        for labels, scores in (("current", cell), ("old", cell.before)):
            for tense, category, score in _scopes(scores) if scores else ():
                row = [cell.model, cell.arm, labels, tense, category, *_figures(score), cell.baseline]
                writer.writerow(map(_csv_cell, [*row, " ".join(result.notices), *_later_figures(score)]))
    return stream.getvalue()


def _figures(score: Score) -> Iterator[object]:
    yield from (score.trials, score.errors, score.invalid, score.ambiguous, score.small, score.cost)
    for rate in (measure.of(score) for measure in _RATES):
        yield from (rate.k, rate.n, rate.rate, rate.low, rate.high)


def _later_figures(score: Score) -> tuple[object, ...]:
    balanced = astuple(score.balanced_accuracy) if score.balanced_accuracy else (None,) * 3
    return score.blocked, score.accuracy.k, score.accuracy.n, score.accuracy.rate, *balanced


def _scopes(scores: Breakdown) -> Iterator[tuple[str, str, Score]]:
    tenses = scores.tense if len(scores.tense) > 1 else {}
    for tense, score in {"": scores, **tenses}.items():
        yield tense, "", score
        yield from ((tense, category, own) for category, own in score.categories.items())


def _csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return "n/a" if value is None else round(value, 8) if isinstance(value, float) else spreadsheet_cell(value)
