"""Parquet. polars and pyarrow are slow to import, so only this format's code pays for them."""

import io
import json
import os
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.datasets.cells import follow
from auditor.datasets.table import Edits, Table

if TYPE_CHECKING:
    import polars as pl

# Where pyarrow reads a codec under one name and writes it under another.
_CODECS = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4", "UNKNOWN": "LZ4"}


class ParquetTable(Table):
    suffixes: tuple[str, ...] = (".parquet", ".pq")

    def __init__(self, path: Path, data: bytes) -> None:
        import polars as pl
        import pyarrow as pa
        import pyarrow.parquet as pq

        if not data.endswith(b"PAR1"):
            raise AuditError(f"{path}: not a readable Parquet file (it has no Parquet footer, so it may be cut off)")
        too_large = AuditError(f"{path}: unpacks past the limit of {limits.UNPACKED_TABLE_BYTES // limits.MIB} MiB")
        unreadable = (pl.exceptions.PolarsError, pl.exceptions.PanicException, pa.ArrowException)
        try:
            self._file = pq.ParquetFile(pa.BufferReader(data))
            chunks = _column_chunks(self._file.metadata)
            if sum(abs(chunk.num_values) for chunk in chunks) > limits.TABLE_CELLS:
                raise AuditError(f"{path}: more cells than the limit of {limits.TABLE_CELLS:,}")
            if sum(abs(chunk.total_uncompressed_size) for chunk in chunks) > limits.UNPACKED_TABLE_BYTES:
                raise too_large
            # Stored fingerprints rest on polars's reading of maps, times and decimals. It also keeps a repeated
            # text once, so that its size can be measured before it becomes Python strings.
            with _without_panic_reports():
                frame = pl.read_parquet(io.BytesIO(data))
            self.unpacked_size = sum(map(_text_bytes, frame))
            if self.unpacked_size > limits.UNPACKED_TABLE_BYTES:
                raise too_large
            records = json.loads(json.dumps(frame.to_dicts(), default=_as_text))
        except MemoryError:
            raise
        except (*unreadable, OSError, ValueError, OverflowError) as error:
            raise AuditError(f"{path}: not a readable Parquet file ({error})") from None
        self.stored_classes = _class_names(self._file.metadata.metadata or {}, frame)
        super().__init__(path, records)

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> bytes:
        import pyarrow as pa
        import pyarrow.parquet as pq

        records, stored, buffer = self.edited_records(edits), self._file.metadata, io.BytesIO()
        try:
            table = self._file.read(use_threads=False)
            for column in sorted({column for _, column in edits}):
                at = table.schema.get_field_index(column)
                cells = [record[column] for record in records]
                values = _as_array(cells, table.column(at))
                field = table.field(at).with_type(values.type)
                table = table.set_column(at, field.with_nullable(field.nullable or values.null_count > 0), values)
            if dropped:
                table = table.filter([row not in dropped for row in range(len(table))])
            codecs = [_CODECS.get(chunk.compression, chunk.compression) for chunk in _column_chunks(stored)]
            with pq.ParquetWriter(buffer, table.schema, compression=codecs[0]) as writer:
                writer.write_table(table, max(1, stored.row_group(0).num_rows))
                # Some writers keep their notes in the footer alone, and not in the Arrow schema.
                noted = {*(table.schema.metadata or ()), b"ARROW:schema"}
                writer.add_key_value_metadata({k: v for k, v in (stored.metadata or {}).items() if k not in noted})
        except (pa.ArrowException, OSError, ValueError) as error:
            raise AuditError(f"{self.name}: cannot be written again as Parquet ({error})") from None
        return buffer.getvalue()


def _class_names(metadata: Mapping[bytes, bytes], frame: "pl.DataFrame") -> dict[str, list[str]]:
    """Of each `ClassLabel` that Hugging Face noted in the file."""
    try:
        features = follow(json.loads(metadata.get(b"huggingface", b"{}")), "info.features")
    except (ValueError, RecursionError):
        return {}
    numbered = (column for column, kind in frame.schema.items() if kind.is_integer())
    found = {column: follow(features.get(column), "names") for column in numbered if isinstance(features, dict)}
    return {column: list(map(str, names)) for column, names in found.items() if isinstance(names, list) and names}


def _column_chunks(footer: Any) -> list[Any]:
    groups = map(footer.row_group, range(footer.num_row_groups))
    return [group.column(at) for group in groups for at in range(group.num_columns)]


def _as_array(cells: list[Any], old: Any) -> Any:
    """The cells in the type of the column that they replace, unless that type can hold nothing."""
    import pyarrow as pa

    if pa.types.is_dictionary(old.type):
        members = [member for chunk in old.chunks for member in chunk.dictionary.to_pylist()]
        codes = {cell: code for code, cell in enumerate(dict.fromkeys(filter(_is_filled, [*members, *cells])))}
        indices = pa.array([codes.get(cell) for cell in cells], old.type.index_type)
        return pa.DictionaryArray.from_arrays(indices, pa.array(codes, old.type.value_type), ordered=old.type.ordered)
    if pa.types.is_null(old.type):
        return pa.array(cells)
    try:
        return pa.array(cells, old.type)
    except (pa.ArrowTypeError, pa.ArrowInvalid):  # Decimals and dates were read as text.
        return pa.array(cells).cast(old.type)


def _is_filled(cell: Any) -> bool:
    return cell is not None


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
