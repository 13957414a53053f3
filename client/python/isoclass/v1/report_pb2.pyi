from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Report(_message.Message):
    __slots__ = ("classes", "steps", "warnings", "unlisted_warnings", "priors_before", "priors_after", "seconds")
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    UNLISTED_WARNINGS_FIELD_NUMBER: _ClassVar[int]
    PRIORS_BEFORE_FIELD_NUMBER: _ClassVar[int]
    PRIORS_AFTER_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    classes: _containers.RepeatedScalarFieldContainer[str]
    steps: _containers.RepeatedCompositeFieldContainer[StepReport]
    warnings: _containers.RepeatedCompositeFieldContainer[Warning]
    unlisted_warnings: int
    priors_before: _containers.RepeatedScalarFieldContainer[float]
    priors_after: _containers.RepeatedScalarFieldContainer[float]
    seconds: float
    def __init__(self, classes: _Optional[_Iterable[str]] = ..., steps: _Optional[_Iterable[_Union[StepReport, _Mapping]]] = ..., warnings: _Optional[_Iterable[_Union[Warning, _Mapping]]] = ..., unlisted_warnings: _Optional[int] = ..., priors_before: _Optional[_Iterable[float]] = ..., priors_after: _Optional[_Iterable[float]] = ..., seconds: _Optional[float] = ...) -> None: ...

class StepReport(_message.Message):
    __slots__ = ("method", "counts_before", "counts_after", "seconds")
    METHOD_FIELD_NUMBER: _ClassVar[int]
    COUNTS_BEFORE_FIELD_NUMBER: _ClassVar[int]
    COUNTS_AFTER_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    method: str
    counts_before: _containers.RepeatedScalarFieldContainer[int]
    counts_after: _containers.RepeatedScalarFieldContainer[int]
    seconds: float
    def __init__(self, method: _Optional[str] = ..., counts_before: _Optional[_Iterable[int]] = ..., counts_after: _Optional[_Iterable[int]] = ..., seconds: _Optional[float] = ...) -> None: ...

class Warning(_message.Message):
    __slots__ = ("code", "message", "label", "group", "step")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    code: str
    message: str
    label: str
    group: str
    step: int
    def __init__(self, code: _Optional[str] = ..., message: _Optional[str] = ..., label: _Optional[str] = ..., group: _Optional[str] = ..., step: _Optional[int] = ...) -> None: ...
