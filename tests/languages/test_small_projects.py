"""Small projects with known answers. A fact is `subject relation value`, listed under its outcome or its reason."""

from pathlib import Path

import pytest
import yaml

from auditor.core.observations import OUTCOMES
from auditor.engine.engine import Engine
from auditor.engine.setting import Place, Setting
from auditor.rules.plan import Check

CASES = {
    f"{path.stem}: {name}": case
    for path in sorted((Path(__file__).parent / "cases").glob("*.yaml"))
    for name, case in yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader).items()
}


@pytest.mark.parametrize("name", CASES)
def test_case(name, tmp_path):
    expected = dict(CASES[name])
    for path, text in expected.pop("files").items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    wrong = []
    with Engine(Setting()) as engine:
        for wanted, facts in expected.items():
            for fact in facts.splitlines():
                subject, relation, value = fact.split(" ", 2)
                seen = engine.observe(Place(tmp_path, None), Check(relation, value, subject))
                if wanted != (seen.outcome if wanted in OUTCOMES else seen.reason):
                    wrong.append(f"{fact}: {seen.outcome} ({seen.reason}), not {wanted}")
                assert seen.witnesses or seen.outcome != "true"
    assert not wrong, "\n".join(wrong)
