import numpy as np
import pandas as pd
import pytest
from imblearn.metrics import geometric_mean_score
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_sample_weight

import isoclass


def same(value):
    return pytest.approx(value, abs=1e-12, rel=0)


def max_f1(truth, scores):
    precision, recall, thresholds = metrics.precision_recall_curve(truth, scores)
    f1 = (2 * precision * recall / np.maximum(precision + recall, 1e-300))[:-1]
    return f1.max(), thresholds[f1 > f1.max() - 1e-13].max()


def check_decisions(ours, y, predicted, **averaging):
    averaging["zero_division"] = 0
    assert ours.confusion_matrix.tolist() == metrics.confusion_matrix(y, predicted).tolist()
    assert ours.precision == same(metrics.precision_score(y, predicted, **averaging))
    assert ours.recall == same(metrics.recall_score(y, predicted, **averaging))
    assert ours.f1 == same(metrics.f1_score(y, predicted, **averaging))
    assert ours.g_mean == same(geometric_mean_score(y, predicted))
    assert ours.balanced_accuracy == same(metrics.balanced_accuracy_score(y, predicted))
    assert ours.kappa == same(metrics.cohen_kappa_score(y, predicted))


@pytest.mark.filterwarnings("ignore::isoclass.IsoclassWarning")
@pytest.mark.parametrize(("rows", "digits"), [(7, 1), (60, 0), (500, 1), (500, 15), (300_000, 4)])
def test_two_classes_equal_scikit_learn(where, rows, digits):
    random = np.random.default_rng(rows)
    y = np.append([1, 0], random.random(rows) < 0.2)
    scores = np.clip(random.normal(0.3 + 0.3 * y, 0.2), 0, 1).round(digits)
    ours = isoclass.evaluate(y, scores, threshold=0.4, positive=1, server=where)
    check_decisions(ours, y, (scores >= 0.4).astype(int))
    assert ours.roc_auc == same(metrics.roc_auc_score(y, scores))
    assert ours.pr_auc == same(metrics.average_precision_score(y, scores))
    assert ours.brier == same(metrics.brier_score_loss(y, scores))
    assert (ours.max_f1, ours.max_f1_threshold) == same(max_f1(y, scores))


@pytest.mark.parametrize("classes", [3, 6])
def test_more_classes_equal_scikit_learn(where, classes):
    random = np.random.default_rng(classes)
    y = random.choice(classes, 900, p=np.arange(1, classes + 1) / sum(range(classes + 1)))
    truth = np.eye(classes)[y]
    votes = random.integers(1, 5, truth.shape) + truth
    chances = votes / votes.sum(axis=1, keepdims=True)
    ours = isoclass.evaluate(y, chances, server=where)
    check_decisions(ours, y, chances.argmax(axis=1), average="macro")
    assert ours.roc_auc == same(metrics.roc_auc_score(y, chances, multi_class="ovr"))
    assert ours.pr_auc == same(metrics.average_precision_score(truth, chances))
    assert ours.brier == same(metrics.brier_score_loss(y, chances))
    each = [max_f1(truth[:, c], chances[:, c])[0] for c in range(classes)]
    assert (ours.max_f1, ours.max_f1_threshold) == (same(np.mean(each)), None)


def test_the_positive_class_is_the_smaller_one(where):
    y = pd.Series(["ok", "fraud", "ok", "ok"])
    fraud = np.array([0.1, 0.4, 0.2, 0.3])
    with pytest.warns(isoclass.IsoclassWarning, match="no row is predicted to be of class 'fraud'"):
        ours = isoclass.evaluate(y, np.column_stack([fraud, 1 - fraud]), server=where)
    assert (ours.positive, ours.roc_auc, ours.precision) == ("fraud", 1, 0)
    assert isoclass.evaluate(y, 10 * fraud, server=where).brier is None


@pytest.mark.parametrize(
    ("y", "chances", "message"),
    [
        ([0, 1, 2], [0.1, 0.2, 0.3], "3 classes, so they need 3 columns of probabilities, not 1"),
        ([0, 1, 0], [0.1, np.nan, 0.3], "row 1 of column '0' is null"),
        ([0, 0], [0.1, 0.2], "only one class"),
        ([0, 1], [0.1], "1 rows, but y has 2"),
        ([0, 1], ["low", "high"], "probabilities must be numbers"),
    ],
)
def test_bad_predictions_are_named(where, y, chances, message):
    with pytest.raises(isoclass.InvalidArgumentError, match=message):
        isoclass.evaluate(y, chances, server=where)


def test_weights(where):
    y = pd.Series(["ok"] * 980 + ["fraud"] * 20)
    weights = isoclass.class_weights(y, server=where)
    assert weights == {"fraud": 25, "ok": pytest.approx(0.510204, abs=1e-6)}
    assert isoclass.scale_pos_weight(y, server=where) == 49
    three = np.random.default_rng(0).choice([-1, 4, 7], 200, p=[0.7, 0.2, 0.1])
    assert isoclass.row_weights(three, server=where) == same(
        compute_sample_weight("balanced", three)
    )
    with pytest.raises(isoclass.InvalidArgumentError, match="needs two classes, not 3"):
        isoclass.scale_pos_weight(three, server=where)
    with pytest.raises(isoclass.InvalidArgumentError, match="row 1 of y is null"):
        isoclass.class_weights(["a", None, "b"], server=where)


def test_prior_correction(where):
    y = np.array([1] * 980 + [0] * 20)
    report = isoclass.resample(np.zeros((1000, 1)), y, steps="random_over").report
    assert isoclass.correct_priors([0.5, 0, 1], report, server=where) == same([0.02, 0, 1])
    assert isoclass.correct_priors([0.5], report, positive=1, server=where) == same([0.98])
    assert isoclass.correct_priors([[0.5, 0.5]], y=y, server=where)[0] == same([0.02, 0.98])
    unchanged = isoclass.resample(np.zeros((1000, 1)), y, steps="none").report
    many = np.linspace(0, 1, 200_000)
    assert np.abs(isoclass.correct_priors(many, unchanged, server=where) - many).max() < 1e-12
    many[150_000] = 1.5
    with pytest.raises(
        isoclass.InvalidArgumentError, match=r"row 150000: .* from 0 to 1, not 1\.5"
    ):
        isoclass.correct_priors(many, report, server=where)
    with pytest.raises(isoclass.InvalidArgumentError, match="2 classes, but 3 probabilities"):
        isoclass.correct_priors([[0.2, 0.3, 0.5]], report, server=where)
    gone = isoclass.resample(np.zeros((1000, 1)), y, steps="random_under(sampling_strategy={0:0})")
    with pytest.raises(isoclass.InvalidArgumentError, match="of 0 in training"):
        isoclass.correct_priors([0.5], gone.report, server=where)


def test_correction_restores_the_probabilities_of_a_model():
    random = np.random.default_rng(0)
    X = random.normal(size=(40_000, 1))
    true = 1 / (1 + np.exp(3 - X[:, 0]))
    result = isoclass.resample(X, random.random(len(X)) < true, steps="random_under")
    inflated = LogisticRegression().fit(*result.data).predict_proba(X)
    assert np.abs(inflated[:, 1] - true).mean() > 0.3
    assert np.abs(isoclass.correct_priors(inflated, result.report)[:, 1] - true).mean() < 0.005
