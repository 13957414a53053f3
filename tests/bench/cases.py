"""The matrix: the methods with their peers, the tables, and the ratios that the project aims at."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tests.bench import inputs


@dataclass(frozen=True)
class Method:
    name: str
    # A class of the isoclass package.
    sampler: str
    # What must equal the peer's: the rows that stay, or the size of each class.
    same: Literal["kept", "counts"] | None = None
    # "imblearn" for its class of the same name, else a class of smote-variants.
    peer: str | None = "imblearn"
    arguments: Mapping[str, Any] = field(default_factory=dict)
    # Whether its work is a search for neighbours among all the rows.
    searches: bool = False
    target: float = 2

    @property
    def steps(self) -> str:
        arguments = ",".join(f"{name}={value}" for name, value in self.arguments.items())
        return self.name + (f"({arguments})" if arguments else "")

    @property
    def peer_class(self) -> str | None:
        if self.peer == "imblearn":
            return f"imblearn.{self.sampler}"
        return self.peer and f"smote_variants.{self.peer}"


METHODS = {
    method.steps: method
    for method in (
        Method("random_over", "over_sampling.RandomOverSampler", "counts"),
        Method("smote", "over_sampling.SMOTE", "counts"),
        Method("smote_nc", "over_sampling.SMOTENC", "counts"),
        Method("smote_n", "over_sampling.SMOTEN", "counts"),
        Method("borderline_smote", "over_sampling.BorderlineSMOTE", searches=True),
        Method("svm_smote", "over_sampling.SVMSMOTE", target=1),
        Method(
            "kmeans_smote",
            "over_sampling.KMeansSMOTE",
            arguments={"cluster_balance_threshold": 0.005},
        ),
        Method("adasyn", "over_sampling.ADASYN", searches=True),
        Method("safe_level_smote", "over_sampling.SafeLevelSMOTE", None, "Safe_Level_SMOTE"),
        Method("msmote", "over_sampling.MSMOTE", None, "MSMOTE"),
        Method("cluster_over", "over_sampling.ClusterOverSampler", peer=None),
        Method("focused_over", "over_sampling.FocusedOverSampler", peer=None),
        Method("prowsyn", "over_sampling.ProWSyn", None, "ProWSyn"),
        Method("mwmote", "over_sampling.MWMOTE", None, "MWMOTE"),
        Method("smom", "over_sampling.SMOM", peer=None),
        Method("sd_kmsmote", "over_sampling.SDKMSMOTE", peer=None),
        Method("soa", "over_sampling.SOA", peer=None),
        Method("racog", "over_sampling.RACOG", peer=None),
        Method("wracog", "over_sampling.WRACOG", peer=None),
        Method("gmm", "over_sampling.GMMOverSampler", peer=None),
        Method("crossover", "over_sampling.CrossoverOverSampler", peer=None),
        Method(
            "polynom_fit_smote", "over_sampling.PolynomFitSMOTE", None, "polynom_fit_SMOTE_star"
        ),
        Method("ohit", "over_sampling.OHIT", peer=None),
        Method("mdo", "over_sampling.MDO", None, "MDO"),
        Method("inos", "over_sampling.INOS", peer=None),
        Method("mogt", "over_sampling.MoGT", peer=None),
        Method("random_under", "under_sampling.RandomUnderSampler", "counts"),
        *(
            Method("near_miss", "under_sampling.NearMiss", "kept", "imblearn", given, searches=True)
            for given in ({"version": 1}, {"version": 2}, {"version": 3})
        ),
        Method("focused_under", "under_sampling.FocusedUnderSampler", peer=None),
        Method("cluster_centroids", "under_sampling.ClusterCentroids", "counts"),
        Method("instance_hardness", "under_sampling.InstanceHardnessThreshold", target=1),
        Method("tomek_links", "under_sampling.TomekLinks", "kept", searches=True),
        Method("enn", "under_sampling.EditedNearestNeighbours", "kept", searches=True),
        Method(
            "repeated_enn", "under_sampling.RepeatedEditedNearestNeighbours", "kept", searches=True
        ),
        Method("all_knn", "under_sampling.AllKNN", "kept", searches=True),
        Method("cnn", "under_sampling.CondensedNearestNeighbour", searches=True),
        Method("one_sided_selection", "under_sampling.OneSidedSelection", searches=True),
        Method(
            "neighbourhood_cleaning",
            "under_sampling.NeighbourhoodCleaningRule",
            "kept",
            searches=True,
        ),
        Method("ipf", "under_sampling.IterativePartitioningFilter", peer=None),
        Method("smote_tomek", "combine.SMOTETomek", searches=True),
        Method("smote_enn", "combine.SMOTEENN", searches=True),
        Method("smote_ipf", "combine.SMOTEIPF", None, "SMOTE_IPF"),
    )
}

SMALL = "generated 1,000 x 20, 10% minority"
USUAL = "generated 100,000 x 32"
LARGE = "generated 1,000,000 x 32"
TABLES = (
    SMALL,
    "mammography",
    "generated 5,000 x 1,000, 5% minority",
    "generated 20,000 x 100, float32, 5% minority",
    "generated 30,000 x 16, 30% minority",
    "generated 30,000 x 24, 20 classes",
    "generated 30,000 x 12, mixed with nulls, 5% minority",
    "adult",
    "generated 50,000 x 20, heavy tails",
    "generated 50,000 x 10, sorted by class, 5% minority",
    "generated 200,000 x 3, sorted by a feature",
    USUAL,
    "skin",
    "covertype",
    LARGE,
    "generated 5,000,000 x 8, float32, 0.1% minority",
)

# These aim higher than their methods do elsewhere, and their peers get all the time they need.
HEADLINES = {
    ("tomek_links", USUAL): 100,
    ("enn", USUAL): 50,
    ("smote_enn", "generated 50,000 x 32"): 15,
    ("smote_tomek", "generated 50,000 x 32"): 15,
    ("smote_enn", "covertype"): 15,
    ("smote_tomek", "covertype"): 15,
    ("borderline_smote", LARGE): 6,
    ("adasyn", LARGE): 6,
    ("smote", LARGE): 2,
    ("smote_nc", "adult"): 2,
}
# For the geometric mean of the methods that search, on tables of at least that many rows.
MEAN_TARGET = 20
MEAN_FROM_ROWS = 100_000


@dataclass(frozen=True)
class Case:
    method: Method
    table: str

    @property
    def is_headline(self) -> bool:
        return (self.method.steps, self.table) in HEADLINES

    @property
    def target(self) -> float:
        return HEADLINES.get((self.method.steps, self.table), self.method.target)


def matrix() -> list[Case]:
    """Table by table, so that each is made once."""
    pairs = dict.fromkeys([*HEADLINES, *((steps, table) for table in TABLES for steps in METHODS)])
    return [
        Case(METHODS[steps], table)
        for steps, table in sorted(pairs, key=lambda pair: (inputs.rows_of(pair[1]), pair[1]))
        if steps != "smote_nc" or inputs.is_mixed(table)
    ]
