"""The real command under a memory cap, on a full disk, and writing to a closed pipe."""

import gzip
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import polars as pl
import pytest

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.datasets.reader import read_table
from auditor.files.patterns import compile_pattern
from auditor.files.strict_json import parse_json
from auditor.files.strict_yaml import parse_yaml
from tests.support.dialects import FACTS, SOURCE, grid, lines, parquet, save, spelt, table, workbook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits and /dev/full")

MIB = limits.MIB
MEMORY_CAP = 700 * MIB
LIMITED = """
import resource, runpy, sys
resource.setrlimit(getattr(resource, sys.argv.pop(1)), [int(sys.argv.pop(1))] * 2)
runpy.run_module("auditor", run_name="__main__")
"""


def run(*arguments, limit=("RLIMIT_AS", MEMORY_CAP), stdout=subprocess.PIPE, stderr=subprocess.PIPE):
    command = [sys.executable, "-B", "-c", LIMITED, *map(str, [*limit, *arguments])]
    done = subprocess.run(command, stdout=stdout, stderr=stderr, text=True, timeout=300)
    assert "Traceback" not in (done.stderr or "")
    return done


def refusal(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 2, done.stderr
    assert not done.stdout
    assert done.stderr.count("\n") == 1
    return done.stderr


@pytest.fixture
def dataset(tmp_path):
    return save(tmp_path / "facts.csv", table(spelt(FACTS)))


@pytest.fixture
def subject(repo):
    repo.commit(SOURCE)
    return repo


def sparse(path, size):
    with path.open("wb") as stream:
        stream.truncate(size)
    return path


def sheet_of(chunks):
    """A workbook whose sheet holds this XML."""
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(A=grid(FACTS)))) as source,
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            head, end, tail = source.read(name).partition(b"</sheetData>")
            with target.open(name, "w") as member:
                member.writelines([head, *(chunks if end else ()), end, tail])
    return buffer.getvalue()


def repeated(value, rows):
    return parquet(pl.select(claim=pl.repeat(value, rows)))


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
SMALL_BUT_HUGE = {
    "deep.json": (lambda: "[" * 10**6, "deep.json:1: nested deeper than the limit of 100"),
    "deep.yaml": (lambda: "[" * 10**6, "deep.yaml:1: nested deeper than the limit of 100"),
    "aliases.yaml": (lambda: ALIASES, "aliases expand past the limit of 1,000,000"),
    "commas.csv": (lambda: "id,claim,truth\n" + "," * 21_000_000, "more cells than the limit"),
    "padded.xlsx": (lambda: sheet_of([b" " * MIB] * 257), "unpacks past the limit of 256 MiB"),
    "wide.xlsx": (
        lambda: sheet_of(b'<row r="%d"><c r="XFD%d"/></row>' % (n, n) for n in range(9, 9999)),
        "more cells than the limit",
    ),
    "blanks.jsonl.gz": (lambda: gzip.compress(b"\n" * MIB) * 2000, "unpacks past the limit of 256 MiB"),
    "rows.parquet": (lambda: repeated(True, 21_000_000), "more cells than the limit"),
    "repeats.parquet": (lambda: repeated("x" * 10_000, 100_000), "unpacks past the limit of 256 MiB"),
}


@pytest.mark.parametrize("name", SMALL_BUT_HUGE)
def test_a_small_file_that_would_fill_memory(tmp_path, name):
    content, message = SMALL_BUT_HUGE[name]
    assert message in refusal("fingerprint", save(tmp_path / name, content()))


def test_parquet_is_measured_before_it_is_unpacked(tmp_path, monkeypatch):
    path = save(tmp_path / "a.parquet", parquet(pl.DataFrame({"claim": [f"{n}{'x' * MIB}" for n in range(3)]})))
    monkeypatch.setattr(limits, "UNPACKED_TABLE_BYTES", 2 * MIB)
    monkeypatch.delattr(pl, "read_parquet")
    with pytest.raises(AuditError, match="unpacks past the limit of 2 MiB"):
        read_table(path)


def test_file_sizes(tmp_path, dataset):
    assert "limit of 512 MiB" in refusal("fingerprint", sparse(tmp_path / "a.json", 4096 * MIB))
    assert "limit of 32 MiB" in refusal("validate", dataset, "--rules", sparse(tmp_path / "a.yaml", 33 * MIB))
    (tmp_path / "parts").mkdir()
    for name in "ab":
        sparse(tmp_path / "parts" / f"{name}.jsonl", 300 * MIB)
    assert "limit of 512 MiB" in refusal("fingerprint", tmp_path / "parts")


