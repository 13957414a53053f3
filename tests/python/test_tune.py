import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import PredefinedSplit, TimeSeriesSplit, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import isoclass

NUMBERS = [f"x{j}" for j in range(6)]


def table(rows=1200, weights=(0.9,), seed=0):
    X, y = make_classification(
        rows, 6, n_informative=4, n_classes=len(weights) + 1, weights=weights, random_state=seed
    )
    frame = pd.DataFrame(X * 10.0 ** np.arange(6), columns=NUMBERS)
    kind = (y + np.random.default_rng(seed).integers(3, size=rows)) % 5
    return frame.assign(kind=np.array(list("abcde"))[kind], label=y)


def entry(tuning, name):
    return next(each for each in tuning.leaderboard if each.name == name)


def reference(model, frame, folds, scoring):
    columns = make_column_transformer(
        (StandardScaler(), NUMBERS), (OneHotEncoder(handle_unknown="ignore"), ["kind"])
    )
    pipeline = make_pipeline(columns, model)
    return sorted(cross_val_score(pipeline, frame, frame["label"], cv=folds, scoring=scoring))


def logistic(**options):
    return LogisticRegression(solver="newton-cholesky", tol=1e-10, **options)


@pytest.mark.parametrize(
    ("name", "model", "theirs"),
    [
        ("no resampling", "logistic", logistic()),
        ("class weights", "logistic", logistic(class_weight="balanced")),
        ("no resampling", "knn", KNeighborsClassifier()),
    ],
)
def test_scores_are_scikit_learns_on_the_same_folds(name, model, theirs):
    frame = table().assign(fold=np.arange(1200) % 5)
    # A scaler that saw the test rows would be misled, and one fold has a category of its own.
    frame.loc[frame["fold"] == 0, "x0"] *= 3
    frame.loc[[1, 6], "kind"] = "unseen"
    options = {"label": "label", "group": "fold", "model": model, "trials": 1}
    folds = PredefinedSplit(frame["fold"])
    ours = entry(isoclass.tune(frame, metric="brier", **options), name + ", tuned threshold")
    expected = -np.flip(reference(theirs, frame, folds, "neg_brier_score"))
    assert sorted(ours.scores) == pytest.approx(expected, abs=1e-4)
    ours = entry(isoclass.tune(frame, metric="f1", **options), name)
    assert sorted(ours.scores) == pytest.approx(reference(theirs, frame, folds, "f1"))
    assert (ours.score, ours.spread) == pytest.approx(
        (np.mean(ours.scores), np.std(ours.scores, ddof=1))
    )


def test_folds_forward_in_time_train_only_on_the_past():
    frame = table().assign(day=pd.date_range("2020-01-01", periods=1200))
    shuffled = frame.sample(frac=1, random_state=0)
    tuning = isoclass.tune(shuffled, label="label", time="day", metric="roc_auc", trials=1)
    expected = reference(logistic(), frame, TimeSeriesSplit(5), "roc_auc")
    scores = entry(tuning, "no resampling, tuned threshold").scores
    assert sorted(scores) == pytest.approx(expected, abs=1e-3)


def test_more_than_two_classes_have_no_threshold():
    frame = table(weights=(0.7, 0.2)).assign(fold=np.arange(1200) % 5)
    tuning = isoclass.tune(frame, label="label", group="fold", trials=4)
    assert tuning.threshold is None
    theirs = OneVsRestClassifier(logistic())
    expected = reference(theirs, frame, PredefinedSplit(frame["fold"]), "f1_macro")
    assert sorted(entry(tuning, "no resampling").scores) == pytest.approx(expected)


@pytest.mark.parametrize(("model", "trials"), [("logistic", 32), ("knn", 32), ("trees", 3)])
def test_shuffled_labels_leave_every_candidate_at_chance(model, trials):
    frame = table(3000)
    frame["label"] = np.random.default_rng(0).permutation(frame["label"])
    options = {"metric": "roc_auc", "model": model, "trials": trials, "repeats": 1}
    tuning = isoclass.tune(frame, label="label", **options)
    assert len(tuning.leaderboard) == trials + 2
    # Resampling before the split would put knn and trees above 0.9.
    assert all(abs(each.score - 0.5) < 0.08 for each in tuning.leaderboard)


def test_a_group_keeps_its_twins_out_of_training():
    random = np.random.default_rng(0)
    people = pd.DataFrame({"x": random.normal(size=300), "label": random.random(300) < 0.3})
    visits = people.assign(person=people.index).loc[people.index.repeat(8)]
    options = {"label": "label", "model": "knn", "metric": "roc_auc", "pipelines": "smote"}
    assert isoclass.tune(visits, carry="person", **options).winner.score > 0.95
    assert isoclass.tune(visits, group="person", **options).winner.score < 0.6


