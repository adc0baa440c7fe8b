"""Parquet. polars is slow to import, so only this format's code pays for it."""

import io
import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.datasets.formats.parquet_footer import read_footer
from auditor.datasets.table import Edits, Table

if TYPE_CHECKING:
    import polars as pl


class ParquetTable(Table):
    suffixes = (".parquet", ".pq")

    def __init__(self, path: Path, data: bytes) -> None:
        import polars as pl

        too_large = AuditError(f"{path}: unpacks past the limit of {limits.UNPACKED_TABLE_BYTES // limits.MIB} MiB")
        try:
            self._footer = read_footer(data)
            if self._footer.values > limits.TABLE_CELLS:
                raise AuditError(f"{path}: more cells than the limit of {limits.TABLE_CELLS:,}")
            if self._footer.unpacked_bytes > limits.UNPACKED_TABLE_BYTES:
                raise too_large
            with _without_panic_reports():
                self._frame = pl.read_parquet(io.BytesIO(data))
                self._metadata = pl.read_parquet_metadata(io.BytesIO(data))
            # A repeated text is stored once, until it becomes Python strings.
            if sum(map(_text_bytes, self._frame)) > limits.UNPACKED_TABLE_BYTES:
                raise too_large
            records = json.loads(json.dumps(self._frame.to_dicts(), default=_as_text))
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError, OverflowError) as error:
            raise AuditError(f"{path}: not a readable Parquet file ({error})") from None
        super().__init__(path, records)

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None) -> bytes:
        import polars as pl

        frame, records = self._frame, self.edited_records(edits)
        for column in {column for _, column in edits}:
            values = pl.Series(column, [record[column] for record in records], strict=False)
            kept = values.cast(frame.schema[column], strict=False) if frame.schema[column] != pl.Null else values
            # An enumeration may have no member for the new label.
            frame = frame.with_columns(kept if kept.null_count() == values.null_count() else values)
        buffer = io.BytesIO()
        metadata = {key: value for key, value in sorted(self._metadata.items()) if key != "ARROW:schema"}
        compression: Any = self._footer.compression
        frame.write_parquet(buffer, compression=compression, metadata=metadata or None)
        return buffer.getvalue()


@contextmanager
def _without_panic_reports() -> Iterator[None]:
    """On some damaged files polars prints a Rust backtrace, past sys.stderr, as well as raising."""
    if sys.__stderr__ is None:
        yield
        return
    stderr, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
        os.close(nowhere)


def _text_bytes(column: "pl.Series") -> int:
    import polars as pl

    if column.dtype in (pl.List, pl.Array):
        return _text_bytes(column.explode())
    if column.dtype == pl.Struct:
        return sum(map(_text_bytes, column.struct.unnest()))
    if column.dtype in (pl.Categorical, pl.Enum):
        return int(column.cat.len_bytes().cast(pl.Int64).sum())
    if column.dtype in (pl.String, pl.Binary):
        return int(column.cast(pl.Binary).bin.size().cast(pl.Int64).sum())
    return 0


def _as_text(cell: Any) -> str:
    """Dates and decimals become text, as in every other format. Some writers store text as plain bytes."""
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)
