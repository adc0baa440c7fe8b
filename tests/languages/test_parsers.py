"""Real projects against their language's own parser. AUDIT_LANGUAGE_REPOS lists checkouts, as PATH does folders."""

import json
import os
from pathlib import Path

import pytest

from tests.languages.oracle import compare, disputes

REPOS = [Path(each) for each in os.environ.get("AUDIT_LANGUAGE_REPOS", "").split(os.pathsep) if each]

pytestmark = [
    pytest.mark.skipif(not REPOS, reason="AUDIT_LANGUAGE_REPOS is not set"),
    pytest.mark.parametrize("checkout", REPOS or [None], ids=str),
]


def test_no_verdict_is_wrong_and_nearly_all_definitions_and_imports_are_settled(checkout):
    tally, others = compare(checkout)
    assert [each for each in others if each[0] == "wrong"] == []
    assert sum(counts.total() for counts in tally.values()) >= 2000
    assert all(tally[relation]["right"] >= 0.98 * tally[relation].total() for relation in ("defines", "imports"))


@pytest.mark.parametrize(("kind", "count"), [("temporal", 60), ("traps", 100)])
def test_generated_sets_validate_and_are_not_disputed(audit, checkout, tmp_path, kind, count):
    out = tmp_path / "set.json"
    audit("generate", kind, "--repo", checkout, "--count", count, "--seed", 1, "--out", out)
    assert [
        each for each in audit.json("validate", out, "--repo", checkout)["findings"] if each["rule"] != "thin-category"
    ] == []
    assert disputes(checkout, json.loads(out.read_text())["facts"]) == []
