"""Known problems that a rule file accepts, each with a reason. One that matches nothing is reported."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from auditor.core.errors import abridge
from auditor.core.findings import Finding, Severity
from auditor.rules.builtin import finding
from auditor.rules.loader import LoadedWaiver


class Waivers:
    def __init__(self, waivers: Sequence[LoadedWaiver]) -> None:
        self._waivers = waivers
        # None stands for a waiver that names no id.
        self._by_id: dict[str | None, list[int]] = defaultdict(list)
        for position, (waiver, _) in enumerate(waivers):
            keys: list[str | None] = [*waiver.ids, *filter(None, [waiver.id])]
            for key in keys or [None]:
                self._by_id[key].append(position)
        self._used: set[tuple[int, str | None]] = set()

    def reason_for_fact(self, key: str, rule: str | None) -> str | None:
        """For a fact that is not confirmed."""
        return self._match(key, rule, None, needs_rule=False) or self._match(None, rule, None, needs_rule=True)

    def apply(self, found: Finding) -> Finding:
        """A finding is waived whole, or once each of its rows is."""
        field = found.details.get("field")
        reason = self._match(None, found.rule, field, needs_rule=True)
        if reason is None and found.ids:
            reasons = [self._match(key, found.rule, field, needs_rule=True) for key in found.ids]
            reason = reasons[0] if all(reasons) else None
        if reason is None:
            return found
        return replace(found, severity=Severity.INFO, details={**found.details, "waived": reason})

    def stale(self) -> Iterator[Finding]:
        idle: dict[int, list[str | None]] = defaultdict(list)
        for key, positions in self._by_id.items():
            for position in positions:
                if (position, key) not in self._used:
                    idle[position].append(key)
        for position, keys in sorted(idle.items()):
            waiver, where = self._waivers[position]
            ids = tuple(filter(None, keys))
            cure = "remove it" if waiver.rule else "remove it, or give the `rule` of the finding that it is for"
            message = f"{where}: the waiver for {abridge(ids) or waiver.rule} is stale: it matches nothing; {cure}"
            yield finding("stale-waiver", message, ids)

    def _match(self, key: str | None, rule: str | None, field: str | None, needs_rule: bool) -> str | None:
        for position in self._by_id.get(key, ()):
            waiver = self._waivers[position].waiver
            if (waiver.rule == rule or not (needs_rule or waiver.rule)) and waiver.field in (None, field):
                self._used.add((position, key))
                return waiver.reason
        return None
