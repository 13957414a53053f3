"""Samplers that add rows, with the names, arguments and defaults of imblearn.over_sampling."""

from collections.abc import Collection, Mapping
from dataclasses import field
from typing import Any, ClassVar

import numpy as np

from isoclass._samplers.base import OverSampler
from isoclass._tables.frame import Frame
from isoclass.errors import InvalidArgumentError

__all__ = [
    "ADASYN",
    "INOS",
    "MDO",
    "MSMOTE",
    "MWMOTE",
    "OHIT",
    "RACOG",
    "SDKMSMOTE",
    "SMOM",
    "SMOTE",
    "SMOTEN",
    "SMOTENC",
    "SOA",
    "SVMSMOTE",
    "WRACOG",
    "BorderlineSMOTE",
    "ClusterOverSampler",
    "CrossoverOverSampler",
    "FocusedOverSampler",
    "GMMOverSampler",
    "KMeansSMOTE",
    "MoGT",
    "PolynomFitSMOTE",
    "ProWSyn",
    "RandomOverSampler",
    "SafeLevelSMOTE",
]


class RandomOverSampler(OverSampler, method="random_over"):
    """Repeats rows drawn at random; with `shrinkage`, adds normal noise to them."""

    shrinkage: float | Mapping[Any, float] | None = None

    _has_sample_indices: ClassVar[bool] = True

    def _reads_features(self) -> bool:
        return self.shrinkage is not None


class SMOTE(OverSampler, method="smote"):
    """Adds rows on the segments between a row and its nearest rows of its class."""

    k_neighbors: int = 5


class SMOTENC(OverSampler, method="smote_nc"):
    """SMOTE for mixed columns, where the neighbours vote on each category.

    `categorical_features` has positions, names or a mask, or is "auto". Text, bools and pandas
    categories are categorical whether listed or not.
    """

    categorical_features: Any = field(kw_only=False)
    categorical_encoder: None = None
    k_neighbors: int = 5

    _unsupported: ClassVar[tuple[str, ...]] = ("categorical_encoder",)
    _own_arguments: ClassVar[frozenset[str]] = OverSampler._own_arguments | {"categorical_features"}
    _columns_alike: ClassVar[bool] = False

    def _categorical(self, frame: Frame) -> Collection[int]:
        if isinstance(self.categorical_features, str):
            return self._translated("categorical_features", {"auto": ()})
        names = frame.names[:-1]
        listed = np.asarray(self.categorical_features)
        try:
            if listed.dtype.kind in "OU":
                return {names.index(name) for name in listed.tolist()}
            return set(np.arange(len(names))[listed].tolist())
        except (IndexError, ValueError) as error:
            raise InvalidArgumentError(
                f"categorical_features does not match the columns of X: {error}"
            ) from None


class BorderlineSMOTE(OverSampler, method="borderline_smote"):
    """SMOTE from only the rows that lie on the border with other classes."""

    k_neighbors: int = 5
    m_neighbors: int = 10
    kind: str = "borderline-1"

    def _arguments(self) -> dict[str, object]:
        kind = self._translated("kind", {"borderline-1": 1, "borderline-2": 2})
        return super()._arguments() | {"kind": kind}


class ADASYN(OverSampler, method="adasyn"):
    """SMOTE that gives a row more new rows the more other classes surround it."""

    n_neighbors: int = 5


class SMOTEN(OverSampler, method="smote_n"):
    """SMOTE for categories: a new row is the column-wise vote of a row and its neighbours."""

    categorical_encoder: None = field(default=None, kw_only=False)
    k_neighbors: int = 5

    _unsupported: ClassVar[tuple[str, ...]] = ("categorical_encoder",)


class SVMSMOTE(OverSampler, method="svm_smote"):
    """SMOTE from an SVM's support vectors: inwards on the border, and outwards where it is safe."""

    k_neighbors: int = 5
    m_neighbors: int = 10
    svm_estimator: None = None
    out_step: float = 0.5

    _unsupported: ClassVar[tuple[str, ...]] = ("svm_estimator",)


class KMeansSMOTE(OverSampler, method="kmeans_smote"):
    """SMOTE inside the clusters that a class dominates. `kmeans_estimator` is their number."""

    k_neighbors: int = 2
    n_jobs: int | None = None
    kmeans_estimator: int | None = None
    cluster_balance_threshold: float | str = "auto"
    density_exponent: float | str = "auto"

    _renamed: ClassVar[Mapping[str, str]] = {"kmeans_estimator": "n_clusters"}


