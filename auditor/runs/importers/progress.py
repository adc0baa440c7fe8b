"""Progress files of the harness that was published with the memory-claims datasets."""

from auditor.core.facts import Record
from auditor.datasets.cells import ABSENT
from auditor.models.verdict import parse_verdict
from auditor.runs.importers.log import FAILED, UNKNOWN, Given, Log, expecting_layout
from auditor.runs.importers.replies import Replies
from auditor.runs.importers.source import Source

# The harness keeps only this much of each reply, so its own verdict comes first.
_RAW_CHARACTERS = 300


def recognises(source: Source) -> bool:
    return source.has_keys("model", "arms") and isinstance(source.document["arms"], dict)


def read(source: Source, log: Log, replies: Replies) -> None:
    document = source.document
    config = document.get("config") or {}
    if config.get("facts_sha256"):
        log.fingerprints.add(str(config["facts_sha256"]))
    log.settings = {key: value for key, value in config.items() if key != "arms" and not key.startswith("facts_")}
    for arm, summary in document["arms"].items():
        sheet = log.sheet(str(document["model"]), arm)
        provider = config.get("pin_provider") or summary.get("provider") or document.get("provider")
        for number, row in enumerate(summary["results"], 1):
            with expecting_layout(f"{source.path}: arm {arm}, result {number}"):
                fact = str(row["id"])
                sheet.add(fact, _answer(row, replies), 0, row.get("cost"), row.get("provider") or provider)
                replies.store_label(sheet, fact, row.get("truth", ABSENT))
                log.asked(fact, row.get("claim"), [])


def _answer(row: Record, replies: Replies) -> Given:
    if row.get("error"):  # Its verdict reads "unknown" all the same.
        return FAILED
    answer, raw = replies.answer(row["verdict"]), row.get("raw")
    # The harness also writes "unknown" for a verdict outside the vocabulary.
    if answer is UNKNOWN and raw and len(raw) < _RAW_CHARACTERS and not parse_verdict(raw):
        return replies.answer(raw, stop_reason=row.get("finish_reason"))
    return answer
