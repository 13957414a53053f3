"""Writes a method and its Python arguments in the step syntax, for the core to check."""

from collections.abc import Mapping
from numbers import Integral, Real

import numpy as np

from isoclass.errors import InvalidArgumentError


def step_text(method: str, arguments: Mapping[str, object]) -> str:
    """An argument that is None is left to the method's default."""
    given = (
        f"{name}={_value(name, value)}" for name, value in arguments.items() if value is not None
    )
    return f"{method}({','.join(given)})"


def _value(name: str, value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, Real):
        return str(value) if isinstance(value, Integral) else repr(float(value))
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, Mapping):
        pairs = (f"{_quoted(label)}:{_value(name, number)}" for label, number in value.items())
        return "{" + ",".join(pairs) + "}"
    if isinstance(value, list | tuple | np.ndarray):
        return "[" + ",".join(map(_quoted, value)) + "]"
    raise InvalidArgumentError(
        f"{name} cannot be a {type(value).__name__}: isoclass runs its own searches and models, "
        "and takes only numbers and words for them"
    )


def _quoted(word: object) -> str:
    return "'" + str(word).replace("\\", "\\\\").replace("'", "\\'") + "'"
