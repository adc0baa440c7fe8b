"""Validate a dataset, make its prompts, ask the models, and judge what they said."""

from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

from msgspec import UNSET

from auditor.core.errors import AuditError, did_you_mean
from auditor.judging.expectation import refuse_bare_prompts
from auditor.results.run import ExperimentOutput
from auditor.runs.journal import existing_run
from auditor.runs.plan import Job
from auditor.runs.runner import Progress, Warn, estimate_calls, make_calls
from auditor.workflows.experiment.facts import Facts
from auditor.workflows.experiment.items import Items
from auditor.workflows.experiment.kind import Kind, Warnings
from auditor.workflows.experiment.options import Experiment
from auditor.workflows.experiment.scenarios import Scenarios
from auditor.workflows.opening import Opened, open_source

# The first that holds the dataset takes it.
KINDS: tuple[type[Kind], ...] = (Scenarios, Items, Facts)


def run_experiment(
    experiment: Experiment,
    out: Path | None = None,
    dry_run: bool = False,
    show: Collection[str] = (),
    progress: Progress | None = None,
    warn: Warn | None = None,
) -> ExperimentOutput:
    """Run or resume into the folder `out`. Nothing is called or written in a dry run, or unless `gate.passed`.

    A dry run gives the prompts of the ids in `show`, or else of all. `warn` hears each warning as it arises.
    """
    if out is None and not dry_run:
        raise AuditError("name the run's folder with --out, or pass --dry-run")
    if show and not dry_run:
        raise AuditError("--show goes with --dry-run")
    warnings = Warnings(warn)
    kind, job = _prepare(experiment, out, show, warnings)
    if dry_run or out is None:
        estimate = estimate_calls(job, out) if job else None
        if estimate:
            warnings.extend(estimate.warnings or ())
            estimate.warnings = UNSET
        result = kind.dry_run(estimate, set(show or kind.ids))
        result.complete = estimate is not None
    else:
        calls = make_calls(job, out, progress, warnings.add) if job else None
        warnings.extend(calls.warnings if calls else ())
        result = kind.results(calls, progress)
    result.warnings = warnings.heard
    return result


def _prepare(
    experiment: Experiment, out: Path | None, show: Collection[str], warnings: Warnings
) -> tuple[Kind, Job | None]:
    """There is no job when the gate is closed."""
    if (
        out
        and out.is_dir()
        and isinstance(experiment.dataset, str | Path)
        and out.resolve() == Path(experiment.dataset).resolve()
    ):
        raise AuditError(f"--out {out} is the dataset's own folder, and the run's files would become part of it")
    subject = experiment.subject
    names_a_repository = bool(subject.repo or subject.rev) or subject.is_uncommitted
    opened = open_source(experiment.dataset, subject.rules, subject.subjects, experiment.reading, names_a_repository)
    chosen = _kind_of(experiment, opened)
    _refuse_other_options(experiment, chosen)
    if experiment.repeats < 1:
        raise AuditError("--repeats must be at least 1")
    with ExitStack() as resources:  # A run may take hours, and needs no git process or worker.
        kind = chosen(experiment, opened, resources, warnings)
        for key in sorted(set(show) - set(kind.ids)):
            noun = kind.name.removesuffix("s")
            raise AuditError(f"{kind.dataset.path} has no {noun} '{key}'{did_you_mean(key, kind.ids)}")
        return kind, kind.job(existing_run(out, kind.name) if out else None) if kind.gate.passed else None


def _kind_of(experiment: Experiment, opened: Opened) -> type[Kind]:
    if experiment.expect is not None:
        return Scenarios
    for kind in KINDS:
        if kind.holds(opened):
            if kind is not Items:
                refuse_bare_prompts(opened.table, opened.reading.fields)
            return kind
    asked = ", ".join(kind.name for kind in reversed(KINDS))
    raise AuditError(f"{opened.table.name} was read as {opened.rules.kind}, and a model can be asked only {asked}")


def _refuse_other_options(experiment: Experiment, chosen: type[Kind]) -> None:
    dataset = experiment.dataset if isinstance(experiment.dataset, str | Path) else "the dataset"
    for other in reversed(KINDS):
        for name, flag in other.options.items():
            if name not in chosen.options and experiment.is_given(name):
                raise AuditError(f"{flag} is for {other.name}, and {dataset} was read as {chosen.name}; {chosen.hint}")
