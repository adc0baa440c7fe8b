import hashlib
import json
import unicodedata

import polars as pl
import pytest

from auditor.core.errors import AuditError
from auditor.datasets.dataset import load_dataset
from tests.support.dialects import FACTS, lines, save, spelt, table


def prints(records):
    dataset = load_dataset(records)
    return {"whole": dataset.fingerprint, "label": dataset.label_fingerprint, "claim": dataset.claim_fingerprint}


def test_the_fingerprint_is_the_published_scheme(audit, tmp_path):
    document = {"_meta": {"name": "é"}, "facts": FACTS}
    digest = hashlib.sha256(json.dumps(document, sort_keys=True, ensure_ascii=False).encode()).hexdigest()
    assert digest[:16] in audit("fingerprint", save(tmp_path / "a.json", json.dumps(document))).stdout


def test_a_published_dataset_has_its_published_fingerprint(audit, shared):
    assert load_dataset(shared / "data/memory-claims/facts.json", required=("id",)).fingerprint == "820bbbf60a0fc930"


@pytest.mark.parametrize(
    "change, moved",
    [
        ({"truth": False}, {"whole", "label"}),
        ({"truth": None}, {"whole", "label"}),
        ({"truth": "YES"}, {"whole"}),
        ({"claim": "other words"}, {"whole", "claim"}),
        ({"claim": unicodedata.normalize("NFD", FACTS[0]["claim"])}, {"whole"}),
        ({"tense": "past"}, {"whole", "claim"}),
        ({"tense": "Now", "kind": "real", "note": "x"}, {"whole"}),
        ({"id": "7"}, {"whole", "label", "claim"}),
    ],
)
def test_what_moves_each_fingerprint(change, moved):
    before, after = prints(FACTS), prints([{**FACTS[0], **change}, *FACTS[1:]])
    assert {name for name in before if before[name] != after[name]} == moved


def test_row_order_moves_only_the_whole_fingerprint():
    before, after = prints(FACTS), prints(FACTS[::-1])
    assert [name for name in before if before[name] != after[name]] == ["whole"]


def test_a_data_frame_is_its_records():
    assert prints(pl.DataFrame(FACTS)) == prints(FACTS)


def test_records_that_hold_themselves_are_refused():
    record = dict(FACTS[0])
    record["self"] = record
    with pytest.raises(AuditError, match="nested deeper"):
        load_dataset([record])


def test_diff_across_formats(audit, tmp_path):
    old = save(tmp_path / "old.csv", table(spelt(FACTS[:4])))
    changed = [{**FACTS[1], "truth": True}, {**FACTS[2], "value": "tsv"}, *FACTS[3:5]]
    new = save(tmp_path / "new.jsonl", lines(changed))
    assert audit("diff", old, new, "--exit-code", exit_code=1).stdout.splitlines()[:4] == [
        "added      F5  b.py uses re",
        f"removed    007  {FACTS[0]['claim']}",
        f"relabelled 1.10  false -> true  {FACTS[1]['claim']}",
        "reworded   F3  value: 'csv' -> 'tsv'",
    ]
    assert audit.json("diff", old, save(tmp_path / "same.jsonl", lines(FACTS[3::-1])), "--exit-code")["same"]
    assert "more than once: 007" in audit.error("diff", old, save(tmp_path / "twice.jsonl", lines(FACTS[:1] * 2)))
