"""A corrected copy of a dataset, in its own format and with its lineage."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.core.facts import Record
from auditor.core.version import __version__
from auditor.datasets import lineage
from auditor.datasets.dataset import Dataset
from auditor.datasets.items import ANSWER_FORM
from auditor.datasets.table import Edits
from auditor.files.atomic import Content, refuse_to_overwrite, write_together
from auditor.files.text import read_bytes
from auditor.results.correct import CorrectOutput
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
    dataset = workspace.dataset
    meta = lineage.extend(dataset.meta, _lineage_step(workspace, changes) | (step or {})) if changes or step else None
    if out is None:
        records = dataset.table.edited_records(edits, dropped)
        form = (step or {}).get(ANSWER_FORM) or workspace.reading.answer_form
        reading = replace(workspace.reading, records=None, answer_form=form)
        result = _result(workspace, workspace.load(records, reading))
        result.records, result.lineage = records, meta
        return result
    check_target(workspace, out)
    sidecar = _write(workspace, out, edits, dropped, meta)
    result = _result(workspace, workspace.load(out))
    result.sidecar = sidecar
    return result


def _result(workspace: Workspace, corrected: Dataset) -> CorrectOutput:
    return CorrectOutput(
        ok=True,
        commit=workspace.commit,
        dataset=workspace.dataset.identify(),
        corrected=corrected.identify(),
        changes=[],
        disagreements=[],
        unverifiable=[],
    )


def check_target(workspace: Workspace, out: Path) -> None:
    source = workspace.dataset.table.path
    if len(workspace.sources) > 1:
        raise AuditError("a copy is of one file or one folder; correct these files one at a time")
    if source is None:
        raise AuditError("records from memory have no file format to keep; leave out `out` to get records back")
    for target in (out, lineage.sidecar_path(out)):
        refuse_to_overwrite(target, workspace.inputs)
    if out.is_dir() and (not source.is_dir() or any(out.iterdir())):
        raise AuditError(f"{out} is a folder that already exists; --out names the copy itself")
    own, wanted = source.suffix.lower(), out.suffix.lower()
    usual = workspace.dataset.table.suffixes
    # A name must not promise another dialect: a copy of a.csv is no TSV file.
    renamed = wanted in usual and (own not in usual or {own, wanted} in _SAME_FORMAT)
    if usual and wanted != own and not renamed:
        raise AuditError(f"the copy keeps the format of {source}, so end --out in {own if own in usual else usual[0]}")


def _lineage_step(workspace: Workspace, changes: Sequence[Record]) -> Record:
    dataset = workspace.dataset
    return {
        "corrected_from": dataset.fingerprint,
        "label_fingerprint": dataset.label_fingerprint,
        "claim_fingerprint": dataset.claim_fingerprint,
        "commit": workspace.commit,
        "rules_hash": workspace.rules.hash,
        "auditor": __version__,
        # The original still states the claims when the copy is validated, so it must stay out of scope.
        "left_out": workspace.left_out_of_repository(),
        "changes": list(changes),
    }


def _write(workspace: Workspace, out: Path, edits: Edits, dropped: Collection[int], meta: Record | None) -> str | None:
    """Returns the sidecar's path, if the copy has one."""
    table = workspace.dataset.table
    assert table.path is not None
    old_sidecar, sidecar = lineage.sidecar_path(table.path), lineage.sidecar_path(out)
    embeds = table.embeds_meta and not old_sidecar.is_file()
    outputs: dict[Path, Content] = {}
    if meta is not None and not embeds:
        kept = {key: value for key, value in workspace.dataset.meta.items() if key not in table.meta}
        outputs[sidecar] = json.dumps({**kept, **meta}, indent=2, ensure_ascii=False).encode() + b"\n"
    elif meta is None and old_sidecar.is_file():
        outputs[sidecar] = read_bytes(old_sidecar)
    if meta is None and table.path.is_file():
        outputs[out] = read_bytes(table.path)
    else:
        outputs[out] = table.rewrite(edits, {**table.meta, **meta} if meta and embeds else None, dropped)
    write_together(outputs)
    if sidecar not in outputs:
        sidecar.unlink(missing_ok=True)  # It described the file that has just been replaced.
    return str(sidecar) if sidecar in outputs else None
