"""The results of a run, from its folder alone."""

from collections import Counter
from pathlib import Path

from auditor.core.documents import document
from auditor.core.errors import AuditError
from auditor.core.facts import Document
from auditor.datasets.dataset import load_dataset
from auditor.datasets.reader import read_table
from auditor.datasets.table import ReadOptions
from auditor.experiments.flips import flip_rates
from auditor.judging.responses import GRADES, SCENARIO_RUN, counted_trials
from auditor.runs.folder import MANIFEST, RunFolder, is_asked_again
from auditor.runs.importers.log import expecting_layout
from auditor.workflows.compare_conditions import compare_saved
from auditor.workflows.rescore import rescore

_REQUIRED_OF_DATASET = ("path", "fingerprint", "count")


def describe_run(
    path: Path, facts: Path | None = None, reading: ReadOptions | None = None, allow_mismatch: bool = False
) -> Document:
    """A run on facts has `scores`, by the labels of `facts` or else its own. One on scenarios has a `comparison`."""
    run = RunFolder.open(path)
    manifest = run.manifest
    with expecting_layout(path / MANIFEST):
        dataset = manifest["dataset"]
        about = {
            "dataset": {**dataset, **{key: dataset[key] for key in _REQUIRED_OF_DATASET}},
            "commit": manifest.get("commit"),
            "prompt_hash": manifest.get("prompt_hash"),
            "gate": {"overrides": list((manifest.get("gate") or {}).get("overrides") or ())},
        }
        planned = sum(cell.get("planned") or 0 for cell in manifest.get("cells", ()))
    scenarios = manifest.get("kind") == SCENARIO_RUN
    answered = Counter(not is_asked_again(row) for row in (counted_trials(run) if scenarios else run.trials()))
    done = answered[True]
    notices = [f"Incomplete: {done} of {planned} planned trials were answered."] if done < planned else []
    if scenarios:
        results: Document = {"scores": None, "comparison": _comparison(path)}
        if (graded := len(read_table(path / GRADES).records)) != answered.total():
            notices.append(
                f"{GRADES} holds {graded} responses, and the run {answered.total()}; run it again to grade all."
            )
    else:
        scores = rescore([path], facts, reading=reading, allow_mismatch=allow_mismatch) if facts else _own_scores(run)
        results = {"scores": scores, "flips": flip_rates(run.trials())}
    return document("run folder", path=str(path), **about, notices=notices, **results)


def _own_scores(run: RunFolder) -> Document:
    try:
        stored = load_dataset(run.manifest.get("facts", []))
    except AuditError as error:
        raise AuditError(f"{run.path / MANIFEST}: its labels cannot be read ({error}); pass --facts") from None
    # As at the end of a run, answers that do not join cleanly are shown, under a notice.
    scores = rescore([run.path], stored, allow_mismatch=True)
    # The stored facts are an extract, whose own fingerprints would match no file.
    return {**scores, "dataset": run.manifest["dataset"]}


def _comparison(path: Path) -> Document:
    if not (path / GRADES).is_file():
        raise AuditError(f"{path}: not graded yet; run `audit judge grade {path} --out {path / GRADES}`")
    return compare_saved(path)
