from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ColumnKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    COLUMN_KIND_UNSPECIFIED: _ClassVar[ColumnKind]
    COLUMN_KIND_INTEGER: _ClassVar[ColumnKind]
    COLUMN_KIND_FLOAT: _ClassVar[ColumnKind]
    COLUMN_KIND_BOOL: _ClassVar[ColumnKind]
    COLUMN_KIND_TEXT: _ClassVar[ColumnKind]
    COLUMN_KIND_TIME: _ClassVar[ColumnKind]
    COLUMN_KIND_OTHER: _ClassVar[ColumnKind]

class Usage(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    USAGE_UNSPECIFIED: _ClassVar[Usage]
    USAGE_LABEL: _ClassVar[Usage]
    USAGE_GROUP: _ClassVar[Usage]
    USAGE_NUMERIC: _ClassVar[Usage]
    USAGE_CATEGORICAL: _ClassVar[Usage]
    USAGE_CARRIED: _ClassVar[Usage]
COLUMN_KIND_UNSPECIFIED: ColumnKind
COLUMN_KIND_INTEGER: ColumnKind
COLUMN_KIND_FLOAT: ColumnKind
COLUMN_KIND_BOOL: ColumnKind
COLUMN_KIND_TEXT: ColumnKind
COLUMN_KIND_TIME: ColumnKind
COLUMN_KIND_OTHER: ColumnKind
USAGE_UNSPECIFIED: Usage
USAGE_LABEL: Usage
USAGE_GROUP: Usage
USAGE_NUMERIC: Usage
USAGE_CATEGORICAL: Usage
USAGE_CARRIED: Usage

class ColumnProfile(_message.Message):
    __slots__ = ("name", "kind", "values", "distinct")
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    DISTINCT_FIELD_NUMBER: _ClassVar[int]
    name: str
    kind: ColumnKind
    values: int
    distinct: int
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[_Union[ColumnKind, str]] = ..., values: _Optional[int] = ..., distinct: _Optional[int] = ...) -> None: ...

class RoleOptions(_message.Message):
    __slots__ = ("label", "group", "features", "carry", "categorical")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    CARRY_FIELD_NUMBER: _ClassVar[int]
    CATEGORICAL_FIELD_NUMBER: _ClassVar[int]
    label: str
    group: str
    features: _containers.RepeatedScalarFieldContainer[str]
    carry: _containers.RepeatedScalarFieldContainer[str]
    categorical: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, label: _Optional[str] = ..., group: _Optional[str] = ..., features: _Optional[_Iterable[str]] = ..., carry: _Optional[_Iterable[str]] = ..., categorical: _Optional[_Iterable[str]] = ...) -> None: ...

class RoleChoice(_message.Message):
    __slots__ = ("usage", "reason", "guessed")
    USAGE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    GUESSED_FIELD_NUMBER: _ClassVar[int]
    usage: Usage
    reason: str
    guessed: bool
    def __init__(self, usage: _Optional[_Union[Usage, str]] = ..., reason: _Optional[str] = ..., guessed: _Optional[bool] = ...) -> None: ...
