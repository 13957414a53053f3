from google.protobuf import struct_pb2 as _struct_pb2
from isoclass.v1 import evaluate_pb2 as _evaluate_pb2
from isoclass.v1 import job_pb2 as _job_pb2
from isoclass.v1 import neighbors_pb2 as _neighbors_pb2
from isoclass.v1 import report_pb2 as _report_pb2
from isoclass.v1 import roles_pb2 as _roles_pb2
from isoclass.v1 import table_pb2 as _table_pb2
from isoclass.v1 import tune_pb2 as _tune_pb2
from isoclass.v1 import weights_pb2 as _weights_pb2
from isoclass.v1 import whole_pb2 as _whole_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ParameterType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PARAMETER_TYPE_UNSPECIFIED: _ClassVar[ParameterType]
    PARAMETER_TYPE_INTEGER: _ClassVar[ParameterType]
    PARAMETER_TYPE_NUMBER: _ClassVar[ParameterType]
    PARAMETER_TYPE_CHOICE: _ClassVar[ParameterType]
    PARAMETER_TYPE_NUMBER_BY_CLASS: _ClassVar[ParameterType]
PARAMETER_TYPE_UNSPECIFIED: ParameterType
PARAMETER_TYPE_INTEGER: ParameterType
PARAMETER_TYPE_NUMBER: ParameterType
PARAMETER_TYPE_CHOICE: ParameterType
PARAMETER_TYPE_NUMBER_BY_CLASS: ParameterType

class ResampleRequest(_message.Message):
    __slots__ = ("header", "chunk", "plain")
    HEADER_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    PLAIN_FIELD_NUMBER: _ClassVar[int]
    header: Header
    chunk: _table_pb2.Chunk
    plain: _table_pb2.PlainRows
    def __init__(self, header: _Optional[_Union[Header, _Mapping]] = ..., chunk: _Optional[_Union[_table_pb2.Chunk, _Mapping]] = ..., plain: _Optional[_Union[_table_pb2.PlainRows, _Mapping]] = ...) -> None: ...

class Header(_message.Message):
    __slots__ = ("columns", "job", "row_count", "changes_only", "whole", "added")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    ROW_COUNT_FIELD_NUMBER: _ClassVar[int]
    CHANGES_ONLY_FIELD_NUMBER: _ClassVar[int]
    WHOLE_FIELD_NUMBER: _ClassVar[int]
    ADDED_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[_table_pb2.Column]
    job: _job_pb2.Job
    row_count: int
    changes_only: bool
    whole: _whole_pb2.Whole
    added: _whole_pb2.RowRange
    def __init__(self, columns: _Optional[_Iterable[_Union[_table_pb2.Column, _Mapping]]] = ..., job: _Optional[_Union[_job_pb2.Job, _Mapping]] = ..., row_count: _Optional[int] = ..., changes_only: _Optional[bool] = ..., whole: _Optional[_Union[_whole_pb2.Whole, _Mapping]] = ..., added: _Optional[_Union[_whole_pb2.RowRange, _Mapping]] = ...) -> None: ...

class ResampleResponse(_message.Message):
    __slots__ = ("progress", "sizes", "kept", "rows", "report")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    SIZES_FIELD_NUMBER: _ClassVar[int]
    KEPT_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    progress: Progress
    sizes: Sizes
    kept: KeptRows
    rows: OutputRows
    report: _report_pb2.Report
    def __init__(self, progress: _Optional[_Union[Progress, _Mapping]] = ..., sizes: _Optional[_Union[Sizes, _Mapping]] = ..., kept: _Optional[_Union[KeptRows, _Mapping]] = ..., rows: _Optional[_Union[OutputRows, _Mapping]] = ..., report: _Optional[_Union[_report_pb2.Report, _Mapping]] = ...) -> None: ...

class Progress(_message.Message):
    __slots__ = ("stage", "done", "total")
    STAGE_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    stage: str
    done: int
    total: int
    def __init__(self, stage: _Optional[str] = ..., done: _Optional[int] = ..., total: _Optional[int] = ...) -> None: ...

