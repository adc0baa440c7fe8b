import json
from pathlib import Path

import pytest

SAMPLE = (Path(__file__).parents[1] / "samples/experiment-1.yaml").read_text()
FLAGS = (
    "--arm none --arm file --model first --model second --pin-provider first=alpha --temperature none "
    '--max-tokens 64 --extra-body {"top_p":0.5} --repeats 2'
)


@pytest.fixture
def experiment(lab, tmp_path):
    lab.arguments()
    (tmp_path / "repo").symlink_to(lab.subject.path)

    def write(text):
        (tmp_path / "experiment.yaml").write_text(text)
        return tmp_path / "experiment.yaml"

    return write


def test_a_file_says_the_same_as_flags(lab, server, experiment):
    first = lab.audit.json("run", experiment(f"{SAMPLE}base-url: {server.url}\n"))
    assert first["run"]["calls"] == 48
    assert first["run"]["cost"] == pytest.approx(24 * (100 * 1.1 + 7 * 2.4) / 1e6)
    assert lab.run(*FLAGS.split(), "--base-url", server.url)["run"]["reused"] == 48


def test_flags_replace_the_file_s_values(lab, server, experiment):
    more = ("--base-url", server.url, "--arm", "graph", "--repeats", "1", "--dry-run")
    plan = lab.audit.json("run", experiment(SAMPLE), *more)
    assert (plan["arms"], plan["estimate"]["calls"]) == (["graph"], 12)


def test_rule_files_and_templates_lie_beside_the_file(lab, experiment, tmp_path):
    (tmp_path / "mine.yaml").write_text("version: 1\nextends: [code-facts]\n")
    (tmp_path / "ask.j2").write_text("Q: {{ claim }}")
    text = "dataset: facts.json\nrepo: repo\narm: none\nmodel: baseline/constant\ndry_run: true\n"
    plan = lab.audit.json("run", experiment(text + "rules: [mine.yaml, memory-claims]\ntemplate: ask.j2\n"))
    assert plan["prompts"][0]["messages"][0]["content"] == "Q: app/store.py uses json"


def test_a_yaml_dataset_is_no_experiment(lab, experiment):
    dataset = experiment(json.dumps({"dataset": "mine", "facts": lab.facts}))
    flags = ("--repo", lab.subject, "--arm", "none", "--model", "baseline/constant", "--dry-run")
    assert lab.audit.json("run", dataset, *flags)["dataset"]["count"] == 6


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("concurency: 2", "did you mean 'concurrency'"),
        ("concurrency: 0", "concurrency: 0 is not in the range"),
        ("concurrency: [1]", "not a list"),
        ("arm: graph", "repeats an earlier key"),
        ("allow_unconfirmed: maybe", "not a valid boolean"),
        ("api_key_env: HOME", "pass --api-key-env yourself"),
        ("version: 2", "reads version 1 only"),
    ],
)
def test_mistakes_name_their_line(lab, experiment, line, message):
    said = lab.audit.error("run", experiment(SAMPLE + line))
    assert "experiment.yaml:15: " in said
    assert message in said


def test_the_dataset_is_required(lab, experiment):
    assert "needs the key 'dataset'" in lab.audit.error("run", experiment("arms: [none]\n"))
