from isoclass.v1 import report_pb2 as _report_pb2
from isoclass.v1 import table_pb2 as _table_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EvaluateHeader(_message.Message):
    __slots__ = ("columns", "threshold", "row_count", "positive")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    ROW_COUNT_FIELD_NUMBER: _ClassVar[int]
    POSITIVE_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[_table_pb2.Column]
    threshold: float
    row_count: int
    positive: str
    def __init__(self, columns: _Optional[_Iterable[_Union[_table_pb2.Column, _Mapping]]] = ..., threshold: _Optional[float] = ..., row_count: _Optional[int] = ..., positive: _Optional[str] = ...) -> None: ...

class Evaluation(_message.Message):
    __slots__ = ("classes", "positive", "confusion", "scores", "max_f1_threshold", "warnings")
    class ScoresEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    POSITIVE_FIELD_NUMBER: _ClassVar[int]
    CONFUSION_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    MAX_F1_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    classes: _containers.RepeatedScalarFieldContainer[str]
    positive: str
    confusion: _containers.RepeatedScalarFieldContainer[int]
    scores: _containers.ScalarMap[str, float]
    max_f1_threshold: float
    warnings: _containers.RepeatedCompositeFieldContainer[_report_pb2.Warning]
    def __init__(self, classes: _Optional[_Iterable[str]] = ..., positive: _Optional[str] = ..., confusion: _Optional[_Iterable[int]] = ..., scores: _Optional[_Mapping[str, float]] = ..., max_f1_threshold: _Optional[float] = ..., warnings: _Optional[_Iterable[_Union[_report_pb2.Warning, _Mapping]]] = ...) -> None: ...
