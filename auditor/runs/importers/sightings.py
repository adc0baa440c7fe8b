"""How one reading of a log places its trials, and what it saw of their ids. See placing.py."""

from dataclasses import dataclass, field

from auditor.runs.importers.versions import Numbering


@dataclass
class Sightings:
    numbering: Numbering | None = None
    by_key: bool = False
    # Whether a trial whose other cells are those of no copy is of a row that is gone.
    by_cells: bool = False
    file: str = ""
    # For trials that were compared with copies: whether their other cells were those of one.
    cells_found: set[bool] = field(default_factory=set)
    # Items that may have taken the trial of a dropped copy with another key.
    beside_dropped: set[str] = field(default_factory=set)
    # Each id that came with a question, and the items that have that question.
    worded: dict[tuple[str, tuple[str, ...]], None] = field(default_factory=dict)
    # Each id that came with none, and the item that it was taken for.
    bare: dict[str, str | None] = field(default_factory=dict)
    # The key stored under each id, where it is spelt as one of the dataset's.
    keys: dict[str, str] = field(default_factory=dict)
    # Groups of items that took their trials in turn.
    copies: set[tuple[str, ...]] = field(default_factory=set)

    @property
    def is_crowded(self) -> bool:
        """Whether two of its ids lead to one item."""
        found = [ids for _, ids in self.worded if ids]
        return len(set(found)) < len(found)
