"""Another library writes a file and reads our edited copy of it. Damaged files never give a traceback."""

import csv
import io
import json
from contextlib import suppress

import openpyxl
import polars as pl
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.core.errors import AuditError
from auditor.datasets.dataset import load_dataset
from auditor.datasets.reader import read_table
from auditor.datasets.writer import serialize
from tests.support.dialects import DIALECTS, FACTS, as_bytes, parquet, save, table, workbook

AWKWARD = st.sampled_from([*",;\t|\"' \n\\:#{}[]-é🙂\u2028", "\r\n", "true", "id", '"truth": false', "007"])
TEXT = st.lists(AWKWARD | st.characters(categories=["L", "N", "P", "S"]), max_size=6).map("".join)
LABELS = st.sampled_from([True, False, None])
VALUES = st.recursive(
    TEXT | LABELS | st.integers(-(10**9), 10**9),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["truth", "a"]), inner),
    max_leaves=4,
)
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"])
NEWLINES = st.sampled_from(["\n", "\r\n"])


@st.composite
def edited(draw, labels=LABELS, notes=TEXT, text=TEXT):
    """Records, edits to their labels, and the records that those give."""
    columns = draw(st.permutations(["id", "claim", "truth", "note"]))
    rows = draw(
        st.lists(st.fixed_dictionaries({"claim": text, "truth": labels, "note": notes}), min_size=1, max_size=4)
    )
    records = [{column: row.get(column, f"F{index}") for column in columns} for index, row in enumerate(rows)]
    new = draw(st.dictionaries(st.integers(0, len(rows) - 1), labels))
    wanted = [{**record, "truth": new.get(row, record["truth"])} for row, record in enumerate(records)]
    return records, {(row, "truth"): label for row, label in new.items()}, wanted


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("round-trips")

    def read_and_edit(name, content, records, edits):
        found = read_table(save(folder / name, content))
        assert found.records == records
        return found.rewrite(edits)

    return read_and_edit


@settings(max_examples=200)
@given(
    edited(st.sampled_from(["yes", "no", ""])),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ENCODINGS,
)
def test_csv(copy, case, delimiter, quoting, encoding):
    records, edits, wanted = case
    before, after = (
        table(rows, list(rows[0]), delimiter=delimiter, quoting=quoting).encode(encoding) for rows in (records, wanted)
    )
    assert copy("a.csv", before, records, edits) == after


@given(edited(notes=VALUES), st.sampled_from([None, 2]), st.booleans(), ENCODINGS, NEWLINES, st.booleans())
def test_json_and_json_lines(copy, case, indent, escaped, encoding, newline, as_lines):
    def dump(rows):
        documents = rows if as_lines else [{"other": {"facts": []}, "facts": rows}]
        texts = [json.dumps(each, indent=None if as_lines else indent, ensure_ascii=escaped) for each in documents]
        return "\n".join(texts).replace("\n", newline).encode(encoding)

    records, edits, wanted = case
    assert copy("a.jsonl" if as_lines else "a.json", dump(records), records, edits) == dump(wanted)


@given(edited(notes=VALUES), st.sampled_from([None, False, True]), ENCODINGS, NEWLINES)
def test_yaml(copy, case, flow, encoding, newline):
    records, edits, wanted = case
    text = "# kept\n" + yaml.safe_dump(json.loads(json.dumps(records)), allow_unicode=True, default_flow_style=flow)
    written = copy("a.yaml", text.replace("\n", newline).encode(encoding), records, edits).decode(encoding)
    assert yaml.safe_load(written) == wanted
    assert written.startswith("# kept")


CELLS = TEXT.map(lambda text: "x" + text.replace("\r", ""))


@settings(max_examples=25)
@given(edited(st.sampled_from([True, False, None, "yes", 0]), CELLS | st.integers(0, 99), CELLS))
def test_xlsx(copy, case):
    records, edits, wanted = case
    data = workbook(Sheet=[list(records[0]), *(list(record.values()) for record in records)])
    header, *rows = openpyxl.load_workbook(io.BytesIO(copy("a.xlsx", data, records, edits))).active.values
    assert [dict(zip(header, row, strict=True)) for row in rows] == wanted


@given(edited(notes=st.lists(TEXT, max_size=2)), st.sampled_from(["zstd", "snappy", "gzip"]), st.integers(1, 3))
def test_parquet(copy, case, compression, group):
    records, edits, wanted = case
    data = parquet(pl.DataFrame(records), compression=compression, row_group_size=group)
    assert pl.read_parquet(io.BytesIO(copy("a.parquet", data, records, edits))).to_dicts() == wanted


@given(edited(TEXT), st.sampled_from(["a.json", "a.jsonl", "a.yaml", "a.csv", "a.tsv"]))
def test_what_we_write_we_read(tmp_path_factory, case, name):
    path = tmp_path_factory.getbasetemp() / name
    assert read_table(save(path, serialize(path, case[0]))).records == case[0]


@pytest.mark.parametrize("name", [name for name in DIALECTS if name != "parts"])
@settings(max_examples=12)
@given(random=st.randoms(use_true_random=True))
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, name, random):
    data = bytearray(as_bytes(DIALECTS[name](FACTS)))
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(data))
        data[at : at + random.choice([0, 1, 1, 20])] = random.choice([b"", b"\xff", *(b"%c" % c for c in b'"\n,:[{*&')])
    with suppress(AuditError):
        dataset = load_dataset(save(tmp_path_factory.getbasetemp() / name, bytes(data)))
        dataset.identify()
        column = dataset.columns["truth"]
        dataset.table.rewrite({(len(dataset.rows) - 1, column): dataset.table.records[0][column]})
