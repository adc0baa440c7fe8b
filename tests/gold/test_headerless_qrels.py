import pytest

from auditor.datasets.reader import read_table

FORMS = {"test.tsv": "{}\t{}\t1", "dev.tsv": "{}\t0\t{}\t1", "trec.txt": "{} Q0  {} 1", "plain.csv": "{},{},1"}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("whole", [False, True])
def test_qrels_with_no_header_lose_no_line(audit, tmp_path, name, whole):
    (tmp_path / "corpus.jsonl").write_text('{"_id": "7", "text": "Nails."}\n')
    (tmp_path / "queries.jsonl").write_text('{"_id": "q1", "text": "What?"}\n{"_id": "q2", "text": "Why?"}\n')
    (tmp_path / "qrels").mkdir()
    (qrels := tmp_path / "qrels" / name).write_text(
        f"{FORMS[name].format('q1', 8)}\r\n\r\n{FORMS[name].format('q2', 7)}"
    )
    (finding,) = audit.json("validate", tmp_path if whole else qrels, exit_code=1)["findings"]
    assert finding["rule"] == "unknown-id" and "'8'" in finding["message"]


def test_dropping_a_judgment_keeps_the_other_lines(tmp_path):
    (path := tmp_path / "qrels.txt").write_bytes(b"q1 0 7 1\r\n\r\nq2 0 8 1\r\nq3  0 9 0\r\n")
    assert read_table(path).rewrite({}, dropped=[1]) == b"q1 0 7 1\r\n\r\nq3  0 9 0\r\n"
