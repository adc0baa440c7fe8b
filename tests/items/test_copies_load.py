"""The real `datasets` and Inspect AI load a corrected copy as they do its original, but for what was decided."""

import json
import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

import auditor
from tests.support.dialects import lines, save
from tests.support.items import load_any

ROWS = [
    {"question": f"Which shelf holds box {n}?", "choices": ["top", "low", "far"], "answer": n % 3} for n in range(4)
]
SUMS = [{"input": f"What is {n} + {n}?", "target": 2 * n} for n in range(1, 5)]
FEATURES = [
    {"name": "question", "dtype": "string"},
    {"name": "choices", "list": "string"},
    {"name": "answer", "dtype": "int64"},
]


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    return lambda path, *config: datasets.load_dataset(str(path), *config, cache_dir=str(tmp_path / "hf"))


def card(**head):
    return f"---\n{yaml.safe_dump(head)}---\n# Boxes\n\nnum_examples: 4\n"


def splits(*names):
    return [{"name": name, "num_bytes": 100, "num_examples": 4} for name in names]


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
    elif path.suffix == ".csv":
        save(path, "".join(",".join(map(str, row)) + "\n" for row in [rows[0], *(row.values() for row in rows)]))
    else:
        save(path, lines(rows) if path.suffix == ".jsonl" else json.dumps(rows))
    return path


def review(prefix, answer):
    return [{"id": f"{prefix}0", "decision": "drop"}, {"id": f"{prefix}2", "decision": answer}]


@pytest.mark.parametrize("name", ["test.jsonl", "data.csv", "test.parquet", "sums.json"])
def test_a_file_s_copy_is_alone_in_its_folder(load, tmp_path, name):
    auditor.correct(write(tmp_path / "a" / name, SUMS), decisions=review("", "7"), out=tmp_path / "b" / name)
    (before,), (after,) = load(tmp_path / "a").values(), load(tmp_path / "b").values()
    assert after.features == before.features
    assert after.to_list() == [SUMS[1], SUMS[2] | {"target": 7}, SUMS[3]]
    assert load_any(tmp_path / "b" / name).ancestors == [load_any(tmp_path / "a" / name).fingerprint]


def test_a_copy_that_is_named_for_a_split_loads_beside_its_original(load, tmp_path):
    auditor.correct(write(tmp_path / "a/raw.jsonl", SUMS), decisions=review("", "7"), out=tmp_path / "a/test.jsonl")
    assert load(tmp_path / "a")["test"]["target"][:] == [4, 7, 8]


def test_configs_keep_their_counts_and_every_other_file(load, tmp_path):
    source, copy, names = tmp_path / "a", tmp_path / "b", ("art", "law")
    for name in names:
        for split in ("test", "dev"):
            write(
                source / name / f"{split}-0.parquet",
                [row | {"question": name + split + row["question"]} for row in ROWS],
            )
    files = {name: [{"split": split, "path": f"{name}/{split}-*"} for split in ("test", "dev")] for name in names}
    head = card(
        configs=[{"config_name": name, "data_files": files[name]} for name in names],
        dataset_info=[{"config_name": name, "features": FEATURES, "splits": splits("test", "dev")} for name in names],
    )
    others = {
        "README.md": head,
        "LICENSE": "Free.",
        "img/a.png": "png",
        ".gitattributes": "*.png lfs",
        ".git/HEAD": "x",
    }
    for name, text in others.items():
        save(source / name, text)
    auditor.correct(source, decisions=review("art/test-0/", "A"), out=copy)
    before, after = load(source, "art"), load(copy, "art")
    rows = before["test"].to_list()
    assert after["test"].features == before["test"].features
    assert after["test"].to_list() == [rows[1], rows[2] | {"answer": 0}, rows[3]]
    assert (copy / "README.md").read_text() == head.replace("num_examples: 4", "num_examples: 3", 1)
    for name in ("LICENSE", "img/a.png", ".gitattributes", "art/dev-0.parquet", "law/test-0.parquet"):
        assert (copy / name).read_bytes() == (source / name).read_bytes()
    assert not (copy / ".git").exists()
    # The lineage travels with the folder.
    assert load_any(copy.rename(tmp_path / "c")).ancestors == [load_any(source).fingerprint]


