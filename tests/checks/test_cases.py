"""Small sources with known answers, put to both readers."""

import tomllib
from pathlib import Path

import pytest
import yaml

from auditor.engine.engine import Engine
from auditor.engine.setting import Place, Setting
from auditor.rules.plan import Check
from tests.support.facts import fact, observe

SCOPING = yaml.safe_load((Path(__file__).parent / "scoping.yaml").read_text(encoding="utf-8"))


def test_the_contracts_cases_hold(shared, repo):
    cases = tomllib.loads((shared / "cases/claims.toml").read_text(encoding="utf-8"))["case"]
    repo.commit({f"case{number}.py": case["source"] for number, case in enumerate(cases)})
    subjects = ["::".join(filter(None, [f"case{number}.py", case.get("symbol")])) for number, case in enumerate(cases)]
    seen = observe(repo, *(fact(case["relation"], at, case["value"]) for case, at in zip(cases, subjects, strict=True)))
    names = [case["name"] for case in cases]
    assert dict(zip(names, (each["observed"] for each in seen), strict=True)) == {c["name"]: c["expect"] for c in cases}
    assert all(each["witnesses"] for each in seen if each["observed"] in ("true", "ambiguous"))


@pytest.mark.parametrize("exact", [False, True], ids=["outline", "libcst"])
@pytest.mark.parametrize("name", SCOPING)
def test_scoping_rules(name, exact, tmp_path):
    (tmp_path / "app/pkg").mkdir(parents=True)
    (tmp_path / "app/pkg/mod.py").write_text(SCOPING[name]["source"], encoding="utf-8")
    seen = []
    with Engine(Setting(exact=exact)) as engine:
        for relation, value, _, *symbol in SCOPING[name]["facts"]:
            check = Check(relation, value, "::".join(["app/pkg/mod.py", *symbol]))
            seen.append([relation, value, engine.observe(Place(tmp_path, None), check).outcome, *symbol])
    assert seen == SCOPING[name]["facts"]


RIGHT_LABELS = Path(__file__).parents[3] / "shared/cases/right-labels.toml"
CASES = tomllib.loads(RIGHT_LABELS.read_text(encoding="utf-8"))["case"] if RIGHT_LABELS.is_file() else []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_right_label_is_never_called_wrong(case, repo):
    repo.commit(case["files"])
    (seen,) = observe(repo, {"claim": case["name"], "truth": True, **case["fact"]})
    assert seen["observed"] in case["expect"], seen
