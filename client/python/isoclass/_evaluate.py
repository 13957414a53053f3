"""isoclass.evaluate, and its result."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from isoclass import _engine
from isoclass._backends import plain_backend
from isoclass._backends.server import Server
from isoclass._column import Array
from isoclass.errors import InvalidArgumentError, IsoclassWarning


@dataclass(frozen=True, eq=False)
class Evaluation:
    """With two classes, the positive one's metrics. With more, the plain mean over classes."""

    # Labels as text, in order.
    classes: list[str]
    positive: str | None
    # A row for each true class, and a column for each predicted one.
    confusion_matrix: Array
    precision: float
    recall: float
    f1: float
    g_mean: float
    balanced_accuracy: float
    kappa: float
    max_f1: float
    # The highest that gives max_f1. None among more than two classes.
    max_f1_threshold: float | None
    roc_auc: float
    pr_auc: float
    # None unless the scores are all from 0 to 1.
    brier: float | None
    warnings: list[IsoclassWarning]


def evaluate(
    y: Any,
    probabilities: Any,
    *,
    threshold: float = 0.5,
    positive: object = None,
    server: str | Server | None = None,
) -> Evaluation:
    """Scores a model on rows that it was not trained on, and that were not resampled.

    Args:
        y: The true labels.
        probabilities: What `predict_proba` gives: a column for each class, in label order. Among
            two classes, the positive one's alone will do, and so will any other score.
        threshold: With two classes, a row is predicted positive from here up.
        positive: The label of the class that matters, of two. By default the smaller.
        server: As in `resample`.
    """
    columns = _engine.beside_labels(y, as_matrix(probabilities))
    label = None if positive is None else str(positive)
    fields = plain_backend(server).evaluate(columns, float(threshold), label)
    scores = {"brier": None, **dict(fields.pop("scores"))}
    confusion = np.reshape(fields.pop("confusion"), (len(fields["classes"]), -1))
    _engine.warn_about(fields["warnings"])
    return Evaluation(**fields, **scores, confusion_matrix=confusion)


def as_matrix(probabilities: Any) -> Array:
    """A C-ordered copy in float64. A vector becomes one column."""
    try:
        matrix = np.array(np.asarray(probabilities), np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InvalidArgumentError(f"probabilities must be numbers: {error}") from None
    if matrix.ndim not in (1, 2) or matrix.shape[1:] == (0,):
        raise InvalidArgumentError(f"probabilities cannot have the shape {matrix.shape}")
    return matrix[:, np.newaxis] if matrix.ndim == 1 else matrix
