"""Runs isoclass on arrays, and works out by other means what its rows should be."""

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.neighbors import NearestNeighbors


def resample(cli, X, y, steps):
    table = pa.Table.from_pandas(pd.DataFrame(X).add_prefix("x").assign(label=y))
    return cli.table(table, "--steps", steps, "--scale", "none").to_pandas()


def new_rows(result, X):
    added = result[result["_synthetic"]]
    partners = added["_partner"].fillna(-1).to_numpy(int)
    return added.iloc[:, : X.shape[1]], added["_parent"].to_numpy(), partners


def nearest(X, k):
    return NearestNeighbors(n_neighbors=k).fit(X).kneighbors(return_distance=False)


def nearest_own(X, y, k):
    lists = np.empty((len(X), k), int)
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        lists[rows] = rows[nearest(X[rows], k)]
    return lists


def gaps_on_segments(result, X, allowed_partners=None, least=0):
    """Asserts the segment test, and returns how far along its segment each new row is."""
    values, parents, partners = new_rows(result, X)
    assert len(parents) > 0
    if allowed_partners is not None:
        assert (allowed_partners[parents] == partners[:, None]).any(axis=1).all()
    moved = partners != parents
    values, parents, partners = values[moved], parents[moved], partners[moved]
    along = X[partners] - X[parents]
    gaps = ((values.to_numpy() - X[parents]) * along).sum(axis=1) / (along**2).sum(axis=1)
    np.testing.assert_allclose(values, X[parents] + gaps[:, None] * along, rtol=1e-9, atol=1e-12)
    assert gaps.min() >= least
    assert gaps.max() < 1
    return gaps


def foreign_counts(X, y, k):
    return (y[nearest(X, k)] != y[:, None]).sum(axis=1)
