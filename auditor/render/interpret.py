"""Text for `audit interpret`."""

from auditor.core.errors import counted
from auditor.render.grades import estimate_text, render_calls
from auditor.render.terminal import Terminal
from auditor.results.interpret import InterpretOutput, ProposalStatus

_READINGS_SHOWN = 30
ADVICE = (
    "A reading is a proposal. Check it with `audit validate --readings`, mend it in the file, and set "
    "`accepted: true` before `audit correct` may act on it."
)


def render_interpret(result: InterpretOutput, out: Terminal) -> None:
    out.line(scope_text(result))
    if result.estimate:
        out.line(estimate_text(result.estimate))
        out.line("This was a dry run: nothing was called or written.")
        return
    for each in result.readings[:_READINGS_SHOWN]:
        out.line()
        out.line((each.id, "bold"), "  ", each.claim)
        out.line("  ", (each.reading, "cyan" if each.status is ProposalStatus.READ else "yellow"))
    if len(result.readings) > _READINGS_SHOWN:
        out.line(f"... and {len(result.readings) - _READINGS_SHOWN} more")
    if result.readings:
        out.line()
        out.line(summary_text(result), " The readings are in ", (result.out, "bold"), ".")
        out.line(ADVICE)
    if result.run:
        render_calls(result.run, out)


def scope_text(result: InterpretOutput) -> str:
    kept = f" {result.out} already reads {result.kept} of them." if result.kept else ""
    return f"The rules leave {result.unselected} of {counted(result.count, 'claim')} open.{kept}"


def summary_text(result: InterpretOutput) -> str:
    return (
        f"{result.model}: " + ", ".join(f"{count} {status}" for status, count in result.summary.items() if count) + "."
    )
