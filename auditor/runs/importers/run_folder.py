"""Our own run folders."""

from pathlib import Path

from auditor.core.errors import AuditError
from auditor.results.calls import TrialStatus
from auditor.runs import folder
from auditor.runs.importers.log import (
    BLOCKED,
    BY_VERDICT,
    FAILED,
    TRUNCATED,
    UNPARSABLE,
    WRONG_SHAPE,
    Log,
    damaged,
    expecting_layout,
)
from auditor.runs.importers.options import LogOptions
from auditor.runs.importers.replies import Replies

_BY_STATUS = {
    TrialStatus.FAILED: FAILED,
    TrialStatus.BLOCKED: BLOCKED,
    TrialStatus.TRUNCATED: TRUNCATED,
    TrialStatus.UNPARSABLE: UNPARSABLE,
}


def read(path: Path, options: LogOptions) -> Log:
    run, log = folder.RunFolder.open(path), Log(path, "auditor")
    manifest = run.manifest
    if manifest.get("kind", "facts") != "facts":
        raise AuditError(f"{path}: a run of kind '{manifest['kind']}' holds no verdicts on facts; see `audit judge`")
    _read_trials(run, log, Replies(options), reparse=bool(options.verdicts or options.verdict_pattern))
    if run.torn_bytes:
        log.warnings.append(f"the last line of {folder.TRIALS} was cut off by a kill, and is left out")
    with expecting_layout(path / folder.MANIFEST):
        labels = {fact["id"]: fact["truth"] for fact in manifest.get("facts", ()) if "truth" in fact}
        if not set(labels.values()) <= {True, False, None}:
            raise ValueError("a label is not true, false or null")
        for sheet in log.sheets.values():
            sheet.labels = labels
        if fingerprint := manifest.get("dataset", {}).get("fingerprint"):
            log.fingerprints.add(str(fingerprint))
        gate = manifest.get("gate") or {}
        log.gate_overrides = [str(sentence) for sentence in gate.get("overrides") or ()]
        if gate.get("overridden") and not log.gate_overrides:
            log.gate_overrides = ["The checks before this run were overridden."]
        for cell in manifest.get("cells", ()):
            done = log.sheets.get((cell["model"], cell["arm"]))
            count = len(done.ids) if done else 0
            if count < (cell.get("planned") or 0):
                log.warnings.append(f"{cell['model']} on {cell['arm']} has {count} of {cell['planned']} planned trials")
    return log


def _read_trials(run: folder.RunFolder, log: Log, replies: Replies, reparse: bool) -> None:
    sheets, ok = log.sheets, TrialStatus.OK.value
    last_asked: dict[str, tuple[str, str, str | None]] = {}
    for row in run.trials():
        try:
            status, fact, claim, tense = row["status"], row["id"], row.get("claim"), row.get("tense")
            asked = last_asked.get(fact)
            if asked and asked[1] == claim and asked[2] == tense:
                fact = asked[0]  # One string for all of a fact's trials saves memory, and time in the join.
            elif type(claim) is str:
                last_asked[fact] = (fact, claim, tense)
                log.claims.add(last_asked[fact])
            if status == ok:
                answer = BY_VERDICT.get(row["verdict"])
                if answer is None:
                    raise ValueError(f"{row['verdict']!r} is not a verdict")
            elif reparse and status == TrialStatus.UNPARSABLE:
                answer = replies.answer(row.get("reply"))
            else:
                answer = _BY_STATUS[status]
            sheet = sheets.get((row["model"], row["arm"])) or log.sheet(row["model"], row["arm"])
            sheet.add(fact, answer, row.get("repeat", 0), row.get("cost"), row.get("provider"))
        except WRONG_SHAPE as error:
            raise damaged(f"{run.path / folder.TRIALS}: trial {row['key']}", error) from None