@pytest.mark.parametrize(
    "file, split, head",
    [
        ("data/dev-00000-of-00001.jsonl", "dev", {}),
        ("my_dev.jsonl", "validation", {}),
        ("eval/train.jsonl", "test", {}),
        ("boxes.jsonl", "train", {"configs": [{"config_name": "default", "data_files": "*.jsonl"}]}),
        ("x/y/test.jsonl", "test", {"configs": [{"config_name": "default", "data_dir": "x"}]}),
    ],
)
def test_a_split_is_found_as_datasets_finds_it(load, tmp_path, file, split, head):
    write(tmp_path / "a" / file, ROWS)
    save(tmp_path / "a/README.md", card(dataset_info={"splits": splits(split)}, **head))
    auditor.correct(tmp_path / "a", decisions=review("", "A"), out=tmp_path / "b")
    assert load(tmp_path / "b").num_rows == {split: 3}


def test_an_older_count_is_kept_true_too(load, tmp_path):
    write(tmp_path / "a/test.jsonl", ROWS)
    save(tmp_path / "a/dataset_infos.json", json.dumps({"default": {"splits": {"test": splits("test")[0]}}}))
    auditor.correct(tmp_path / "a", decisions=review("", "A"), out=tmp_path / "b")
    assert load(tmp_path / "b").num_rows == {"test": 3}


@pytest.mark.parametrize("name, decision", [("test.jsonl", "Neutral"), ("test.csv", "1")])
def test_the_card_s_classes_stay_numbers(load, tmp_path, name, decision):
    names = ["entailment", "neutral", "contradiction"]
    write(tmp_path / "a" / name, [{"question": f"Box {n} is red.", "label": n % 3} for n in range(4)])
    label = {"name": "label", "dtype": {"class_label": {"names": {str(n): each for n, each in enumerate(names)}}}}
    save(tmp_path / "a/README.md", card(dataset_info={"features": [FEATURES[0], label]}))
    auditor.correct(tmp_path / "a", decisions=review("", decision), out=tmp_path / "b")
    after = load(tmp_path / "b")["test"]
    assert (after.features["label"].names, after["label"][:]) == (names, [1, 1, 0])
    assert [item.answer for item in load_any(tmp_path / "b").rows] == ["neutral", "neutral", "entailment"]
    with pytest.raises(auditor.AuditError, match="none of the labels"):
        auditor.correct(tmp_path / "a", decisions=review("", "7"))


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv"])
def test_inspect_finds_no_sample_without_a_target(tmp_path, name):
    from inspect_ai.dataset import csv_dataset, json_dataset

    source = write(tmp_path / name, [row | {"target": str(row["target"])} for row in SUMS])
    auditor.correct(source, decisions=review("", "7"), out=tmp_path / "out" / name)
    samples = (csv_dataset if name == "a.csv" else json_dataset)(str(tmp_path / "out" / name))
    assert [(each.input, each.target) for each in samples] == [
        (SUMS[row]["input"], target) for row, target in ((1, "4"), (2, "7"), (3, "8"))
    ]


def test_links_are_followed_only_within_the_dataset_and_the_hub_s_cache(tmp_path):
    snapshot = tmp_path / "hub/snapshots/abc"
    write(snapshot / "test.jsonl", ROWS)
    links = {
        "a.png": save(tmp_path / "hub/blobs/1", "png"),
        "b.png": snapshot / "a.png",
        "key": save(tmp_path / "k", "k"),
    }
    for name, target in links.items():
        (snapshot / name).symlink_to(os.path.relpath(target, snapshot))
    auditor.correct(snapshot, decisions=review("", "A"), out=tmp_path / "b")
    assert [(tmp_path / "b" / name).is_symlink() for name in links] == [False, False, True]
    assert [(tmp_path / "b" / name).read_text() for name in links] == ["png", "png", "k"]


def test_rows_that_stand_twice_are_named(tmp_path):
    for name in ("all.jsonl", "art.jsonl", "art.parquet"):
        write(tmp_path / "a" / name, ROWS)
    result = auditor.correct(tmp_path / "a", decisions=review("art/", "A"), out=tmp_path / "b")
    unread, repeated = result["findings"]
    assert ("art.parquet" in unread["message"], repeated["ids"]) == (True, ["all/0", "all/2"])


def test_a_file_that_loses_every_row_is_named(tmp_path):
    write(tmp_path / "a/dev.jsonl", ROWS[1:])
    write(tmp_path / "a/test.jsonl", ROWS[:1])
    result = auditor.correct(tmp_path / "a", decisions=[{"id": "test/0", "decision": "drop"}], out=tmp_path / "b")
    assert [(each["rule"], each["message"].split()[0]) for each in result["findings"]] == [("emptied-file", "test")]
