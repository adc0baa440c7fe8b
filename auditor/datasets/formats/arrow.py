"""The Arrow files that Hugging Face's `save_to_disk` writes. They are read, and edited, as Parquet."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.datasets.formats.parquet import ParquetTable
from auditor.datasets.table import Edits

_FILE_MAGIC = b"ARROW1"


class ArrowTable(ParquetTable):
    suffixes = (".arrow",)

    def __init__(self, path: Path, data: bytes) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        self._is_stream = not data.startswith(_FILE_MAGIC)
        parquet, room = pa.BufferOutputStream(), limits.UNPACKED_TABLE_BYTES
        try:
            reader = pa.ipc.open_stream(data) if self._is_stream else pa.ipc.open_file(data)
            self._schema = reader.schema
            with pq.ParquetWriter(parquet, reader.schema, compression="none") as writer:
                for batch in reader if self._is_stream else map(reader.get_batch, range(reader.num_record_batches)):
                    if (room := room - batch.nbytes) < 0:
                        raise AuditError(
                            f"{path}: unpacks past the limit of {limits.UNPACKED_TABLE_BYTES // limits.MIB} MiB"
                        )
                    batch.validate(full=True)
                    writer.write_batch(batch)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise AuditError(f"{path}: not a readable Arrow file ({error})") from None
        super().__init__(path, parquet.getvalue().to_pybytes())

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> bytes:
        import pyarrow as pa
        import pyarrow.parquet as pq

        table, copy = pq.read_table(pa.BufferReader(super().rewrite(edits, meta, dropped))), pa.BufferOutputStream()
        try:
            table = table.cast(self._schema)
        except (pa.ArrowException, ValueError) as error:
            raise AuditError(f"{self.name}: cannot be written again as Arrow ({error})") from None
        with (pa.ipc.new_stream if self._is_stream else pa.ipc.new_file)(copy, self._schema) as writer:
            writer.write_table(table)
        return bytes(copy.getvalue())
