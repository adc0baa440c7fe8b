"""`audit probe`."""

from auditor.core.errors import counted
from auditor.reporting.blocks import Blocks, Cell, Conclusion, Detail, Headline, Report, table
from auditor.reporting.build import builder
from auditor.results.probe import ProbeOutput

_MARKS = {True: Cell("ok", "good"), False: Cell("FAIL", "bad"), None: Cell("note", "warn")}


@builder.register
def probe(result: ProbeOutput) -> Report:
    return Report("Probe", _blocks(result), identity={"Endpoint": result.settings.base_url})


def _blocks(result: ProbeOutput) -> Blocks:
    for model in result.models:
        rows = [[_MARKS[check.ok], check.name, check.message] for check in model.checks]
        cost = "" if model.cost is None else f"The probe cost {model.cost:.6f}."
        yield table(["", "check", "detail"], rows, 3, f"{model.model} at {result.settings.base_url}", cost)
        yield Detail(
            [Conclusion(f"{model.model}, {one.name}: {one.message}") for one in model.checks if one.ok is False]
        )
    passed = f"{sum(model.ok for model in result.models)} of {counted(len(result.models), 'model')} passed every check."
    yield Headline(passed, "good" if result.ok else "bad")
