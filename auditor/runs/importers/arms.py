"""Names for runs that differ only in their settings, such as one Inspect AI task run with two arguments."""

from itertools import combinations

from auditor.runs.importers.log import Log

_LONGEST_VALUE = 30


def name_arms_by_settings(logs: list[Log]) -> None:
    """Where a model answered the same facts twice on one arm, the settings that differ join the arm's name."""
    by_cell: dict[tuple[str, str], list[Log]] = {}
    for log in logs:
        for cell in log.sheets if log.settings else ():
            by_cell.setdefault(cell, []).append(log)
    varied: dict[str, set[str]] = {}
    for (_, arm), own in by_cell.items():
        for one, other in combinations(own, 2):
            if one.settings != other.settings and not one.ids.isdisjoint(other.ids):
                keys = one.settings | other.settings
                varied.setdefault(arm, set()).update(k for k in keys if one.settings.get(k) != other.settings.get(k))
    # Every model's runs are renamed, so that like is still compared with like.
    for log in logs:
        log.sheets = {
            (model, _named(arm, varied.get(arm, set()), log)): sheet for (model, arm), sheet in log.sheets.items()
        }


def _named(arm: str, keys: set[str], log: Log) -> str:
    stated = [
        f"{key}={log.settings[key]!s:.{_LONGEST_VALUE}}" for key in sorted(keys) if log.settings.get(key) is not None
    ]
    return f"{arm} ({', '.join(stated)})" if stated else arm
