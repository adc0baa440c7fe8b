"""`audit correct`: a copy with the labels that the subject bears out, and a record of each change."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from auditor.core.documents import document
from auditor.core.errors import AuditError
from auditor.core.facts import Document
from auditor.core.observations import CONFIRMED, LABEL_OF, UNVERIFIABLE, Observation
from auditor.core.version import __version__
from auditor.datasets import lineage
from auditor.datasets.dataset import Dataset, load_dataset
from auditor.datasets.labels import label_spellings
from auditor.datasets.table import Edits, ReadOptions
from auditor.engine.engine import Engine, Progress
from auditor.files.atomic import Content, refuse_to_overwrite, write_together
from auditor.files.text import read_bytes
from auditor.quality.waivers import Waivers
from auditor.workflows.subject import Audit
from auditor.workflows.validate import Verdict, fact_json, judge_labels

_SAME_FORMAT = ({".yaml", ".yml"}, {".jsonl", ".ndjson"})


def correct(audit: Audit, out: Path | None, progress: Progress | None = None) -> Document:
    """With no `out`, nothing is written and the document holds the corrected `records`."""
    dataset = audit.dataset
    if not audit.rules.labelled:
        raise AuditError("these rules derive no labels, so there is nothing to correct")
    if out is not None:
        _check_target(audit, out)
    tasks = [audit.own_task(fact) for fact in dataset.facts]
    verdicts = judge_labels(audit, audit.engine.observe_all(tasks, progress), Waivers(audit.rules.waivers))
    open_verdicts = [verdict for verdict in verdicts if verdict.status != CONFIRMED and verdict.waived is None]
    proposed = [verdict for verdict in open_verdicts if verdict.status != UNVERIFIABLE]
    with Engine(replace(audit.engine.setting, exact=True), audit.workers) as second_reader:
        opinions = second_reader.observe_all([tasks[verdict.fact.row] for verdict in proposed], progress)
    pairs = list(zip(proposed, opinions, strict=True))
    agreed = [verdict for verdict, opinion in pairs if opinion.outcome == verdict.seen.outcome]
    disputed = [
        _dispute(audit, verdict, opinion) for verdict, opinion in pairs if opinion.outcome != verdict.seen.outcome
    ]
    unverifiable = [fact_json(audit, verdict) for verdict in open_verdicts if verdict.status == UNVERIFIABLE]
    changes, edits = [_change(verdict) for verdict in agreed], _edits(dataset, agreed)
    meta = lineage.extend(dataset.meta, _lineage_step(audit, changes)) if changes else None
    result = _in_memory(audit, edits, meta) if out is None else _write(audit, out, edits, meta)
    return document(
        "correct",
        ok=not disputed and not unverifiable,
        commit=audit.commit,
        dataset=dataset.identity(),
        **result,
        changes=changes,
        disagreements=disputed,
        unverifiable=unverifiable,
    )


def _check_target(audit: Audit, out: Path) -> None:
    source = audit.dataset.table.path
    if source is None:
        raise AuditError("records from memory have no file format to keep; leave out `out` to get records back")
    for target in (out, lineage.sidecar_path(out)):
        refuse_to_overwrite(target, audit.inputs)
    if out.is_dir() and (not source.is_dir() or any(out.iterdir())):
        raise AuditError(f"{out} is a folder that already exists; --out names the copy itself")
    own, wanted = source.suffix.lower(), out.suffix.lower()
    usual = audit.dataset.table.suffixes
    # A name must not promise another dialect: a copy of a.csv is no TSV file.
    renamed = wanted in usual and (own not in usual or {own, wanted} in _SAME_FORMAT)
    if usual and wanted != own and not renamed:
        raise AuditError(f"the copy keeps the format of {source}, so end --out in {own if own in usual else usual[0]}")


def _change(verdict: Verdict) -> Document:
    fact, seen = verdict.fact, verdict.seen
    return {
        "id": fact.id,
        "claim": fact.claim.text,
        "before": fact.label,
        "after": LABEL_OF[seen.outcome],
        "reason": seen.reason,
        "rule": verdict.rule,
        "witnesses": [witness.to_json() for witness in seen.witnesses],
    }


def _dispute(audit: Audit, verdict: Verdict, opinion: Observation) -> Document:
    second = {"observed": opinion.outcome, "reason": opinion.reason, "detail": opinion.detail}
    return {**fact_json(audit, verdict), "second_reader": second}


def _edits(dataset: Dataset, verdicts: Sequence[Verdict]) -> Edits:
    column = dataset.columns["truth"]
    spellings = label_spellings(record[column] for record in dataset.table.records)
    return {(verdict.fact.row, column): spellings[LABEL_OF[verdict.seen.outcome]] for verdict in verdicts}


def _lineage_step(audit: Audit, changes: Sequence[Document]) -> Document:
    dataset = audit.dataset
    return {
        "corrected_from": dataset.fingerprint,
        "label_fingerprint": dataset.label_fingerprint,
        "claim_fingerprint": dataset.claim_fingerprint,
        "commit": audit.commit,
        "rules_hash": audit.rules.hash,
        "auditor": __version__,
        # The original still states the claims when the copy is validated, so it must stay out of scope.
        "left_out": audit.left_out_of_repository(),
        "changes": list(changes),
    }


def _in_memory(audit: Audit, edits: Edits, meta: Mapping[str, Any] | None) -> Document:
    records = audit.dataset.table.edited_records(edits)
    reading = ReadOptions(fields=audit.reading.fields)
    return {"corrected": load_dataset(records, reading).identity(), "records": records, "lineage": meta}


def _write(audit: Audit, out: Path, edits: Edits, meta: Mapping[str, Any] | None) -> Document:
    table = audit.dataset.table
    assert table.path is not None
    old_sidecar, sidecar = lineage.sidecar_path(table.path), lineage.sidecar_path(out)
    embeds = table.embeds_meta and not old_sidecar.is_file()
    outputs: dict[Path, Content] = {}
    if meta is not None and not embeds:
        kept = {key: value for key, value in audit.dataset.meta.items() if key not in table.meta}
        outputs[sidecar] = json.dumps({**kept, **meta}, indent=2, ensure_ascii=False).encode() + b"\n"
    elif meta is None and old_sidecar.is_file():
        outputs[sidecar] = read_bytes(old_sidecar)
    if meta is None and table.path.is_file():
        outputs[out] = read_bytes(table.path)
    else:
        outputs[out] = table.rewrite(edits, {**table.meta, **meta} if meta and embeds else None)
    write_together(outputs)
    if sidecar not in outputs:
        sidecar.unlink(missing_ok=True)  # It described the file that has just been replaced.
    written = load_dataset(out, audit.reading)
    return {"corrected": written.identity(), "sidecar": str(sidecar) if sidecar in outputs else None}
