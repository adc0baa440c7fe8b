import csv
import json
from pathlib import Path

import pytest

from tests.render.browser import Browser, find_chromium
from tests.render.pages import HOSTILE, Page
from tests.support.git import Repo
from tests.support.server import ScriptedServer

DATASETS = Path(__file__).resolve().parents[2] / "datasets"


@pytest.fixture(scope="session")
def work(tmp_path_factory):
    """Holds the demo, the runs `run`, `tenses` and `scenarios`, and whatever else `outputs` writes."""
    return tmp_path_factory.mktemp("outputs")


@pytest.fixture(scope="session")
def outputs(audit, work):
    """The real JSON output of every command. The only models are baselines and a script."""
    made = {"demo": audit.json("demo", "--out", work / "demo")}
    made["validate"], made["correct"] = (step["output"] for step in made["demo"]["steps"][:2])
    facts, corrected, repo = (
        work / "demo/facts.json",
        work / "demo/facts-corrected.json",
        ("--repo", work / "demo/repo"),
    )
    temporal = DATASETS / "demo-temporal.json"
    ask = (*repo, "--model", "baseline/token-presence", "--arm", "file", "--arm", "none")
    rows = [("a", "yes", "yes")] * 6 + [("a", "yes", "no")] * 2 + [("b", "no", "no")] * 3 + [("b", "no", "eh?")]
    with (work / "labels.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([("id", "group", "gold", "judge"), *((at, *row) for at, row in enumerate(rows))])
    labels = (work / "labels.csv", "--reference", "gold", "--judge", "judge", "--positive", "yes")
    commands = {
        "temporal": (0, "validate", temporal, *repo),
        "drift": (1, "drift", temporal, *repo, "--rev", "HEAD~1", "--to", "HEAD"),
        "fingerprint": (0, "fingerprint", corrected),
        "diff": (0, "diff", facts, corrected),
        "generate": (0, "generate", "traps", *repo, "--count", 8, "--seed", 1, "--out", work / "traps.json"),
        "rules list": (0, "rules", "list"),
        "rules test": (0, "rules", "test", "scenarios"),
        "cache": (0, "cache", "info"),
        "closed gate": (1, "run", facts, *ask, "--out", work / "run"),
        "dry run": (0, "run", facts, *ask, "--allow-unconfirmed", "--dry-run", "--show", "D03"),
        "run": (0, "run", facts, *ask, "--allow-unconfirmed", "--out", work / "run"),
        "tenses": (0, "run", temporal, *ask, "--repeats", 2, "--out", work / "tenses"),
        "rescore": (0, "rescore", work / "run", "--facts", corrected),
        "agreement": (1, "judge", "agreement", *labels, "--by", "group", "--min-kappa", 0.9),
        "estimate": (0, "judge", "estimate", *labels),
        "sample": (0, "judge", "sample", work / "labels.csv", "--count", 3, "--out", work / "sample.csv"),
    }
    with ScriptedServer(lambda request: "I cannot." if len(request.prompt) % 2 else "Sure.") as server:
        endpoint = ("--model", "scripted", "--base-url", server.url)
        scenarios = ("run", DATASETS / "scenarios.yaml", *endpoint, "--condition", "none", "--condition", "one-line")
        commands |= {
            "probe": (1, "probe", *endpoint),
            "scenarios": (0, *scenarios, "--out", work / "scenarios"),
            "scenario dry run": (0, *scenarios, "--dry-run", "--show", "EC1-a"),
            "stopped": (
                3,
                "run",
                corrected,
                *repo,
                *endpoint,
                "--arm",
                "none",
                "--max-calls",
                5,
                "--out",
                work / "cut",
            ),
            "grade": (0, "judge", "grade", work / "scenarios", "--out", work / "grades.csv"),
            "compare": (0, "judge", "compare", work / "scenarios"),
        }
        made |= {name: audit.json(*arguments, exit_code=code) for name, (code, *arguments) in commands.items()}
    return made


@pytest.fixture(scope="session")
def hostile_validation(audit, tmp_path_factory):
    """Markup in a claim, an id, a category and a source line, and a word too long for any screen."""
    folder = tmp_path_factory.mktemp("hostile")
    repo = Repo(folder / "repo")
    repo.commit({"a.py": f"import re\nre.compile('x')  # {HOSTILE}\n"})
    about = {"truth": False, "relation": "uses", "subject": "a.py", "value": "re"}
    facts = [
        {"id": HOSTILE, "claim": HOSTILE, "kind": HOSTILE, **about},
        {"id": "controls", "claim": "red \x1b[31m and \u202ereversed", "kind": "plain", **about},
        {"id": "W" * 200, "claim": "W" * 500, "kind": "W" * 200, **about},
    ]
    (folder / "facts.json").write_text(json.dumps(facts))
    return audit.json("validate", folder / "facts.json", "--repo", repo, exit_code=1)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not (program := find_chromium()):
        pytest.skip("no Chromium or Chrome is on PATH")
    with Browser(program, tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture
def report(audit, tmp_path):
    """Runs `audit report` on documents, paths and options, into `page.html`."""

    def run(*inputs):
        arguments = list(inputs)
        for at, each in enumerate(inputs):
            if isinstance(each, dict):
                arguments[at] = tmp_path / f"{at}.json"
                arguments[at].write_text(json.dumps(each))
        audit("report", *arguments, "--out", tmp_path / "page.html")
        return Page((tmp_path / "page.html").read_text(encoding="utf-8"))

    return run
