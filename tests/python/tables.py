"""Tables for the tests of the Python package."""

import datetime
from decimal import Decimal

import numpy as np
import pyarrow as pa


def blobs(sizes=(200, 30), columns=4, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return rng.normal(size=(len(y), columns)) + y[:, None], y


def slow_job():
    """Noise in many columns, which no search can be quick on."""
    X, y = blobs((100_001, 100_000), columns=48)
    return {"table": X, "y": y, "steps": "smote(k_neighbors=500)"}


def mixed(rows=400):
    """A column of nearly every Arrow type, most of them with nulls."""
    rng = np.random.default_rng(1)

    def holed(values, kind=None):
        return pa.array(values, kind, mask=rng.random(rows) < 0.1)

    def words(*choices):
        return rng.choice(choices, rows).tolist()

    start = datetime.datetime(2024, 1, 1, tzinfo=datetime.UTC)
    moments = [start + datetime.timedelta(hours=row) for row in range(rows)]
    return pa.table(
        {
            "user_id": np.arange(rows),
            "wide": rng.normal(size=rows),
            "narrow": holed(rng.normal(size=rows).astype("f4")),
            "half": rng.normal(size=rows).astype("f2"),
            "count": holed(rng.integers(0, 50, rows), pa.int16()),
            "huge": rng.integers(2**63, 2**63 + 40, rows, np.uint64),
            "price": holed([Decimal(int(n)) / 100 for n in rng.integers(0, 9999, rows)]),
            "flag": holed(rng.random(rows) < 0.5),
            "channel": holed(words("web", "app", "störe")),
            "tier": holed(words("gold", "silver")).dictionary_encode(),
            "note": [f"note {row}" for row in range(rows)],
            "seen": pa.array(moments, pa.timestamp("us", "Europe/Paris")),
            "tags": [[row, 1] for row in range(rows)],
            "fold": rng.integers(0, 2, rows),
            "label": np.where(rng.random(rows) < 0.2, "fraud", "ok"),
        }
    )
