"""Rows are read a few thousand at a time and a column at a time, so that Python runs once for each distinct value."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice, repeat
from typing import Any, Generic, TypeVar

from auditor.core.rows import Record

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

# Few enough to stay in the processor's cache.
_BATCH = 500
_MOST_REMEMBERED = 300_000


class Memo(dict[Any, T], Generic[T]):
    """A function over columns, which is called once for each distinct row of them."""

    def __init__(self, function: Callable[..., T]) -> None:
        self._function = function

    def __missing__(self, key: tuple[Any, ...]) -> T:
        value = self[key] = self._function(*key)
        return value

    def over(self, *columns: Sequence[Any]) -> list[T]:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        try:
            return list(map(self.__getitem__, zip(*columns, strict=True)))
        except TypeError:  # A list or an object among the values.
            return list(map(self._function, *columns))


def each(function: Callable[[Any], T], values: Sequence[Any]) -> list[T]:
    """`function` of every value, called once where they are all the same."""
    if values.count(values[0]) == len(values):
        return [function(values[0])] * len(values)
    return Memo(function).over(values)


def batches(rows: Iterable[T]) -> Iterator[list[T]]:
    stream = iter(rows)
    while batch := list(islice(stream, _BATCH)):
        yield batch


def column(rows: Sequence[Record], name: str, default: object = None) -> list[Any]:
    return list(map(dict.get, rows, repeat(name), repeat(default)))


def grouped(keys: Sequence[K], rows: list[T]) -> dict[K, list[T]]:
    """The rows of each key, in their order."""
    if keys.count(keys[0]) == len(keys):
        return {keys[0]: rows}
    groups: dict[K, list[T]] = {key: [] for key in dict.fromkeys(keys)}
    for key, row in zip(keys, rows, strict=True):
        groups[key].append(row)
    return groups
