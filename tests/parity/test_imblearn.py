"""With scale=none, the same answers as the real imbalanced-learn."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from imblearn import combine, over_sampling, under_sampling
from sklearn.datasets import make_classification
from sklearn.neighbors import NearestNeighbors

SHAPES = [(600, 2, [0.85]), (900, 8, [0.7, 0.2]), (5000, 32, [0.9]), (1500, 12, [0.4, 0.3, 0.2])]


@pytest.fixture(params=SHAPES, ids=str)
def problem(request):
    rows, columns, weights = request.param
    return make_classification(
        rows,
        columns,
        n_informative=max(2, columns // 2),
        n_redundant=columns // 8,
        n_classes=len(weights) + 1,
        n_clusters_per_class=1 if columns < 4 else 2,
        weights=weights,
        flip_y=0.03,
        random_state=rows,
    )


def resample(cli, X, y, steps):
    table = pa.Table.from_pandas(pd.DataFrame(X).add_prefix("x").assign(label=y))
    return cli.table(table, "--steps", steps, "--scale", "none").to_pandas()


def new_rows(result, X):
    added = result[result["_synthetic"]]
    return added.iloc[:, : X.shape[1]], added["_parent"].to_numpy(), added["_partner"].to_numpy(int)


def nearest(X, k):
    return NearestNeighbors(n_neighbors=k).fit(X).kneighbors(return_distance=False)


def nearest_own(X, y, k):
    lists = np.empty((len(X), k), int)
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        lists[rows] = rows[nearest(X[rows], k)]
    return lists


def gaps_on_segments(result, X, allowed_partners):
    """Asserts the segment test, and returns how far along its segment each new row is."""
    values, parents, partners = new_rows(result, X)
    assert len(parents) > 0
    assert (allowed_partners[parents] == partners[:, None]).any(axis=1).all()
    along = X[partners] - X[parents]
    gaps = ((values.to_numpy() - X[parents]) * along).sum(axis=1) / (along**2).sum(axis=1)
    np.testing.assert_allclose(values, X[parents] + gaps[:, None] * along, rtol=1e-9, atol=1e-12)
    assert gaps.min() >= 0
    assert gaps.max() < 1
    return gaps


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
}


def assert_keeps_the_same_rows(cli, X, y, steps):
    peer = CLEANERS[steps]
    peer.fit_resample(X, y)
    assert resample(cli, X, y, steps)["_parent"].tolist() == sorted(peer.sample_indices_)


@pytest.mark.parametrize("steps", CLEANERS)
def test_cleaners_keep_the_same_rows(cli, problem, steps):
    assert_keeps_the_same_rows(cli, *problem, steps)


@pytest.mark.parametrize("name", ["pima", "oil_spill", "keel/vowel0", "ucr/ECG200_TRAIN"])
@pytest.mark.parametrize("steps", ["tomek_links", "enn"])
def test_cleaners_keep_the_same_rows_of_real_data(cli, data, name, steps):
    frame = pd.read_csv(data / f"{name}.csv")
    X = frame.drop(columns="label").to_numpy(float)
    assert_keeps_the_same_rows(cli, X, frame["label"].to_numpy(), steps)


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
    foreign = (y[nearest(X, 5)] != y[:, None]).sum(axis=1)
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
