import json

import pytest

RENT = {
    "name": "rent",
    "parameters": {
        "type": "dict",
        "properties": {"station": {"type": "string"}, "hours": {"type": "integer"}},
        "required": ["station"],
    },
}


@pytest.fixture
def write(tmp_path):
    """Writes records as JSON Lines, or any other value as JSON."""

    def write(name, value):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = value if isinstance(value, list) else [value]
        path.write_text(value if isinstance(value, str) else "".join(json.dumps(each) + "\n" for each in lines))
        return path

    return write


@pytest.fixture
def bfcl(write):
    """Four questions. The gold of simple_1 has a parameter that its function lacks."""
    ids = [f"simple_{number}" for number in range(4)]
    gold = [{"station": [key], "hour" if key == "simple_1" else "hours": [2]} for key in ids]
    write(
        "data/possible_answer/simple.json",
        [{"id": key, "ground_truth": [{"rent": each}]} for key, each in zip(ids, gold, strict=True)],
    )
    rows = [{"id": key, "question": [[{"role": "user", "content": f"At {key}."}]], "function": [RENT]} for key in ids]
    return write("data/simple.json", rows)


@pytest.fixture
def beir(write):
    """The query q2 cites a document that the corpus lacks."""
    write("beir/corpus.jsonl", [{"_id": key, "title": "", "text": "Text."} for key in ("07", "8")])
    write("beir/qrels/test.tsv", "query-id\tcorpus-id\tscore\nq1\t07\t1\nq2\t8\t1\nq2\t7\t1\n")
    write("beir/qrels/dev.tsv", "query-id\tcorpus-id\tscore\nq3\t8\t2\n")
    return write("beir/queries.jsonl", [{"_id": f"q{number}", "text": f"Which {number}?"} for number in (1, 2, 3, 4)])


@pytest.fixture
def found(audit):
    """Each finding's rule, severity and ids."""

    def found(*arguments, exit_code=1):
        findings = audit.json("validate", *arguments, exit_code=exit_code)["findings"]
        return [(each["rule"], each["severity"], *each["ids"]) for each in findings]

    return found
