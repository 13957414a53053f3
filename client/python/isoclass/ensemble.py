"""scikit-learn's ensembles, each of whose members is trained on its own resampling of the rows.

The names, arguments and defaults are those of imblearn.ensemble, plus `server`.
"""

from typing import Any, Self

from sklearn.base import clone
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier

from isoclass._backends.server import Server
from isoclass._samplers.base import RandomState, Strategy
from isoclass._samplers.members import BaggedMember, BalancedTree, BoostedMember, encoded
from isoclass.over_sampling import SMOTE
from isoclass.under_sampling import RandomUnderSampler

__all__ = [
    "BalancedBaggingClassifier",
    "BalancedRandomForestClassifier",
    "EasyEnsembleClassifier",
    "RUSBoostClassifier",
    "SMOTEBoostClassifier",
]


def _keep_arguments(arguments: dict[str, Any], **fixed: Any) -> dict[str, Any]:
    """Sets a constructor's own arguments from its locals(), and returns those of its base class."""
    own = {"sampling_strategy", "replacement", "sampler", "k_neighbors", "server"}
    ensemble = arguments.pop("self")
    arguments.pop("__class__")
    for name in own & arguments.keys():
        setattr(ensemble, name, arguments.pop(name))
    return arguments | fixed


def _under_sampler(ensemble: Any, strategy: Strategy) -> RandomUnderSampler:
    return RandomUnderSampler(
        sampling_strategy=strategy, replacement=ensemble.replacement, server=ensemble.server
    )


class _Bagging(BaggingClassifier):  # type: ignore[misc]
    def fit(self, X: Any, y: Any) -> Self:
        super().fit(X, y)
        return self

    def _validate_estimator(self, default: Any = None) -> None:
        super()._validate_estimator(default)
        given = getattr(self, "sampler", None)
        sampler = _under_sampler(self, "auto") if given is None else clone(given)
        # A sampler that is given keeps its own strategy, unless the ensemble has one.
        strategy = self.sampling_strategy
        if strategy == "auto":
            strategy = getattr(sampler, "sampling_strategy", strategy)
        if hasattr(sampler, "sampling_strategy"):
            sampler.set_params(sampling_strategy=encoded(strategy, self.classes_))
        self.estimator_: Any = BaggedMember(sampler, self.estimator_)


class BalancedBaggingClassifier(_Bagging):
    """Bagging that balances each bootstrap sample: by `sampler`, or by random under-sampling."""

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 10,
        *,
        max_samples: float = 1.0,
        max_features: float = 1.0,
        bootstrap: bool = True,
        bootstrap_features: bool = False,
        oob_score: bool = False,
        warm_start: bool = False,
        sampling_strategy: Strategy = "auto",
        replacement: bool = False,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        verbose: int = 0,
        sampler: Any = None,
        server: str | Server | None = None,
    ) -> None:
        super().__init__(**_keep_arguments(dict(locals())))


class EasyEnsembleClassifier(_Bagging):
    """AdaBoost models, or others, each on its own random under-sampling of all the rows."""

    def __init__(
        self,
        n_estimators: int = 10,
        estimator: Any = None,
        *,
        warm_start: bool = False,
        sampling_strategy: Strategy = "auto",
        replacement: bool = False,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        verbose: int = 0,
        server: str | Server | None = None,
    ) -> None:
        super().__init__(**_keep_arguments(dict(locals()), max_samples=1.0, bootstrap=False))

    def _get_estimator(self) -> Any:
        return AdaBoostClassifier() if self.estimator is None else self.estimator


class BalancedRandomForestClassifier(RandomForestClassifier):  # type: ignore[misc]
    """A random forest, each of whose trees grows on its own random under-sampling of the rows."""

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: str | float | None = "sqrt",
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        bootstrap: bool = False,
        oob_score: bool = False,
        sampling_strategy: Strategy = "all",
        replacement: bool = True,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        verbose: int = 0,
        warm_start: bool = False,
        class_weight: Any = None,
        ccp_alpha: float = 0.0,
        max_samples: float | None = None,
        monotonic_cst: Any = None,
        server: str | Server | None = None,
    ) -> None:
        super().__init__(**_keep_arguments(dict(locals())))
        self.estimator = BalancedTree()

    def _make_estimator(self, append: bool = True, random_state: RandomState = None) -> Any:
        tree = super()._make_estimator(append, random_state)
        # During a fit, classes_ has a list for each column of labels.
        strategy = encoded(self.sampling_strategy, self.classes_[0])
        tree.sampler_ = _under_sampler(self, strategy).set_params(random_state=tree.random_state)
        return tree

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = tags.classifier_tags.multi_label = False
        return tags


class RUSBoostClassifier(AdaBoostClassifier):  # type: ignore[misc]
    """AdaBoost that under-samples at random in each round (Seiffert et al. 2010)."""

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 50,
        learning_rate: float = 1.0,
        sampling_strategy: Strategy = "auto",
        replacement: bool = False,
        random_state: RandomState = None,
        server: str | Server | None = None,
    ) -> None:
        super().__init__(**_keep_arguments(dict(locals())))

    def _validate_estimator(self) -> None:
        super()._validate_estimator()
        sampler = _under_sampler(self, self.sampling_strategy)
        self.estimator_: Any = BoostedMember(sampler, self.estimator_)


class SMOTEBoostClassifier(AdaBoostClassifier):  # type: ignore[misc]
    """AdaBoost with SMOTE rows that are made afresh for each round (Chawla et al. 2003)."""

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 50,
        learning_rate: float = 1.0,
        sampling_strategy: Strategy = "auto",
        k_neighbors: int = 5,
        random_state: RandomState = None,
        server: str | Server | None = None,
    ) -> None:
        super().__init__(**_keep_arguments(dict(locals())))

    def _validate_estimator(self) -> None:
        super()._validate_estimator()
        sampler = SMOTE(
            sampling_strategy=self.sampling_strategy,
            k_neighbors=self.k_neighbors,
            server=self.server,
        )
        self.estimator_: Any = BoostedMember(sampler, self.estimator_)
