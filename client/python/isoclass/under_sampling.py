"""Samplers that remove rows, with the names, arguments and defaults of imblearn.under_sampling."""

from collections.abc import Mapping
from typing import Any, ClassVar

from scipy.sparse import issparse

from isoclass._samplers.base import RandomState, UnderSampler

__all__ = [
    "AllKNN",
    "ClusterCentroids",
    "CondensedNearestNeighbour",
    "EditedNearestNeighbours",
    "FocusedUnderSampler",
    "InstanceHardnessThreshold",
    "IterativePartitioningFilter",
    "NearMiss",
    "NeighbourhoodCleaningRule",
    "OneSidedSelection",
    "RandomUnderSampler",
    "RepeatedEditedNearestNeighbours",
    "TomekLinks",
]


class RandomUnderSampler(UnderSampler, method="random_under"):
    """Keeps rows drawn at random."""

    random_state: RandomState = None
    replacement: bool = False

    _keeps_index: ClassVar[bool] = True

    def _reads_features(self) -> bool:
        return False


class TomekLinks(UnderSampler, method="tomek_links"):
    """Removes rows of different classes that are each other's nearest row."""

    n_jobs: int | None = None


class EditedNearestNeighbours(UnderSampler, method="enn"):
    """Removes rows whose nearest rows disagree with their class."""

    n_neighbors: int = 3
    kind_sel: str = "all"
    n_jobs: int | None = None


class RepeatedEditedNearestNeighbours(UnderSampler, method="repeated_enn"):
    """Edits the survivors again and again, until nothing more goes."""

    n_neighbors: int = 3
    max_iter: int = 100
    kind_sel: str = "all"
    n_jobs: int | None = None


class AllKNN(UnderSampler, method="all_knn"):
    """Edits with 1 neighbour, then 2, and so on, each on the survivors of the last."""

    n_neighbors: int = 3
    kind_sel: str = "all"
    allow_minority: bool = False
    n_jobs: int | None = None


class NeighbourhoodCleaningRule(UnderSampler, method="neighbourhood_cleaning"):
    """Removes rows that their neighbours outvote, and neighbours that outvote a minority row."""

    edited_nearest_neighbours: None = None
    n_neighbors: int = 3
    threshold_cleaning: float = 0.5
    n_jobs: int | None = None

    _unsupported: ClassVar[tuple[str, ...]] = ("edited_nearest_neighbours",)


class _Condenser(UnderSampler):
    random_state: RandomState = None
    n_neighbors: int | None = None
    n_seeds_S: int = 1
    n_jobs: int | None = None

    _renamed: ClassVar[Mapping[str, str]] = {"n_seeds_S": "n_start"}


class CondensedNearestNeighbour(_Condenser, method="cnn"):
    """Condenses a class to the rows that a nearest-neighbour rule needs against the minority."""


class OneSidedSelection(_Condenser, method="one_sided_selection"):
    """Keeps the rows that the minority and a few others misjudge, then removes Tomek links."""


class NearMiss(UnderSampler, method="near_miss"):
    """Keeps the rows that are nearest to the minority."""

    version: int = 1
    n_neighbors: int = 3
    n_neighbors_ver3: int = 3
    n_jobs: int | None = None


class ClusterCentroids(UnderSampler, method="cluster_centroids"):
    """Replaces a class by its k-means centres. "auto" votes hard on sparse input, else soft."""

    random_state: RandomState = None
    estimator: None = None
    voting: str = "auto"

    _unsupported: ClassVar[tuple[str, ...]] = ("estimator",)
    _has_sample_indices: ClassVar[bool] = False

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        automatic = "hard" if issparse(X) else "soft"
        meanings = {"auto": automatic, "soft": "soft", "hard": "hard"}
        self.voting_ = self._translated("voting", meanings)
        return super().fit_resample(X, y)

    def _arguments(self) -> dict[str, object]:
        return super()._arguments() | {"voting": self.voting_}


class InstanceHardnessThreshold(UnderSampler, method="instance_hardness"):
    """Keeps the rows whose class a cross-validated random forest is surest of."""

    estimator: None = None
    random_state: RandomState = None
    cv: int = 5
    n_jobs: int | None = None

    _unsupported: ClassVar[tuple[str, ...]] = ("estimator",)


# imbalanced-learn has neither of these.


class FocusedUnderSampler(UnderSampler, method="focused_under"):
    """Keeps the rows that are nearest to any other class."""


class IterativePartitioningFilter(UnderSampler, method="ipf"):
    """Removes rows that most trees, each grown on a part of the table, get wrong."""

    random_state: RandomState = None
    n_parts: int = 9
