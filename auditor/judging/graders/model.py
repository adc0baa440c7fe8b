"""Grading by a model, through the same runner, journal, pinning and budget as an experiment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.datasets.fingerprints import fingerprint
from auditor.judging.graders.rubric import SAW_EXPECTED, STATUS, Rubric
from auditor.judging.grades import Grade
from auditor.judging.responses import Response
from auditor.models.options import EndpointOptions
from auditor.results.calls import TrialStatus
from auditor.runs import folder
from auditor.runs.plan import Job, Trial

_KIND = "grades"
_NOT_ASKED = "not asked yet"


@dataclass(frozen=True)
class Judging:
    """The calls that grade some responses."""

    rubric: Rubric
    job: Job
    # The trial that grades each row. Rows that would show the judge the same text share one.
    trial_ids: Mapping[int, str]
    show_expected: bool

    def with_budget(self, endpoint: EndpointOptions) -> Job:
        return replace(self.job, options=endpoint)

    def grades(self, responses: Sequence[Response], journal: Path) -> list[Grade]:
        asked = {(trial.id, trial.model, trial.arm) for trial in self.job.trials}
        rows = folder.RunFolder.open(journal).trials()
        answers = {row["id"]: row for row in rows if (row["id"], row["model"], row["arm"]) in asked}
        return [self._grade(response, answers) for response in responses]

    def _grade(self, response: Response, answers: Mapping[str, folder.Row]) -> Grade:
        if response.text is None:
            return {}
        answer = answers.get(self.trial_ids[response.item.row])
        if answer is None:
            return {STATUS: _NOT_ASKED}
        saw = self.show_expected and response.item.text("expected_behavior") is not None
        answered = answer["status"] in (TrialStatus.OK, TrialStatus.UNPARSABLE)
        labels = self.rubric.grade(answer["reply"] or "", response.item) if answered else {}
        return {**labels, STATUS: answer["status"], SAW_EXPECTED: saw}


def plan_judging(
    rubric: Rubric, responses: Sequence[Response], endpoint: EndpointOptions, show_expected: bool
) -> Judging:
    if len(endpoint.models) != 1:
        raise AuditError(
            "a model grader needs exactly one judge model; "
            "to add a second judge, grade the output again with --grader NAME=model"
        )
    arm = "with-expected" if show_expected else "blind"
    trials: dict[str, Trial] = {}
    trial_ids = {}
    for item, text in responses:
        if text is not None:
            messages = rubric.messages(text, item, show_expected)
            key = trial_ids[item.row] = fingerprint(messages)
            first = {"row": item.row + 1, "response_id": item.text("response_id") or item.text("id")}
            trials.setdefault(key, Trial(key, endpoint.models[0], arm, messages, fields=first))

    def read(_: Trial, reply: str) -> Grade | None:
        labels = rubric.read_reply(reply)
        return None if None in labels.values() else {"labels": labels}

    manifest = {"rubric": rubric.model_dump(mode="json"), "show_expected": show_expected}
    setup = {"rubric": rubric.fingerprint}
    job = Job(_KIND, list(trials.values()), endpoint, manifest, read, rubric.schema_of_reply, setup)
    return Judging(rubric, job, trial_ids, show_expected)
