"""Progress files of the harness that was published with the memory-claims datasets."""

from auditor.core.rows import Record
from auditor.datasets.fields import cell_text
from auditor.runs.exchanges import Exchange
from auditor.runs.importers.log import FAILED, UNKNOWN, expecting_layout
from auditor.runs.importers.recorder import Recorder, Said, Sample
from auditor.runs.importers.source import Source

# The harness keeps only this much of each reply, so its own verdict comes first.
_RAW_CHARACTERS = 300


def recognises(source: Source) -> bool:
    return source.has_keys("model", "arms") and isinstance(source.document["arms"], dict)


def read(source: Source, recorder: Recorder) -> None:
    document, log = source.document, recorder.log
    config = document.get("config") or {}
    if config.get("facts_sha256"):
        log.fingerprints.add(str(config["facts_sha256"]))
    log.settings = {key: value for key, value in config.items() if key != "arms" and not key.startswith("facts_")}
    for arm, summary in document["arms"].items():
        provider = config.get("pin_provider") or summary.get("provider") or document.get("provider")
        for number, row in enumerate(summary["results"], 1):
            with expecting_layout(f"{source.path}: arm {arm}, result {number}"):
                fields = {name: row[name] for name in ("claim", "truth") if name in row}
                said = _said(row, recorder)._replace(cost=row.get("cost"), provider=row.get("provider") or provider)
                recorder.record(Sample(str(document["model"]), arm, fields, str(row["id"])), said)


def _said(row: Record, recorder: Recorder) -> Said:
    raw = row.get("raw")
    exchange = Exchange(reply=cell_text(raw), error=cell_text(row.get("error")))
    if row.get("error"):  # Its verdict reads "unknown" all the same.
        return Said(ended=FAILED, exchange=exchange)
    # The harness also writes "unknown" for a verdict outside the vocabulary.
    if recorder.replies.word(row["verdict"]) is UNKNOWN and raw and len(raw) < _RAW_CHARACTERS:
        return Said(raw, stop_reason=row.get("finish_reason"))
    return Said(row["verdict"], exchange=exchange)
