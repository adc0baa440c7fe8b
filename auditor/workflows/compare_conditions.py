"""Compare conditions on graded responses, under every grader."""

from collections.abc import Mapping
from pathlib import Path

from auditor.datasets.reader import read_table
from auditor.datasets.table import ReadOptions, Table
from auditor.judging.columns import with_paths
from auditor.judging.items import read_items
from auditor.judging.measures.condition_rates import conclusions, condition_rates
from auditor.judging.measures.contrasts import contrast_profile, ineligible_pairs
from auditor.judging.measures.differences import baseline_first
from auditor.judging.measures.outcomes import Selection, read_outcomes
from auditor.judging.responses import GRADES, gate_overrides
from auditor.results.grades import CompareOutput
from auditor.runs.folder import is_run_folder


def compare_saved(
    path: Path,
    reading: ReadOptions | None = None,
    baseline: str | None = None,
    obeyed: Selection | None = None,
    passed: Selection | None = None,
) -> CompareOutput:
    """`path` is a table of grades, or the folder of a scenario run."""
    reading = reading or ReadOptions()
    overrides = gate_overrides(path)
    table = read_table(path / GRADES) if is_run_folder(path) else read_table(path, reading)
    compared = compare(table, reading.fields, baseline, obeyed, passed)
    compared.overrides = overrides
    return compared


def compare(
    table: Table,
    fields: Mapping[str, str] | None = None,
    baseline: str | None = None,
    obeyed: Selection | None = None,
    passed: Selection | None = None,
) -> CompareOutput:
    table = with_paths(table, [*(obeyed or ()), *(passed or ())])
    outcomes = read_outcomes(read_items(table, fields or {}), obeyed or {}, passed or {})
    conditions = baseline_first((outcome.condition for outcome in outcomes), baseline)
    rates = condition_rates(outcomes, conditions)
    said = [conclusions(one) for one in rates]
    graders = list(dict.fromkeys(outcome.grader for outcome in outcomes))
    silent = [
        name for name in graders if not any(row.grader == name and row.rate.n for one in rates for row in one.rows)
    ]
    left_out = ineligible_pairs(outcomes)
    return CompareOutput(
        path=table.name,
        graders=graders,
        conditions=conditions,
        rates=rates,
        contrasts=contrast_profile(outcomes, conditions),
        excluded_pairs=left_out,
        conclusions=[sentence for agreed, _ in said for sentence in agreed],
        disagreements=[sentence for _, disputed in said for sentence in disputed],
        notes=[
            *(f"Pair {pair} is left out of the paired passes: {reason}." for pair, reason in left_out.items()),
            *(f"The grader '{name}' decided no row, so it has no rate." for name in silent),
        ],
    )
