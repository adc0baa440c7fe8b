"""Findings, witnesses and identities, as every report shows them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from auditor.core.findings import Severity
from auditor.reporting.blocks import Block, Detail, Entries, Entry, Fields, Paragraph, Source, SourceLine, Tone, grouped
from auditor.results.findings import FindingReport, Location, WitnessLine

WAIVED = "waived"
_MOST_LISTED = 100
_MOST_OF_A_RULE = 20
_TONES: dict[str, Tone] = {Severity.ERROR: "bad", Severity.WARNING: "warn", Severity.INFO: "muted"}

_Item = TypeVar("_Item")


def place_text(place: Location | WitnessLine) -> str:
    at = f"{place.path}:{place.line}" if place.line else place.path
    return f"{place.commit[:7]}:{at}" if isinstance(place, WitnessLine) and place.commit else at


def source(witnesses: Iterable[WitnessLine], highlight: bool = True) -> Source:
    return Source([SourceLine(place_text(each), each.text, each.path if highlight else "") for each in witnesses])


def advice(next_step: object, waived: object) -> Paragraph | None:
    text = f"waived: {waived}" if waived else f"next: {next_step}" if next_step else ""
    return Paragraph(text, "muted") if text else None


def first_of(
    items: Sequence[_Item], entry: Callable[[_Item], Entry], noun: str, most: int = _MOST_LISTED, spaced: bool = False
) -> Iterator[Block]:
    yield Entries(map(entry, items[:most]), spaced=spaced)
    if len(items) > most:
        yield Paragraph(f"... and {len(items) - most} more {noun}; --format json lists them all.")


def listed(
    title: str,
    items: Sequence[_Item],
    entry: Callable[[_Item], Entry],
    noun: str,
    most: int = _MOST_LISTED,
    spaced: bool = False,
) -> Block:
    """All of them on a page, and the first ones in text."""
    return Detail([Entries(map(entry, items), title)], first_of(items, entry, noun, most, spaced))


def finding_entry(finding: FindingReport, with_place: bool = True) -> Entry:
    # Messages abridge their ids, and a search should find every one.
    unnamed = any(key not in finding.message for key in finding.ids)
    witnesses, location = finding.witnesses or (), finding.location
    files = [each.path for each in witnesses] or ([location.path] if location and finding.ids else [])
    return Entry(
        WAIVED if finding.waived else finding.severity,
        "muted" if finding.waived else _TONES[finding.severity],
        finding.rule,
        finding.message + (f" (waived: {finding.waived})" if finding.waived else ""),
        [
            Detail([Fields({"ids": ", ".join(finding.ids)})]) if unnamed else None,
            source(witnesses),
            None if finding.waived else advice(finding.advice, None),
        ],
        place=place_text(location) if with_place and location and finding.ids else "",
        facets={
            "rule": [finding.rule],
            "category": [finding.category or None, *(finding.categories or ())],
            "file": files,
        },
        form=(finding.severity if finding.waived else "{status}") + " [{name}] {text}",
    )


def findings_by_rule(findings: Iterable[FindingReport]) -> dict[tuple[Severity, str], list[FindingReport]]:
    return grouped(((each.severity, each.rule), each) for each in findings)


def some_of_each_rule(findings: Iterable[FindingReport], with_places: bool = False) -> Iterator[Block]:
    """For text, so that a common rule hides no other."""
    entries: list[Entry] = []
    for (_, rule), own in findings_by_rule(findings).items():
        entries += (finding_entry(each, with_places) for each in own[:_MOST_OF_A_RULE])
        if len(own) > _MOST_OF_A_RULE:
            more = f"... and {len(own) - _MOST_OF_A_RULE} more of [{rule}]; --format json lists them all."
            entries.append(Entry("", "plain", "", more, form="{text}"))
    yield Entries(entries)


def dataset_identity(dataset: object, name: str = "Dataset") -> dict[str, object]:
    """Of anything that has a path, and perhaps fingerprints and an encoding."""
    prefix = "" if name == "Dataset" else f"{name} "
    keys = {"path": name} | {
        key: f"{prefix}{key.replace('_', ' ')}".capitalize()
        for key in ("fingerprint", "label_fingerprint", "claim_fingerprint")
    }
    keys["encoding"] = f"{prefix}read as".capitalize()
    return {title: getattr(dataset, key, None) or None for key, title in keys.items()}
