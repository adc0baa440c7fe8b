"""Input that is too large or damaged is refused, and never crashes or hangs the reader."""

import bz2
import gzip
import lzma
import random
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import auditor
from auditor.checks.calculations import slips_in
from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.datasets import items
from auditor.datasets.formats.packed import _zstd
from auditor.datasets.reader import read_table
from tests.items.test_layouts import LAYOUTS, zipped
from tests.support.dialects import as_bytes, save
from tests.support.items import load_any

SAMPLES = Path(__file__).resolve().parents[1] / "samples"
PACKERS = {
    "gz": gzip.compress,
    "zst": _zstd().compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda data: zipped("a.jsonl", data),
}

WORDS = st.sampled_from(
    [
        "A",
        "(B)",
        "0",
        "1",
        "-1",
        "1/0",
        "x\n(A) a\n(B) b",
        "#### 4",
        "\\boxed{",
        "['a' 'b']",
        "{'text': 1}",
        "yes",
        " ",
        "AB",
        "1e99",
    ]
)
CELLS = st.recursive(
    WORDS | st.none() | st.booleans() | st.integers(-1, 3) | st.floats(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["text", "label", "answer_start", "aliases", "A", "question"]), inner, max_size=3
        )
    ),
    max_leaves=5,
)
OPTIONAL = dict.fromkeys(["id", "choices", "context", "answer_index", "solution", "category", "A", "B"], CELLS)


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_compressed_file_is_refused_past_the_limit(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(limits, "UNPACKED_TABLE_BYTES", limits.MIB)
    with pytest.raises(AuditError, match="unpacks past the limit of 1 MiB"):
        read_table(save(tmp_path / f"a.jsonl.{suffix}", PACKERS[suffix](b"\n" * (limits.MIB + 1))))


def test_the_files_of_a_folder_share_one_limit_once_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DATA_FILE_BYTES", limits.MIB)
    part = gzip.compress(b'{"a": "%s"}' % (b"x" * (limits.MIB // 2)))
    with pytest.raises(AuditError, match="larger than the limit of 1 MiB"):
        read_table(save(tmp_path / "parts", {f"{name}.jsonl.gz": part for name in "abc"}))


@pytest.mark.parametrize("name", [name for name, content in LAYOUTS.items() if not isinstance(content, dict)])
def test_a_damaged_file_is_read_or_refused(tmp_path, name):
    chance, outcomes = random.Random(name), []
    for _ in range(8):
        data = bytearray(as_bytes(LAYOUTS[name]))
        at = chance.randrange(len(data))
        data[at : at + chance.choice([0, 1, 20])] = chance.choice([b"", b"\xff", b'"', b"\n", b",", b"[", b"7"])
        try:
            outcomes.append(load_any(save(tmp_path / name, bytes(data))).identify().count)
        except AuditError as error:
            assert name in str(error)
    assert all(0 < count < 10 for count in outcomes)


@settings(max_examples=40)
@given(
    st.lists(st.fixed_dictionaries({"question": CELLS, "answer": CELLS}, optional=OPTIONAL), min_size=1, max_size=4),
    WORDS | st.just("drop"),
)
def test_any_cells_give_findings_or_a_message(records, decision):
    with suppress(AuditError):
        result = auditor.validate(records, rules=["multiple-choice", "extractive", "arithmetic"])
        assert str(result) and result["summary"]["confirmed"] == 0
        first = items.load_items(records).rows[0].id
        assert auditor.correct(records, rules="items", decisions=[{"id": first, "decision": decision}]).records


def test_any_text_gives_slips_that_it_states():
    chance, signs = random.Random(0), [*"0123456789+-*/x=()%$., ", " = ", "<<", ">>", " hours ", "\n", "٣", "²"]
    for _ in range(2000):
        text = "".join(chance.choices(signs, k=chance.randint(1, 30)))
        assert all("=" in slip.stated and slip.shown for slip in slips_in(text))


def test_a_reviewed_copy_of_format_1_still_opens():
    """Never regenerate the sample: it stands for what users have stored."""
    copy = load_any(SAMPLES / "reviewed-1.jsonl")
    assert ([item.answer for item in copy.rows], len(copy.ancestors)) == ([None, "B", "B"], 1)
