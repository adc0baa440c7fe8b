"""Text for `audit correct --decisions`."""

from auditor.answers.base import show_answer
from auditor.core.errors import counted
from auditor.results.correct import CorrectOutput, LabelChange

_LONGEST = 60


def change_text(change: LabelChange, arrow: str = "->") -> str:
    if change.decision == "drop":
        return "dropped"
    before, after = (show_answer(each)[:_LONGEST] for each in (change.before, change.after))
    return f"{f'{change.field}: ' if change.field else ''}{before} {arrow} {after}"


def reason_text(change: LabelChange) -> str:
    return f"Decided: {change.reason}" if change.reason else "Decided, with no reason given."


def decisions_text(result: CorrectOutput) -> str:
    dropped, kept = sum(change.decision == "drop" for change in result.changes), len(result.kept or ())
    total = counted(len(result.changes) + kept, "decision")
    return f"{total}: {len(result.changes) - dropped} changed, {dropped} dropped, {kept} kept."
