"""Between Arrow's types and the few that the core stores, by the same rules as the CLI."""

from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import types

from isoclass._column import Array, Column, Kind
from isoclass._tables.storage import Storage
from isoclass.report import Role


def _next_type(kind: pa.DataType) -> pa.DataType | None:
    """The next type on the way to one that the core stores; None once it is there."""
    if types.is_dictionary(kind):
        return kind.value_type
    if types.is_string(kind) or types.is_string_view(kind):
        return pa.large_string()
    if types.is_boolean(kind):
        return pa.uint8()
    if types.is_float16(kind):
        return pa.float32()
    if types.is_date64(kind):
        return pa.date32()
    if types.is_date32(kind) or types.is_time32(kind):
        return pa.int32()
    if types.is_time64(kind) or types.is_timestamp(kind) or types.is_duration(kind):
        return pa.int64()
    return pa.float64() if types.is_decimal(kind) else None


def without_views(kind: pa.DataType) -> pa.DataType:
    """Arrow cannot take from its view types, at any depth."""
    if types.is_string_view(kind):
        return pa.large_string()
    if types.is_binary_view(kind):
        return pa.large_binary()
    if types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, without_views(kind.value_type), kind.ordered)
    if types.is_struct(kind):
        return pa.struct([field.with_type(without_views(field.type)) for field in kind])
    if types.is_list(kind) or types.is_large_list(kind):
        item = kind.value_field.with_type(without_views(kind.value_type))
        return pa.list_(item) if types.is_list(kind) else pa.large_list(item)
    return kind


def kind_of(kind: pa.DataType) -> Kind:
    if types.is_dictionary(kind):
        # Whatever its values are, a dictionary holds categories.
        inner = kind_of(kind.value_type)
        return inner if inner in ("other", "time") else "text"
    if types.is_integer(kind):
        return "integer"
    if types.is_floating(kind) or types.is_decimal(kind):
        return "float"
    if types.is_boolean(kind):
        return "bool"
    if types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind):
        return "text"
    return "other" if _next_type(kind) is None else "time"


def to_column(cells: pa.ChunkedArray, name: str, role: Role, storage: Storage) -> Column:
    cells, is_bool = cells.cast(without_views(cells.type)), False
    while (following := _next_type(cells.type)) is not None:
        is_bool |= types.is_boolean(cells.type)
        # As floats, two long decimals could become one category or group.
        if types.is_decimal(cells.type) and role in ("categorical", "group"):
            following = pa.large_string()
        cells = cells.cast(following)
    array = cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()
    dictionary = None
    if types.is_large_string(array.type):
        encoded = array.dictionary_encode()
        array, dictionary = encoded.indices, encoded.dictionary
    array = storage.hold(pa.chunked_array([array])).chunk(0)

    dtype = _numpy_type(array.type)
    values = np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * dtype.itemsize)
    values = np.require(values.view(bool) if is_bool else values, requirements="A")
    nulls = array.is_null().to_numpy(zero_copy_only=False) if array.null_count else None
    if dictionary is not None:
        array = pa.DictionaryArray.from_arrays(array, dictionary, safe=False)
    # The C interface does not promise alignment, so a buffer that had to be copied goes as NumPy's.
    arrow = None if values.flags.owndata else array.cast(pa.bool_()) if is_bool else array
    return Column(name, role, values, nulls, dictionary, arrow)


def _numpy_type(number: pa.DataType) -> np.dtype[Any]:
    letter = "f" if types.is_floating(number) else "i" if types.is_signed_integer(number) else "u"
    return np.dtype(f"{letter}{number.byte_width}")


def to_arrow(values: Array, nulls: Array | None, kind: pa.DataType) -> pa.Array:
    """Contiguous numbers of a column that to_column made from one of type `kind`."""
    if (following := _next_type(kind)) is not None:
        return to_arrow(values, nulls, following).cast(kind)
    validity = None if nulls is None else pa.py_buffer(np.packbits(~nulls, bitorder="little"))
    return pa.Array.from_buffers(kind, len(values), [validity, pa.py_buffer(values)])
