import json
import random

from rapidfuzz.distance import Levenshtein

import auditor
from auditor.quality.overlap import overlaps
from tests.support.dialects import lines, save
from tests.support.items import load_any

LONG = (
    "A baker sells 12 loaves on Monday and twice as many on Tuesday, and keeps 3 for herself. How many does she bake?"
)


def copies(own, other):
    return {each.ids[0]: each.details["against_id"] for each in overlaps(load_any(own), [load_any(other)])}


def test_exact_and_near_copies_from_the_command_line(audit, tmp_path):
    train = [
        {"question": "Which is a metal?", "choices": ["tin", "oak"], "answer": "A"},
        {"question": LONG, "choices": ["39", "36"], "answer": "A"},
        {"question": "Which of the following statements is true?", "choices": ["Cod swim", "Cod fly"], "answer": "A"},
    ]
    test = [
        {
            "question": "Which of the following statements is true?",
            "choices": ["Owls bark", "Owls hunt mice"],
            "answer": "B",
        },
        {"question": "which is a  METAL", "choices": ["oak", "tin"], "answer": "B"},
        {"question": LONG.replace("baker", "cook"), "choices": ["39", "36"], "answer": "A"},
    ]
    paths = [save(tmp_path / name, lines(rows)) for name, rows in (("test.jsonl", test), ("train.jsonl", train))]
    findings = audit.json("validate", paths[0], "--against", paths[1], exit_code=1)["findings"]
    assert [(each["rule"], each["severity"], each["ids"], each["witnesses"][0]["line"]) for each in findings] == [
        ("overlap", "error", ["1"], 1),
        ("overlap", "warning", ["2"], 2),
    ]


def test_what_looks_alike_and_is_another_item():
    def asked(question, answer, passage="Ada Lovelace was born in London in 1815."):
        return [{"question": question, "answer": answer, "passage": passage}]

    born = asked("When was the poet's daughter born?", "in 1815")
    assert copies(born, born) == {"0": "0"}
    assert copies(born, asked("Where was the poet's daughter born?", "London")) == {}
    assert (
        copies(born, asked("When was the poet's daughter born?", "in 1815", "Another child of 1815 is unknown.")) == {}
    )
    assert copies(asked("What is 2+3?", "x"), asked("What is 2-3?", "y")) == {}


def test_facts_overlap_too():
    facts = [{"id": key, "claim": "It uses re.", "truth": True, "subject": f"{key}.py"} for key in "ab"]
    assert copies(facts, facts[1:]) == {"b": "b"}


def test_the_index_finds_what_comparing_every_pair_finds():
    chance, words = random.Random(0), [f"w{number}" for number in range(60)]
    other = [chance.choices(words, k=chance.randint(20, 60)) for _ in range(150)]
    own = []
    for original in other:
        copy = list(original)
        for _ in range(chance.randint(0, 12)):
            at = chance.randrange(len(copy))
            copy[at : at + chance.randint(0, 1)] = chance.choices(words, k=chance.randint(0, 1))
        own.append(copy)
    expected = {
        str(row): str(place)
        for row, copy in enumerate(own)
        for place, original in enumerate(other)
        if Levenshtein.distance(copy, original) <= int(0.15 * len(copy))
    }
    assert 50 < len(expected) < 150
    assert (
        copies(*([{"question": " ".join(each), "answer": "x"} for each in side] for side in (own, other))) == expected
    )


def test_the_other_split_needs_no_keys():
    asked = [{"question": f"Which is {name}?", "choices": ["tin", "oak"]} for name in ("a metal", "a tree")]
    train = [{**row, "answer": key} for row, key in zip(asked, "AB", strict=True)]
    found = auditor.validate(train, against=asked[1:]).findings
    assert [(each.rule, list(each.ids)) for each in found] == [("overlap", ["1"])]


def test_a_worker_finds_the_same_copies(audit, tmp_path, monkeypatch):
    monkeypatch.setattr("auditor.workflows.validate._CHOICES_WORTH_A_WORKER", 0)
    rows = [{"question": LONG, "answer": "36"}, {"question": "What is the capital of Peru?", "answer": "Lima"}]
    near = [{"question": LONG.replace("baker", "cook"), "answer": "36"}]
    test, train, dev = (tmp_path / f"{name}.jsonl" for name in ("test", "train", "dev"))
    for path, records in ((test, rows), (train, rows[1:]), (dev, near)):
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    words = ("validate", test, "--against", train, "--against", dev, "--jobs")
    alone, shared = (audit.json(*words, jobs, exit_code=1)["findings"] for jobs in (1, 2))
    assert alone == shared and [each["rule"] for each in shared] == ["overlap", "overlap"]
