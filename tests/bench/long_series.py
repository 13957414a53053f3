"""OHIT's protocol on eight sets of the UCR archive: balance, fit an SVM, score the test set.

./dev exec python -m tests.bench.long_series
"""

import warnings
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import wilcoxon
from sklearn.metrics import f1_score, recall_score, roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC

import isoclass
from tests.bench import inputs
from tests.bench.table import print_row, print_titles

Array = npt.NDArray[Any]

METHODS = ["none", "random_over", "smote", "mdo", "inos", "mogt", "ohit"]
RUNS = 10
PENALTIES = [2.0**power for power in (-2, 1, 4, 7, 10)]
# OHIT's F-value, G-mean and AUC in the supplement of Zhu, Lin and Liu (2020).
PUBLISHED = {
    "Herring": (0.4655, 0.5584, 0.6270),
    "Strawberry": (0.9513, 0.9685, 0.9920),
    "PhalangesOutlinesCorrect": (0.5497, 0.6258, 0.6645),
    "Lightning2": (0.6543, 0.6952, 0.7063),
    "ProximalPhalanxOutlineCorrect": (0.7496, 0.8217, 0.8989),
    "ECG200": (0.7650, 0.8181, 0.9008),
    "Earthquakes": (0.1971, 0.3956, 0.5341),
    "Wafer": (0.5606, 0.8083, 0.8714),
}


def load(name: str, part: str) -> pd.DataFrame:
    try:
        return inputs.public(f"ucr/{name}_{part}.csv")
    except FileNotFoundError:
        return inputs.public(f"ucr/{name}_{part}.parquet")


def score(train: pd.DataFrame, test: pd.DataFrame, method: str, run: int) -> Array:
    """F-value, G-mean and AUC, with the training set's minority as the positive class."""
    minority = train["label"].value_counts().idxmin()
    X, y = train.iloc[:, :-1].to_numpy(), (train["label"] == minority).to_numpy()
    gamma = 1 / (X.shape[1] * X.var())
    if method != "none":
        with warnings.catch_warnings(action="ignore", category=isoclass.IsoclassWarning):
            X, y = isoclass.resample(X, y, steps=method, seed=run, scale="none").data
    folds = StratifiedKFold(5, shuffle=True, random_state=run)
    svm = GridSearchCV(SVC(kernel="precomputed"), {"C": PENALTIES}, scoring="f1", cv=folds)
    svm.fit(rbf_kernel(X, gamma=gamma), y)
    margins = svm.decision_function(rbf_kernel(test.iloc[:, :-1].to_numpy(), X, gamma=gamma))
    truth = test["label"] == minority
    g_mean = np.sqrt(recall_score(truth, margins > 0, average=None).prod())
    return np.array([f1_score(truth, margins > 0), g_mean, roc_auc_score(truth, margins)])


def cell(scores: npt.ArrayLike) -> str:
    return " / ".join(f"{value:.3f}" for value in np.asarray(scores))


def main() -> None:
    print_titles(["Set", *(f"`{method}`" for method in METHODS), "OHIT, published"])
    rows = []
    for name, published in PUBLISHED.items():
        train, test = load(name, "TRAIN"), load(name, "TEST")
        runs = Parallel(n_jobs=-1)(
            delayed(score)(train, test, method, run) for method in METHODS for run in range(RUNS)
        )
        rows.append(np.reshape(runs, (len(METHODS), RUNS, 3)).mean(axis=1))
        print_row([name, *map(cell, rows[-1]), cell(published)])
    means = np.array(rows)
    print_row(["**Mean**", *map(cell, means.mean(axis=0)), cell(np.mean([*PUBLISHED.values()], 0))])
    tests = [wilcoxon(means[:, -1], means[:, other]).pvalue for other in range(len(METHODS) - 1)]
    print_row(["Wilcoxon p against `ohit`", *map(cell, tests), "", ""])


if __name__ == "__main__":
    main()
