"""`audit demo`: the whole story on a bundled example. Each step is the real workflow."""

import shutil
import tempfile
from pathlib import Path

from auditor.core.documents import document
from auditor.core.errors import AuditError
from auditor.core.facts import Document
from auditor.files.bundled import bundled
from auditor.workflows.correct import correct
from auditor.workflows.demo_repository import build_demo_repository
from auditor.workflows.rescore import rescore
from auditor.workflows.subject import Audit, SubjectOptions
from auditor.workflows.validate import validate

RECORDED_RUN = "recorded-run"
# Says that the folder is ours, so that a second run may replace what the first one wrote.
_MARKER = ".audit-demo"


def demo(out: Path) -> Document:
    _lay_out(out)
    repo, facts, corrected = out / "repo", out / "facts.json", out / "facts-corrected.json"
    subject = SubjectOptions(repo)
    with Audit(facts, subject) as audit:
        before, correction = validate(audit), correct(audit, corrected)
    with Audit(corrected, subject) as audit:
        after = validate(audit)
    steps = [
        ("Check each label against the source.", f"validate {facts} --repo {repo}", before),
        ("Write a corrected copy.", f"correct {facts} --repo {repo} --out {corrected}", correction),
        ("Check the copy.", f"validate {corrected} --repo {repo}", after),
    ]
    if (out / RECORDED_RUN).is_dir():
        command = f"rescore {out / RECORDED_RUN} --facts {corrected} --baseline {facts}"
        title = "Rescore a real model's recorded answers, under the old labels and the new."
        steps.append((title, command, rescore(out / RECORDED_RUN, corrected, facts)))
    described = [{"title": title, "shell": f"audit {command}", "output": output} for title, command, output in steps]
    return document("demo", folder=str(out), steps=described)


def _lay_out(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise AuditError(f"{out} is a file; --out names the folder to write the demo into")
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as staging:
        staged = Path(staging)
        build_demo_repository(staged / "repo")
        shutil.copyfile(bundled("fixtures", "demo", "facts.json"), staged / "facts.json")
        shutil.copytree(
            bundled("fixtures", "demo", "samples"), staged, dirs_exist_ok=True, copy_function=shutil.copyfile
        )
        names = [*sorted(path.name for path in staged.iterdir()), "facts-corrected.json", "report.html"]
        taken = [name for name in names if (out / name).exists()]
        if taken and not (out / _MARKER).exists():
            raise AuditError(f"{out / taken[0]} is not the demo's to replace; choose another folder with --out")
        (out / _MARKER).touch()
        for path in list(staged.iterdir()):
            if path.is_dir() and (out / path.name).is_dir():
                shutil.rmtree(out / path.name)
            path.replace(out / path.name)