def test_the_steps_and_threshold_beat_the_defaults_on_unseen_rows(where):
    frame = table(12000, weights=(0.96,)).drop(columns="kind")
    frame[NUMBERS] /= frame[NUMBERS].std()
    train, test = frame[:4000], frame[4000:]
    best = isoclass.tune(train, label="label", server=where)
    data = isoclass.resample(train, label="label", steps=best.steps, server=where).data
    chances = logistic().fit(data[NUMBERS], data["label"]).predict_proba(test[NUMBERS])[:, 1]
    plain = logistic().fit(train[NUMBERS], train["label"]).predict(test[NUMBERS])
    score = f1_score(test["label"], chances >= best.threshold)
    assert score > f1_score(test["label"], plain)
    assert score == pytest.approx(best.winner.score, abs=0.08)


def test_the_step_none_changes_nothing(where):
    frame = table()
    result = isoclass.resample(frame, label="label", steps="none", server=where)
    pd.testing.assert_frame_equal(result.data, frame)


def test_a_server_gives_the_same_result_on_a_table_with_nulls(server, tmp_path):
    frame = table().assign(user_id=np.arange(1200))
    frame.loc[::7, "x1"] = np.nan
    frame.loc[::11, "kind"] = None
    options = {"label": "label", "trials": 12, "seed": 5, "positive": 1}
    here = isoclass.tune(frame, report=tmp_path / "here.html", **options)
    there = isoclass.tune(frame, report=tmp_path / "there.html", server=server.address, **options)
    assert dataclasses.replace(there, seconds=here.seconds) == here
    assert (tmp_path / "here.html").read_text() == (tmp_path / "there.html").read_text()
    assert isoclass.tune(frame, **options | {"seed": 6}).leaderboard != here.leaderboard
    assert pickle.loads(pickle.dumps(here)) == here
    assert here.columns[-1].role == "carried"
    assert here.winner.name in repr(here)
    assert list(pd.DataFrame(here.leaderboard)["name"]) == [each.name for each in here.leaderboard]


def test_listed_pipelines_are_compared_with_the_baselines_on_every_split():
    frame = table()
    tuning = isoclass.tune(frame[NUMBERS].to_numpy(), frame["label"], pipelines=["smote", "enn"])
    assert sorted(each.name for each in tuning.leaderboard) == [
        name + threshold
        for name in ["class weights", "enn", "no resampling", "smote"]
        for threshold in ["", ", tuned threshold"]
    ]
    assert {len(each.scores) for each in tuning.leaderboard} == {25}


def test_a_long_search_shows_progress_and_can_be_stopped(where):
    def stop(progress):
        if "candidates" in progress.stage:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        isoclass.tune(table(20000), label="label", model="trees", server=where, progress=stop)


def test_a_tiny_class_lowers_the_folds_and_says_so():
    frame = table(200).assign(label=[1] * 3 + [0] * 197)
    with pytest.warns(isoclass.IsoclassWarning, match="class '1' has only 3 rows"):
        tuning = isoclass.tune(frame, label="label", pipelines="smote")
    assert entry(tuning, "smote").warning_codes == ["fewer_neighbors"]


@pytest.mark.parametrize("model", ["logistic", "knn", "trees"])
def test_features_that_say_nothing(model):
    frame = pd.DataFrame({"x": 1.0, "kind": "a", "label": [0] * 50 + [1] * 10})
    tuning = isoclass.tune(frame, label="label", model=model, metric="roc_auc", trials=8)
    assert (tuning.steps, tuning.winner.score) == ("none", 0.5)


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({}, {"metric": "f2"}, "no metric 'f2'; did you mean 'f1'"),
        ({}, {"model": "forest"}, "no model 'forest'"),
        ({}, {"folds": 1}, "folds must be from 2 to 20"),
        ({}, {"trials": 0}, "trials must be at least 1"),
        ({}, {"trials": -1}, "trials must be a positive integer"),
        ({}, {"seconds": float("nan")}, "seconds must be a number above 0"),
        ({}, {"pipelines": ["smote", "smoot"]}, "pipeline 'smoot': .*did you mean 'smote'"),
        ({}, {"pipelines": "smote(sampling_strategy={1:3})"}, "pipeline 'smote.*: smote: "),
        ({}, {"positive": "yes"}, "positive: no class has the label 'yes'"),
        ({}, {"time": "kind"}, "of the time column 'kind' is 'a'"),
        ({}, {"group": "kind", "repeats": 2}, "only stratified folds can be repeated"),
        ({"site": 1}, {"group": "site"}, "column 'site': it has only 1 distinct"),
        ({"label": 1}, {}, "has only one class"),
        ({"label": [1] + [0] * 99}, {}, "class '1' has one row"),
        ({"x2": [0] * 70 + [np.inf] * 30}, {}, "row 70 of column 'x2' is inf"),
    ],
)
def test_bad_input_is_named(where, changes, options, message):
    with pytest.raises(isoclass.InvalidArgumentError, match=message):
        isoclass.tune(table(100).assign(**changes), label="label", server=where, **options)
