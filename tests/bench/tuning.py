"""Measures tune: what its choices score on rows that it never saw, and how fast it compares."""

import os
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE, RandomOverSampler
from imblearn.pipeline import Pipeline
from imblearn.under_sampling import RandomUnderSampler
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import (
    GridSearchCV,
    PredefinedSplit,
    StratifiedKFold,
    TunedThresholdClassifierCV,
)
from sklearn.preprocessing import StandardScaler

import isoclass
from tests.bench import checks, inputs
from tests.bench.table import parse_options, print_row, print_titles, ratio_cells, seconds

FINAL_MODELS = {
    "logistic": LogisticRegression(max_iter=1000),
    # LightGBM's method, with the same defaults.
    "trees": HistGradientBoostingClassifier(early_stopping=False),
}
# Trees take far longer to fit, so they get less than the default.
TRIALS = {"logistic": None, "trees": 12}
CHOICES = ["None", "SMOTE", "None, tuned threshold", "SMOTE, tuned threshold", "tune"]
RATIOS = (0.1, 0.5, 1.0)
SPEED_TARGET = 10


def quick_f1(y: Any, predicted: Any) -> float:
    """Of labels 0 and 1. scikit-learn's checks take most of the time of tuning a threshold."""
    return float(2 * np.sum(y * predicted) / (np.sum(y) + np.sum(predicted)))


def outer_scores(train: pd.DataFrame, test: pd.DataFrame, model: str, seed: int) -> list[float]:
    """F1 on `test` for each of CHOICES."""
    warnings.simplefilter("ignore", isoclass.IsoclassWarning)
    columns = pd.get_dummies(train.drop(columns="label")).columns

    def numbers(frame: pd.DataFrame) -> Any:
        return pd.get_dummies(frame).reindex(columns=columns, fill_value=0).to_numpy(float)

    X, y = numbers(train), train["label"].to_numpy()
    fixed, tuned = [], []
    for sampler in ("passthrough", SMOTE(random_state=seed)):
        steps = [("scale", StandardScaler()), ("sample", sampler), ("fit", FINAL_MODELS[model])]
        pipeline = Pipeline(steps)
        fitted = TunedThresholdClassifierCV(pipeline, scoring=make_scorer(quick_f1)).fit(X, y)
        fixed.append(fitted.estimator_.predict(numbers(test)))
        tuned.append(fitted.predict(numbers(test)))

    best = isoclass.tune(
        train, label="label", model=model, trials=TRIALS[model], seed=seed, threads=1
    )
    data = isoclass.resample(train, label="label", steps=best.steps, seed=seed).data
    scale = StandardScaler().fit(X).transform
    final = clone(FINAL_MODELS[model]).fit(scale(numbers(data)), data["label"])
    ours = final.predict_proba(scale(numbers(test)))[:, 1] >= best.threshold
    return [f1_score(test["label"], predicted) for predicted in (*fixed, *tuned, ours)]


def quality(model: str, names: list[str], seed: int) -> None:
    print_titles([f"F1 with `{model}`", *CHOICES])
    means = []
    for name in names:
        frame = inputs.public(f"keel/{name}.csv")
        outer = StratifiedKFold(5, shuffle=True, random_state=seed).split(frame, frame["label"])
        scores = Parallel(n_jobs=-1)(
            delayed(outer_scores)(frame.iloc[train], frame.iloc[test], model, seed)
            for train, test in outer
        )
        means.append(np.mean(scores, axis=0))
        print_row([name, *(f"{score:.3f}" for score in means[-1])])
    print_row(["**mean**", *(f"**{score:.4f}**" for score in np.mean(means, axis=0))])


def grid_of(name: str) -> dict[str, Any]:
    """From steps to the same sampler in imbalanced-learn."""
    grid = {}
    for ratio in RATIOS:
        options = {"sampling_strategy": ratio, "random_state": 0}
        for k in (3, 5, 10):
            grid[f"smote(k_neighbors={k},sampling_strategy={ratio})"] = SMOTE(
                k_neighbors=k, **options
            )
        if name == "5 methods":
            grid[f"random_over(sampling_strategy={ratio})"] = RandomOverSampler(**options)
            grid[f"random_under(sampling_strategy={ratio})"] = RandomUnderSampler(**options)
            grid[f"borderline_smote(sampling_strategy={ratio})"] = BorderlineSMOTE(**options)
            grid[f"adasyn(sampling_strategy={ratio})"] = ADASYN(**options)
    return grid


