import json

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in the current folder: a text as it is, and anything else as JSON."""
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")

    return save


@pytest.fixture
def findings(audit, write):
    """The rule and ids of each finding that a rule file of version 2 makes on some records."""

    def validate(records, rules, *more, exit_code=1):
        write("rows.json", records)
        write("rules.yaml", f"version: 2\n{rules}")
        result = audit.json("validate", "rows.json", "--rules", "rules.yaml", *more, exit_code=exit_code)
        return [(each["rule"], *each["ids"]) for each in result["findings"]]

    return validate


@pytest.fixture
def refusal(audit, write):
    def validate(records, rules, *more):
        write("rows.json", records)
        write("rules.yaml", f"version: 2\n{rules}")
        return audit.error("validate", "rows.json", "--rules", "rules.yaml", *more)

    return validate
