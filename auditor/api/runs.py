"""Asking models, scoring what they said, and putting results on a page."""

import dataclasses
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from auditor.api.arguments import AnyPath, Names, Rules, names, optional_path, read_options, side_files
from auditor.api.results import Result
from auditor.core.errors import AuditError
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions
from auditor.files.atomic import forcing
from auditor.models.options import EndpointOptions
from auditor.reporting.page import TITLE, write_page
from auditor.runs.importers.options import LogOptions
from auditor.workflows import interpret as interpreting
from auditor.workflows import probe as probing
from auditor.workflows import show as showing
from auditor.workflows.experiment.file import read_experiment_file
from auditor.workflows.experiment.options import experiment_of
from auditor.workflows.experiment.pipeline import run_experiment
from auditor.workflows.key_review import reviewer_of
from auditor.workflows.opening import RuleOptions
from auditor.workflows.report_inputs import check_target, read_inputs, written
from auditor.workflows.rescore import score_runs
from auditor.workflows.suspects import TOP, find_suspects


def run(dataset: TableSource, repo: AnyPath | None = None, **options: Any) -> Result:
    """Run or resume an experiment on a dataset, or the one that an experiment file describes.

    `options` are those of `audit run`: out, dry_run, show, arms, conditions, repeats and the rest, with the fields of
    `EndpointOptions`, or a whole one as `endpoint`. They override the file's.
    """
    described = read_experiment_file(Path(dataset)) if isinstance(dataset, str | PathLike) else None
    dataset, in_file = described or (dataset, {})
    given = {**in_file, **({} if repo is None else {"repo": repo}), **options}
    given.pop("output_format", None)
    out, dry_run, show = given.pop("out", None), given.pop("dry_run", False), given.pop("show", ())
    result = run_experiment(experiment_of(dataset, **given), optional_path(out), dry_run, names(show))
    return Result(result, result.gate.passed and result.complete)


def probe(models: Names, *, repeats: int = 3, **options: Any) -> Result:
    """Check an endpoint before paying for a run. `options` are the fields of `EndpointOptions`."""
    checked = experiment_of((), models=models, repeats=repeats, **options)
    result = probing.probe(checked.endpoint, checked.repeats)
    return Result(result, result.ok)


def interpret(
    dataset: TableSource,
    model: str,
    *,
    out: AnyPath,
    journal: AnyPath | None = None,
    dry_run: bool = False,
    **options: Any,
) -> Result:
    """Write a model's readings of the claims that no rule selects.

    `options` are repo, rules, and the fields of `EndpointOptions` and `ReadOptions`.
    """
    checked = experiment_of(dataset, models=model, **options)
    arguments = dataset, checked.endpoint, Path(out), checked.subject, checked.reading
    result = interpreting.interpret(*arguments, journal=optional_path(journal), dry_run=dry_run)
    return Result(result, result.complete)


def rescore(
    runs: AnyPath | Iterable[AnyPath],
    facts: TableSource,
    baseline: TableSource | None = None,
    *,
    rules: Rules = (),
    fields: Mapping[str, str] | None = None,
    log_fields: Mapping[str, str] | None = None,
    log_layout: AnyPath | None = None,
    model: str | None = None,
    arm: str | None = None,
    verdicts: Mapping[str, str] | None = None,
    verdict_pattern: str | None = None,
    allow_mismatch: bool = False,
    keep_going: bool = False,
    vote: bool = False,
    reread: bool = False,
    reading: ReadOptions | None = None,
    data: Mapping[str, AnyPath] | None = None,
) -> Result:
    """Score saved runs (files, folders or globs) against `facts`, and say what changed since `baseline`."""
    result = score_runs(
        runs,
        facts,
        baseline,
        rules=names(rules),
        reading=read_options(reading, fields),
        log_options=LogOptions(
            log_fields or {}, model, arm, verdicts or {}, verdict_pattern, layout=_named(log_layout)
        ),
        allow_mismatch=allow_mismatch,
        keep_going=keep_going,
        vote=vote,
        reread=reread,
        data=side_files(data),
    )
    return Result(result, result.ok)


