"""The members of ensembles: classifiers that resample what their ensemble gives them."""

from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if

from isoclass._column import Array
from isoclass._samplers.base import Strategy
from isoclass.errors import InvalidArgumentError
from isoclass.under_sampling import RandomUnderSampler


def encoded(strategy: Strategy, classes: Array) -> Strategy:
    """For members that see each label as its position in `classes`."""
    if callable(strategy):
        return _Encoded(strategy, classes)
    if not isinstance(strategy, Mapping):
        return strategy
    positions = {label: position for position, label in enumerate(classes.tolist())}
    for label in strategy.keys() - positions.keys():
        raise InvalidArgumentError(f"sampling_strategy: no class has the label {label!r}")
    return {positions[label]: size for label, size in strategy.items()}


class _Encoded:
    """A class, not a closure, so that a fitted ensemble can be pickled."""

    def __init__(self, strategy: Callable[[Any], Any], classes: Array) -> None:
        self._strategy = strategy
        self._classes = classes

    def __call__(self, y: Array) -> Strategy:
        return encoded(self._strategy(self._classes[y]), self._classes)


def _kept(sampler: RandomUnderSampler, y: Array, rows: Array) -> Array:
    """Those of `rows` that the sampler draws. It needs no features, so none are copied."""
    kept: Array = sampler.fit_resample(rows[:, np.newaxis], y[rows])[0][:, 0]
    return kept


def _with_every_class(rows: Array, y: Array, seed: Any) -> Array:
    """A bootstrap sample can miss a rare class, which then gets one row."""
    random = np.random.default_rng(seed)
    missing = np.flatnonzero(
        (np.bincount(y) > 0) & (np.bincount(y[rows], minlength=y.max() + 1) == 0)
    )
    return np.append(rows, [random.choice(np.flatnonzero(y == c)) for c in missing]).astype(np.intp)


def _inner_has(method: str) -> Callable[[Any], bool]:
    return lambda member: hasattr(member.estimator, method)


class _Member(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Its ensemble clones it, so it fits `sampler` and `estimator` in place, as a Pipeline does."""

    def __init__(self, sampler: Any, estimator: Any) -> None:
        self.sampler = sampler
        self.estimator = estimator

    def predict(self, X: Any) -> Any:
        return self.estimator.predict(X)

    @available_if(_inner_has("predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        return self.estimator.predict_proba(X)

    @available_if(_inner_has("decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        return self.estimator.decision_function(X)

    @property
    def classes_(self) -> Any:
        return self.estimator.classes_

    @property
    def feature_importances_(self) -> Any:
        return self.estimator.feature_importances_

    def __sklearn_tags__(self) -> Any:
        return get_tags(self.estimator)


class BaggedMember(_Member):
    def fit(self, X: Any, y: Array, sample_weight: Array) -> Self:
        """`sample_weight` is how often the ensemble drew each row."""
        rows = np.repeat(np.arange(len(y)), sample_weight.astype(np.intp))
        rows = _with_every_class(rows, y, getattr(self.sampler, "random_state", 0))
        if isinstance(self.sampler, RandomUnderSampler):
            rows = _kept(self.sampler, y, rows)
            self.estimator.fit(X[rows], y[rows])
        else:
            self.estimator.fit(*self.sampler.fit_resample(X[rows], y[rows]))
        return self


class BoostedMember(_Member):
    def fit(self, X: Any, y: Array, sample_weight: Array) -> Self:
        """Resampling ignores the weights. A real row keeps its own, and a new one gets the mean."""
        if isinstance(self.sampler, RandomUnderSampler):
            rows = _kept(self.sampler, y, np.arange(len(y)))
            X, y, weights = X[rows], y[rows], sample_weight[rows]
        else:
            X, y = self.sampler.fit_resample(X, y)
            weights = np.pad(sample_weight, (0, len(y) - len(sample_weight)), "mean")
        self.estimator.fit(X, y, sample_weight=weights)
        return self


class BalancedTree(DecisionTreeClassifier):  # type: ignore[misc]
    """A tree leaves out rows of weight 0, so under-sampling is a matter of weights."""

    # The forest sets this on each tree that it makes.
    sampler_: RandomUnderSampler

    def _fit(self, X: Any, y: Array, sample_weight: Array | None = None, **options: Any) -> Any:
        if y.shape[1] > 1:
            raise InvalidArgumentError("a balanced forest takes one column of labels")
        labels = y[:, 0].astype(np.intp)
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        rows = np.flatnonzero(weights)
        # A bootstrap sample can miss all classes but one, and then there is nothing to balance.
        if (labels[rows] != labels[rows[0]]).any():
            weights = weights * np.bincount(_kept(self.sampler_, labels, rows), minlength=len(y))
        return super()._fit(X, y, sample_weight=weights, **options)
