"""Validate a dataset, make its prompts, ask the models, and judge what they said."""

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from msgspec import UNSET

from auditor.core.errors import AuditError, did_you_mean
from auditor.core.rows import Kind
from auditor.judging.expectation import refuse_bare_prompts
from auditor.results.run import ExperimentOutput
from auditor.runs.journal import existing_run
from auditor.runs.plan import Job
from auditor.runs.runner import Progress, Warn, estimate_calls, make_calls
from auditor.workflows.experiment.design import Design, Warnings
from auditor.workflows.experiment.facts import Facts
from auditor.workflows.experiment.items import Items
from auditor.workflows.experiment.options import Experiment
from auditor.workflows.experiment.scenarios import SCENARIO_PACK, Scenarios
from auditor.workflows.opening import Opened

DESIGNS: dict[Kind, type[Design]] = {Kind.FACTS: Facts, Kind.ITEMS: Items, Kind.SCENARIOS: Scenarios}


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
    design, job = _prepare(experiment, out, show, warnings)
    if dry_run or out is None:
        estimate = estimate_calls(job, out) if job else None
        if estimate:
            warnings.extend(estimate.warnings or ())
            estimate.warnings = UNSET
        result = design.dry_run(estimate, set(show or design.ids))
        result.complete = estimate is not None
    else:
        calls = make_calls(job, out, progress, warnings.add) if job else None
        warnings.extend(calls.warnings if calls else ())
        result = design.results(calls, progress)
    result.warnings = warnings.heard
    return result


def _prepare(
    experiment: Experiment, out: Path | None, show: Collection[str], warnings: Warnings
) -> tuple[Design, Job | None]:
    """There is no job when the gate is closed."""
    if (
        out
        and out.is_dir()
        and isinstance(experiment.dataset, str | Path)
        and out.resolve() == Path(experiment.dataset).resolve()
    ):
        raise AuditError(f"--out {out} is the dataset's own folder, and the run's files would become part of it")
    subject = experiment.subject
    if experiment.expect is not None:  # It says that the rows are scenarios, whatever they look like.
        subject = replace(subject, rules=(*subject.rules, SCENARIO_PACK))
    opened = subject.open(experiment.dataset, experiment.reading)
    chosen = _design_for(experiment, opened)
    _refuse_other_options(experiment, chosen)
    if experiment.repeats < 1:
        raise AuditError("--repeats must be at least 1")
    with ExitStack() as resources:  # A run may take hours, and needs no git process or worker.
        design = chosen(experiment, opened, resources, warnings)
        for key in sorted(set(show) - set(design.ids)):
            noun = design.name.removesuffix("s")
            raise AuditError(f"{design.dataset.path} has no {noun} '{key}'{did_you_mean(key, design.ids)}")
        return design, design.job(existing_run(out, design.name) if out else None) if design.gate.passed else None


def _design_for(experiment: Experiment, opened: Opened) -> type[Design]:
    if experiment.expect is not None:
        return Scenarios
    if opened.kind is not Kind.ITEMS:
        refuse_bare_prompts(opened.table, opened.reading.fields)
    if opened.kind not in DESIGNS:
        read_as = f"{opened.rules.noun or 'row'}s"
        raise AuditError(
            f"{opened.table.name} was read as {read_as}, and a model can be asked only {', '.join(DESIGNS)}"
        )
    return DESIGNS[opened.kind]


def _refuse_other_options(experiment: Experiment, chosen: type[Design]) -> None:
    dataset = experiment.dataset if isinstance(experiment.dataset, str | Path) else "the dataset"
    for other in DESIGNS.values():
        for name, flag in other.options.items():
            if name not in chosen.options and experiment.is_given(name):
                raise AuditError(f"{flag} is for {other.name}, and {dataset} was read as {chosen.name}; {chosen.hint}")
