"""Methods that have no oracle, against their definitions worked out in NumPy."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist, mahalanobis
from sklearn.datasets import make_blobs, make_classification
from sklearn.mixture import GaussianMixture

from tests.parity.support import (
    foreign_counts,
    gaps_on_segments,
    nearest,
    nearest_own,
    new_rows,
    resample,
)

X, y = make_classification(500, 4, n_redundant=0, weights=[0.8], flip_y=0.08, random_state=3)
MINORITY, MAJORITY = np.flatnonzero(y == 1), np.flatnonzero(y == 0)
MANY = "sampling_strategy={1:40000}"


def grow(cli, method, options="", X=X, y=y):
    """The values, parents and partners of some 40,000 new rows."""
    values, parents, partners = new_rows(resample(cli, X, y, f"{method}({MANY},{options})"), X)
    return values.to_numpy(), parents, partners


def column_gaps(values, parents, partners, X=X):
    return (values - X[parents]) / (X[partners] - X[parents])


def test_safe_level_smote_keeps_each_column_near_the_safer_end(cli):
    values, parents, partners = grow(cli, "safe_level_smote")
    level = 5 - foreign_counts(X, y, 5)
    copies = partners < 0
    assert (values[copies] == X[parents[copies]]).all()
    assert (level[parents[copies]] > 0).all()
    a, b = level[parents[~copies], None], level[partners[~copies], None]
    gaps = column_gaps(values[~copies], parents[~copies], partners[~copies])
    assert (gaps >= np.where(a < b, 1 - a / b, 0) - 1e-9).all()
    assert (gaps <= np.where(a > b, b / np.maximum(a, 1), 1) + 1e-9).all()
    assert (np.ptp(gaps[a[:, 0] > 0], axis=1) > 0).all()


def test_msmote_skips_noise_and_gives_a_border_row_one_partner(cli):
    result = resample(cli, X, y, f"msmote({MANY})")
    own, foreign = nearest_own(X, y, 5), foreign_counts(X, y, 5)
    gaps_on_segments(result, X, np.where(foreign[:, None] > 0, own[:, :1], own))
    assert set(new_rows(result, X)[1]) == set(MINORITY[foreign[MINORITY] < 5])


def test_focused_over_repeats_only_border_rows(cli):
    values, parents, _ = grow(cli, "focused_over", "m_neighbors=3")
    assert set(parents) == set(MINORITY[foreign_counts(X, y, 3)[MINORITY] > 0])
    assert (values == X[parents]).all()


def test_focused_under_is_near_miss_with_one_neighbour(cli):
    assert resample(cli, X, y, "focused_under").equals(
        resample(cli, X, y, "near_miss(n_neighbors=1)")
    )


def test_prowsyn_stays_within_levels_and_favours_the_first(cli):
    levels = np.full(len(X), 2)
    for level in (0, 1):
        left = MINORITY[levels[MINORITY] == 2]
        levels[left[cdist(X[MAJORITY], X[left]).argmin(axis=1)]] = level
    result = resample(cli, X, y, f"prowsyn({MANY},k_neighbors=1,levels=3)")
    gaps_on_segments(result, X)
    _, parents, partners = new_rows(result, X)
    assert (levels[parents] == levels[partners]).all()
    assert (parents != partners).all()
    weights = np.exp(-levels[MINORITY])
    made = np.bincount(parents, minlength=len(X))[MINORITY]
    assert np.abs(made - len(parents) * weights / weights.sum()).max() < 1


def test_mwmote_follows_its_weights_and_clusters(cli):
    informative = MINORITY[foreign_counts(X, y, 5)[MINORITY] < 5]
    border = MAJORITY[np.unique(np.argsort(cdist(X[informative], X[MAJORITY]))[:, :3])]
    distances = cdist(X[border], X[MINORITY])
    near = distances.argsort().argsort() < len(MINORITY) // 2
    closeness = np.where(near, np.minimum(4 / distances, 5), 0)
    weights = (closeness**2 / closeness.sum(axis=1, keepdims=True)).sum(axis=0)
    spacing = np.sort(cdist(X[informative], X[informative]))[:, 1].mean()
    clusters = np.zeros(len(X), int)
    clusters[MINORITY] = fcluster(linkage(X[MINORITY], "average"), 3 * spacing, "distance")

    result = resample(cli, X, y, f"mwmote({MANY})")
    gaps_on_segments(result, X)
    _, parents, partners = new_rows(result, X)
    assert (clusters[parents] == clusters[partners]).all()
    expected = len(parents) * weights / weights.sum()
    made = np.bincount(parents, minlength=len(X))[MINORITY]
    assert (np.abs(made - expected) <= 4.5 * np.sqrt(expected)).all()
    assert result.equals(resample(cli, X, y, f"mwmote({MANY},cmax=7)"))


def test_smom_draws_partners_by_what_lies_between(cli):
    X, y = make_classification(200, 2, n_redundant=0, weights=[0.85], flip_y=0.1, random_state=1)
    values, parents, partners = grow(cli, "smom", "k1=4", X, y)
    moved = partners >= 0
    gaps = column_gaps(values[moved], parents[moved], partners[moved], X)
    assert gaps.min() >= 0
    assert gaps.max() <= 1

    cores = np.flatnonzero((y == 1) & (foreign_counts(X, y, 8) <= 3))
    outstanding = {*cores, *nearest(X, 8)[cores].ravel()}
    own, squared, clean = nearest_own(X, y, 4), cdist(X, X, "sqeuclidean"), 1 + 0.2 / np.e
    for x in np.flatnonzero(y == 1):
        weights = dict.fromkeys(own[x], clean)
        for z in own[x]:
            if x not in outstanding and not (z in outstanding and x in own[z]):
                large, same = np.bincount(y[squared[x] + squared[z] <= squared[x, z]])
                weights[z] = np.exp(-large / 2 / same / 3) + 0.2 * np.exp(-same / (same + large))
        if max(weights.values()) <= 1:
            weights[-1] = clean
        shares = [(partners[parents == x] == z).mean() for z in weights]
        np.testing.assert_allclose(
            shares, np.divide(list(weights.values()), sum(weights.values())), atol=0.055
        )


def test_sd_kmsmote_skips_noise_and_favours_near_clusters(cli):
    X, blob = make_blobs([300, 20, 20], centers=[[0, 0], [30, 0], [0, 90]], random_state=0)
    y = (blob > 0).astype(int)
    y[np.flatnonzero(blob == 0)[0]] = 1
    _, parents, partners = grow(cli, "sd_kmsmote", "n_clusters=2", X, y)
    assert (blob[parents] == blob[partners]).all()
    np.testing.assert_allclose(
        np.bincount(blob[parents]) / len(parents), [0, 0.75, 0.25], atol=0.01
    )


@pytest.mark.parametrize("base", ["smote", "adasyn"])
def test_soa_is_its_base_without_the_outliers(cli, base):
    assert resample(cli, X, y, f"soa(base={base},contamination=0)").equals(
        resample(cli, X, y, base)
    )
    planted, far = X.copy(), MINORITY[0]
    planted[far] = 50
    _, parents, partners = grow(cli, "soa", f"base={base}", planted)
    assert far not in {*parents, *partners}
    dropped = resample(cli, planted, y, f"soa(base={base},drop_outliers=true)")
    assert far not in set(dropped["_parent"])
    assert (dropped["label"] == 1).sum() == len(MAJORITY)


def test_racog_uses_only_the_classes_own_values_and_keeps_dependencies(cli):
    linked = np.column_stack([X, X[:, 0] + X[:, 1] / 3])
    values, _, _ = grow(cli, "racog", X=linked)
    assert all(np.isin(values[:, j], linked[MINORITY, j]).all() for j in range(5))
    real = np.corrcoef(linked[MINORITY].T)[0, 4]
    assert np.corrcoef(values.T)[0, 4] == pytest.approx(real, abs=0.12)


def test_wracog_adds_only_rows_that_lie_among_the_other_class(cli):
    values, _, _ = grow(cli, "wracog")
    assert 0 < len(values) < 10_000
    assert np.isin(values[:, 0], X[MINORITY, 0]).all()
    # A fifth of the rows was held out, so a few are not wrong by the whole table.
    wrong = [
        (y[cdist(rows, X).argmin(axis=1)] == 0).mean() for rows in (values, grow(cli, "racog")[0])
    ]
    assert wrong[0] > 0.8 > 0.6 > wrong[1]


@pytest.mark.parametrize("covariance", ["tied", "full", "diag"])
def test_gmm_draws_from_the_component_richest_in_the_class(cli, covariance):
    X, blob = make_blobs(
        [500, 200], centers=[[0, 0, 0], [9, 9, 0]], cluster_std=[1, 2], random_state=0
    )
    X = X @ [[1, 0.5, 0], [0, 1, 0], [0, 0.7, 2]]
    y = ((blob == 1) & (np.arange(700) % 4 > 0)).astype(int)
    model = GaussianMixture(2, covariance_type=covariance, random_state=0).fit(X)
    best = model.means_[:, 0].argmax()
    wanted = model.covariances_ if covariance == "tied" else model.covariances_[best]
    values, _, _ = grow(cli, "gmm", f"covariance={covariance}", X, y)
    np.testing.assert_allclose(values.mean(axis=0), model.means_[best], atol=0.1)
    np.testing.assert_allclose(
        np.cov(values.T), np.diag(wanted) if wanted.ndim == 1 else wanted, rtol=0.04, atol=0.15
    )


@pytest.mark.parametrize(
    ("mode", "masks"),
    [
        ("single", {"0111", "0011", "0001"}),
        ("two", {"0100", "0110", "0010"}),
        ("uniform", {f"{i:04b}" for i in range(16)}),
    ],
)
def test_crossover_children_have_legal_masks(cli, mode, masks):
    values, parents, partners = grow(cli, "crossover", f"mode={mode}")
    from_partner = values != X[parents]
    assert (values == np.where(from_partner, X[partners], X[parents])).all()
    assert {
        "".join(map(str, row)) for row in from_partner[parents != partners].astype(int)
    } == masks


def test_filtered_children_are_nearest_to_their_own_class(cli):
    wide = X * [1, 100, 1, 0.01]
    values, _, _ = grow(cli, "crossover", "knn_filter=true", wide)
    ranges = np.ptp(wide, axis=0)
    assert (y[cdist(values / ranges, wide / ranges).argmin(axis=1)] == 1).all()


def test_polynom_fit_smote_makes_stars_and_meshes(cli):
    values, parents, _ = grow(cli, "polynom_fit_smote")
    gaps = (values - X[parents]) / (X[MINORITY].mean(axis=0) - X[parents])
    assert np.ptp(gaps, axis=1).max() < 1e-9
    assert 0 <= gaps.min() < 0.01 < 0.99 < gaps.max() < 1
    assert np.ptp(np.bincount(parents)[MINORITY]) <= 1
    gaps_on_segments(resample(cli, X, y, "polynom_fit_smote(topology=mesh)"), X)


@pytest.mark.parametrize("steps", ["smote_ipf", "instance_hardness(sampling_strategy={0:1500})"])
def test_trees_remove_planted_label_noise(cli, steps):
    X, y = make_blobs([2000, 600], centers=[[0, 0, 0], [7, 7, 0]], random_state=0)
    planted = np.flatnonzero(y == 1)[:20]
    y[planted] = 0
    result = resample(cli, X, y, steps)
    real = result.loc[~result["_synthetic"], "_parent"]
    assert not np.isin(planted, real).any()
    assert len(real) >= 2080


def test_cluster_centroids_are_the_means_of_their_rows(cli):
    result = resample(cli, X, y, "cluster_centroids")
    centres, parents, _ = new_rows(result, X)
    distances = cdist(X[MAJORITY], centres)
    means = [X[MAJORITY][distances.argmin(axis=1) == c].mean(axis=0) for c in range(len(centres))]
    np.testing.assert_allclose(centres, means, atol=1e-12)
    np.testing.assert_allclose(
        np.linalg.norm(centres - X[parents], axis=1), distances.min(axis=0), atol=1e-12
    )
    hard = resample(cli, X, y, "cluster_centroids(voting=hard)")
    assert sorted(hard.loc[hard["label"] == 0, "_parent"]) == sorted(parents)
    assert (hard.iloc[:, :4].to_numpy() == X[hard["_parent"]]).all()


def series(rows=60, length=100):
    """Random walks: far more columns than rows of the second class."""
    walks = np.random.default_rng(0).normal(size=(rows, length)).cumsum(axis=1) / 5
    y = (np.arange(rows) < rows // 4).astype(int)
    return walks + 4 * y[:, None] * np.sin(np.arange(length)), y


def test_ohit_keeps_the_mean_and_variances_of_each_mode(cli):
    X, y = series(120)
    X[:15] += 100
    values, parents, _ = grow(cli, "ohit", "pool_ratio=1,dr_threshold=0", X, y)
    for mode, rows in ((parents < 15, X[:15]), (parents >= 15, X[15:30])):
        np.testing.assert_allclose(values[mode].mean(axis=0), rows.mean(axis=0), atol=0.08)
        np.testing.assert_allclose(values[mode].var(axis=0), rows.var(axis=0), rtol=0.06)
        assert np.linalg.matrix_rank(np.cov(values[mode].T), 1e-6) == 100
    likeliest, chosen, _ = grow(cli, "ohit", "pool_ratio=4,dr_threshold=0", X, y)
    assert likeliest[chosen < 15].var(axis=0).sum() < 0.9 * X[:15].var(axis=0).sum()


@pytest.mark.parametrize("table", [(X, y), series()], ids=["tall", "wide"])
def test_mdo_keeps_the_mahalanobis_distance_of_the_parent(cli, table):
    X, y = table
    values, parents, _ = grow(cli, "mdo", "", X, y)
    candidates = np.flatnonzero((y == 1) & (foreign_counts(X, y, 5) <= 3))
    assert set(parents) == set(candidates)
    mean, inverse = X[candidates].mean(axis=0), np.linalg.pinv(np.cov(X[candidates].T), 1e-10)
    for row, parent in zip(values[:300], parents, strict=False):
        assert mahalanobis(row, mean, inverse) == pytest.approx(
            mahalanobis(X[parent], mean, inverse), rel=1e-8
        )


def test_inos_accepts_only_what_its_rule_allows(cli):
    values, _, partners = grow(cli, "inos")
    drawn = values[partners < 0]
    assert len(drawn) == np.ceil(0.8 * len(values))
    to_others = cdist(drawn, X[MAJORITY])
    gap, spans = to_others.min(axis=1), cdist(X[MAJORITY], X[MINORITY])
    assert (cdist(drawn, X[MINORITY]).min(axis=1) < gap).all()
    assert (spans.min(axis=1)[to_others.argmin(axis=1)] <= gap).all()
    assert (spans.max(axis=1)[to_others.argmin(axis=1)] >= gap).all()
    values, parents, partners = grow(cli, "inos", "espo_share=0")
    assert (nearest_own(X, y, 5)[parents] == partners[:, None]).any(axis=1).all()
    assert np.abs(column_gaps(values, parents, partners) - 0.5).max() <= 0.5


def test_inos_varies_beyond_the_span_of_few_rows_but_less_than_the_table(cli):
    X, y = series()
    values, _, _ = grow(cli, "inos", "espo_share=1,eigen_floor=0.5", X, y)
    variances, axes = np.linalg.eigh(np.cov(X[y == 1].T))
    unseen = axes[:, variances < 1e-9]
    assert 0 < (values @ unseen).var(axis=0).sum() <= 1.05 * (X @ unseen).var(axis=0, ddof=1).sum()


def test_mogt_keeps_means_variances_and_the_strongest_correlations(cli):
    X, y = series(400, 12)
    values, _, _ = grow(cli, "mogt", "n_components=1", X, y)
    np.testing.assert_allclose(values.mean(axis=0), X[y == 1].mean(axis=0), atol=0.02)
    np.testing.assert_allclose(values.var(axis=0), X[y == 1].var(axis=0), rtol=0.04)
    along = [np.diag(np.corrcoef(rows.T), 1) for rows in (values, X[y == 1])]
    np.testing.assert_allclose(*along, atol=0.02)
