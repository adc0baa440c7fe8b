"""`audit interpret`."""

from auditor.core.errors import counted
from auditor.reporting.blocks import NAME_ONLY, Blocks, Conclusion, Entry, Headline, Paragraph, Report, Tone
from auditor.reporting.build import builder
from auditor.reporting.builders.calls import DRY_RUN, call_notices, estimate_text
from auditor.reporting.builders.common import listed
from auditor.results.interpret import InterpretOutput, ProposalStatus, ProposedReading

_READINGS_IN_TEXT = 30


@builder.register
def interpretation(result: InterpretOutput) -> Report:
    identity: dict[str, object] = {"Dataset": result.path, "Readings": result.out, "Model": result.model}
    return Report("Proposed readings", _blocks(result), result.path, identity)


def _blocks(result: InterpretOutput) -> Blocks:
    kept = f" {result.out} already reads {result.kept} of them." if result.kept else ""
    yield Headline(f"The rules leave {result.unselected} of {counted(result.count, 'claim')} open.{kept}")
    if result.estimate:
        yield from map(Conclusion, (estimate_text(result.estimate), DRY_RUN))
    elif result.readings:
        yield listed("Readings", result.readings, _entry, "readings", _READINGS_IN_TEXT, spaced=True)
        counts = ", ".join(f"{count} {status}" for status, count in result.summary.items() if count)
        yield Conclusion(f"{result.model}: {counts}. The readings are in {result.out}.")
        yield Conclusion(
            "A reading is a proposal. Check it with `audit validate --readings`, mend it in the file, and set "
            "`accepted: true` before `audit correct` may act on it."
        )
    yield from call_notices(result.run or None)


def _entry(one: ProposedReading) -> Entry:
    tone: Tone = "plain" if one.status is ProposalStatus.READ else "warn"
    return Entry(one.status, tone, one.id, one.claim, [Paragraph(one.reading, tone)], form=NAME_ONLY)
