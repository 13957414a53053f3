from isoclass.v1 import job_pb2 as _job_pb2
from isoclass.v1 import report_pb2 as _report_pb2
from isoclass.v1 import table_pb2 as _table_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Way(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    WAY_UNSPECIFIED: _ClassVar[Way]
    WAY_GROW: _ClassVar[Way]
    WAY_DRAW: _ClassVar[Way]
    WAY_RANK: _ClassVar[Way]
    WAY_CLEAN: _ClassVar[Way]
WAY_UNSPECIFIED: Way
WAY_GROW: Way
WAY_DRAW: Way
WAY_RANK: Way
WAY_CLEAN: Way

class Whole(_message.Message):
    __slots__ = ("labels", "step", "sizes", "original_sizes", "summaries")
    LABELS_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    SIZES_FIELD_NUMBER: _ClassVar[int]
    ORIGINAL_SIZES_FIELD_NUMBER: _ClassVar[int]
    SUMMARIES_FIELD_NUMBER: _ClassVar[int]
    labels: _containers.RepeatedScalarFieldContainer[str]
    step: int
    sizes: _containers.RepeatedScalarFieldContainer[int]
    original_sizes: _containers.RepeatedScalarFieldContainer[int]
    summaries: _containers.RepeatedCompositeFieldContainer[Summary]
    def __init__(self, labels: _Optional[_Iterable[str]] = ..., step: _Optional[int] = ..., sizes: _Optional[_Iterable[int]] = ..., original_sizes: _Optional[_Iterable[int]] = ..., summaries: _Optional[_Iterable[_Union[Summary, _Mapping]]] = ...) -> None: ...

class Summary(_message.Message):
    __slots__ = ("count", "mean", "variance", "has_nulls", "excessive_row")
    COUNT_FIELD_NUMBER: _ClassVar[int]
    MEAN_FIELD_NUMBER: _ClassVar[int]
    VARIANCE_FIELD_NUMBER: _ClassVar[int]
    HAS_NULLS_FIELD_NUMBER: _ClassVar[int]
    EXCESSIVE_ROW_FIELD_NUMBER: _ClassVar[int]
    count: int
    mean: float
    variance: float
    has_nulls: bool
    excessive_row: str
    def __init__(self, count: _Optional[int] = ..., mean: _Optional[float] = ..., variance: _Optional[float] = ..., has_nulls: _Optional[bool] = ..., excessive_row: _Optional[str] = ...) -> None: ...

class RowRange(_message.Message):
    __slots__ = ("first", "count")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    first: int
    count: int
    def __init__(self, first: _Optional[int] = ..., count: _Optional[int] = ...) -> None: ...

class StepHeader(_message.Message):
    __slots__ = ("columns", "job", "row_count", "whole", "losses")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    ROW_COUNT_FIELD_NUMBER: _ClassVar[int]
    WHOLE_FIELD_NUMBER: _ClassVar[int]
    LOSSES_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[_table_pb2.Column]
    job: _job_pb2.Job
    row_count: int
    whole: Whole
    losses: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, columns: _Optional[_Iterable[_Union[_table_pb2.Column, _Mapping]]] = ..., job: _Optional[_Union[_job_pb2.Job, _Mapping]] = ..., row_count: _Optional[int] = ..., whole: _Optional[_Union[Whole, _Mapping]] = ..., losses: _Optional[_Iterable[int]] = ...) -> None: ...

class StepPlan(_message.Message):
    __slots__ = ("classes", "methods", "way", "neighbors", "mutual", "targets", "minority", "majority", "sizes_after", "warnings")
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    METHODS_FIELD_NUMBER: _ClassVar[int]
    WAY_FIELD_NUMBER: _ClassVar[int]
    NEIGHBORS_FIELD_NUMBER: _ClassVar[int]
    MUTUAL_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    MINORITY_FIELD_NUMBER: _ClassVar[int]
    MAJORITY_FIELD_NUMBER: _ClassVar[int]
    SIZES_AFTER_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    classes: _containers.RepeatedScalarFieldContainer[str]
    methods: _containers.RepeatedScalarFieldContainer[str]
    way: Way
    neighbors: int
    mutual: bool
    targets: _containers.RepeatedScalarFieldContainer[int]
    minority: int
    majority: int
    sizes_after: _containers.RepeatedScalarFieldContainer[int]
    warnings: _containers.RepeatedCompositeFieldContainer[_report_pb2.Warning]
    def __init__(self, classes: _Optional[_Iterable[str]] = ..., methods: _Optional[_Iterable[str]] = ..., way: _Optional[_Union[Way, str]] = ..., neighbors: _Optional[int] = ..., mutual: _Optional[bool] = ..., targets: _Optional[_Iterable[int]] = ..., minority: _Optional[int] = ..., majority: _Optional[int] = ..., sizes_after: _Optional[_Iterable[int]] = ..., warnings: _Optional[_Iterable[_Union[_report_pb2.Warning, _Mapping]]] = ...) -> None: ...

class Draws(_message.Message):
    __slots__ = ("label", "kept", "repeats")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    KEPT_FIELD_NUMBER: _ClassVar[int]
    REPEATS_FIELD_NUMBER: _ClassVar[int]
    label: int
    kept: _containers.RepeatedScalarFieldContainer[int]
    repeats: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, label: _Optional[int] = ..., kept: _Optional[_Iterable[int]] = ..., repeats: _Optional[_Iterable[int]] = ...) -> None: ...

class Scores(_message.Message):
    __slots__ = ("rows", "values")
    ROWS_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    rows: _containers.RepeatedScalarFieldContainer[int]
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, rows: _Optional[_Iterable[int]] = ..., values: _Optional[_Iterable[float]] = ...) -> None: ...
