"""The base classes of the samplers.

A sampler names its method and declares its arguments, as a keyword-only dataclass does:

    class SMOTE(OverSampler, method="smote"):
        k_neighbors: int = 5

Each argument that is not in `Sampler._own_arguments` goes to the method under its own name, unless
it is None. Override `_arguments` to translate one. Declare `random_state` or `n_jobs`
where imbalanced-learn has them.
"""

import dataclasses
from collections.abc import Callable, Collection, Mapping
from numbers import Integral
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

import joblib
import numpy as np
import pyarrow as pa
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.utils import check_random_state

from isoclass import _engine
from isoclass._backends import backend_for
from isoclass._backends.base import Job, Output, RoleChoice, Scale, Watch
from isoclass._backends.server import Server
from isoclass._column import Column
from isoclass._progress import listening
from isoclass._samplers.step_text import step_text
from isoclass._samplers.tags import sampler_tags
from isoclass._tables.frame import Frame
from isoclass._tables.labelled import LabelledFrame
from isoclass._tables.numpy import WholeMatrixFrame
from isoclass.errors import InvalidArgumentError
from isoclass.report import Role, StepReport

T = TypeVar("T")
Strategy = str | float | Mapping[Any, int] | list[Any] | Callable[[Any], Any]
RandomState = int | np.random.RandomState | None

_ARROW_TABLES = (pa.Table, pa.RecordBatch, pa.RecordBatchReader)


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(dataclasses.field,))
class _Declarative(OneToOneFeatureMixin, BaseEstimator):  # type: ignore[misc]
    """Gives each subclass the constructor that scikit-learn reads its parameters from."""

    _method: ClassVar[str]

    def __init_subclass__(cls, method: str | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if method is not None:
            cls._method = method
        # A user's subclass may write its own.
        init = "__init__" not in vars(cls)
        dataclasses.dataclass(init=init, kw_only=True, eq=False, repr=False)(cls)


class Sampler(_Declarative):
    sampling_strategy: Strategy = "auto"
    scale: Scale = "none"
    server: str | Server | None = None

    # Arguments that are not the method's parameters.
    _own_arguments: ClassVar[frozenset[str]] = frozenset(
        {"sampling_strategy", "scale", "server", "random_state", "n_jobs"}
    )
    # Arguments that the method knows by another name.
    _renamed: ClassVar[Mapping[str, str]] = {}
    # Arguments of imbalanced-learn's that take an estimator, and must stay None.
    _unsupported: ClassVar[tuple[str, ...]] = ()
    # Whether fitting sets sample_indices_.
    _has_sample_indices: ClassVar[bool] = False
    # Whether a pandas result keeps the index labels of its rows.
    _keeps_index: ClassVar[bool] = False
    # Whether all the columns of a matrix have one role.
    _columns_alike: ClassVar[bool] = True

    def fit(self, X: Any, y: Any) -> Self:
        """As fit_resample, for its fitted attributes alone."""
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """The resampled X and y, with their types and dtypes."""
        job = Job(self._steps(y), self._seed(), self.scale, strict=False)
        with listening(None) as listener:
            backend = backend_for(self.server, Watch(listener, None), self._threads())
            whole = backend.takes_matrices and self._columns_alike and WholeMatrixFrame.can_hold(X)
            frame = LabelledFrame(WholeMatrixFrame(X) if whole else X, y, self._keeps_index)
            prepared = _engine.with_roles(frame, self._roles(frame))
            (X_new, y_new), output = _engine.run(prepared, job, backend)
        self._remember(X, output)
        self.n_features_in_ = len(output.report.columns) - 1
        _engine.warn_about(output.report.warnings)
        return X_new, y_new

    def __sklearn_tags__(self) -> Any:
        return sampler_tags(self._has_sample_indices)

    def _arguments(self) -> dict[str, object]:
        """The method's parameters, beside sampling_strategy."""
        for name in self._unsupported:
            self._translated(name, {None: None})
        names = (field.name for field in dataclasses.fields(self))
        passed = (name for name in names if name not in self._own_arguments)
        return {self._renamed.get(name, name): getattr(self, name) for name in passed}

    def _steps(self, y: Any) -> str:
        strategy = self.sampling_strategy
        if callable(strategy):
            strategy = strategy(y)
        return step_text(self._method, {"sampling_strategy": strategy, **self._arguments()})

    def _categorical(self, frame: Frame) -> Collection[int]:
        """The positions of the features that hold categories, beside text and bools."""
        return ()

    def _reads_features(self) -> bool:
        """If not, columns of any type can be carried along."""
        return True

    def _strategy_entry(self, before: int, after: int) -> int:
        """What sampling_strategy_ says of a class."""
        return after

    def _translated(self, name: str, meanings: Mapping[Any, T]) -> T:
        """What an argument of imbalanced-learn's is called here; any other value is an error."""
        value = getattr(self, name)
        for known, meaning in meanings.items():
            if isinstance(value, type(known)) and value == known:
                return meaning
        allowed = " or ".join(map(repr, meanings))
        raise InvalidArgumentError(
            f"{name} must be {allowed} in isoclass's {type(self).__name__}, not {value!r}"
        )

    def _seed(self) -> int:
        state = getattr(self, "random_state", 0)
        if isinstance(state, Integral):
            return int(state)
        return int(check_random_state(state).randint(2**63 - 1, dtype=np.int64))

    def _threads(self) -> int | None:
        jobs = getattr(self, "n_jobs", None)
        return None if jobs in (None, -1) else joblib.effective_n_jobs(jobs)

    def _roles(self, frame: Frame) -> list[RoleChoice]:
        """Nothing is guessed: every column of X is a feature."""
        categorical = self._categorical(frame)
        roles: list[Role] = []
        for j, cells in enumerate(frame.cells):
            is_label = j == len(frame.cells) - 1
            if cells.kind in ("time", "other"):
                if is_label or self._reads_features():
                    raise InvalidArgumentError(
                        f"column {frame.names[j]!r} must hold numbers, bools or strings, and only "
                        "one of them; isoclass.resample carries other columns along"
                    )
                roles.append("carried")
            elif is_label:
                roles.append("label")
            elif cells.kind == "text" and not self._reads_features():
                roles.append("carried")
            else:
                is_number = cells.kind in ("integer", "float") and j not in categorical
                roles.append("numeric" if is_number else "categorical")
        return [RoleChoice(role) for role in roles]

    def _remember(self, X: Any, output: Output) -> None:
        self.report_ = output.report
        self.sampling_strategy_ = self._changes(output.report.steps[0], output.columns[-1])
        if self._has_sample_indices:
            self.sample_indices_ = output.parents.astype(np.intp)
        names = X.schema.names if isinstance(X, _ARROW_TABLES) else list(getattr(X, "columns", ()))
        if names and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _changes(self, step: StepReport, label: Column) -> dict[Any, int]:
        return {
            _label_value(text, label): self._strategy_entry(before, step.counts_after[text])
            for text, before in step.counts_before.items()
            if step.counts_after[text] != before
        }


def _label_value(text: str, label: Column) -> Any:
    if label.dictionary is not None:
        return text
    return text == "true" if label.values.dtype == bool else label.values.dtype.type(text).item()


class OverSampler(Sampler):
    random_state: RandomState = None

    def _strategy_entry(self, before: int, after: int) -> int:
        return after - before


class UnderSampler(Sampler):
    """Cleaners too."""

    _has_sample_indices: ClassVar[bool] = True
