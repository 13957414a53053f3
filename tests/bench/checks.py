"""Checks a timed result. Each check raises if it is wrong, and returns what it established."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
from sklearn.neighbors import NearestNeighbors

import isoclass
from tests.bench import inputs
from tests.bench.cases import Case

Array = npt.NDArray[Any]
Answer = Mapping[str, Array]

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


def against_peers(case: Case, ours: Answer, plain: Answer | None, patched: Answer | None) -> str:
    theirs, same = plain or patched, case.method.same
    if theirs is None or same is None:
        return ""
    if same == "counts":
        require(np.array_equal(ours[same], theirs[same]), f"{case} differs in its counts")
        return "counts"
    if inputs.is_mixed(case.table):
        # The peer measures a one-hot table by another distance.
        return ""
    differing = len(np.setxor1d(ours[same], theirs[same]))
    # Public tables have ties, which the peer breaks in no fixed order. In float32 it rounds, and
    # intelex's neighbours are not always the nearest.
    exact = plain is not None and case.table.startswith("generated") and "float32" not in case.table
    require(differing == 0 or not exact, f"{case} keeps {differing} rows that differ")
    whose = "same rows" if plain else "intelex's rows"
    return whose + (f" but for {differing:,}" if differing else "")


def check_nearest(points: Array, queries: Array, rows: Array) -> str:
    """Judges some queries by all of their distances in float64."""
    wide = points.astype(float)
    for query in sample(np.arange(len(queries)))[:20]:
        distances = np.square(wide - queries[query]).sum(axis=1)
        nearest = np.argsort(distances, kind="stable")[: rows.shape[1]]
        require(np.array_equal(rows[query], nearest), f"query {query} has a wrong neighbour")
    return "exact"


def check_counts(result: pd.DataFrame, wanted: Array) -> None:
    counts = np.unique(result["label"], return_counts=True)[1]
    require(np.array_equal(counts, wanted), f"the class counts are {counts}, not {wanted}")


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


def resampled(source: pd.DataFrame, steps: str) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):
        result = isoclass.resample(source, label="label", steps=steps, scale="none")
    return pd.concat([result.data, result.lineage], axis=1)


def check_new_rows(method: str, source: pd.DataFrame, peer: Answer | None) -> list[str]:
    """For a relative of SMOTE, whose random draws are not the peer's."""
    cleans = method in ("smote_enn", "smote_tomek")
    balanced = resampled(source, "smote" if cleans else method)
    sizes = source["label"].value_counts()
    check_counts(balanced, np.full(len(sizes), sizes.max()))
    found = [check_segments(source, balanced)]
    if cleans:
        found.append(check_cleaned(balanced, resampled(source, method), method))
    if method == "borderline_smote" and peer is not None:
        bases = np.unique(balanced.loc[balanced["_synthetic"], "_parent"])
        require(np.array_equal(bases, peer["danger"]), "the bases are not the peer's")
        found.append("same danger rows")
    return found
