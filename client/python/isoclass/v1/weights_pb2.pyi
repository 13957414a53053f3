from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class WeighClassesRequest(_message.Message):
    __slots__ = ("sizes",)
    SIZES_FIELD_NUMBER: _ClassVar[int]
    sizes: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, sizes: _Optional[_Iterable[int]] = ...) -> None: ...

class WeighClassesResponse(_message.Message):
    __slots__ = ("weights", "scale_pos_weight")
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    SCALE_POS_WEIGHT_FIELD_NUMBER: _ClassVar[int]
    weights: _containers.RepeatedScalarFieldContainer[float]
    scale_pos_weight: float
    def __init__(self, weights: _Optional[_Iterable[float]] = ..., scale_pos_weight: _Optional[float] = ...) -> None: ...

class CorrectPriorsRequest(_message.Message):
    __slots__ = ("priors_before", "priors_after", "probabilities", "width", "positive", "first_row")
    PRIORS_BEFORE_FIELD_NUMBER: _ClassVar[int]
    PRIORS_AFTER_FIELD_NUMBER: _ClassVar[int]
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    POSITIVE_FIELD_NUMBER: _ClassVar[int]
    FIRST_ROW_FIELD_NUMBER: _ClassVar[int]
    priors_before: _containers.RepeatedScalarFieldContainer[float]
    priors_after: _containers.RepeatedScalarFieldContainer[float]
    probabilities: _containers.RepeatedScalarFieldContainer[float]
    width: int
    positive: int
    first_row: int
    def __init__(self, priors_before: _Optional[_Iterable[float]] = ..., priors_after: _Optional[_Iterable[float]] = ..., probabilities: _Optional[_Iterable[float]] = ..., width: _Optional[int] = ..., positive: _Optional[int] = ..., first_row: _Optional[int] = ...) -> None: ...

class CorrectPriorsResponse(_message.Message):
    __slots__ = ("probabilities",)
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    probabilities: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, probabilities: _Optional[_Iterable[float]] = ...) -> None: ...
