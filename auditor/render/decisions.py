"""Text for `audit correct --decisions`."""

from auditor.answers.base import show_answer
from auditor.core.errors import abridge, counted
from auditor.results.correct import CorrectOutput, LabelChange
from auditor.results.reviewers import Reviewers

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
    summary = f"{total}: {len(result.changes) - dropped} changed, {dropped} dropped, {kept} kept."
    return f"{summary} {_agreement_text(result.reviewers)}" if result.reviewers else summary


def _agreement_text(reviewers: Reviewers) -> str:
    rate, once = reviewers.agreement, reviewers.decided_once
    if not rate.n:
        return f"No row was decided in two of the {len(reviewers.sheets)} sheets, so their agreement is not known."
    alpha = (
        f"{reviewers.alpha or 0:.2f}, 95% interval {reviewers.alpha_low or 0:.2f} to {reviewers.alpha_high or 0:.2f}"
    )
    beyond_chance = "" if reviewers.alpha is None else f" (Krippendorff's alpha {alpha})"
    alone = f" Decided in one sheet only, and applied: {abridge(once, 5)}." if once else ""
    shared = f"{rate.k} of {counted(int(rate.n), 'row')} that several decided"
    return f"The {len(reviewers.sheets)} sheets agree on {shared}{beyond_chance}.{alone}"
