import inspect
import pickle

import imblearn.ensemble
import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import isoclass
from isoclass import ensemble
from isoclass.over_sampling import SMOTE

X, Y = make_classification(
    4000, 8, n_informative=5, n_classes=3, weights=[0.85, 0.1], class_sep=1.2, random_state=0
)
SIZES = np.bincount(Y)
NAMES = np.array(["c", "a", "b"])[Y]
METHODS = ["balanced_bagging", "easy_ensemble", "balance_cascade", "balanced_batches"]


def counts(subsets):
    return np.array([np.bincount(Y[rows], minlength=3) for rows in subsets])


@pytest.mark.parametrize("method", METHODS)
def test_a_server_draws_the_same_subsets(server, method):
    def draw(**options):
        return [rows.tolist() for rows in isoclass.subsets(X, Y, method=method, **options)]

    assert draw(seed=1) == draw(seed=1, server=server.address) == draw(seed=1, threads=1)
    assert draw(seed=1) != draw(seed=2)


def test_easy_ensemble_has_the_whole_minority_in_each_subset(where):
    # More rows than one message holds.
    subsets = isoclass.subsets(y=Y, method="easy_ensemble(n_subsets=300)", server=where)
    assert counts(subsets).tolist() == [[SIZES.min()] * 3] * 300
    assert all((np.diff(rows) > 0).all() for rows in subsets)
    assert len(np.unique(np.concatenate(subsets))) == len(Y)


def test_balanced_bagging_balances_bootstrap_samples():
    subsets = isoclass.subsets(y=Y, method="balanced_bagging")
    sizes = counts(subsets)
    assert (sizes == sizes[:, :1]).all()
    assert len(set(sizes[:, 0])) > 3
    assert all(len(set(rows)) < len(rows) for rows in subsets)
    one_rare_row = isoclass.subsets(y=[0] * 50 + [1], method="balanced_bagging(n_subsets=40)")
    assert all(50 in rows for rows in one_rare_row)
    sized = isoclass.subsets(y=Y, method="balanced_bagging(sampling_strategy={0:500})")
    assert set(counts(sized)[:, 0]) == {500}


def test_balance_cascade_keeps_drawing_the_hard_rows():
    y = np.array([0] * 400 + [1] * 40)
    x = np.random.default_rng(0).normal(size=440) + np.where(np.arange(440) < 380, 0, 50)
    subsets = isoclass.subsets(x[:, np.newaxis], y, method="balance_cascade")
    assert all(np.bincount(y[rows]).tolist() == [40, 40] for rows in subsets)
    draws = np.bincount(np.concatenate(subsets))
    assert 9 <= len(subsets) < 50
    assert draws[:380].max() == 1
    assert draws[380:400].mean() > 1.5


def test_balanced_batches_use_up_a_class_before_repeating_it():
    batches = isoclass.subsets(y=Y, method="balanced_batches(epochs=3)")
    sizes = counts(batches)
    assert len(batches) == 3 * (3 * SIZES.min() // 32)
    assert (sizes.sum(axis=1) == 32).all()
    assert np.ptp(sizes, axis=1).max() == 1 >= np.ptp(sizes.sum(axis=0))
    read = np.concatenate(batches)
    for label, size in enumerate(SIZES):
        rows = read[Y[read] == label]
        assert all(
            len(set(run)) == len(run) for run in np.split(rows, range(size, len(rows), size))
        )


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("easy", "no subset method 'easy'"),
        ("easy_ensemble(n_subsets=0)", "easy_ensemble: .*n_subsets"),
        ("easy_ensemble,easy_ensemble", "one method, not 2"),
        ("easy_ensemble(sampling_strategy={9:1})", "no class has the label '9'"),
        ("balanced_batches(batch_size=2)", "a row for each of 3 classes"),
        ("balanced_batches(batch_size=1000000,epochs=100000)", "more than the limit"),
        ("balance_cascade", "no feature columns"),
    ],
)
def test_bad_subsets_are_named(where, method, message):
    with pytest.raises(isoclass.InvalidArgumentError, match=message):
        isoclass.subsets(y=Y, method=method, server=where)


