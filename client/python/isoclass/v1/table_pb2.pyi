from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ColumnType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    COLUMN_TYPE_UNSPECIFIED: _ClassVar[ColumnType]
    COLUMN_TYPE_BOOL: _ClassVar[ColumnType]
    COLUMN_TYPE_INT8: _ClassVar[ColumnType]
    COLUMN_TYPE_INT16: _ClassVar[ColumnType]
    COLUMN_TYPE_INT32: _ClassVar[ColumnType]
    COLUMN_TYPE_INT64: _ClassVar[ColumnType]
    COLUMN_TYPE_UINT8: _ClassVar[ColumnType]
    COLUMN_TYPE_UINT16: _ClassVar[ColumnType]
    COLUMN_TYPE_UINT32: _ClassVar[ColumnType]
    COLUMN_TYPE_UINT64: _ClassVar[ColumnType]
    COLUMN_TYPE_FLOAT32: _ClassVar[ColumnType]
    COLUMN_TYPE_FLOAT64: _ClassVar[ColumnType]
    COLUMN_TYPE_STRING: _ClassVar[ColumnType]

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ROLE_UNSPECIFIED: _ClassVar[Role]
    ROLE_FEATURE: _ClassVar[Role]
    ROLE_LABEL: _ClassVar[Role]
    ROLE_GROUP: _ClassVar[Role]
COLUMN_TYPE_UNSPECIFIED: ColumnType
COLUMN_TYPE_BOOL: ColumnType
COLUMN_TYPE_INT8: ColumnType
COLUMN_TYPE_INT16: ColumnType
COLUMN_TYPE_INT32: ColumnType
COLUMN_TYPE_INT64: ColumnType
COLUMN_TYPE_UINT8: ColumnType
COLUMN_TYPE_UINT16: ColumnType
COLUMN_TYPE_UINT32: ColumnType
COLUMN_TYPE_UINT64: ColumnType
COLUMN_TYPE_FLOAT32: ColumnType
COLUMN_TYPE_FLOAT64: ColumnType
COLUMN_TYPE_STRING: ColumnType
ROLE_UNSPECIFIED: Role
ROLE_FEATURE: Role
ROLE_LABEL: Role
ROLE_GROUP: Role

class Column(_message.Message):
    __slots__ = ("name", "type", "role", "categorical")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    CATEGORICAL_FIELD_NUMBER: _ClassVar[int]
    name: str
    type: ColumnType
    role: Role
    categorical: bool
    def __init__(self, name: _Optional[str] = ..., type: _Optional[_Union[ColumnType, str]] = ..., role: _Optional[_Union[Role, str]] = ..., categorical: _Optional[bool] = ...) -> None: ...

class Chunk(_message.Message):
    __slots__ = ("row_count", "columns")
    ROW_COUNT_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    row_count: int
    columns: _containers.RepeatedCompositeFieldContainer[ColumnChunk]
    def __init__(self, row_count: _Optional[int] = ..., columns: _Optional[_Iterable[_Union[ColumnChunk, _Mapping]]] = ...) -> None: ...

class ColumnChunk(_message.Message):
    __slots__ = ("values", "validity", "new_strings")
    VALUES_FIELD_NUMBER: _ClassVar[int]
    VALIDITY_FIELD_NUMBER: _ClassVar[int]
    NEW_STRINGS_FIELD_NUMBER: _ClassVar[int]
    values: bytes
    validity: bytes
    new_strings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, values: _Optional[bytes] = ..., validity: _Optional[bytes] = ..., new_strings: _Optional[_Iterable[str]] = ...) -> None: ...

class PlainRows(_message.Message):
    __slots__ = ("rows",)
    ROWS_FIELD_NUMBER: _ClassVar[int]
    rows: _containers.RepeatedCompositeFieldContainer[_struct_pb2.ListValue]
    def __init__(self, rows: _Optional[_Iterable[_Union[_struct_pb2.ListValue, _Mapping]]] = ...) -> None: ...
