"""`audit demo`: the whole story on a bundled example. Each step is the real workflow."""

import tempfile
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.files.atomic import check_output, write_together
from auditor.files.bundled import bundled
from auditor.results.demo import DemoOutput, DemoStep
from auditor.workflows.correct import correct_dataset
from auditor.workflows.decisions import apply_decisions
from auditor.workflows.demo_repository import build_demo_repository
from auditor.workflows.rescore import score_runs
from auditor.workflows.subject import SubjectOptions, Workspace
from auditor.workflows.validate import validate_dataset

RECORDED_RUN = "recorded-run"
_CORRECTED_QUIZ = "draft-quiz-corrected.jsonl"
_WRITTEN = ("facts-corrected.json", "report.html", _CORRECTED_QUIZ)


def demo(out: Path) -> DemoOutput:
    _lay_out(out)
    repo, facts, corrected = out / "repo", out / "facts.json", out / "facts-corrected.json"
    subject = SubjectOptions(repo)
    with Workspace(facts, subject) as workspace:
        before, correction = validate_dataset(workspace), correct_dataset(workspace, corrected)
    with Workspace(corrected, subject) as workspace:
        after = validate_dataset(workspace)
    steps = [
        DemoStep("Check each label against the source.", f"audit validate {facts} --repo {repo}", before),
        DemoStep("Write a corrected copy.", f"audit correct {facts} --repo {repo} --out {corrected}", correction),
        DemoStep("Check the copy.", f"audit validate {corrected} --repo {repo}", after),
    ]
    if (out / RECORDED_RUN).is_dir():
        command = f"audit rescore {out / RECORDED_RUN} --facts {corrected} --baseline {facts}"
        title = "Rescore a real model's recorded answers, under the old labels and the new."
        steps.append(DemoStep(title, command, score_runs(out / RECORDED_RUN, corrected, facts)))
    return DemoOutput(folder=str(out), steps=steps, item_steps=_item_steps(out))


def _item_steps(out: Path) -> list[DemoStep]:
    draft, sheet, corrected = (out / name for name in ("draft-quiz.jsonl", "draft-quiz-review.csv", _CORRECTED_QUIZ))
    with Workspace(draft, SubjectOptions()) as workspace:
        found, applied = validate_dataset(workspace), apply_decisions(workspace, sheet, corrected)
    return [
        DemoStep("Check a multiple-choice set, which needs no repository.", f"audit validate {draft}", found),
        DemoStep("Apply a review of it.", f"audit correct {draft} --decisions {sheet} --out {corrected}", applied),
    ]


def _lay_out(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise AuditError(f"{out} is a file; --out names the folder to write the demo into")
    for name in _WRITTEN:
        check_output(out / name)
    samples = {out / path.name: path for path in sorted(bundled("fixtures", "demo", "samples").iterdir())}
    with tempfile.TemporaryDirectory() as scratch:
        build_demo_repository(repo := Path(scratch, "repo"))
        write_together({out / "facts.json": bundled("fixtures", "demo", "facts.json"), out / "repo": repo, **samples})