def small(name, **options):
    kind = getattr(ensemble, name) if isinstance(name, str) else name
    return kind(n_estimators=3 if "Easy" in kind.__name__ else 15, random_state=0, **options)


def held_out_score(model):
    return balanced_accuracy_score(
        NAMES[2000:], model.fit(X[:2000], NAMES[:2000]).predict(X[2000:])
    )


@pytest.mark.parametrize("name", ensemble.__all__)
def test_a_classifier_is_as_good_as_imbalanced_learns(name):
    options = {"estimator": DecisionTreeClassifier(max_depth=4)} if "Boost" in name else {}
    theirs = getattr(imblearn.ensemble, name, AdaBoostClassifier)
    assert held_out_score(small(name, **options)) > held_out_score(small(theirs, **options)) - 0.04
    if theirs is not AdaBoostClassifier:
        ours = inspect.signature(getattr(ensemble, name)).parameters
        wanted = inspect.signature(theirs).parameters
        assert {key: ours[key].default for key in wanted if key != "algorithm"} == {
            key: value.default for key, value in wanted.items() if key != "algorithm"
        }


@pytest.mark.parametrize("name", ensemble.__all__)
def test_a_classifier_follows_scikit_learns_conventions(server, name):
    strategy = {"a": 500} if name == "SMOTEBoostClassifier" else {"c": 150}
    model = small(name, sampling_strategy=strategy).fit(X[:1000], NAMES[:1000])
    chances = model.predict_proba(X)
    assert model.classes_.tolist() == ["a", "b", "c"]
    assert (pickle.loads(pickle.dumps(model)).predict_proba(X) == chances).all()
    remote = clone(model).set_params(server=server.address).fit(X[:1000], NAMES[:1000])
    assert (remote.predict_proba(X) == chances).all()
    assert clone(model).fit(csr_array(X[:1000]), NAMES[:1000]).score(X, NAMES) > 0.5


def test_each_member_sees_balanced_rows():
    forest = small("BalancedRandomForestClassifier").fit(X, Y)
    bagging = small("BalancedBaggingClassifier").fit(X, Y)
    grown = small("BalancedBaggingClassifier", sampler=SMOTE()).fit(X, Y)
    trees = forest.estimators_ + [m.estimator for m in bagging.estimators_ + grown.estimators_]
    assert all(tree.tree_.value[0, 0] == pytest.approx([1 / 3] * 3) for tree in trees)
    assert len({tree.tree_.threshold[0] for tree in forest.estimators_}) > 5
    assert trees[-1].tree_.n_node_samples[0] > 2 * len(Y)


@pytest.mark.parametrize("name", ["RUSBoostClassifier", "SMOTEBoostClassifier"])
def test_boosting_without_resampling_is_adaboost(name):
    ours = small(name, sampling_strategy=dict(enumerate(SIZES))).fit(X, Y)
    theirs = small(AdaBoostClassifier).fit(X, Y)
    assert ours.estimator_weights_ == pytest.approx(theirs.estimator_weights_)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


def test_bagging_takes_any_classifier_and_a_class_that_a_bootstrap_misses():
    y = np.array([1] + [0] * 199)
    for member in (LogisticRegression(), KNeighborsClassifier(1)):
        model = small("BalancedBaggingClassifier", estimator=member).fit(X[:200], y)
        assert model.predict(X[:1]) == [1]
    assert isinstance(model, BaggingClassifier)


@pytest.mark.parametrize("name", ["BalancedBaggingClassifier", "BalancedRandomForestClassifier"])
def test_out_of_bag_scores_are_of_unseen_rows(name):
    y = np.random.default_rng(0).integers(2, size=len(X))
    model = getattr(ensemble, name)(n_estimators=25, bootstrap=True, oob_score=True, random_state=0)
    assert model.fit(X[:1000], y[:1000]).oob_score_ == pytest.approx(0.5, abs=0.06)
