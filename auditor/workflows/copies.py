"""A corrected copy of a dataset, in its own format and with its lineage."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from auditor.core.errors import AuditError, abridge
from auditor.core.findings import Finding, Severity
from auditor.core.rows import Record
from auditor.core.version import __version__
from auditor.datasets import id_map, lineage
from auditor.datasets.dataset import Dataset
from auditor.datasets.folder_copy import copied_files, recounted
from auditor.datasets.items import ANSWER_FORM
from auditor.datasets.joined import JoinedRows
from auditor.datasets.reader import read_edited
from auditor.datasets.table import Edits
from auditor.files.atomic import Content, refuse_to_overwrite, write_together
from auditor.files.text import read_bytes
from auditor.results.correct import CorrectOutput
from auditor.results.findings import FindingReport
from auditor.workflows.side_copies import edited_files, files_beside, not_copied
from auditor.workflows.subject import Workspace

_SAME_FORMAT = ({".yaml", ".yml"}, {".jsonl", ".ndjson"})


def save_copy(
    workspace: Workspace,
    out: Path | None,
    edits: Edits,
    changes: Sequence[Record],
    dropped: Collection[int] = (),
    step: Record | None = None,
) -> CorrectOutput:
    """`changes` and `step` go into the lineage. With no `out`, the result holds the `records`. Callers add the rest."""
    dataset, table = workspace.opened.dataset, workspace.opened.dataset.table
    if out is not None:
        check_target(workspace, out)
    if len(dropped) == len(table.records):
        raise AuditError(f"{dataset.name}: every row would be dropped, so nothing was written")
    entry = _lineage_step(workspace, changes) | (step or {})
    reading = replace(
        workspace.opened.reading, answer_form=entry.get(ANSWER_FORM) or workspace.opened.reading.answer_form
    )
    if out is None:
        records = table.edited_records(edits, dropped)
        copy = workspace.opened.load(records, replace(reading, records=None))
        result = _result(workspace, copy)
        entry |= _ids_after(dataset, dropped, copy)
        result.records, result.lineage = records, lineage.extend(dataset.meta, entry) if changes or step else None
        return result
    assert table.path is not None
    content = table.rewrite(edits, None, dropped) if edits or dropped else None
    joined = table.rewrite_joined(edits, dropped) if isinstance(table, JoinedRows) else []
    beside = files_beside(workspace, out, joined)
    if content is not None:
        # Read back first, so that a copy which cannot be read is never written.
        edited = edited_files(table.path, content, joined)
        copy = workspace.opened.load(read_edited(table.path, edited, reading), reading, joined=edited)
        entry |= _ids_after(dataset, dropped, copy)
        if isinstance(content, Mapping):
            content = {**content, **recounted(table.path, table, copy.table)}
    meta = lineage.extend(dataset.meta, entry) if changes or step else None
    if meta and table.embeds_meta and not lineage.sidecar_path(table.path).is_file():
        content, meta = table.rewrite(edits, {**table.meta, **meta}, dropped), None
    sidecar = _write(dataset, out, content, meta, beside)
    copy = workspace.opened.load(out)
    result = _result(workspace, copy)
    result.sidecar, result.findings = sidecar, _read_differently(dataset, edits, dropped, copy)
    result.findings += map(FindingReport.of, not_copied(workspace, out))
    return result


def _ids_after(dataset: Dataset, dropped: Collection[int], copy: Dataset) -> Record:
    if len(copy.rows) != (wanted := len(dataset.rows) - len(dropped)):
        raise AuditError(
            f"{dataset.name}: its copy would be read as {len(copy.rows)} rows, not {wanted}, so nothing was written"
        )
    before, after = ([fact.id for fact in each.rows] for each in (dataset, copy))
    return id_map.stored(before, dropped, after) if dropped else {}


def _read_differently(dataset: Dataset, edits: Edits, dropped: Collection[int], copy: Dataset) -> list[FindingReport]:
    """How a column is read rests on all its cells, so a change to some can give the others another meaning."""
    edited, kept = {row for row, _ in edits}, (fact for fact in dataset.rows if fact.position not in dropped)
    untouched = ((was, now) for was, now in zip(kept, copy.rows, strict=False) if was.position not in edited)
    ids = [now.id for was, now in untouched if was.answer_type == now.answer_type and was.accepted != now.accepted]
    message = f"these keys were not changed, but without the old cells the copy is read to mean others: {abridge(ids)}"
    return [FindingReport.of(Finding("read-differently", Severity.WARNING, message, tuple(ids)))] if ids else []


def _result(workspace: Workspace, corrected: Dataset) -> CorrectOutput:
    return CorrectOutput(
        ok=True,
        commit=workspace.repositories.commit,
        dataset=workspace.opened.dataset.identify(),
        corrected=corrected.identify(),
        changes=[],
        disagreements=[],
        unverifiable=[],
    )


def check_target(workspace: Workspace, out: Path) -> None:
    source = workspace.opened.dataset.table.path
    if len(workspace.opened.table.paths) > 1:
        raise AuditError("a copy is of one file or one folder; correct these files one at a time")
    if source is None:
        raise AuditError("records from memory have no file format to keep; leave out `out` to get records back")
    for target in (out, *lineage.sidecar_places(out)):
        refuse_to_overwrite(target, workspace.inputs)
    if out.is_dir() and not source.is_dir():
        raise AuditError(f"{out} is a folder that already exists; --out names the copy itself")
    own, wanted = source.suffix.lower(), out.suffix.lower()
    usual = workspace.opened.dataset.table.suffixes
    # A name must not promise another dialect: a copy of a.csv is no TSV file.
    renamed = wanted in usual and (own not in usual or {own, wanted} in _SAME_FORMAT)
    if usual and wanted != own and not renamed:
        raise AuditError(f"the copy keeps the format of {source}, so end --out in {own if own in usual else usual[0]}")


def _lineage_step(workspace: Workspace, changes: Sequence[Record]) -> Record:
    dataset = workspace.opened.dataset
    return {
        "corrected_from": dataset.fingerprint,
        "label_fingerprint": dataset.label_fingerprint,
        "claim_fingerprint": dataset.claim_fingerprint,
        "commit": workspace.repositories.commit,
        "rules_hash": workspace.opened.rules.hash,
        "auditor": __version__,
        # The original still states the claims when the copy is validated, so it must stay out of scope.
        "left_out": workspace.repositories.left_out(),
        "changes": list(changes),
    }


def _write(
    dataset: Dataset, out: Path, content: Content | None, meta: Record | None, beside: Mapping[Path, bytes | Path]
) -> str | None:
    """`content` is None where no row changes. Returns the sidecar's path, if the copy has one."""
    table, source = dataset.table, dataset.table.path
    assert source is not None
    old_sidecar, sidecar = lineage.sidecar_path(source), lineage.new_sidecar_path(out, source)
    history = read_bytes(old_sidecar) if old_sidecar.is_file() else None
    if meta is not None:
        kept = {key: value for key, value in dataset.meta.items() if key not in table.meta}
        history = json.dumps({**kept, **meta}, indent=2, ensure_ascii=False).encode() + b"\n"
    # Any other sidecar described the copy that is being replaced.
    outputs: dict[Path, Content | None] = dict.fromkeys(lineage.sidecar_places(out)[source.is_dir() :])
    if source.is_dir():
        assert content is None or isinstance(content, Mapping)
        changed = {**(content or {}), **{path.relative_to(out).as_posix(): each for path, each in beside.items()}}
        outputs[out] = {**copied_files(source, changed), **({sidecar.name: history} if history else {})}
    else:
        outputs |= {**beside, sidecar: history, out: read_bytes(source) if content is None else content}
    write_together(outputs)
    return str(sidecar) if history else None