def suspects(
    runs: AnyPath | Iterable[AnyPath] | None,
    facts: TableSource,
    *,
    top: int | None = TOP,
    out: AnyPath | None = None,
    rules: Rules = (),
    fields: Mapping[str, str] | None = None,
    log_fields: Mapping[str, str] | None = None,
    log_layout: AnyPath | None = None,
    model: str | None = None,
    arm: str | None = None,
    verdicts: Mapping[str, str] | None = None,
    verdict_pattern: str | None = None,
    allow_mismatch: bool = False,
    keep_going: bool = False,
    force: bool = False,
    reading: ReadOptions | None = None,
    reviewer: str | None = None,
    journal: AnyPath | None = None,
    dry_run: bool = False,
    data: Mapping[str, AnyPath] | None = None,
    **options: Any,
) -> Result:
    """Rank the keys of `facts` that saved answers dispute. `out` is a sheet for `correct(decisions=...)`.

    `reviewer` is a model that reads each suspect, or every item if `runs` is None or empty. `options` are the fields
    of `EndpointOptions`, or a whole one as `endpoint`.
    """
    for name in options.keys() - {"endpoint", *(each.name for each in dataclasses.fields(EndpointOptions))}:
        raise AuditError(f"unknown option '{name}'")
    endpoint = experiment_of((), **{**options, "models": () if reviewer is None else reviewer}).endpoint
    with forcing(force):
        result = find_suspects(
            () if runs is None else runs,
            facts,
            top=top or None,
            out=optional_path(out),
            rules=names(rules),
            data=side_files(data),
            reading=read_options(reading, fields),
            log_options=LogOptions(
                log_fields or {}, model, arm, verdicts or {}, verdict_pattern, layout=_named(log_layout)
            ),
            allow_mismatch=allow_mismatch,
            keep_going=keep_going,
            reviewer=reviewer_of(endpoint, optional_path(journal), dry_run),
        )
    return Result(result, result.ok)


def show(
    run: AnyPath,
    ids: Names = (),
    *,
    wrong: bool = False,
    invalid: bool = False,
    models: Names = (),
    arms: Names = (),
    facts: TableSource | None = None,
    fields: Mapping[str, str] | None = None,
    log_fields: Mapping[str, str] | None = None,
    log_layout: AnyPath | None = None,
    allow_mismatch: bool = False,
    reading: ReadOptions | None = None,
    rules: Rules = (),
    data: Mapping[str, AnyPath] | None = None,
) -> Result:
    """A dataset's rows as they were read; or the claim, label, prompt and raw reply of each trial of a run or log."""
    filters = showing.Filters(names(ids), names(models), names(arms), wrong, invalid)
    options, chosen = (
        LogOptions(log_fields or {}, layout=_named(log_layout)),
        RuleOptions(names(rules), data=side_files(data)),
    )
    result = showing.show_any(run, filters, facts, read_options(reading, fields), options, allow_mismatch, chosen)
    return Result(result, True)


def report(
    inputs: Result | AnyPath | Iterable[Result | AnyPath],
    out: AnyPath,
    *,
    title: str = TITLE,
    facts: AnyPath | None = None,
    allow_mismatch: bool = False,
    force: bool = False,
    reading: ReadOptions | None = None,
) -> Result:
    """Write one HTML page from results, saved JSON output and run folders."""
    listed = [inputs] if isinstance(inputs, str | PathLike | dict) else inputs
    given = [each if isinstance(each, dict) else Path(each) for each in listed]
    with forcing(force):
        check_target(Path(out), [each for each in given if isinstance(each, Path)], optional_path(facts))
        named = read_inputs(given, optional_path(facts), reading, allow_mismatch)
        write_page(Path(out), named, title, showing.transcripts_behind)
    return Result(written(Path(out), named), True)


def _named(layout: AnyPath | None) -> str | None:
    return None if layout is None else str(layout)
