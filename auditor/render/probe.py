"""Text for `audit probe`."""

from auditor.render.terminal import Terminal
from auditor.results.probe import ProbeOutput

_MARKS = {True: ("ok  ", "green"), False: ("FAIL", "red"), None: ("note", "yellow")}


def render_probe(result: ProbeOutput, out: Terminal) -> None:
    for model in result.models:
        out.line((model.model, "bold"), f" at {result.settings.base_url}")
        for check in model.checks:
            out.line("  ", _MARKS[check.ok], f"  {check.name:<10} {check.message}")
        if model.cost is not None:
            out.line(f"  The probe cost {model.cost:.6f}.")
