"""The tables that the benchmark runs on. Each has its classes in a last column, `label`."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

# The file and the rows of each public table.
PUBLIC = {
    "adult": ("adult.parquet", 48_842),
    "covertype": ("large/covertype_4_vs_2.parquet", 286_048),
    "mammography": ("mammography.csv", 11_183),
    "skin": ("large/skin.parquet", 245_057),
}


class MissingDataError(Exception):
    pass


def public(name: str) -> pd.DataFrame:
    if "ISOCLASS_DATA" not in os.environ:
        raise MissingDataError("ISOCLASS_DATA is not set")
    path = Path(os.environ["ISOCLASS_DATA"]) / name
    return pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path)


def generated(rows: int, columns: int, traits: list[str], seed: int) -> pd.DataFrame:
    def number_before(ending: str, default: float) -> float:
        return next((float(t.removesuffix(ending)) for t in traits if t.endswith(ending)), default)

    classes = int(number_before(" classes", 2))
    minority = number_before("% minority", 1) / 100
    X, y = make_classification(
        rows,
        columns,
        n_informative=max(3, columns // 2),
        n_redundant=2 if columns >= 5 else 0,
        n_classes=classes,
        n_clusters_per_class=3,
        weights=[1 - minority * (classes - 1)] + [minority] * (classes - 2),
        # Its default, 1% of labels drawn at random, would swamp a smaller minority.
        flip_y=min(0.01, minority),
        random_state=seed,
    )
    random = np.random.default_rng(seed)
    if "heavy tails" in traits:
        X = np.sinh(2 * X / X.std(axis=0))
    frame = pd.DataFrame(X.astype("f4" if "float32" in traits else "f8")).add_prefix("x")
    if "mixed with nulls" in traits:
        for name in frame.columns[1::3]:
            frame[name] = pd.cut(frame[name], 8, labels=list("abcdefgh")).astype(str)
        for name in frame.columns[2::3]:
            frame[name] = (frame[name] * 10).astype("i8")
        for name in frame.select_dtypes(exclude="integer").columns[:4]:
            frame[name] = frame[name].mask(random.random(rows) < 0.05)
    frame = frame.copy().assign(label=y)
    for trait, name in (("sorted by class", "label"), ("sorted by a feature", "x0")):
        if trait in traits:
            frame = frame.sort_values(name, ignore_index=True)
    return frame


def load(name: str, seed: int) -> pd.DataFrame:
    """`name` is in PUBLIC, or like "generated 1,000 x 8, float32, 5 classes"."""
    if name not in PUBLIC:
        shape, *traits = name.split(", ")
        _, rows, _, columns = shape.replace(",", "").split()
        return generated(int(rows), int(columns), traits, seed)
    frame = public(PUBLIC[name][0])
    if name == "covertype":
        features = frame.drop(columns="label")
        return ((features - features.mean()) / features.std(ddof=0)).assign(label=frame["label"])
    return frame


def rows_of(name: str) -> int:
    return PUBLIC[name][1] if name in PUBLIC else int(name.split()[1].replace(",", ""))


def is_mixed(name: str) -> bool:
    return name == "adult" or "mixed" in name


def save(frame: pd.DataFrame, path: Path) -> Path:
    frame.to_feather(path, compression="uncompressed", chunksize=len(frame))
    return path
