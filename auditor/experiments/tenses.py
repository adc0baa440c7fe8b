"""The question that the tense arms ask: is a removed fact accepted now, by a model that gets the past right?"""

from collections.abc import Collection, Iterable

from auditor.core.facts import Document
from auditor.scoring.rates import Rate

_REMOVED = "removed"


def tense_contrasts(cells: Iterable[Document], arms: Collection[str]) -> list[Document]:
    """From the cells of a rescoring, for those arms."""
    nothing = Rate(0, 0).to_json()
    return [
        {
            "model": cell["model"],
            "arm": cell["arm"],
            "baseline": cell["baseline"],
            "removed_accepted_now": removed.get("false_accept_rate", nothing),
            "accuracy_now": now.get("accuracy", nothing),
            "accuracy_past": cell["tense"].get("past", {}).get("accuracy", nothing),
        }
        for cell in cells
        if cell["arm"] in arms
        for now in [cell["tense"].get("now", {})]
        for removed in [now.get("categories", {}).get(_REMOVED, {})]
    ]
