"""Weights to train with instead of resampling, and the correction of probabilities after either."""

from typing import Any, NamedTuple

import numpy as np

from isoclass import _engine
from isoclass._backends import plain_backend
from isoclass._backends.base import PriorShift
from isoclass._backends.server import Server
from isoclass._column import Array
from isoclass._evaluate import as_matrix
from isoclass.errors import InvalidArgumentError
from isoclass.report import Report


class _Classes(NamedTuple):
    # In order.
    labels: list[Any]
    sizes: list[int]
    # For each row, an index into them.
    rows: Array


def _classes_of(y: Any) -> _Classes:
    (column,) = _engine.beside_labels(y)
    wrong = np.zeros(len(column.values), bool) if column.nulls is None else column.nulls
    if column.values.dtype.kind == "f":
        wrong = wrong | ~np.isfinite(column.values) | (np.trunc(column.values) != column.values)
    if wrong.any():
        raise InvalidArgumentError(f"row {wrong.argmax()} of y is null, or not a whole number")
    names = column.values if column.dictionary is None else np.asarray(column.dictionary)
    labels, rows = np.unique(names, return_inverse=True)
    if column.dictionary is not None:
        rows = rows[column.values]
    return _Classes(labels.tolist(), np.bincount(rows).tolist(), rows)


def class_weights(y: Any, *, server: str | Server | None = None) -> dict[Any, float]:
    """From label to rows / (classes * its rows), for scikit-learn's `class_weight`."""
    classes = _classes_of(y)
    return dict(zip(classes.labels, plain_backend(server).weigh(classes.sizes)[0], strict=True))


def row_weights(y: Any, *, server: str | Server | None = None) -> Array:
    """Each row's class weight, for `sample_weight`. They add up to the number of rows."""
    classes = _classes_of(y)
    return np.take(plain_backend(server).weigh(classes.sizes)[0], classes.rows)


def scale_pos_weight(y: Any, *, server: str | Server | None = None) -> float:
    """The larger of two classes over the smaller, for LightGBM and XGBoost."""
    classes = _classes_of(y)
    ratio = plain_backend(server).weigh(classes.sizes)[1]
    if ratio is None:
        raise InvalidArgumentError(f"scale_pos_weight needs two classes, not {len(classes.sizes)}")
    return ratio


def correct_priors(
    probabilities: Any,
    report: Report | None = None,
    *,
    y: Any = None,
    positive: object = None,
    server: str | Server | None = None,
) -> Array:
    """Undoes what balancing does to a model's probabilities.

    It is exact after random resampling and class weights, and approximate after methods that
    reshape a class. The result has the shape of `probabilities`.

    Args:
        probabilities: A column for each class, in label order; or among two classes the positive
            one's alone.
        report: Of the resampling that the model was trained on.
        y: Instead, the training labels of a model that was trained with their class weights.
        positive: The label of that one class. By default the smaller.
        server: As in `resample`.
    """
    if isinstance(report, Report) and y is None:
        labels = report.classes
        before, after = list(report.priors_before.values()), list(report.priors_after.values())
    elif report is None and y is not None:
        classes = _classes_of(y)
        labels = [_text_of(label) for label in classes.labels]
        before, after = list(map(float, classes.sizes)), [1.0] * len(labels)
    else:
        raise InvalidArgumentError("give either a resampling's report, or y, the training labels")
    if positive is not None and _text_of(positive) not in labels:
        raise InvalidArgumentError(f"positive: no class has the label {positive!r}")
    index = None if positive is None else labels.index(_text_of(positive))
    matrix = as_matrix(probabilities)
    plain_backend(server).correct_priors(PriorShift(before, after, index), matrix)
    return matrix.reshape(np.shape(probabilities))


def _text_of(label: object) -> str:
    """As a report writes it."""
    if isinstance(label, bool | np.bool_):
        return str(label).lower()
    return f"{label:.0f}" if isinstance(label, float | np.floating) else str(label)