class Sizes(_message.Message):
    __slots__ = ("kept_rows", "added_rows")
    KEPT_ROWS_FIELD_NUMBER: _ClassVar[int]
    ADDED_ROWS_FIELD_NUMBER: _ClassVar[int]
    kept_rows: int
    added_rows: int
    def __init__(self, kept_rows: _Optional[int] = ..., added_rows: _Optional[int] = ...) -> None: ...

class KeptRows(_message.Message):
    __slots__ = ("row_count", "bitmap", "plain_rows")
    ROW_COUNT_FIELD_NUMBER: _ClassVar[int]
    BITMAP_FIELD_NUMBER: _ClassVar[int]
    PLAIN_ROWS_FIELD_NUMBER: _ClassVar[int]
    row_count: int
    bitmap: bytes
    plain_rows: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, row_count: _Optional[int] = ..., bitmap: _Optional[bytes] = ..., plain_rows: _Optional[_Iterable[int]] = ...) -> None: ...

class OutputRows(_message.Message):
    __slots__ = ("synthetic", "chunk", "plain", "parents", "partners", "plain_parents", "plain_partners")
    SYNTHETIC_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    PLAIN_FIELD_NUMBER: _ClassVar[int]
    PARENTS_FIELD_NUMBER: _ClassVar[int]
    PARTNERS_FIELD_NUMBER: _ClassVar[int]
    PLAIN_PARENTS_FIELD_NUMBER: _ClassVar[int]
    PLAIN_PARTNERS_FIELD_NUMBER: _ClassVar[int]
    synthetic: bool
    chunk: _table_pb2.Chunk
    plain: _table_pb2.PlainRows
    parents: bytes
    partners: bytes
    plain_parents: _containers.RepeatedScalarFieldContainer[int]
    plain_partners: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, synthetic: _Optional[bool] = ..., chunk: _Optional[_Union[_table_pb2.Chunk, _Mapping]] = ..., plain: _Optional[_Union[_table_pb2.PlainRows, _Mapping]] = ..., parents: _Optional[bytes] = ..., partners: _Optional[bytes] = ..., plain_parents: _Optional[_Iterable[int]] = ..., plain_partners: _Optional[_Iterable[int]] = ...) -> None: ...

class TuneRequest(_message.Message):
    __slots__ = ("header", "chunk", "plain")
    HEADER_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    PLAIN_FIELD_NUMBER: _ClassVar[int]
    header: _tune_pb2.TuneHeader
    chunk: _table_pb2.Chunk
    plain: _table_pb2.PlainRows
    def __init__(self, header: _Optional[_Union[_tune_pb2.TuneHeader, _Mapping]] = ..., chunk: _Optional[_Union[_table_pb2.Chunk, _Mapping]] = ..., plain: _Optional[_Union[_table_pb2.PlainRows, _Mapping]] = ...) -> None: ...

class TuneResponse(_message.Message):
    __slots__ = ("progress", "tuning")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    TUNING_FIELD_NUMBER: _ClassVar[int]
    progress: Progress
    tuning: _tune_pb2.Tuning
    def __init__(self, progress: _Optional[_Union[Progress, _Mapping]] = ..., tuning: _Optional[_Union[_tune_pb2.Tuning, _Mapping]] = ...) -> None: ...

class DrawSubsetsRequest(_message.Message):
    __slots__ = ("header", "chunk", "plain")
    HEADER_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    PLAIN_FIELD_NUMBER: _ClassVar[int]
    header: SubsetsHeader
    chunk: _table_pb2.Chunk
    plain: _table_pb2.PlainRows
    def __init__(self, header: _Optional[_Union[SubsetsHeader, _Mapping]] = ..., chunk: _Optional[_Union[_table_pb2.Chunk, _Mapping]] = ..., plain: _Optional[_Union[_table_pb2.PlainRows, _Mapping]] = ...) -> None: ...

