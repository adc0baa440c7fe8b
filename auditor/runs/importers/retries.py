"""A harness that retries a task writes a new log. The attempts are one run."""

from auditor.runs.importers.log import Log


def merge_retries(logs: list[Log], warnings: list[str]) -> list[Log]:
    """The latest attempt counts, with the trials that only an earlier one has."""
    latest: dict[object, Log] = {}
    merged = set()
    tried = sorted(
        ((log.attempt, log) for log in logs if log.attempt), key=lambda pair: (pair[0].started, pair[0].whole)
    )
    for attempt, log in reversed(tried):
        last = latest.setdefault((attempt.task, *sorted({model for model, _ in log.sheets})), log)
        if last is not log and not attempt.whole:
            _absorb(last, log)
            merged.add(id(log))
            warnings.append(f"{log.path}: an earlier attempt of {last.path}, so the two count as one run")
    return [log for log in logs if id(log) not in merged]


def _absorb(last: Log, earlier: Log) -> None:
    for cell, sheet in earlier.sheets.items():
        own = last.sheet(*cell)
        done = set(zip(own.ids, own.repeats, strict=True))
        sheet.keep([trial not in done for trial in zip(sheet.ids, sheet.repeats, strict=True)])
        if sheet.ids:
            own.extend(sheet)
    last.sheets = {cell: sheet for cell, sheet in last.sheets.items() if sheet.ids}
    last.claims |= earlier.claims
    last.prompts |= earlier.prompts
    last.compared |= earlier.compared
    last.shuffled |= earlier.shuffled
    last.mismatched |= earlier.mismatched
