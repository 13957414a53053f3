from isoclass.v1 import job_pb2 as _job_pb2
from isoclass.v1 import table_pb2 as _table_pb2
from isoclass.v1 import whole_pb2 as _whole_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class NeighborsHeader(_message.Message):
    __slots__ = ("columns", "k", "row_count", "query_rows", "scale", "summaries")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    ROW_COUNT_FIELD_NUMBER: _ClassVar[int]
    QUERY_ROWS_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    SUMMARIES_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[_table_pb2.Column]
    k: int
    row_count: int
    query_rows: int
    scale: _job_pb2.Scale
    summaries: _containers.RepeatedCompositeFieldContainer[_whole_pb2.Summary]
    def __init__(self, columns: _Optional[_Iterable[_Union[_table_pb2.Column, _Mapping]]] = ..., k: _Optional[int] = ..., row_count: _Optional[int] = ..., query_rows: _Optional[int] = ..., scale: _Optional[_Union[_job_pb2.Scale, str]] = ..., summaries: _Optional[_Iterable[_Union[_whole_pb2.Summary, _Mapping]]] = ...) -> None: ...

class NeighborLists(_message.Message):
    __slots__ = ("k", "rows", "distances", "plain_rows", "plain_distances")
    K_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    DISTANCES_FIELD_NUMBER: _ClassVar[int]
    PLAIN_ROWS_FIELD_NUMBER: _ClassVar[int]
    PLAIN_DISTANCES_FIELD_NUMBER: _ClassVar[int]
    k: int
    rows: bytes
    distances: bytes
    plain_rows: _containers.RepeatedScalarFieldContainer[int]
    plain_distances: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, k: _Optional[int] = ..., rows: _Optional[bytes] = ..., distances: _Optional[bytes] = ..., plain_rows: _Optional[_Iterable[int]] = ..., plain_distances: _Optional[_Iterable[float]] = ...) -> None: ...
