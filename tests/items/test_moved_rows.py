"""A dropped row is taken out, and each row that had only a position is still told from the others."""

import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import auditor
from auditor.datasets import id_map, lineage
from tests.support.dialects import lines, save
from tests.support.items import load_any

SAMPLES = Path(__file__).parent.parent / "samples"
TOPICS = ["the tides", "a violin's strings", "Peru", "long division", "how bees dance", "granite"]
ROWS = [{"question": f"What about {topic}?", "answer": str(10 + n)} for n, topic in enumerate(TOPICS)]


def drop(*ids):
    return [{"id": key, "decision": "drop"} for key in ids]


def changed(old, new):
    result = auditor.diff(old, new)
    return {
        name: [each["id"] for each in result[name]]
        for name in ("added", "removed", "relabelled", "reworded")
        if result[name]
    }


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sets(st.integers(0, 23), max_size=5), max_size=4))
def test_a_chain_of_maps_follows_each_row(rounds):
    def ids(rows):
        return [f"{file}/{[each for each in rows if each[0] == file].index((file, n))}" for file, n in rows]

    rows = first = [(file, n) for file in ("a", "b1") for n in range(12)]
    steps = []
    for dropped in rounds:
        dropped = {row for row in dropped if row < len(rows)}
        kept = [each for row, each in enumerate(rows) if row not in dropped]
        steps.append({"corrected_from": str(len(steps)), **id_map.stored(ids(rows), dropped, ids(kept))})
        rows = kept
    moved, today = lineage.ids_since({"lineage": steps}), dict(zip(rows, ids(rows), strict=True))
    assert list(map(moved.today, ids(first))) == list(map(today.get, first))


def test_diff_follows_a_chain_of_corrections(tmp_path):
    first, second, third = save(tmp_path / "a.jsonl", lines(ROWS)), tmp_path / "b.jsonl", tmp_path / "c.jsonl"
    auditor.correct(first, out=second, decisions=[*drop(1), {"id": 2, "field": "question", "decision": "Why?"}])
    auditor.correct(second, out=third, decisions=[*drop(2), {"id": 4, "decision": "7"}])
    assert changed(first, third) == {"removed": ["1", "3"], "relabelled": ["3"], "reworded": ["1"]}
    assert changed(third, first) == {"added": ["1", "3"], "relabelled": ["5"], "reworded": ["2"]}
    assert lineage.ids_since(load_any(third).meta, load_any(second).fingerprint).dropped == {"2"}
    # An edit by hand leaves the lineage out of date.
    third.write_text("".join(reversed(third.read_text().splitlines(keepends=True))))
    assert changed(first, third)["relabelled"] == ["0"]


@pytest.mark.parametrize(
    "rows, expected",
    [
        (ROWS[1:], {"removed": ["0"]}),
        (ROWS[::-1], {}),
        ([{"question": "New?", "answer": "1"}, *ROWS], {"added": ["0"]}),
        ([ROWS[1] | {"answer": "3"}, *ROWS[2:]], {"removed": ["0"], "relabelled": ["0"]}),
        ([ROWS[1] | {"question": "What about a viola's strings?"}, *ROWS[2:]], {"removed": ["0"], "reworded": ["0"]}),
        ([*ROWS[1:3], ROWS[3] | {"question": "Why?"}, *ROWS[4:]], {"removed": ["0"], "reworded": ["2"]}),
    ],
)
def test_diff_needs_no_lineage(rows, expected):
    assert changed(ROWS, rows) == expected


@pytest.mark.parametrize("name", ["a.json", "a.yaml"])
def test_a_nested_question_is_taken_out(tmp_path, name):
    def text(*groups):
        document = [{"context": f"Passage {n}.", "qas": group} for n, group in enumerate(groups)]
        return json.dumps(document, indent=2) if name == "a.json" else "# Kept.\n" + yaml.safe_dump(document)

    source = save(tmp_path / name, text(ROWS[:3], ROWS[3:4], ROWS[4:]))
    auditor.correct(source, out=tmp_path / "out" / name, decisions=[*drop(0, 2, 3), {"id": 5, "decision": "7"}])
    wanted = text(ROWS[1:2], [], [ROWS[4], ROWS[5] | {"answer": "7"}])
    assert (tmp_path / "out" / name).read_text() == wanted


def test_every_row_cannot_be_dropped(tmp_path):
    with pytest.raises(auditor.AuditError, match="every row would be dropped"):
        auditor.correct(save(tmp_path / "a.jsonl", lines(ROWS[:1])), out=tmp_path / "b.jsonl", decisions=drop(0))
    assert not (tmp_path / "b.jsonl").exists()


def test_stored_copies_of_both_formats_open():
    old, new = (load_any(SAMPLES / f"reviewed-{version}.jsonl") for version in (1, 2))
    assert [item.answer for item in old.rows] == [None, "B", "B"]
    assert [item.answer for item in new.rows] == ["B", "B"]
    assert list(map(lineage.ids_since(old.meta).today, "012")) == ["0", "1", "2"]
    assert list(map(lineage.ids_since(new.meta, new.ancestors[0]).today, "012")) == [None, "0", "1"]


def test_a_folder_s_lineage_is_still_found_beside_it(tmp_path):
    folder = save(tmp_path / "a", {"test.jsonl": (SAMPLES / "reviewed-1.jsonl").read_text()})
    save(tmp_path / "a.lineage.json", (SAMPLES / "reviewed-1.jsonl.lineage.json").read_text())
    auditor.correct(folder, out=tmp_path / "b", decisions=drop(0))
    copy = load_any(tmp_path / "b")
    assert (copy.ancestors[0], [item.answer for item in copy.rows]) == ("898159da000b0349", ["B", "B"])
