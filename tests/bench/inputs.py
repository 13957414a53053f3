"""The tables that the benchmark runs on. Each has its classes in a last column, `label`."""

import os
from pathlib import Path

import pandas as pd
from sklearn.datasets import make_classification


class MissingDataError(Exception):
    pass


def public(name: str) -> pd.DataFrame:
    if "ISOCLASS_DATA" not in os.environ:
        raise MissingDataError("ISOCLASS_DATA is not set")
    path = Path(os.environ["ISOCLASS_DATA"]) / name
    return pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path)


def generated(rows: int, columns: int, seed: int) -> pd.DataFrame:
    X, y = make_classification(
        rows,
        columns,
        n_informative=columns // 2,
        n_clusters_per_class=3,
        weights=[0.99],
        random_state=seed,
    )
    return pd.DataFrame(X).add_prefix("x").assign(label=y)


def load(name: str, seed: int) -> pd.DataFrame:
    """`name` is "covertype", "adult", "mammography" or "generated ROWS x COLUMNS"."""
    if name == "covertype":
        frame = public("large/covertype_4_vs_2.parquet")
        features = frame.drop(columns="label")
        return ((features - features.mean()) / features.std(ddof=0)).assign(label=frame["label"])
    if name == "adult":
        # Only categories are missing, and the peer needs a value for them.
        return public("adult.parquet").fillna("?")
    if name == "mammography":
        return public("mammography.csv")
    _, rows, _, columns = name.replace(",", "").split()
    return generated(int(rows), int(columns), seed)