def test_a_stream_that_never_ends():
    assert "limit of 512 MiB" in refusal("fingerprint", "/dev/zero")


def test_running_out_of_memory_below_the_limits(tmp_path):
    path = save(tmp_path / "a.json", "[" + "[]," * 5_000_000 + "[]]")
    assert "out of memory" in refusal("fingerprint", path, limit=("RLIMIT_AS", 200 * MIB))


@pytest.mark.parametrize("parse", [parse_json, parse_yaml])
def test_nesting_up_to_the_limit_is_read(parse):
    assert parse("[" * 100 + "1" + "]" * 100, "a")
    with pytest.raises(AuditError, match="nested deeper"):
        parse("[" * 101 + "1" + "]" * 101, "a")


@pytest.mark.parametrize("where", [[], ["--worktree"]])
def test_a_source_file_over_the_limit_is_unverifiable(repo, dataset, where):
    repo.commit({**SOURCE, "pkg/a.py": "import re\n" * MIB})
    done = run("validate", dataset, "--repo", repo, *where, "--format", "json")
    facts = json.loads(done.stdout)["facts"]
    assert (done.returncode, done.stderr) == (1, "")
    assert [fact["reason"] for fact in facts[:2]] == ["file-too-large", "used"]


@pytest.mark.parametrize(
    "rule",
    [
        "{select: {claim: {matches: '(a|aa)+$'}}, truth: {exists: a}}",
        "{truth: {contains: {regex: '(a|aa)+$'}}}",
    ],
)
def test_a_regular_expression_that_never_finishes(audit, repo, tmp_path, monkeypatch, rule):
    monkeypatch.setattr(limits, "REGEX_SECONDS", 0.2)
    repo.commit({"a": "a" * 80 + "!"})
    facts = save(tmp_path / "a.jsonl", lines([{"id": 1, "claim": "a" * 80 + "!", "truth": True, "subject": "a"}]))
    rules = save(tmp_path / "rules.yaml", f"rules:\n  slow: {rule}\n")
    assert "'(a|aa)+$' ran past the time limit" in audit.error("validate", facts, "--repo", repo, "--rules", rules)


@pytest.mark.parametrize("pattern", ["((a{999}){999}){999}", "(?x)((a {999}) {999}) {999}", "a{99999999999999999999}"])
def test_a_regular_expression_too_large_to_compile(audit, dataset, tmp_path, pattern):
    rules = save(tmp_path / "rules.yaml", f"rules:\n  big:\n    truth: {{contains: {{regex: '{pattern}'}}}}\n")
    assert re.search("rules.yaml:3: .* repeats past the limit", audit.error("validate", dataset, "--rules", rules))


def test_repeats_side_by_side_do_not_multiply():
    assert compile_pattern(r"(a){64}-(b){64}-([(]){64}").fullmatch(f"{'a' * 64}-{'b' * 64}-{'(' * 64}")


@pytest.mark.parametrize("form", ["text", "json", "sarif"])
def test_a_full_disk_and_a_closed_pipe_on_stdout(subject, dataset, form):
    command = ["validate", dataset, "--repo", subject, "--format", form]
    with Path("/dev/full").open("w") as full:
        assert "No space left on device" in refusal(*command, stdout=full)
    reader, writer = os.pipe()
    os.close(reader)
    done = run(*command, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def test_help_and_errors_on_a_full_disk():
    with Path("/dev/full").open("w") as full:
        assert "No space left on device" in refusal("--help", stdout=full)
        assert run("fingerprint", "absent.csv", stderr=full).returncode == 2


def test_a_disk_that_fills_between_the_sidecar_and_the_copy(subject, tmp_path):
    dataset = save(tmp_path / "facts.jsonl", lines({**fact, "note": "x" * 9999} for fact in FACTS))
    out = save(tmp_path / "out", {"copy.jsonl": "an earlier copy"}) / "copy.jsonl"
    error = refusal("correct", dataset, "--repo", subject, "--out", out, "--no-cache", limit=("RLIMIT_FSIZE", 20_000))
    assert f"cannot write {out}: File too large" in error
    assert [file.read_text() for file in out.parent.iterdir()] == ["an earlier copy"]


def test_a_full_disk_does_not_stop_validation_through_the_cache(subject, dataset, tmp_path, monkeypatch):
    monkeypatch.setenv("AUDIT_CACHE_DIR", str(tmp_path / "cache"))
    done = run("validate", dataset, "--repo", subject, limit=("RLIMIT_FSIZE", 0))
    assert done.returncode == 1
    assert "6 facts: 2 confirmed" in done.stdout
