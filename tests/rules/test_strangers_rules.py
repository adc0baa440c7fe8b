"""A rule file from a stranger reads only what came with the dataset, and cannot run away."""

import json
import os
import subprocess
import sys

import pytest

from auditor.core import limits

ROWS = [{"id": "a", "text": "x" * 1000, "numbers": list(range(200))}]


def rule(assertion):
    return f"rules:\n  mine:\n    assert: {json.dumps(assertion)}\n"


@pytest.mark.parametrize("path", ["../secret.json", "link.json", ".env", "{outside}"])
def test_a_side_file_is_in_the_datasets_folder(audit, write, tmp_path, path):
    write("secret.json", {"key": "hunter2"})
    write("set/.env", "hunter2")
    write("set/rows.json", ROWS)
    (tmp_path / "set/link.json").symlink_to(tmp_path / "secret.json")
    path = json.dumps(path.format(outside=tmp_path / "secret.json"))
    for keys in (f"data: {{other: {path}}}\n{rule('other == 1')}", f"layout: {{join: {{other: {{file: {path}}}}}}}"):
        write("rules.yaml", f"version: 2\n{keys}")
        said = audit.error("validate", "set/rows.json", "--rules", "rules.yaml")
        assert "rules.yaml:2" in said and "--data other=PATH" in said and "hunter2" not in said


@pytest.mark.parametrize("keys", ["extends: [../other.yaml]", "subjects: /etc/hostname", "repos: {a: ..}"])
def test_no_other_key_reaches_outside(refusal, keys):
    assert "outside this file's folder" in refusal(ROWS, keys)


DOUBLED = "".join(f"cel.bind(a{at + 1}, a{at}.replace('x', a{at}), " for at in range(4)) + "size(a4) > 0))))"


@pytest.mark.parametrize(
    ("assertion", "problem"),
    [
        ("row.numbers.all(a, row.numbers.all(b, a + b >= 0))", "loops more than the limit of 10,000"),
        ("calc('9**9**9') > 0", "past the limit of 100,000 bits"),
        (f"cel.bind(a0, row.text, {DOUBLED})", "more memory than the limit"),
        ("fits_schema(row.text + '!', {'pattern': '^(x+)+$'})", "past the limit of 0.5 s"),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps the limit on memory")
def test_a_runaway_is_refused(refusal, monkeypatch, assertion, problem):
    monkeypatch.setattr(limits, "RULE_BYTES", 128 * limits.MIB)
    monkeypatch.setattr(limits, "RULE_SECONDS", 0.5 if "0.5" in problem else 5)
    for rules, line in ((rule(assertion), 4), (f"layout:\n  fields:\n    id: {json.dumps(assertion)}", 4)):
        said = refusal(ROWS, rules)
        assert f"rules.yaml:{line}" in said and problem in said


def test_a_long_conversation_and_a_side_file_are_within_the_limits(findings, write):
    write("shop.json", {str(number): {"price": number} for number in range(50_000)})
    talk = {"turns": [{"id": at} for at in range(5000)], "qa": [{"cites": [4999, 4998 + at]} for at in range(3)]}
    rules = """layout: {rows: row.qa}
data: {shop: shop.json}
rules:
  cited: {each: row.cites, assert: "parent.turns.exists(turn, turn.id == it) && shop[string(it)].price == it"}
  listed: {assert: "row.cites[1] in parent.turns.filter(turn, turn.id > 999).map(turn, turn.id)"}
"""
    assert findings([talk], rules) == [("cited", "2"), ("listed", "2")]


def test_a_package_adds_a_function_and_a_pack(write, tmp_path):
    write("site/recipes/__init__.py", "def grams(text):\n    return int(text.removesuffix('g'))\n")
    write(
        "site/recipes/recipes.yaml", f"version: 2\nlayout: {{when: has(row.flour)}}\n{rule('grams(row.flour) < 900')}"
    )
    write("site/recipes-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: recipes\nVersion: 1\n")
    points = "[auditor.functions]\ngrams = recipes:grams\n[auditor.packs]\nrecipes = recipes\n"
    write("site/recipes-1.dist-info/entry_points.txt", points)
    write("cakes.json", [{"flour": "200g"}, {"flour": "2000g"}])
    path = os.pathsep.join(filter(None, [str(tmp_path / "site"), os.environ.get("PYTHONPATH")]))
    words = [sys.executable, "-m", "auditor", "validate", "cakes.json", "--format", "json"]
    done = subprocess.run(words, capture_output=True, env={**os.environ, "PYTHONPATH": path}, check=False)
    assert [(each["rule"], each["ids"]) for each in json.loads(done.stdout)["findings"]] == [("mine", ["1"])]