def best_time(work: Callable[[], Any]) -> tuple[float, Any]:
    """Of three runs, so that starting worker processes does not count."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def speed(table: str, grid_name: str, seed: int) -> list[str]:
    frame = inputs.load(table, seed)
    frame = frame.sample(min(len(frame), 100_000), random_state=seed, ignore_index=True)
    X, y = frame.drop(columns="label").to_numpy(), frame["label"].to_numpy()
    fold = np.zeros(len(y), int)
    for number, (_, test) in enumerate(StratifiedKFold(5).split(X, y)):
        fold[test] = number

    grid = grid_of(grid_name)
    steps = [("scale", StandardScaler()), ("sample", "passthrough"), ("fit", LogisticRegression())]
    candidates = [{"fit__class_weight": [None, "balanced"]}, {"sample": list(grid.values())}]
    search = GridSearchCV(
        Pipeline(steps), candidates, scoring="f1", cv=PredefinedSplit(fold), n_jobs=-1, refit=False
    )
    theirs, _ = best_time(lambda: search.fit(X, y))
    frame = frame.assign(fold=fold)
    ours, tuning = best_time(
        lambda: isoclass.tune(frame, label="label", group="fold", pipelines=grid, progress=False)
    )

    entries = {entry.name: entry for entry in tuning.leaderboard}
    in_order = [entries[name] for name in ("no resampling", "class weights", *grid)]
    gaps = np.abs(search.cv_results_["mean_test_score"] - [entry.score for entry in in_order])
    for entry, gap in zip(in_order, gaps, strict=True):
        # The two draw other random rows.
        checks.require(gap < 0.01 + entry.spread, f"{entry.name} is {gap} from GridSearchCV's F1")
    return [
        f"{table}, {len(y):,} rows",
        f"{len(in_order)}: {grid_name} and baselines",
        seconds(theirs),
        seconds(ours),
        *ratio_cells(theirs / ours, SPEED_TARGET),
        f"{gaps.max():.4f}",
    ]


def shuffled(model: str, seed: int) -> list[str]:
    frame = inputs.load("mammography", seed)
    frame["label"] = np.random.default_rng(seed).permutation(frame["label"])
    tuning = isoclass.tune(
        frame, label="label", model=model, metric="roc_auc", repeats=1, seed=seed
    )
    scores = [entry.score for entry in tuning.leaderboard]
    return [f"`{model}`", str(len(scores)), f"{min(scores):.3f} to {max(scores):.3f}"]


def main() -> None:
    options = parse_options(
        __doc__, "tune quality MODEL SET, tune speed TABLE GRID or tune shuffled MODEL"
    )
    if "ISOCLASS_DATA" not in os.environ:
        print("\nThe measurements of tune are skipped: ISOCLASS_DATA is not set")
        return

    sets = sorted(path.stem for path in Path(os.environ["ISOCLASS_DATA"], "keel").glob("*.csv"))
    for model in FINAL_MODELS:
        if names := [name for name in sets if options.wants("tune quality", model, name)]:
            quality(model, names, options.seed)
    cases = [(t, grid) for t in ("mammography", "covertype") for grid in ("smote", "5 methods")]
    if cases := [case for case in cases if options.wants("tune speed", *case)]:
        titles = "Table,Candidates,GridSearchCV,tune,Ratio,Target,Largest gap in F1"
        print_titles(titles.split(","))
    for table, grid in cases:
        print_row(speed(table, grid, options.seed))
    if models := [
        model for model in ("logistic", "knn", "trees") if options.wants("tune shuffled", model)
    ]:
        print_titles(["Model", "Candidates", "ROC AUC with shuffled labels"])
    for model in models:
        print_row(shuffled(model, options.seed))


if __name__ == "__main__":
    main()
