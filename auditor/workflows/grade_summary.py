"""What one grader made of all the responses."""

from collections import Counter
from collections.abc import Mapping, Sequence

from auditor.core.errors import abridge, counted
from auditor.datasets.fields import cell_text
from auditor.judging.expectation import usual_prompt
from auditor.judging.graders.loading import Grader
from auditor.judging.graders.model import ModelGrader
from auditor.judging.graders.pairwise import SWAPPED, WINNER, PairwiseRubric
from auditor.judging.graders.rules import FLAGGED, PRIORITY, REVIEW, RulesGrader
from auditor.judging.grades import INVALID, SAW_EXPECTED, STATUS, Grade
from auditor.judging.measures.swaps import Contest, longer_side, measure_swap
from auditor.judging.responses import Response
from auditor.judging.sides import SideReader
from auditor.results.agreement import Swap
from auditor.results.calls import CallSummary, TrialStatus
from auditor.results.grades import GraderSummary, ReviewEntry

_FREE_TEXT = ("evidence", FLAGGED, PRIORITY, REVIEW)
_REVIEW_SHOWN = 10
_EXCERPT = 200


def summarise(
    grader: Grader, signature: str, grades: Sequence[Grade], responses: Sequence[Response], run: CallSummary | None
) -> GraderSummary:
    definition = grader.definition
    counts = {
        result: dict(Counter(_counted_as(one[result]) for one in grades if one.get(result) is not None).most_common())
        for result in definition.results
        if result not in _FREE_TEXT
    }
    flagged = [(one, response) for one, response in zip(grades, responses, strict=True) if one.get(PRIORITY)]
    flagged.sort(key=lambda entry: -entry[0][PRIORITY])
    return GraderSummary(
        name=grader.name,
        kind=definition.grader,
        signature=signature,
        counts=counts,
        saw_expected=any(one.get(SAW_EXPECTED) for one in grades) if isinstance(definition, ModelGrader) else None,
        flagged=len(flagged),
        review=[_review_entry(*entry) for entry in flagged[:_REVIEW_SHOWN]],
        warnings=_warnings(grader, counts, responses),
        run=run,
        swap=_swap(grades, responses) if isinstance(definition, PairwiseRubric) else None,
    )


def _swap(grades: Sequence[Grade], responses: Sequence[Response]) -> Swap:
    side = SideReader((), ())
    return measure_swap(
        [
            Contest(
                each.item.row,
                side(one.get(WINNER)),
                side(one.get(SWAPPED)),
                longer=longer_side(each.answer, each.rival),
            )
            for one, each in zip(grades, responses, strict=True)
        ]
    )


def _counted_as(result: object) -> str:
    return (cell_text(result) or "").partition(INVALID)[0] or "invalid"


def _review_entry(one: Grade, response: Response) -> ReviewEntry:
    item = response.item
    name = item.text("response_id") or "/".join(filter(None, map(item.text, ("id", "model", "condition"))))
    excerpt = (response.shown or response.reasoning)[:_EXCERPT]
    return ReviewEntry(name or f"row {item.row + 1}", one[PRIORITY], one[REVIEW], excerpt)


def _warnings(grader: Grader, counts: Mapping[str, Mapping[str, int]], responses: Sequence[Response]) -> list[str]:
    definition, columns = grader.definition, responses[0].item.columns
    if isinstance(definition, RulesGrader) and not any(counts.get(name) for name in definition.checks):
        if any(map(definition.can_review, responses)):
            return []
        return [f"no check of '{grader.name}' applies to any row; they read the fields {abridge(definition.fields)}"]
    if not isinstance(definition, ModelGrader):
        return []
    warnings = []
    guessed = isinstance(definition, PairwiseRubric) and usual_prompt(responses[0].item)
    if not guessed and not columns.keys() & {"prompt", "messages", "directive"}:
        warnings.append("the judge saw no request, only the responses; name its column with --field COLUMN=prompt")
    if cut := counts[STATUS].get(TrialStatus.TRUNCATED):
        warnings.append(f"{counted(cut, 'grade')} of '{grader.name}' missing: the judge's prompt or reply was cut off")
    return warnings
