"""With scale=none, the same answers as the real imbalanced-learn."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from imblearn import combine, over_sampling, under_sampling
from imblearn.metrics.pairwise import ValueDifferenceMetric
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_classification
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from tests.parity.support import (
    foreign_counts,
    gaps_on_segments,
    nearest,
    nearest_own,
    new_rows,
    resample,
)


class FirstRows(np.random.RandomState):
    """Makes imbalanced-learn start its store with the first rows of a class."""

    def randint(self, low, high, size):
        return np.arange(size)


CLEANERS = {
    "tomek_links": under_sampling.TomekLinks(),
    "tomek_links(sampling_strategy=all)": under_sampling.TomekLinks(sampling_strategy="all"),
    "tomek_links(sampling_strategy=[1])": under_sampling.TomekLinks(sampling_strategy=[1]),
    "enn": under_sampling.EditedNearestNeighbours(),
    "enn(n_neighbors=4,kind_sel=mode,sampling_strategy=all)": (
        under_sampling.EditedNearestNeighbours(
            n_neighbors=4, kind_sel="mode", sampling_strategy="all"
        )
    ),
    "enn(n_neighbors=7,sampling_strategy=majority)": under_sampling.EditedNearestNeighbours(
        n_neighbors=7, sampling_strategy="majority"
    ),
    "repeated_enn": under_sampling.RepeatedEditedNearestNeighbours(),
    "repeated_enn(kind_sel=mode,sampling_strategy=all)": (
        under_sampling.RepeatedEditedNearestNeighbours(kind_sel="mode", sampling_strategy="all")
    ),
    "repeated_enn(max_iter=2,n_neighbors=5)": under_sampling.RepeatedEditedNearestNeighbours(
        max_iter=2, n_neighbors=5
    ),
    "all_knn": under_sampling.AllKNN(),
    "all_knn(n_neighbors=5,kind_sel=mode,allow_minority=true)": under_sampling.AllKNN(
        n_neighbors=5, kind_sel="mode", allow_minority=True
    ),
    "neighbourhood_cleaning": under_sampling.NeighbourhoodCleaningRule(),
    "neighbourhood_cleaning(threshold_cleaning=2.5)": under_sampling.NeighbourhoodCleaningRule(
        threshold_cleaning=2.5
    ),
    "near_miss": under_sampling.NearMiss(),
    "near_miss(version=2)": under_sampling.NearMiss(version=2),
    "near_miss(version=3,n_neighbors=2)": under_sampling.NearMiss(version=3, n_neighbors=2),
    "one_sided_selection(start=first)": under_sampling.OneSidedSelection(random_state=FirstRows()),
    "one_sided_selection(start=first,n_start=9,n_neighbors=4)": under_sampling.OneSidedSelection(
        n_seeds_S=9, n_neighbors=4, random_state=FirstRows()
    ),
}


def assert_keeps_the_same_rows(cli, X, y, steps):
    peer = CLEANERS[steps]
    peer.fit_resample(X, y)
    assert resample(cli, X, y, steps)["_parent"].tolist() == sorted(peer.sample_indices_)


@pytest.mark.parametrize("steps", CLEANERS)
def test_cleaners_keep_the_same_rows(cli, problem, steps):
    assert_keeps_the_same_rows(cli, *problem, steps)


@pytest.mark.parametrize("name", ["pima", "oil_spill", "keel/vowel0", "ucr/ECG200_TRAIN"])
@pytest.mark.parametrize("steps", [steps for steps in CLEANERS if "(" not in steps])
def test_cleaners_keep_the_same_rows_of_real_data(cli, data, name, steps):
    frame = pd.read_csv(data / f"{name}.csv")
    X = frame.drop(columns="label").to_numpy(float)
    assert_keeps_the_same_rows(cli, X, frame["label"].to_numpy(), steps)


@pytest.mark.parametrize(("k", "starts"), [(1, 1), (3, 4), (2, 1)])
def test_cnn_keeps_the_same_rows_when_the_majority_comes_first(cli, k, starts):
    X, y = make_classification(900, 4, weights=[0.85], flip_y=0.1, random_state=k)
    X, y = X[np.argsort(y, kind="stable")], np.sort(y)
    peer = under_sampling.CondensedNearestNeighbour(
        n_neighbors=k, n_seeds_S=starts, random_state=FirstRows()
    )
    peer.fit_resample(X, y)
    kept = resample(cli, X, y, f"cnn(start=first,n_neighbors={k},n_start={starts})")["_parent"]
    assert kept.tolist() == sorted(peer.sample_indices_)


def test_instance_hardness_keeps_a_subset_of_the_peers_rows_for_the_same_chances(cli, problem):
    X, y = problem
    peer = under_sampling.InstanceHardnessThreshold(estimator=GaussianNB(), random_state=0)
    peer.fit_resample(X, y)
    folds = StratifiedKFold(5, shuffle=True, random_state=np.random.RandomState(0))
    chances = cross_val_predict(GaussianNB(), X, y, cv=folds, method="predict_proba")
    own = chances[np.arange(len(y)), y][:, None]
    result = resample(cli, own, y, "instance_hardness(probabilities=x0)")
    assert set(result["_parent"]) <= set(peer.sample_indices_)
    assert set(Counter(result["label"]).values()) == {np.bincount(y).min()}


@pytest.mark.parametrize("rows", [700, 30_000])
def test_svm_smote_starts_from_the_support_vectors(cli, rows):
    X, y = make_classification(rows, 4, weights=[1 - 200 / rows], flip_y=0, random_state=0)
    foreign = foreign_counts(X, y, 10)
    wanted = {row for row in SVC().fit(X + 3, y).support_ if y[row] == 1 and foreign[row] < 10}
    result = resample(cli, X + 3, y, "svm_smote(sampling_strategy={1:20000})")
    parents = new_rows(result, X)[1]
    assert len(set(parents) ^ wanted) <= 0.03 * len(wanted)
    gaps = gaps_on_segments(result, X + 3, nearest_own(X, y, 5), least=-0.5)
    assert ((gaps > 0) == (foreign[parents] >= 5)).all()


def test_kmeans_smote_shares_rows_among_the_same_clusters(cli):
    sizes, deviations = [400, 300, 40, 70, 25], [1, 1, 1.2, 1.1, 1.3]
    centres = 1000 * np.eye(5)
    X, blob = make_blobs(sizes, centers=centres, cluster_std=deviations, random_state=0)
    y = ((blob >= 2) | (np.arange(len(X)) % 50 == 0)).astype(int)
    peer = over_sampling.KMeansSMOTE(kmeans_estimator=KMeans(5, init=centres), random_state=0)
    peer_shares = np.bincount(peer.fit_resample(X, y)[0][len(X) :].argmax(axis=1))
    result = resample(cli, X, y, "kmeans_smote(n_clusters=5)")
    gaps_on_segments(result, X)
    _, parents, partners = new_rows(result, X)
    assert (blob[parents] == blob[partners]).all()
    assert np.abs(np.bincount(blob[parents]) - peer_shares).max() <= 1


@pytest.mark.parametrize("classes", [2, 4])
def test_smote_n_votes_among_the_nearest_by_the_peers_distance(cli, classes):
    rng = np.random.default_rng(classes)
    X = rng.integers(0, [40, 30, 20, 9, 5], (3000, 5))
    y = (X[:, 0] + rng.integers(0, 60, 3000)) * classes // 130
    rows = np.flatnonzero(y == y.max())
    distances = ValueDifferenceMetric().fit(X, y).pairwise(X[rows])
    voters = rows[np.argsort(distances, axis=1)[:, :6]]
    ordered = np.sort(distances, axis=1)
    tie_free = rows[ordered[:, 6] - ordered[:, 5] > 1e-12]
    wanted = dict(zip(rows, scipy.stats.mode(X[voters], axis=1).mode.tolist(), strict=True))
    values, parents, _ = new_rows(resample(cli, X, y, "smote_n"), X)
    checked = np.isin(parents, tie_free)
    assert checked.sum() > 100
    assert values[checked].to_numpy().tolist() == [wanted[parent] for parent in parents[checked]]


@pytest.mark.parametrize(
    ("steps", "peer"),
    [
        ("tomek_links(sampling_strategy=all)", combine.SMOTETomek),
        ("enn(sampling_strategy=all)", combine.SMOTEENN),
    ],
)
def test_cleaning_the_peers_smote_gives_its_combination(cli, problem, steps, peer):
    X, y = over_sampling.SMOTE(random_state=0).fit_resample(*problem)
    wanted, _ = peer(random_state=0).fit_resample(*problem)
    kept = X[resample(cli, X, y, steps)["_parent"]]
    assert sorted(map(tuple, kept)) == sorted(map(tuple, wanted))


def test_smote_draws_uniformly_on_segments_to_own_neighbours(cli, problem):
    X, y = problem
    result = resample(cli, X, y, "smote(k_neighbors=4)")
    assert Counter(result["label"]) == Counter(over_sampling.SMOTE().fit_resample(X, y)[1])
    lists = nearest_own(X, y, 4)
    gaps = gaps_on_segments(result, X, lists)
    np.testing.assert_allclose(np.histogram(gaps, 4, (0, 1))[0] / len(gaps), 0.25, atol=0.07)
    _, parents, partners = new_rows(result, X)
    np.testing.assert_allclose((lists[parents] == partners[:, None]).mean(axis=0), 0.25, atol=0.07)


@pytest.mark.parametrize("kind", [1, 2])
def test_borderline_smote_starts_from_the_same_danger_rows(cli, problem, kind):
    X, y = problem
    peer = over_sampling.BorderlineSMOTE()
    peer.fit_resample(X, y)
    danger = {row for rows in peer.in_danger_indices.values() for row in rows}
    sizes = ",".join(f"{label}:9000" for label in peer.in_danger_indices)
    result = resample(cli, X, y, f"borderline_smote(kind={kind},sampling_strategy={{{sizes}}})")
    _, parents, partners = new_rows(result, X)
    assert set(parents) == danger
    gaps = gaps_on_segments(result, X, nearest_own(X, y, 5) if kind == 1 else nearest(X, 5))
    if kind == 2:
        towards_others = gaps[y[parents] != y[partners]]
        assert towards_others.max() < 0.5
        assert towards_others.mean() == pytest.approx(0.125, abs=0.01)


def test_adasyn_shares_rows_as_the_peer_does(cli, problem):
    X, y = problem
    result = resample(cli, X, y, "adasyn")
    gaps_on_segments(result, X, nearest_own(X, y, 5))
    made = np.bincount(new_rows(result, X)[1], minlength=len(X))
    foreign = foreign_counts(X, y, 5)
    assert not made[foreign == 0].any()
    sizes = np.bincount(y)
    peer_sizes = np.bincount(over_sampling.ADASYN().fit_resample(X, y)[1])
    for label, size in enumerate(sizes):
        weights = foreign[y == label] / 5
        peer_shares = np.rint(weights / weights.sum() * (sizes.max() - size))
        assert peer_shares.sum() == peer_sizes[label] - size
        assert np.abs(made[y == label] - peer_shares).max() <= 1
        assert made[y == label].sum() == sizes.max() - size


def test_shrinkage_adds_as_much_noise_as_the_peer(cli, problem):
    X, y = problem
    peer = over_sampling.RandomOverSampler(
        sampling_strategy={1: 20_000}, shrinkage=1.5, random_state=0
    )
    peer_noise = (peer.fit_resample(X, y)[0] - X[peer.sample_indices_])[len(X) :]
    result = resample(cli, X, y, "random_over(shrinkage=1.5,sampling_strategy={1:20000})")
    added = result[result["_synthetic"]]
    noise = added.iloc[:, : X.shape[1]].to_numpy() - X[added["_parent"]]
    np.testing.assert_allclose(noise.std(axis=0), peer_noise.std(axis=0), rtol=0.04)
    np.testing.assert_allclose(noise.mean(axis=0) / noise.std(axis=0), 0, atol=0.04)


def test_smote_nc_has_the_peers_neighbours_and_votes(cli):
    X, y = make_classification(800, 6, weights=[0.8], random_state=1)
    codes = np.random.default_rng(0).integers(0, [2, 3, 6], (800, 3))
    frame = pd.DataFrame(X).join(pd.DataFrame(codes.astype(str), columns=[6, 7, 8]))
    peer = over_sampling.SMOTENC([6, 7, 8])
    peer.fit_resample(frame.astype({6: object, 7: object, 8: object}), y)
    minority = np.flatnonzero(y == 1)
    lists = np.zeros((800, 5), int)
    lists[minority] = minority[peer.nn_k_.kneighbors(n_neighbors=5, return_distance=False)]

    result = resample(cli, frame, y, "smote_nc")
    gaps_on_segments(result, X, lists)
    for _, row in result[result["_synthetic"]].iterrows():
        for j in range(3):
            votes = np.bincount(codes[lists[row["_parent"]], j], minlength=6)
            assert votes[int(row[f"x{6 + j}"])] == votes.max()


def test_random_under_draws_uniformly(cli):
    X, y = np.zeros((40_000, 1)), np.arange(40_000) < 4000
    for steps, repeats in [("random_under", 0), ("random_under(replacement=true)", 214)]:
        result = resample(cli, X, y, steps)
        drawn = result.loc[~result["label"], "_parent"]
        assert len(drawn) == 4000
        assert result["_synthetic"].sum() == 4000 - drawn.nunique()
        assert result["_synthetic"].sum() == pytest.approx(repeats, rel=0.25)
        np.testing.assert_allclose(np.histogram(drawn, 4, (4000, 40_000))[0], 1000, rtol=0.1)
