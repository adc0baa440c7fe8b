import copy
import json
from contextlib import suppress

import pytest

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.datasets.dataset import load_dataset
from auditor.reporting.lookup import report_of
from auditor.reporting.markdown import markdown_of
from auditor.reporting.scores_csv import rescore_csv
from auditor.runs.importers import source
from auditor.workflows.rescore import score_runs
from tests.scoring import logs

# A table cut at the end of a row, and YAML cut almost anywhere, are still whole files.
CHECKED_FOR_WHOLENESS = [
    *(logs.inspect_json, logs.inspect_eval, logs.inspect_deflated, logs.promptfoo_json, logs.promptfoo_lines),
    *(logs.promptfoo_csv, logs.lm_eval, logs.progress, logs.table_lines),
]


@pytest.mark.parametrize("write", CHECKED_FOR_WHOLENESS)
def test_a_truncated_log_is_named(refusal, tmp_path, write):
    log = write(tmp_path)
    log.write_bytes(log.read_bytes()[:-20])
    message = refusal(log)
    assert log.name in message
    assert "corrupt" in message


@pytest.mark.parametrize("write", [logs.inspect_eval, logs.inspect_deflated])
def test_no_damaged_byte_of_an_archive_changes_a_score(new, tmp_path, write):
    log, facts, refused = write(tmp_path), load_dataset(new), 0
    whole, expected = log.read_bytes(), score_runs(log, facts).cells
    for position in range(0, len(whole), 7):
        log.write_bytes(whole[:position] + bytes([whole[position] ^ 0x55]) + whole[position + 1 :])
        try:
            assert score_runs(log, facts).cells == expected, position
        except AuditError as error:
            assert log.name in str(error)
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("log.json", b"", "empty"),
        ("log.json", b"[]", "no trials"),
        ("log.json", b"[1, 2]", "must be a mapping"),
        ("log.json", b'{"name": "package"}', "not a recognised log"),
        ("log.json", b"[" * 100_000, "nested deeper"),
        ("log.json", b'{"results": {}, "configs": {}, "versions": {}}', "--log_samples"),
        ("log.json", b'{"version": 2, "eval": {"task": "t", "model": "m"}}', "no samples"),
        ("log.eval", b"plain text", "corrupt"),
        ("log.csv", b"\x89PNG\x00\x00\x01\x02 and more bytes\x00", "text"),
        ("log.csv", b"id,answer\nF1,true\n", "--log-field COLUMN=verdict"),
        ("log.csv", b"id,verdict\nF1,true\n,false\n", ":3: this trial has no id"),
        ("log.csv", b"id,model,verdict\nF1,m,true\nF2,m\n", ":3: this trial has no verdict"),
        ("log.csv", b"id,verdict,cost\nF1,true,cheap\n", ":2: the cost 'cheap' is not a number"),
        ("log.csv", b'id,verdict,cost\nF1,true,"1,234"\n', "decimals or thousands"),
        ("log.csv", "id,verdict,note\nF1,true,проверено".encode()[:-1], "--log-encoding"),
        ("log.jsonl", b'{"id": "F1", "verdict": "true"}\n7\n', ":2: each line must be a JSON object"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_unreadable_log_names_the_file_and_the_cause(refusal, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    message = refusal(tmp_path / name)
    assert name in message
    assert cause in message


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--log-field=replay=reply", "did you mean 'reply'"),
        ("--log-field=reply=verdikt", "did you mean 'verdict'"),
        ("--log-field=llm=model", "no column 'llm'"),
        ("--verdict=maybe=perhaps", "true, false, unknown"),
        ("--verdict-pattern=(", "invalid regular expression"),
    ],
)
def test_bad_options(refusal, tmp_path, flag, cause):
    assert cause in refusal(logs.table_csv(tmp_path), flag)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b'F2,true,"cut', ":5: the log is truncated"),
        (b"F2,true,a,b", ":5: the log is"),
        (b"F2,\xe9,", "--log-encoding"),
    ],
)
def test_a_streamed_table_is_checked_too(refusal, tmp_path, monkeypatch, row, cause):
    monkeypatch.setattr(source, "_STREAM_FROM_BYTES", 0)
    (tmp_path / "log.csv").write_bytes(b'id,verdict,note\nF1,true,"two\nlines"\n\n' + row)
    assert cause in refusal(tmp_path / "log.csv")


