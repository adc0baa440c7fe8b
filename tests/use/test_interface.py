"""The Python interface is whole: each command has a function that gives the same result."""

import asyncio
import inspect
import json
import typing
from dataclasses import is_dataclass

import click
import pytest

import auditor
from auditor.cli.main import main

REPO, FACTS, CORRECTED = "audit-demo/repo", "audit-demo/facts.json", "audit-demo/facts-corrected.json"
RESPONSES = "audit-demo/scenario-responses.csv"
GRADES = f"{RESPONSES} --reference reference --judge model_verdict"
CALLS = {
    f"suspects audit-demo/recorded-run --facts {FACTS} --top 3": lambda: auditor.suspects(
        "audit-demo/recorded-run", FACTS, top=3
    ),
    f"drift {CORRECTED} --repo {REPO} --to HEAD~3": lambda: auditor.drift(CORRECTED, REPO, to="HEAD~3"),
    f"fingerprint {FACTS}": lambda: auditor.fingerprint(FACTS),
    f"diff {FACTS} {CORRECTED}": lambda: auditor.diff(FACTS, CORRECTED),
    f"diff {FACTS} {CORRECTED} --exit-code": lambda: auditor.diff(FACTS, CORRECTED, exit_code=True),
    f"init {FACTS} --repo {REPO} --force": lambda: auditor.init(FACTS, REPO, force=True),
    "show audit-demo/recorded-run D13 --wrong": lambda: auditor.show("audit-demo/recorded-run", "D13", wrong=True),
    "rules list scenarios": lambda: auditor.list_rules("scenarios"),
    "rules test scenarios": lambda: auditor.check_rules("scenarios"),
    f"run {CORRECTED} --repo {REPO} --arm file --model baseline/constant --dry-run --show D03": lambda: auditor.run(
        CORRECTED, REPO, arms="file", models="baseline/constant", dry_run=True, show="D03"
    ),
    f"judge grade {RESPONSES} --out graded.csv": lambda: auditor.grade(RESPONSES, out="graded.csv"),
    f"judge raters {RESPONSES} --rater reference --rater model_verdict": lambda: auditor.raters(
        RESPONSES, ["reference", "model_verdict"]
    ),
    f"judge compare {RESPONSES}": lambda: auditor.compare(RESPONSES),
    f"judge estimate {GRADES} --positive refusal": lambda: auditor.estimate(
        RESPONSES, "reference", "model_verdict", "refusal"
    ),
}
RENAMED = {"rules list": "list_rules", "rules test": "check_rules"}
RENAMED |= {"generate temporal": "generate", "generate traps": "generate"}
# These set the tool up; they do no job on a user's data.
ONLY_TYPED = {"demo", "rules schema", "cache info", "cache clear"}


def commands(group, *words):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield from commands(command, *words, name) if isinstance(command, click.Group) else [(*words, name)]


def test_every_command_has_a_function():
    names = {" ".join(words): words for words in commands(main)}
    wanted = {RENAMED.get(name, words[-1]) for name, words in names.items() if name not in ONLY_TYPED}
    assert wanted <= set(dir(auditor))
    assert all(inspect.isfunction(getattr(auditor, name)) for name in wanted)


def our_classes(hint):
    if inspect.isclass(hint) and hint.__module__.startswith("auditor."):
        yield hint
    for part in typing.get_args(hint):
        yield from our_classes(part)


@pytest.mark.parametrize("name", auditor.__all__)
def test_every_type_in_a_signature_is_exported(name):
    thing = getattr(auditor, name)
    annotated = [thing] if inspect.isfunction(thing) or is_dataclass(thing) or hasattr(thing, "_fields") else []
    if inspect.isclass(thing) and issubclass(thing, auditor.Result):
        views = [getattr(each, "fget", None) or getattr(each, "func", None) for each in vars(thing).values()]
        annotated += filter(None, views)
    used = {kind for each in annotated for hint in typing.get_type_hints(each).values() for kind in our_classes(hint)}
    assert {kind for kind in used if getattr(auditor, kind.__name__, None) is not kind} == set()


@pytest.mark.parametrize("command", CALLS)
def test_a_function_gives_what_its_command_prints(command, audit, demo):
    result = CALLS[command]()
    assert json.loads(json.dumps(result)) == audit.json(*command.split(), exit_code=int(not result))
    assert str(result) == audit(*command.split(), exit_code=int(not result)).stdout.strip("\n")


def test_a_run_from_an_experiment_file_with_an_option_overridden(demo, tmp_path):
    (tmp_path / "ladder.yaml").write_text(
        f"dataset: {CORRECTED}\nrepo: {REPO}\narms: [none]\nmodels: [baseline/constant]\nout: run\n"
    )
    result = auditor.run("ladder.yaml", arms=["file"])
    assert result and (tmp_path / "run/trials.jsonl").is_file()
    assert [cell["arm"] for cell in auditor.rescore("run", CORRECTED)["cells"]] == ["file"]
    with pytest.raises(auditor.AuditError, match="did you mean 'arms'"):
        auditor.run("ladder.yaml", armz="file")


@pytest.mark.parametrize("kind", ["traps", "temporal"])
def test_a_generated_set_is_the_one_that_the_command_writes(kind, audit, demo, tmp_path):
    assert auditor.generate(kind, REPO, count=6, out="called.json")
    audit("generate", kind, "--repo", REPO, "--count", 6, "--out", "typed.json")
    assert (tmp_path / "called.json").read_text() == (tmp_path / "typed.json").read_text()


def test_a_page_from_a_result(demo, tmp_path):
    assert auditor.report(auditor.validate(FACTS, REPO), "page.html", title="Our labels")
    page = (tmp_path / "page.html").read_text()
    assert "Our labels" in page and "D03" in page


def test_a_run_inside_an_event_loop_as_in_a_notebook(demo):
    async def cell():
        return auditor.run(CORRECTED, REPO, arms="none", models="baseline/constant", out="run")

    assert asyncio.run(cell())


def test_a_sample_hides_the_grades(demo, tmp_path):
    assert auditor.sample(RESPONSES, count=5, out="sheet.csv", column="mine")
    header = (tmp_path / "sheet.csv").read_text(encoding="utf-8-sig").splitlines()[0].split(",")
    assert "mine" in header and "model_verdict" not in header
