"""Findings about a dataset as a whole. Each is one pass over the rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from auditor.core.errors import abridge, counted
from auditor.core.findings import Finding
from auditor.core.rows import Label, Row
from auditor.rules.builtin import finding

# With fewer items of a label, one answer moves that rate by more than 20 points.
FEWEST_TO_MEASURE = 5

_COUNT_KEY = re.compile(r"(?:n_|num_)?(.*?)(?:_count|_facts)?")
_TOTALS = ("n", "total", "count", "facts", "rows", "size", "claims")
_LABELS: dict[str, Label] = {"true": True, "false": False, "ambiguous": None, "null": None}


def duplicate_ids(facts: Sequence[Row]) -> Iterator[Finding]:
    for key, count in Counter(fact.claim.id for fact in facts).items():
        if count > 1:
            yield finding(
                "duplicate-id", f"the id {key} is used {count} times, so answers cannot be joined to it", (key,)
            )


def repeated_claims(facts: Sequence[Row]) -> Iterator[Finding]:
    wordings = [" ".join(fact.claim.text.split()).rstrip(".") for fact in facts]
    counts, groups = Counter(wordings), defaultdict(list)
    for fact, wording in zip(facts, wordings, strict=True):
        if counts[wording] > 1:
            claim = fact.claim
            groups[wording, claim.subject, claim.tense, claim.repo, claim.rev].append(fact)
    for group in groups.values():
        if len(group) > 1:
            ids = tuple(fact.id for fact in group)
            labels: dict[object, set[Label]] = defaultdict(set)
            for fact in group:
                labels[fact.claim.relation, fact.claim.value].add(fact.label)
            if any({True, False} <= each for each in labels.values()):
                message = f"{abridge(ids)} make the same claim with opposite labels: {group[0].claim.text}"
                yield finding("contradictory-labels", message, ids)
            else:
                yield finding("duplicate-claim", f"{abridge(ids)} make the same claim: {group[0].claim.text}", ids)


def meta_counts(meta: Mapping[str, Any], facts: Sequence[Row], labelled: bool) -> Iterator[Finding]:
    """Counts such as `n_total`, `mix.n_true` or `counts.<kind>`."""
    actual: dict[str, int] = dict(Counter(fact.kind.casefold() for fact in facts if fact.kind))
    actual |= dict.fromkeys(_TOTALS, len(facts))
    if labelled:
        labels = Counter(fact.label for fact in facts)
        actual |= {word: labels[label] for word, label in _LABELS.items()}
    for path, key, stated in _stated_counts(meta):
        name = key.casefold() if key.casefold() in actual else _COUNT_KEY.fullmatch(key.casefold())[1]  # type: ignore[index]
        if actual.get(name, stated) != stated:
            yield finding("meta-count", f"{path} says {stated}, but the rows give {actual[name]}", field=path)


def _stated_counts(meta: Mapping[str, Any]) -> Iterator[tuple[str, str, int]]:
    for key, value in meta.items():
        if type(value) is int:
            yield f"_meta.{key}", key, value
        elif isinstance(value, dict) and key in ("mix", "counts", "stats", "labels", "kinds", "categories"):
            yield from ((f"_meta.{key}.{name}", name, count) for name, count in value.items() if type(count) is int)


def thin_categories(facts: Sequence[Row], right_labels: Sequence[Label]) -> Iterator[Finding]:
    """A category may hold one label by design. It is thin when a label that it has, or claims to have, is scarce."""
    stated = Counter((fact.kind, fact.label) for fact in facts)
    right = Counter(zip((fact.kind for fact in facts), right_labels, strict=True))
    for kind in dict.fromkeys(kind for kind, _ in stated if kind):
        scarce = [
            counted(right[kind, label], f"{str(label).lower()} fact")
            for label in (True, False)
            if right[kind, label] < FEWEST_TO_MEASURE and (right[kind, label] or stated[kind, label])
        ]
        if scarce:
            message = (
                f"the category '{kind}' is left with {' and '.join(scarce)}; a rate needs at least {FEWEST_TO_MEASURE}"
            )
            yield finding("thin-category", message, field="kind", category=kind)
