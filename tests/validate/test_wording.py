"""Verbs with a tool, amounts, manifests and modifiers, in each language."""

import random
from pathlib import Path

import pytest
import yaml
from packaging.specifiers import SpecifierSet

import auditor
from auditor.languages.manifests.versions import ranges_of
from auditor.relations.arithmetic import evaluate
from tests.support.facts import numbered

PROJECTS = yaml.safe_load(Path(__file__).with_name("wording.yaml").read_text("utf-8"))


def validate(folder, project, labels):
    for name, text in PROJECTS[project]["files"].items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return auditor.validate(numbered([{"claim": claim, "truth": truth} for claim, truth in labels]), folder)["facts"]


@pytest.mark.parametrize("project", PROJECTS)
def test_right_labels_are_confirmed_and_the_rest_is_left_open(project, tmp_path):
    expected = {claim: kind for kind in ("true", "false", "open") for claim in PROJECTS[project][kind]}
    facts = validate(tmp_path, project, [(claim, kind != "false") for claim, kind in expected.items()])
    told = {each["claim"]: each["observed"] if each["status"] != "unverifiable" else "open" for each in facts}
    assert {claim: kind for claim, kind in told.items() if kind != expected[claim]} == {}


def test_a_label_is_overruled_by_a_line_and_never_by_a_verb(tmp_path):
    statuses = {
        ("`TTL` is 7 minutes.", True): "mislabeled",
        ("Python 3.9+", True): "mislabeled",
        ("The project has a `redis` extra.", True): "mislabeled",
        ("`pack` compresses payloads with zlib.", False): "unsupported",
        ("`pack` stores jobs in Redis.", True): "unsupported",
        # Its developers may need the later one.
        ("Requires Python 3.12", True): "unsupported",
    }
    assert [each["status"] for each in validate(tmp_path, "python", statuses)] == list(statuses.values())


def test_a_condition_is_not_checked_but_its_branch_is_shown(tmp_path):
    (fact,) = validate(tmp_path, "python", [("`pack` raises `ValueError` when the data is empty.", True)])
    assert [each["text"].strip() for each in fact["witnesses"]] == ['raise ValueError("empty")', "if not data:"]
    assert fact["clauses"][-1] == {"words": "when the data is empty", "observed": None}


def test_ranges_hold_the_versions_that_pip_would_take():
    draw = random.Random(0)

    def version(length):
        return tuple(draw.randrange(4) for _ in range(length))

    def spelt(parts):
        return ".".join(map(str, parts))

    for _ in range(500):
        written = f"{draw.choice(['>=', '~=', '=='])}{spelt(version(3))}"
        written += f",{draw.choice(['<', '<='])}{spelt(version(3))}" * draw.randrange(2)
        tried = version(3)
        assert ranges_of(written)[0].reaches(tried) == (spelt(tried) in SpecifierSet(written)), (written, tried)


def test_arithmetic_is_pythons_and_ends_quickly():
    draw = random.Random(0)
    for _ in range(300):
        text = "".join(f"{draw.randrange(1, 9)} {draw.choice(['+', '-', '*'])} " for _ in range(4)) + "(2 << 3)"
        assert evaluate(text, "python", lambda _: None).number == eval(text)
    for text in ("9 ** 9 ** 9", "1 << 10 ** 9", "1 / 0", "7 / 2", "f(1)", "(" * 99, "True + 1"):
        assert evaluate(text, "python", lambda _: None) is None
