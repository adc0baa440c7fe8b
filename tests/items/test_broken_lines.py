"""A line that holds no record is a finding on its row, and only `validate` goes on past it."""

import gzip
import json

import pytest

import auditor

ROWS = [{"id": n + 1, "question": f"Is {n} odd?", "A": "yes", "B": "no", "answer": "BA"[n % 2]} for n in range(6)]
ROWS[5]["answer"] = "C"
JSONL = [json.dumps(row) for row in ROWS]
CSV = [",".join(ROWS[0]), *(",".join(map(str, row.values())) for row in ROWS)]
DAMAGED = {
    "cut.jsonl": ([*JSONL[:2], JSONL[2][:20], *JSONL[3:]], 3),
    "list.jsonl": ([*JSONL[:2], "[1]", *JSONL[3:]], 3),
    "packed.jsonl.gz": ([*JSONL[:2], "{", *JSONL[3:]], 3),
    "comma.csv": ([*CSV[:3], CSV[3].replace("odd", "odd, then"), *CSV[4:]], 4),
}


def write(path, lines):
    data = "\n".join(lines).encode()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


@pytest.mark.parametrize("in_folder", [False, True])
@pytest.mark.parametrize("name", DAMAGED)
def test_the_other_rows_are_still_checked(tmp_path, name, in_folder):
    lines, line = DAMAGED[name]
    path = write(tmp_path / name, lines)
    found = {each.rule: each for each in auditor.validate(tmp_path if in_folder else path).findings}
    assert found.keys() == {"bad-row", "answer-not-in-choices"}
    assert found["bad-row"].message.startswith(f"{path}:{line}: ")
    assert list(found["answer-not-in-choices"].ids) == ["6"]


@pytest.mark.parametrize("name", DAMAGED)
def test_nothing_is_made_from_such_a_file(tmp_path, name):
    path, sheet = write(tmp_path / name, DAMAGED[name][0]), write(tmp_path / "sheet.csv", ["id,decision", "6,A"])
    with pytest.raises(auditor.AuditError, match=f"{name}:{DAMAGED[name][1]}: "):
        auditor.correct(path, decisions=sheet, out=tmp_path / f"new-{name}")
    assert not (tmp_path / f"new-{name}").exists()


def test_a_file_that_is_mostly_broken_is_refused(tmp_path):
    with pytest.raises(auditor.AuditError, match="4 bad lines"):
        auditor.validate(write(tmp_path / "a.jsonl", [*JSONL[:2], *(line[:20] for line in JSONL[2:])]))
