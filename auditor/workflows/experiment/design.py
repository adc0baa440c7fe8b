"""What the pipeline needs for each kind of dataset: a class such as this, listed in pipeline.py."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from typing import ClassVar, Protocol

from auditor.results.calls import CallEstimate, CallSummary
from auditor.results.run import AskedDataset, ExperimentOutput, Gate
from auditor.runs.folder import RunFolder
from auditor.runs.plan import Job
from auditor.runs.runner import Progress, Warn
from auditor.workflows.experiment.options import Experiment
from auditor.workflows.opening import Opened


class Warnings:
    """Keeps each warning once, and passes it on as it arises."""

    def __init__(self, listener: Warn | None) -> None:
        self._listener = listener
        self.heard: list[str] = []

    def add(self, message: str) -> None:
        if message not in self.heard:
            self.heard.append(message)
            if self._listener:
                self._listener(message)

    def extend(self, messages: Iterable[str]) -> None:
        for message in messages:
            self.add(message)


class Design(Protocol):
    # In the plural, as a run's manifest and messages name it.
    name: ClassVar[str]
    # The options that it takes and some other kind does not, each with its flag.
    options: ClassVar[Mapping[str, str]]
    # Ends the message that refuses another kind's option.
    hint: ClassVar[str]

    dataset: AskedDataset
    ids: Collection[str]
    gate: Gate

    def __init__(self, experiment: Experiment, opened: Opened, resources: ExitStack, warnings: Warnings) -> None:
        """Refuse a design that cannot work, and validate the dataset. `resources` closes once the job is made."""

    def job(self, earlier: RunFolder | None) -> Job:
        """The trials, for an open gate. Whatever else can be refused is refused here, before a call is paid for."""

    def dry_run(self, estimate: CallEstimate | None, shown: Collection[str]) -> ExperimentOutput:
        """With the prompts of the ids `shown`. There is no estimate when the gate is closed."""

    def results(self, calls: CallSummary | None, progress: Progress | None) -> ExperimentOutput:
        """Score or grade the folder. There are no calls when the gate is closed."""
