"""The results of a run, from its folder alone."""

from collections import Counter
from pathlib import Path

import msgspec

from auditor.core.errors import AuditError
from auditor.datasets.dataset import Dataset, load_dataset
from auditor.datasets.reader import read_table
from auditor.datasets.table import ReadOptions, Table
from auditor.experiments.flips import flip_rates
from auditor.judging.responses import GRADES, SCENARIO_RUN, counted_trials
from auditor.results.dataset import DatasetIdentity
from auditor.results.grades import CompareOutput
from auditor.results.rescore import RescoreOutput
from auditor.results.run import AskedDataset, RunFolderOutput
from auditor.runs.folder import MANIFEST, RunFolder, is_asked_again
from auditor.runs.importers.log import expecting_layout
from auditor.runs.stored_items import ITEM_RUN, StoredItem
from auditor.workflows.compare_conditions import compare_saved
from auditor.workflows.rescore import score_runs


def describe_run(
    path: Path, facts: Path | None = None, reading: ReadOptions | None = None, allow_mismatch: bool = False
) -> RunFolderOutput:
    """Answers are scored by the labels of `facts`, or else by the run's own."""
    run = RunFolder.open(path)
    manifest = run.manifest
    with expecting_layout(path / MANIFEST):
        result = RunFolderOutput(
            path=str(path),
            dataset=msgspec.convert(manifest["dataset"], AskedDataset),
            commit=manifest.get("commit"),
            prompt_hash=manifest.get("prompt_hash"),
            overrides=list((manifest.get("gate") or {}).get("overrides") or ()),
            notices=[],
        )
        planned = sum(cell.get("planned") or 0 for cell in manifest.get("cells", ()))
    scenarios = manifest.get("kind") == SCENARIO_RUN
    answered = Counter(not is_asked_again(row) for row in (counted_trials(run) if scenarios else run.trials()))
    if answered[True] < planned:
        result.notices.append(f"Incomplete: {answered[True]} of {planned} planned trials were answered.")
    if scenarios:
        result.comparison = _comparison(path)
        if (graded := len(read_table(path / GRADES).records)) != answered.total():
            result.notices.append(
                f"{GRADES} holds {graded} responses, and the run {answered.total()}; run it again to grade all."
            )
    else:
        result.flips = flip_rates(run.trials())
        result.scores = (
            score_runs([path], facts, reading=reading, allow_mismatch=allow_mismatch) if facts else _own_scores(run)
        )
    return result


def stored_dataset(run: RunFolder) -> Dataset:
    """The facts or items as the manifest holds them."""
    records = run.manifest.get("facts", [])
    if run.manifest.get("kind") == ITEM_RUN:
        with expecting_layout(run.path / MANIFEST):
            stored = msgspec.convert(records, list[StoredItem])
        return Dataset(Table(None, records), [each.as_fact(row) for row, each in enumerate(stored)], {}, {})
    try:
        return load_dataset(records)
    except AuditError as error:
        raise AuditError(f"{run.path / MANIFEST}: its labels cannot be read ({error}); pass --facts") from None


def _own_scores(run: RunFolder) -> RescoreOutput:
    # As at the end of a run, answers that do not join cleanly are shown, under a notice.
    scores = score_runs([run.path], stored_dataset(run), allow_mismatch=True)
    with expecting_layout(run.path / MANIFEST):
        # The stored facts are an extract, whose own fingerprints would match no file.
        scores.dataset = msgspec.convert(run.manifest["dataset"], DatasetIdentity)
    return scores


def _comparison(path: Path) -> CompareOutput:
    if not (path / GRADES).is_file():
        raise AuditError(f"{path}: not graded yet; run `audit judge grade {path} --out {path / GRADES}`")
    return compare_saved(path)