class SubsetsHeader(_message.Message):
    __slots__ = ("columns", "job", "row_count")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    ROW_COUNT_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[_table_pb2.Column]
    job: _job_pb2.Job
    row_count: int
    def __init__(self, columns: _Optional[_Iterable[_Union[_table_pb2.Column, _Mapping]]] = ..., job: _Optional[_Union[_job_pb2.Job, _Mapping]] = ..., row_count: _Optional[int] = ...) -> None: ...

class DrawSubsetsResponse(_message.Message):
    __slots__ = ("progress", "subsets")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    SUBSETS_FIELD_NUMBER: _ClassVar[int]
    progress: Progress
    subsets: Subsets
    def __init__(self, progress: _Optional[_Union[Progress, _Mapping]] = ..., subsets: _Optional[_Union[Subsets, _Mapping]] = ...) -> None: ...

class Subsets(_message.Message):
    __slots__ = ("sizes", "rows")
    SIZES_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    sizes: _containers.RepeatedScalarFieldContainer[int]
    rows: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, sizes: _Optional[_Iterable[int]] = ..., rows: _Optional[_Iterable[int]] = ...) -> None: ...

class EvaluateRequest(_message.Message):
    __slots__ = ("header", "chunk", "plain")
    HEADER_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    PLAIN_FIELD_NUMBER: _ClassVar[int]
    header: _evaluate_pb2.EvaluateHeader
    chunk: _table_pb2.Chunk
    plain: _table_pb2.PlainRows
    def __init__(self, header: _Optional[_Union[_evaluate_pb2.EvaluateHeader, _Mapping]] = ..., chunk: _Optional[_Union[_table_pb2.Chunk, _Mapping]] = ..., plain: _Optional[_Union[_table_pb2.PlainRows, _Mapping]] = ...) -> None: ...

class EvaluateResponse(_message.Message):
    __slots__ = ("progress", "evaluation")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    EVALUATION_FIELD_NUMBER: _ClassVar[int]
    progress: Progress
    evaluation: _evaluate_pb2.Evaluation
    def __init__(self, progress: _Optional[_Union[Progress, _Mapping]] = ..., evaluation: _Optional[_Union[_evaluate_pb2.Evaluation, _Mapping]] = ...) -> None: ...

class NeighborsRequest(_message.Message):
    __slots__ = ("header", "chunk", "plain")
    HEADER_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    PLAIN_FIELD_NUMBER: _ClassVar[int]
    header: _neighbors_pb2.NeighborsHeader
    chunk: _table_pb2.Chunk
    plain: _table_pb2.PlainRows
    def __init__(self, header: _Optional[_Union[_neighbors_pb2.NeighborsHeader, _Mapping]] = ..., chunk: _Optional[_Union[_table_pb2.Chunk, _Mapping]] = ..., plain: _Optional[_Union[_table_pb2.PlainRows, _Mapping]] = ...) -> None: ...

class NeighborsResponse(_message.Message):
    __slots__ = ("progress", "lists")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    LISTS_FIELD_NUMBER: _ClassVar[int]
    progress: Progress
    lists: _neighbors_pb2.NeighborLists
    def __init__(self, progress: _Optional[_Union[Progress, _Mapping]] = ..., lists: _Optional[_Union[_neighbors_pb2.NeighborLists, _Mapping]] = ...) -> None: ...

class PlanStepRequest(_message.Message):
    __slots__ = ("header", "chunk", "plain")
    HEADER_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    PLAIN_FIELD_NUMBER: _ClassVar[int]
    header: _whole_pb2.StepHeader
    chunk: _table_pb2.Chunk
    plain: _table_pb2.PlainRows
    def __init__(self, header: _Optional[_Union[_whole_pb2.StepHeader, _Mapping]] = ..., chunk: _Optional[_Union[_table_pb2.Chunk, _Mapping]] = ..., plain: _Optional[_Union[_table_pb2.PlainRows, _Mapping]] = ...) -> None: ...

