"""The readers of citations, gold locations, test ids and diffs: examples, seeded fuzzing and limits."""

import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.core import limits
from auditor.grounding.citations import find_citations
from auditor.grounding.gold import gold_locations, is_empty, looks_like_locations, with_texts_replaced
from auditor.grounding.runner_ids import read_test_ids
from auditor.grounding.solution_leaks import Fix
from tests.test_limits import refusal, run, sparse

PIECES = [
    *"`[]()<>{}#*_-\\/:.,'\" \t\n\r\0é\u2028",
    *("```", "\n\n", "> ", "- ", "](", "]: ", "::", "<!--", "-->", "https://", "%20", "..", "!["),
    *("a.py", "src/b.ts", "Cart", "test_a", "line ", "lines 1-2", " in ", "L7", "9" * 30, "²"),
    *("@@ -1 +1,2 @@\n", "+++ b/", "\n+", "\n-"),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
CELLS = st.recursive(
    TEXTS | st.none() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS | st.just("path"), inner, max_size=3),
    max_leaves=6,
)


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("Edit src/a.py.", ["src/a.py"]),
        ("**src/__init__.py**, then (lib/b.rs:12).", ["src/__init__.py", "lib/b.rs"]),
        ("`pytest tests/test_a.py -k x`", ["tests/test_a.py"]),
        ("`Cart#total`, `Vec::new()`, `save(path)`, `@cached`", ["Cart#total", "Vec::new()", "save", "cached"]),
        ("| a | `b.go` |\n|---|---|\n", ["b.go"]),
        (
            "[`a.py`](src/a.py) ![x](img/a%20b.png) [web](https://example.invalid/a.py) [top](#top)",
            ["a.py", "src/a.py", "img/a%20b.png"],
        ),
        ("[guide]\n\n[guide]: docs/guide.md", ["docs/guide.md"]),
        ("```py\nopen('data.json')\nx = a/b\nrun('tools/x.sh')\n```", ["tools/x.sh"]),
        ("and/or, I/O, 1/2, e.g. `<name>/a.py`, `$HOME/a.py`, `~/a.py`, `C:\\a\\b.py` <!-- src/a.py -->", []),
    ],
)
def test_what_a_text_cites(text, cited):
    assert [each.text for each in find_citations(text)] == cited


@settings(max_examples=600)
@given(TEXTS)
def test_a_path_is_where_its_citation_says(text):
    for each in find_citations(text):
        assert 0 <= each.start < each.end <= len(text)
        assert not each.path or text[each.start :].startswith(each.text)
        assert not each.lines or each.lines[0] <= each.lines[1]


@settings(max_examples=200)
@given(CELLS)
def test_any_cell_can_be_read_as_gold(cell):
    for written in (cell, repr(cell)):
        found = list(gold_locations(written))
        assert all(each.written[each.citation.start :].startswith(each.citation.text) for each in found if each.written)
        assert not (is_empty(written) and (found or looks_like_locations(written)))
        assert repr(with_texts_replaced(written, {})) == repr(written)


@settings(max_examples=200)
@given(st.lists(TEXTS, max_size=3))
def test_any_text_can_be_read_as_an_id_or_a_diff(texts):
    assert [each.text for each in read_test_ids(texts)] == texts
    patch = "".join(texts)
    assert Fix(patch, 1).quotation_in("") is None


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_the_limits_hold_under_a_memory_cap(repo, tmp_path):
    assert "limit of 2 MiB" in refusal("validate", sparse(tmp_path / "AGENTS.md", 2000 * limits.MIB))
    commit = repo.commit({"a.py": ""})
    row = {"instance_id": "a", "base_commit": commit, "patch": "@@ -1 +1,9999999 @@\n" + "+a\n" * (3 * limits.MIB)}
    row |= {"problem_statement": "a", "answer": "[" * (limits.DOCUMENT_BYTES + 1)}
    (tmp_path / "rows.json").write_text(json.dumps([row]))
    for pack, limit in (("swe-bench", 8), ("code-references", 2)):
        done = run("validate", tmp_path / "rows.json", "--repo", repo.path, "--rules", pack, "--jobs", 1)
        assert done.returncode == 0, done.stderr
        assert f"over the limit of {limit} MiB" in done.stdout