def test_paths_that_hold_no_log(refusal, tmp_path):
    assert "no log could be read" in refusal(tmp_path)
    assert "absent.json" in refusal(tmp_path / "absent.json")
    assert "no file matches" in refusal(tmp_path / "*.eval")
    assert "header.json" in refusal(logs.write_archive(tmp_path / "other.zip", {"a.json": {}}))


def test_damaged_run_folders(refusal, tmp_path):
    assert "'maybe' is not a verdict" in refusal(logs.run_folder(tmp_path, [logs.journal_row("F1", "maybe")]))
    assert "newer version" in refusal(logs.run_folder(tmp_path, format_version=99))
    assert "audit judge" in refusal(logs.run_folder(tmp_path, kind="scenarios"))
    (tmp_path / "run" / "manifest.json").unlink()
    assert "manifest.json" in refusal(tmp_path / "run")


@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "ARCHIVE_MEMBER_BYTES"])
def test_an_archive_that_unpacks_past_a_limit_is_refused(refusal, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, limits.MIB)
    log = logs.write_archive(tmp_path / "log.eval", {"header.json": " " * limits.MIB})
    assert "past the limit of 1 MiB" in refusal(log)


def test_keep_going_scores_the_rest_and_says_so(audit, score, refusal, new, tmp_path):
    good = logs.progress(tmp_path)
    (tmp_path / "broken.json").write_text('{"model": ')
    logs.write_lines(tmp_path / "unrelated.jsonl", [{"id": "Q1", "verdict": "true"}])
    assert "broken.json" in refusal(tmp_path)
    document = score(tmp_path, "--keep-going", exit_code=1)
    assert [log["path"] for log in document["logs"]] == [str(good)]
    assert [log["path"] for log in document["skipped"]] == [
        str(tmp_path / n) for n in ("broken.json", "unrelated.jsonl")
    ]
    for output in ("text", "markdown", "csv"):
        result = audit("rescore", tmp_path, "--facts", new, "--keep-going", "--format", output, exit_code=1)
        assert "Not scored" in result.stdout
        assert "broken.json" in result.stderr
    good.unlink()
    assert "unrelated.jsonl" in refusal(tmp_path, "--keep-going")


def spoilt(value):
    """Copies of a JSON value with one part removed or of another type. Of a list, only the first item is spoilt."""
    for key in list(value) if isinstance(value, dict) else range(len(value))[:1] if isinstance(value, list) else ():
        for part in [None, 1e30, "x", [[]], {"a": {}}, *spoilt(value[key])]:
            changed = copy.copy(value)
            changed[key] = part
            yield changed
        changed = copy.copy(value)
        del changed[key]
        yield changed


@pytest.mark.parametrize(
    "write", [logs.inspect_json, logs.promptfoo_json, logs.lm_eval, logs.progress, logs.run_folder, logs.table_lines]
)
def test_no_field_of_the_wrong_shape_causes_a_traceback(new, tmp_path, write):
    log, facts = write(tmp_path), load_dataset(new)
    for path in list(tmp_path.rglob("*.json*")):
        whole, lines = path.read_text(), path.suffix == ".jsonl"
        value = [json.loads(line) for line in whole.splitlines()[1:]] if lines else json.loads(whole)
        for changed in spoilt(value):
            (logs.write_lines if lines else logs.write_json)(path, changed)
            with suppress(AuditError):
                document = score_runs(log, facts, allow_mismatch=True)
                assert markdown_of(report_of(document)) and rescore_csv(document)
        path.write_text(whole)
