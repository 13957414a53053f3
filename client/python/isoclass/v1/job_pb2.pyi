from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Scale(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SCALE_UNSPECIFIED: _ClassVar[Scale]
    SCALE_STANDARD: _ClassVar[Scale]
    SCALE_NONE: _ClassVar[Scale]

class NamedStrategy(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    NAMED_STRATEGY_UNSPECIFIED: _ClassVar[NamedStrategy]
    NAMED_STRATEGY_AUTO: _ClassVar[NamedStrategy]
    NAMED_STRATEGY_MINORITY: _ClassVar[NamedStrategy]
    NAMED_STRATEGY_MAJORITY: _ClassVar[NamedStrategy]
    NAMED_STRATEGY_NOT_MINORITY: _ClassVar[NamedStrategy]
    NAMED_STRATEGY_NOT_MAJORITY: _ClassVar[NamedStrategy]
    NAMED_STRATEGY_ALL: _ClassVar[NamedStrategy]
SCALE_UNSPECIFIED: Scale
SCALE_STANDARD: Scale
SCALE_NONE: Scale
NAMED_STRATEGY_UNSPECIFIED: NamedStrategy
NAMED_STRATEGY_AUTO: NamedStrategy
NAMED_STRATEGY_MINORITY: NamedStrategy
NAMED_STRATEGY_MAJORITY: NamedStrategy
NAMED_STRATEGY_NOT_MINORITY: NamedStrategy
NAMED_STRATEGY_NOT_MAJORITY: NamedStrategy
NAMED_STRATEGY_ALL: NamedStrategy

class Job(_message.Message):
    __slots__ = ("steps", "steps_text", "seed", "scale", "strict")
    STEPS_FIELD_NUMBER: _ClassVar[int]
    STEPS_TEXT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedCompositeFieldContainer[Step]
    steps_text: str
    seed: int
    scale: Scale
    strict: bool
    def __init__(self, steps: _Optional[_Iterable[_Union[Step, _Mapping]]] = ..., steps_text: _Optional[str] = ..., seed: _Optional[int] = ..., scale: _Optional[_Union[Scale, str]] = ..., strict: _Optional[bool] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ("method", "sampling_strategy", "parameters")
    class ParametersEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _struct_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_struct_pb2.Value, _Mapping]] = ...) -> None: ...
    METHOD_FIELD_NUMBER: _ClassVar[int]
    SAMPLING_STRATEGY_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    method: str
    sampling_strategy: SamplingStrategy
    parameters: _containers.MessageMap[str, _struct_pb2.Value]
    def __init__(self, method: _Optional[str] = ..., sampling_strategy: _Optional[_Union[SamplingStrategy, _Mapping]] = ..., parameters: _Optional[_Mapping[str, _struct_pb2.Value]] = ...) -> None: ...

class SamplingStrategy(_message.Message):
    __slots__ = ("named", "ratio", "sizes", "classes")
    NAMED_FIELD_NUMBER: _ClassVar[int]
    RATIO_FIELD_NUMBER: _ClassVar[int]
    SIZES_FIELD_NUMBER: _ClassVar[int]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    named: NamedStrategy
    ratio: float
    sizes: ClassSizes
    classes: ClassLabels
    def __init__(self, named: _Optional[_Union[NamedStrategy, str]] = ..., ratio: _Optional[float] = ..., sizes: _Optional[_Union[ClassSizes, _Mapping]] = ..., classes: _Optional[_Union[ClassLabels, _Mapping]] = ...) -> None: ...

class ClassSizes(_message.Message):
    __slots__ = ("rows",)
    class RowsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    ROWS_FIELD_NUMBER: _ClassVar[int]
    rows: _containers.ScalarMap[str, int]
    def __init__(self, rows: _Optional[_Mapping[str, int]] = ...) -> None: ...

class ClassLabels(_message.Message):
    __slots__ = ("labels",)
    LABELS_FIELD_NUMBER: _ClassVar[int]
    labels: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, labels: _Optional[_Iterable[str]] = ...) -> None: ...
