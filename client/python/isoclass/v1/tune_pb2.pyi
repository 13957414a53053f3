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

class Finding(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FINDING_UNSPECIFIED: _ClassVar[Finding]
    FINDING_BASELINE_WINS: _ClassVar[Finding]
    FINDING_WITHIN_NOISE: _ClassVar[Finding]
    FINDING_RESAMPLING_WINS: _ClassVar[Finding]
FINDING_UNSPECIFIED: Finding
FINDING_BASELINE_WINS: Finding
FINDING_WITHIN_NOISE: Finding
FINDING_RESAMPLING_WINS: Finding

class TuneHeader(_message.Message):
    __slots__ = ("columns", "job", "row_count", "page")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    ROW_COUNT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[_table_pb2.Column]
    job: TuneJob
    row_count: int
    page: bool
    def __init__(self, columns: _Optional[_Iterable[_Union[_table_pb2.Column, _Mapping]]] = ..., job: _Optional[_Union[TuneJob, _Mapping]] = ..., row_count: _Optional[int] = ..., page: _Optional[bool] = ...) -> None: ...

class TuneJob(_message.Message):
    __slots__ = ("metric", "model", "pipelines", "trials", "seconds", "folds", "repeats", "forward_in_time", "positive", "seed", "scale")
    METRIC_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PIPELINES_FIELD_NUMBER: _ClassVar[int]
    TRIALS_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    FOLDS_FIELD_NUMBER: _ClassVar[int]
    REPEATS_FIELD_NUMBER: _ClassVar[int]
    FORWARD_IN_TIME_FIELD_NUMBER: _ClassVar[int]
    POSITIVE_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    metric: str
    model: str
    pipelines: _containers.RepeatedScalarFieldContainer[str]
    trials: int
    seconds: float
    folds: int
    repeats: int
    forward_in_time: bool
    positive: str
    seed: int
    scale: _job_pb2.Scale
    def __init__(self, metric: _Optional[str] = ..., model: _Optional[str] = ..., pipelines: _Optional[_Iterable[str]] = ..., trials: _Optional[int] = ..., seconds: _Optional[float] = ..., folds: _Optional[int] = ..., repeats: _Optional[int] = ..., forward_in_time: _Optional[bool] = ..., positive: _Optional[str] = ..., seed: _Optional[int] = ..., scale: _Optional[_Union[_job_pb2.Scale, str]] = ...) -> None: ...

class Tuning(_message.Message):
    __slots__ = ("steps", "threshold", "verdict", "finding", "lead", "noise", "leaderboard", "winner", "metric", "model", "validation", "positive", "warnings", "seconds", "page")
    STEPS_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    FINDING_FIELD_NUMBER: _ClassVar[int]
    LEAD_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    LEADERBOARD_FIELD_NUMBER: _ClassVar[int]
    WINNER_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    VALIDATION_FIELD_NUMBER: _ClassVar[int]
    POSITIVE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    steps: str
    threshold: float
    verdict: str
    finding: Finding
    lead: float
    noise: float
    leaderboard: _containers.RepeatedCompositeFieldContainer[Entry]
    winner: int
    metric: str
    model: str
    validation: str
    positive: str
    warnings: _containers.RepeatedCompositeFieldContainer[_report_pb2.Warning]
    seconds: float
    page: str
    def __init__(self, steps: _Optional[str] = ..., threshold: _Optional[float] = ..., verdict: _Optional[str] = ..., finding: _Optional[_Union[Finding, str]] = ..., lead: _Optional[float] = ..., noise: _Optional[float] = ..., leaderboard: _Optional[_Iterable[_Union[Entry, _Mapping]]] = ..., winner: _Optional[int] = ..., metric: _Optional[str] = ..., model: _Optional[str] = ..., validation: _Optional[str] = ..., positive: _Optional[str] = ..., warnings: _Optional[_Iterable[_Union[_report_pb2.Warning, _Mapping]]] = ..., seconds: _Optional[float] = ..., page: _Optional[str] = ...) -> None: ...

class Entry(_message.Message):
    __slots__ = ("name", "steps", "class_weights", "tuned_threshold", "threshold", "score", "spread", "scores", "precision", "recall", "warning_codes")
    NAME_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    CLASS_WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    TUNED_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SPREAD_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    PRECISION_FIELD_NUMBER: _ClassVar[int]
    RECALL_FIELD_NUMBER: _ClassVar[int]
    WARNING_CODES_FIELD_NUMBER: _ClassVar[int]
    name: str
    steps: str
    class_weights: bool
    tuned_threshold: bool
    threshold: float
    score: float
    spread: float
    scores: _containers.RepeatedScalarFieldContainer[float]
    precision: float
    recall: float
    warning_codes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., steps: _Optional[str] = ..., class_weights: _Optional[bool] = ..., tuned_threshold: _Optional[bool] = ..., threshold: _Optional[float] = ..., score: _Optional[float] = ..., spread: _Optional[float] = ..., scores: _Optional[_Iterable[float]] = ..., precision: _Optional[float] = ..., recall: _Optional[float] = ..., warning_codes: _Optional[_Iterable[str]] = ...) -> None: ...
