"""A result with a list of one entry also shows that entry's keys at its top level, for scripts."""

from typing import Any, TypeVar, cast

import msgspec

from auditor.results.base import Output, Part

Whole = TypeVar("Whole", bound=Output)


def with_fields_of(whole: type[Whole], entry: type[Part]) -> type[Whole]:
    """A subclass of `whole` that can hold the fields of `entry` too. Typed code reads them from the list."""
    keys = zip(entry.__struct_fields__, entry.__struct_encode_fields__, strict=True)
    fields = [(name, Any, msgspec.field(default=msgspec.UNSET, name=key)) for name, key in keys]
    tag = whole.__struct_config__.tag
    return cast(
        type[Whole],
        msgspec.defstruct(f"Sole{whole.__name__}", fields, bases=(whole,), tag=tag, module=whole.__module__),
    )


def spread_sole(whole: Whole, entries: list[Any], wider: type[Whole]) -> Whole:
    if len(entries) != 1:
        return whole
    return wider(**msgspec.structs.asdict(whole), **msgspec.structs.asdict(entries[0]))