class PlanStepResponse(_message.Message):
    __slots__ = ("progress", "plan", "draws")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    DRAWS_FIELD_NUMBER: _ClassVar[int]
    progress: Progress
    plan: _whole_pb2.StepPlan
    draws: _whole_pb2.Draws
    def __init__(self, progress: _Optional[_Union[Progress, _Mapping]] = ..., plan: _Optional[_Union[_whole_pb2.StepPlan, _Mapping]] = ..., draws: _Optional[_Union[_whole_pb2.Draws, _Mapping]] = ...) -> None: ...

class ScoreRowsRequest(_message.Message):
    __slots__ = ("header", "chunk", "plain")
    HEADER_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    PLAIN_FIELD_NUMBER: _ClassVar[int]
    header: _whole_pb2.StepHeader
    chunk: _table_pb2.Chunk
    plain: _table_pb2.PlainRows
    def __init__(self, header: _Optional[_Union[_whole_pb2.StepHeader, _Mapping]] = ..., chunk: _Optional[_Union[_table_pb2.Chunk, _Mapping]] = ..., plain: _Optional[_Union[_table_pb2.PlainRows, _Mapping]] = ...) -> None: ...

class ScoreRowsResponse(_message.Message):
    __slots__ = ("progress", "scores")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    progress: Progress
    scores: _whole_pb2.Scores
    def __init__(self, progress: _Optional[_Union[Progress, _Mapping]] = ..., scores: _Optional[_Union[_whole_pb2.Scores, _Mapping]] = ...) -> None: ...

class ChooseRolesRequest(_message.Message):
    __slots__ = ("columns", "options", "strict")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[_roles_pb2.ColumnProfile]
    options: _roles_pb2.RoleOptions
    strict: bool
    def __init__(self, columns: _Optional[_Iterable[_Union[_roles_pb2.ColumnProfile, _Mapping]]] = ..., options: _Optional[_Union[_roles_pb2.RoleOptions, _Mapping]] = ..., strict: _Optional[bool] = ...) -> None: ...

class ChooseRolesResponse(_message.Message):
    __slots__ = ("choices", "warnings")
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    choices: _containers.RepeatedCompositeFieldContainer[_roles_pb2.RoleChoice]
    warnings: _containers.RepeatedCompositeFieldContainer[_report_pb2.Warning]
    def __init__(self, choices: _Optional[_Iterable[_Union[_roles_pb2.RoleChoice, _Mapping]]] = ..., warnings: _Optional[_Iterable[_Union[_report_pb2.Warning, _Mapping]]] = ...) -> None: ...

class ListMethodsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListMethodsResponse(_message.Message):
    __slots__ = ("methods",)
    METHODS_FIELD_NUMBER: _ClassVar[int]
    methods: _containers.RepeatedCompositeFieldContainer[Method]
    def __init__(self, methods: _Optional[_Iterable[_Union[Method, _Mapping]]] = ...) -> None: ...

class Method(_message.Message):
    __slots__ = ("name", "family", "summary", "citation", "parameters", "notes")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FAMILY_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    CITATION_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    name: str
    family: str
    summary: str
    citation: str
    parameters: _containers.RepeatedCompositeFieldContainer[Parameter]
    notes: str
    def __init__(self, name: _Optional[str] = ..., family: _Optional[str] = ..., summary: _Optional[str] = ..., citation: _Optional[str] = ..., parameters: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ..., notes: _Optional[str] = ...) -> None: ...

class Parameter(_message.Message):
    __slots__ = ("name", "summary", "type", "default_value", "min", "max", "choices")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_VALUE_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    name: str
    summary: str
    type: ParameterType
    default_value: _struct_pb2.Value
    min: float
    max: float
    choices: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., summary: _Optional[str] = ..., type: _Optional[_Union[ParameterType, str]] = ..., default_value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ..., min: _Optional[float] = ..., max: _Optional[float] = ..., choices: _Optional[_Iterable[str]] = ...) -> None: ...
