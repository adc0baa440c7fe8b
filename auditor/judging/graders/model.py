"""Grading by a model, through the same runner, journal, pinning and budget as an experiment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.datasets.fingerprints import fingerprint
from auditor.judging.graders.pairwise import PairwiseRubric
from auditor.judging.graders.rubric import Rubric
from auditor.judging.grades import SAW_EXPECTED, STATUS, Grade
from auditor.judging.responses import Response
from auditor.models.options import EndpointOptions
from auditor.results.calls import TrialStatus
from auditor.runs import folder
from auditor.runs.plan import Job, Trial

_KIND = "grades"
_NOT_ASKED = "not asked yet"
_RESPONSE_BLOCKED = "response blocked"
_ANSWERED = (TrialStatus.OK, TrialStatus.UNPARSABLE)

ModelGrader = Rubric | PairwiseRubric


@dataclass(frozen=True)
class Judging:
    """The calls that grade some responses."""

    rubric: ModelGrader
    job: Job
    # The trials that grade each row. Rows that would show the judge the same text share them.
    trial_ids: Mapping[int, Sequence[str]]
    show_expected: bool

    def with_budget(self, endpoint: EndpointOptions) -> Job:
        return replace(self.job, options=endpoint)

    def grades(self, responses: Sequence[Response], journal: Path) -> list[Grade]:
        asked = {(trial.id, trial.model, trial.arm) for trial in self.job.trials}
        rows = folder.RunFolder.open(journal).trials()
        answers = {row["id"]: row for row in rows if (row["id"], row["model"], row["arm"]) in asked}
        return [self._grade(response, answers) for response in responses]

    def _grade(self, response: Response, answers: Mapping[str, folder.JournalLine]) -> Grade:
        item = response.item
        if item.row not in self.trial_ids:
            return {} if response.failed else {**self.rubric.without_answer(item), STATUS: _RESPONSE_BLOCKED}
        rows = [answers.get(key) for key in self.trial_ids[item.row]]
        if not any(rows):
            return {STATUS: _NOT_ASKED}
        statuses = [row["status"] if row else _NOT_ASKED for row in rows]
        replies = [row["reply"] or "" if row and row["status"] in _ANSWERED else None for row in rows]
        return {
            **self.rubric.grade(replies, item),
            STATUS: next((status for status in statuses if status != TrialStatus.OK), TrialStatus.OK.value),
            SAW_EXPECTED: self.show_expected and item.text("expected_behavior") is not None,
        }


def plan_judging(
    rubric: ModelGrader, responses: Sequence[Response], endpoint: EndpointOptions, show_expected: bool
) -> Judging:
    if len(endpoint.models) != 1:
        raise AuditError(
            "a model grader needs exactly one judge model; "
            "to add a second judge, grade the output again with --grader NAME=model"
        )
    arm = "with-expected" if show_expected else "blind"
    trials: dict[str, Trial] = {}
    trial_ids: dict[int, list[str]] = {}
    for response in responses:
        item = response.item
        if response.failed or (item.blocked and response.is_empty):
            continue
        first = {"row": item.row + 1, "response_id": item.text("response_id") or item.text("id")}
        for messages in rubric.prompts(response, show_expected):
            key = fingerprint(messages)
            trial_ids.setdefault(item.row, []).append(key)
            trials.setdefault(key, Trial(key, endpoint.models[0], arm, messages, fields=first))

    def read(_: Trial, reply: str) -> Grade | None:
        labels = rubric.read_reply(reply)
        return None if None in labels.values() else {"labels": labels}

    manifest = {"rubric": rubric.model_dump(mode="json"), "show_expected": show_expected}
    setup = {"rubric": rubric.fingerprint}
    job = Job(_KIND, list(trials.values()), endpoint, manifest, read, rubric.schema_of_reply, setup)
    return Judging(rubric, job, trial_ids, show_expected)
