"""A rewritten Parquet file differs from its source in the edited cells alone."""

import io
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from auditor.datasets.reader import read_table


@pytest.mark.parametrize("compression", ["none", "snappy", "zstd", "lz4", "brotli"])
@pytest.mark.parametrize(
    "labels, new",
    [
        (pa.array(["yes", "yes"]), "no"),
        (pa.array(["yes", "yes"], pa.large_string()), "no"),
        (pa.array(["yes", "yes"]).dictionary_encode(), "no"),
        (pa.array([1, 1], pa.uint8()), 0),
        (pa.array([Decimal("1.0")] * 2), "0.0"),
    ],
)
def test_types_and_metadata_are_kept(tmp_path, labels, new, compression):
    columns = {"id": ["a", "b"], "truth": labels, "day": [date(2020, 1, 2)] * 2, "tags": [["x"], []]}
    table = pa.table(columns, metadata={"huggingface": '{"info": {}}'})
    noted = table.field("truth").with_metadata({"by": "a script"}).with_nullable(False)
    pq.write_table(table.set_column(1, noted, labels), tmp_path / "a.parquet", compression=compression)
    before = pq.ParquetFile(tmp_path / "a.parquet")
    after = pq.ParquetFile(io.BytesIO(read_table(tmp_path / "a.parquet").rewrite({(1, "truth"): new})))
    assert after.schema_arrow.equals(before.schema_arrow, check_metadata=True)
    assert after.schema.equals(before.schema)
    assert after.metadata.row_group(0).column(0).compression == before.metadata.row_group(0).column(0).compression
    assert after.read().drop_columns("truth") == before.read().drop_columns("truth")
    assert [str(cell) for cell in after.read()["truth"].to_pylist()] == [str(labels[0].as_py()), str(new)]
