import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.spatial.distance import cdist

import isoclass

RNG = np.random.default_rng(0)


def test_queries_get_the_nearest_rows_by_the_tables_variances(where):
    table = RNG.normal(size=(3000, 6)) * [1, 10, 100, 1, 1, 1]
    # Enough for a reply of several messages.
    queries = RNG.normal(size=(2000, 6)) * 50
    rows, distances = isoclass.neighbors(table, queries, k=40, server=where)
    every = cdist(queries, table, "seuclidean", V=table.var(axis=0)) ** 2
    np.testing.assert_array_equal(rows, np.argsort(every)[:, :40])
    np.testing.assert_allclose(distances, np.sort(every)[:, :40], rtol=1e-9)


def test_a_row_is_not_its_own_neighbour(where):
    found = isoclass.neighbors([[0], [0], [0], [5]], k=9, scale="none", server=where)
    assert found.rows.tolist() == [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]
    assert found.distances[0].tolist() == [0, 0, 25]


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])
def test_mixed_columns(kind, where):
    table = kind({"user_id": [1, 2], "x": [0.0, 1.0], "shop": ["a", "b"]})
    queries = kind({"user_id": [900, 1], "x": [0.25, 0.25], "shop": ["b", "new"]})
    rows, distances = isoclass.neighbors(table, queries, k=1, scale="none", server=where)
    assert (rows.tolist(), distances.tolist()) == ([[1], [0]], [[0.5625], [1.0625]])


@pytest.mark.parametrize(
    ("queries", "k", "message"),
    [(np.ones((1, 3)), 1, "same columns"), (np.ones((0, 2)), 1, "no queries"), (None, 0, "k must")],
)
def test_errors(queries, k, message, where):
    with pytest.raises(isoclass.InvalidArgumentError, match=message):
        isoclass.neighbors(np.eye(2), queries, k=k, server=where)
