"""The section for `audit interpret`."""

from auditor.render.grades import estimate_text
from auditor.render.html import blocks as html
from auditor.render.html.blocks import Entry, Section
from auditor.render.html.grades import call_notices
from auditor.render.html.sections import section
from auditor.render.interpret import ADVICE, scope_text, summary_text
from auditor.results.interpret import InterpretOutput, ProposalStatus


@section.register
def interpretation(result: InterpretOutput) -> Section:
    listed = html.entries(
        Entry(
            each.status, "plain" if each.status is ProposalStatus.READ else "warn", each.id, each.claim, [each.reading]
        )
        for each in result.readings
    )
    points = [estimate_text(result.estimate)] if result.estimate else [summary_text(result), ADVICE] if listed else []
    return Section(
        "Proposed readings",
        scope_text(result),
        points=points,
        notices=call_notices(result.run) if result.run else [],
        blocks=html.titled("Readings", listed),
        subject=result.path,
        identity={"Dataset": result.path, "Readings": result.out, "Model": result.model},
    )