# imbalanced-learn has none of the rest. Their arguments are the parameters of their methods.


class SafeLevelSMOTE(OverSampler, method="safe_level_smote"):
    """SMOTE that stays nearer to whichever of two rows has more of its class around it."""

    k_neighbors: int = 5


class MSMOTE(OverSampler, method="msmote"):
    """SMOTE that skips noise, and moves a border row only towards its nearest row."""

    k_neighbors: int = 5


class ClusterOverSampler(OverSampler, method="cluster_over"):
    """Repeats rows so that the k-means clusters within each class become equal too."""

    n_clusters: int | Mapping[Any, int] = 3
    equalize_majority: bool = True
    cluster_size: int | Mapping[Any, int] | None = None


class FocusedOverSampler(OverSampler, method="focused_over"):
    """Repeats only rows that have a neighbour of another class."""

    m_neighbors: int = 10


class ProWSyn(OverSampler, method="prowsyn"):
    """Interpolates within layers of equal nearness to other classes, most in the nearest."""

    k_neighbors: int = 5
    levels: int = 5
    theta: float = 1


class MWMOTE(OverSampler, method="mwmote"):
    """Interpolates within clusters of a class, most from the rows that other classes press on."""

    k1: int = 5
    k2: int = 3
    k3: int | None = None
    cf_th: float = 5
    cmax: float = 2
    cp: float = 3


class SMOM(OverSampler, method="smom"):
    """For many classes: prefers partners in directions that cross few rows of other classes."""

    k1: int = 12
    k2: int = 8
    r_th: float = 5 / 8
    w1: float = 0.2
    w2: float = 0.5
    r1: float = 1 / 3
    r2: float = 0.2


class SDKMSMOTE(OverSampler, method="sd_kmsmote"):
    """Sets noise aside, then SMOTE in clusters of the class, most in those near other classes."""

    k_neighbors: int = 5
    n_clusters: int = 5


class SOA(OverSampler, method="soa"):
    """Selective over-sampling: SMOTE or ADASYN without the outliers of a class."""

    base: str = "smote"
    contamination: float = 0.1
    k_neighbors: int = 5
    drop_outliers: bool = False


class RACOG(OverSampler, method="racog"):
    """Draws rows by Gibbs sampling from a tree of the dependencies between columns."""

    burn_in: int = 100
    lag: int = 20
    n_bins: int = 10


class WRACOG(OverSampler, method="wracog"):
    """Adds the rows of RACOG's chains that a classifier gets wrong, until its recall settles."""

    window: int = 10
    threshold: float = 0.02
    n_bins: int = 10


class GMMOverSampler(OverSampler, method="gmm"):
    """Draws rows from the components of a Gaussian mixture that are richest in the class."""

    n_components: int = 2
    n_sampling_components: int = 1
    covariance: str = "tied"
    fit_on: str = "all"


class CrossoverOverSampler(OverSampler, method="crossover"):
    """Makes each row from the columns of two rows of the class, as genetic algorithms do."""

    mode: str = "single"
    knn_filter: bool = False
    k_neighbors: int = 5


class PolynomFitSMOTE(OverSampler, method="polynom_fit_smote"):
    """Adds rows between a row and the mean of its class, or between any two of its rows."""

    topology: str = "star"


class OHIT(OverSampler, method="ohit"):
    """For long series: finds the modes of a class, and draws from a shrunken Gaussian of each."""

    k: int | None = None
    kappa: int | None = None
    dr_threshold: float = 0.9
    pool_ratio: float | None = None


class MDO(OverSampler, method="mdo"):
    """Adds rows at the same Mahalanobis distance from the class's mean as a real row."""

    k_neighbors: int = 5
    min_same: int = 2


class INOS(OverSampler, method="inos"):
    """For series: draws mostly from a regularised Gaussian, and the rest as ADASYN does."""

    espo_share: float = 0.8
    k_neighbors: int = 5
    m_neighbors: int = 15
    eigen_floor: float = 0.005


class MoGT(OverSampler, method="mogt"):
    """For series: draws from a mixture of Gaussian trees."""

    n_components: int = 2
    max_iter: int = 100
    tol: float = 1e-4
    reg: float = 1e-6
