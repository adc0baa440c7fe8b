"""What `audit demo` reports."""

from msgspec import UNSET, UnsetType

from auditor.results.base import Output, Part
from auditor.results.correct import CorrectOutput
from auditor.results.rescore import RescoreOutput
from auditor.results.validate import ValidateOutput


class DemoStep(Part):
    title: str
    # The command that gives the same output.
    shell: str
    output: ValidateOutput | CorrectOutput | RescoreOutput


class DemoOutput(Output, tag="demo", kw_only=True):
    folder: str
    steps: list[DemoStep]
    # The same loop on a multiple-choice set.
    item_steps: list[DemoStep] = []
    # The HTML page, once it is written.
    report: str | UnsetType = UNSET
