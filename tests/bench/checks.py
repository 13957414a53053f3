"""Checks a timed result. Each check raises if it is wrong, and returns what it established."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
from sklearn.neighbors import NearestNeighbors

Array = npt.NDArray[Any]
PeerResult = Mapping[str, Array]
Rerun = Callable[[str], pd.DataFrame]

SAMPLED_ROWS = 2000


class WrongAnswerError(Exception):
    pass


def require(condition: object, problem: str) -> None:
    if not condition:
        raise WrongAnswerError(problem)


def numbers(table: pd.DataFrame) -> Array:
    features = table.iloc[:, : table.columns.get_loc("label")]
    return np.asarray(features.select_dtypes("number"), float)


def sample(rows: Array) -> Array:
    return np.random.default_rng(0).permutation(rows)[:SAMPLED_ROWS]


def check_kept(source: pd.DataFrame, result: pd.DataFrame, peer: PeerResult) -> str:
    require(np.array_equal(result["_parent"], peer["kept"]), "the kept rows are not the peer's")
    require(np.array_equal(numbers(result), numbers(source)[peer["kept"]]), "real rows changed")
    return "same rows"


def check_counts(result: pd.DataFrame, wanted: Array) -> str:
    counts = np.unique(result["label"], return_counts=True)[1]
    require(np.array_equal(counts, wanted), f"the class counts are {counts}, not {wanted}")
    return "counts"


def check_segments(source: pd.DataFrame, result: pd.DataFrame) -> str:
    X = numbers(source)
    added = result.iloc[sample(np.flatnonzero(result["_synthetic"]))]
    parents, partners = X[added["_parent"]], X[added["_partner"].astype(int)]
    values, along = numbers(added), partners - parents
    if X.shape[1] < source.shape[1] - 1:
        # A mixed table: integers are rounded, and categories count in the distance.
        inside = (values - parents) * (values - partners) <= 0
        require(inside.all(), "a new row is not between its parent and its partner")
        return "between parents"

    lengths = np.linalg.norm(along, axis=1)
    detours = np.linalg.norm(values - parents, axis=1) + np.linalg.norm(values - partners, axis=1)
    require(np.allclose(detours, lengths, rtol=1e-9), "a new row is off its segment")
    members = X[source["label"] == added["label"].iloc[0]]
    fifth = NearestNeighbors(n_neighbors=6).fit(members).kneighbors(parents)[0][:, -1]
    require((lengths <= fifth + 1e-7).all(), "a partner is not among the five nearest")
    return "segments"


def check_cleaned(balanced: pd.DataFrame, result: pd.DataFrame, method: str) -> str:
    """Judges some rows of our own smote's output by scikit-learn's neighbours."""
    X, y = numbers(balanced), balanced["label"].to_numpy()
    survived = np.isin(as_keys(X), as_keys(numbers(result)))
    rows = np.concatenate([sample(np.flatnonzero(survived)), sample(np.flatnonzero(~survived))])
    search = NearestNeighbors(n_neighbors=4).fit(X)
    nearest = search.kneighbors(X[rows], return_distance=False)[:, 1:]
    foreign = y[nearest] != y[rows, None]
    if method == "smote_enn":
        removed = foreign.any(axis=1)
    else:
        back = search.kneighbors(X[nearest[:, 0]], return_distance=False)[:, 1]
        removed = foreign[:, 0] & (back == rows)
    require(np.array_equal(removed, ~survived[rows]), "the cleaner kept or removed a wrong row")
    return "cleaning"


def as_keys(X: Array) -> Array:
    return np.ascontiguousarray(X).view(f"V{X.itemsize * X.shape[1]}").ravel()


def check(
    method: str, source: pd.DataFrame, result: pd.DataFrame, peer: PeerResult, rerun: Rerun
) -> str:
    if method in ("tomek_links", "enn"):
        return check_kept(source, result, peer)
    if method.startswith("random_"):
        return check_counts(result, peer["counts"])
    balanced = rerun("smote") if method in ("smote_enn", "smote_tomek") else result
    sizes = source["label"].value_counts()
    found = [
        check_counts(balanced, np.full(len(sizes), sizes.max())),
        check_segments(source, balanced),
    ]
    if balanced is not result:
        found.append(check_cleaned(balanced, result, method))
    if method == "borderline_smote":
        bases = np.unique(result.loc[result["_synthetic"], "_parent"])
        require(np.array_equal(bases, np.sort(peer["danger"])), "the bases are not the peer's")
        found.append("same danger rows")
    return ", ".join(found)
