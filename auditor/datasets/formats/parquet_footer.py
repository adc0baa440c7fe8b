"""What a Parquet file says it unpacks to. polars offers no way to ask before it unpacks the file."""

import io
from typing import Any, NamedTuple

# Field numbers in parquet.thrift.
_ROW_GROUPS, _COLUMNS, _COLUMN_METADATA = 4, 1, 3
_CODEC, _VALUES, _UNPACKED_SIZE = 4, 5, 6
# Types in Thrift's compact protocol.
_TRUE, _FALSE, _BYTE, _DOUBLE, _BINARY, _LIST, _SET, _STRUCT = 1, 2, 3, 7, 8, 9, 10, 12
_INTEGERS = (4, 5, 6)
_CODECS = {0: "uncompressed", 1: "snappy", 2: "gzip", 4: "brotli", 6: "zstd", 7: "lz4"}


class Footer(NamedTuple):
    values: int
    unpacked_bytes: int
    compression: str


def read_footer(data: bytes) -> Footer:
    """Raises ValueError when there is no readable footer."""
    if not data.endswith(b"PAR1"):
        raise ValueError("it has no Parquet footer, so it may be cut off")
    size = int.from_bytes(data[-8:-4], "little")
    try:
        groups = _struct(io.BytesIO(data[-8 - size : -8])).get(_ROW_GROUPS, [])
        chunks = [column[_COLUMN_METADATA] for group in groups for column in group[_COLUMNS]]
        return Footer(
            sum(abs(chunk[_VALUES]) for chunk in chunks),
            sum(abs(chunk[_UNPACKED_SIZE]) for chunk in chunks),
            _CODECS.get(chunks[0][_CODEC], "snappy") if chunks else "snappy",
        )
    except (LookupError, TypeError, OverflowError, RecursionError):
        raise ValueError("its footer is damaged") from None


def _struct(stream: io.BytesIO) -> dict[int, Any]:
    fields, number = {}, 0
    while head := stream.read(1)[0]:
        step, kind = divmod(head, 16)
        number = number + step if step else _integer(stream)
        fields[number] = kind == _TRUE if kind in (_TRUE, _FALSE) else _value(stream, kind)
    return fields


def _value(stream: io.BytesIO, kind: int) -> Any:
    if kind in _INTEGERS:
        return _integer(stream)
    if kind in (_TRUE, _FALSE, _BYTE):
        return stream.read(1)[0]
    if kind == _DOUBLE:
        return stream.read(8)[7]
    if kind == _BINARY:
        return stream.read(_varint(stream))
    if kind in (_LIST, _SET):
        size, item = divmod(stream.read(1)[0], 16)
        return [_value(stream, item) for _ in range(_varint(stream) if size == 15 else size)]
    if kind == _STRUCT:
        return _struct(stream)
    raise TypeError(kind)


def _integer(stream: io.BytesIO) -> int:
    zigzag = _varint(stream)
    return (zigzag >> 1) ^ -(zigzag & 1)


def _varint(stream: io.BytesIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number
    raise OverflowError
