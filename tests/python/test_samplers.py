"""The classes that stand in for imbalanced-learn's. A new one is tested once it is in __all__."""

import inspect
import pickle
import subprocess
from collections import Counter

import imblearn
import numpy as np
import pandas as pd
import pytest
from imblearn.base import BaseSampler
from imblearn.over_sampling.base import BaseOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling.base import BaseCleaningSampler, BaseUnderSampler
from imblearn.utils.estimator_checks import estimator_checks_generator
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import NearestNeighbors

import isoclass
from isoclass import combine, over_sampling, under_sampling
from isoclass.combine import SMOTEENN, SMOTETomek
from isoclass.over_sampling import SMOTE, SMOTENC, BorderlineSMOTE, RandomOverSampler
from isoclass.under_sampling import EditedNearestNeighbours, RandomUnderSampler, TomekLinks
from tests.python.tables import blobs
from tests.support.servers import BIN

pytestmark = pytest.mark.filterwarnings("ignore::isoclass.IsoclassWarning")

MODULES = (over_sampling, under_sampling, combine)
CLASSES = [getattr(module, name) for module in MODULES for name in module.__all__]
# imbalanced-learn's class of the same name, where it has one.
PEERS = {
    ours: peer
    for ours in CLASSES
    if (peer := getattr(getattr(imblearn, ours.__module__.split(".")[1]), ours.__name__, None))
}
# The checks of class counts go by the base class.
BASES = (BaseOverSampler, BaseUnderSampler, BaseCleaningSampler, BaseSampler)
for ours, peer in PEERS.items():
    next(base for base in peer.__mro__ if base in BASES).register(ours)

X, y = blobs((200, 40, 20))


def example(kind):
    sampler = kind([0]) if kind is SMOTENC else kind()
    if kind is under_sampling.ClusterCentroids:
        # As in imbalanced-learn, "auto" votes otherwise on sparse input.
        sampler.set_params(voting="soft")
    return sampler.set_params(random_state=0) if hasattr(sampler, "random_state") else sampler


def same(first, second):
    return all(map(np.array_equal, first, second))


def expected_failures(sampler):
    if not isinstance(sampler, SMOTENC | over_sampling.CrossoverOverSampler):
        return {}
    reason = "its table has one column, and the method needs two"
    return dict.fromkeys(["check_samplers_string", "check_samplers_nan"], reason)


@pytest.mark.parametrize(
    ("estimator", "check"),
    [
        pair
        for sampler in map(example, CLASSES)
        for pair in estimator_checks_generator(
            sampler, expected_failed_checks=expected_failures(sampler), mark="xfail"
        )
    ],
    ids=lambda value: value.func.__name__ if callable(value) else type(value).__name__,
)
def test_imbalanced_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", PEERS)
def test_arguments_and_defaults_are_imbalanced_learns(kind):
    def arguments(cls):
        return {n: (p.kind, p.default) for n, p in inspect.signature(cls).parameters.items()}

    ours = arguments(kind)
    assert (ours.pop("scale")[1], ours.pop("server")[1]) == ("none", None)
    assert ours == arguments(PEERS[kind])


@pytest.mark.parametrize("kind", CLASSES)
def test_clones_pickles_and_servers_give_the_same_rows(kind, server):
    sampler = example(kind)
    wanted = sampler.fit_resample(X, y)
    assert same(pickle.loads(pickle.dumps(sampler)).fit_resample(X, y), wanted)
    assert same(clone(sampler).set_params(server=server.address).fit_resample(X, y), wanted)


@pytest.mark.parametrize("kind", [TomekLinks, EditedNearestNeighbours])
def test_cleaners_keep_imbalanced_learns_rows(kind):
    ours, theirs = kind(n_jobs=1), PEERS[kind]()
    X_new, _ = ours.fit_resample(X, y)
    theirs.fit_resample(X, y)
    assert np.array_equal(ours.sample_indices_, np.sort(theirs.sample_indices_))
    assert np.array_equal(X_new, X[ours.sample_indices_])


@pytest.mark.parametrize("kind", [SMOTE, RandomOverSampler, RandomUnderSampler])
@pytest.mark.parametrize("labels", [[5, -1, 3], [2.0, 0.0, 1.0], ["it's", "a, b: \\", " c"]])
def test_strategies_name_labels_by_value(kind, labels):
    named = np.array(labels)[y]
    size = 25 if kind is RandomUnderSampler else 77
    for strategy in ("auto", {labels[1]: size}, lambda given: {given[y == 1][0]: size}):
        ours, theirs = (cls(sampling_strategy=strategy) for cls in (kind, PEERS[kind]))
        assert Counter(ours.fit_resample(X, named)[1]) == Counter(theirs.fit_resample(X, named)[1])
        assert ours.sampling_strategy_.items() <= theirs.sampling_strategy_.items()
        assert labels[1] in ours.sampling_strategy_


def test_a_class_is_its_step():
    def step(text):
        return isoclass.resample(X, y, steps=text, seed=3, scale="none").data

    borderline = BorderlineSMOTE(kind="borderline-2", k_neighbors=2, random_state=3)
    assert same(borderline.fit_resample(X, y), step("borderline_smote(kind=2,k_neighbors=2)"))
    assert same(SMOTEENN(random_state=3).fit_resample(X, y), step("smote_enn"))
    parts = SMOTETomek(smote=SMOTE(k_neighbors=2, random_state=3), tomek=TomekLinks())
    assert same(parts.fit_resample(X, y), step("smote(k_neighbors=2),tomek_links"))


def test_random_state_is_scikit_learns():
    def rows(state):
        return SMOTE(random_state=state).fit_resample(X, y)

    assert not same(rows(None), rows(None))
    assert same(rows(np.random.RandomState(1)), rows(np.random.RandomState(1)))


@pytest.mark.parametrize("listed", [[1], [-1], ["code"], [False, True]])
def test_smotenc_keeps_categories_whole(listed):
    table = pd.DataFrame({"user_id": X[:, 0], "code": np.round(X[:, 1]) * 10})
    X_new, _ = SMOTENC(listed, random_state=0).fit_resample(table, y)
    assert set(X_new["code"]) == set(table["code"])
    assert X_new["user_id"].nunique() > 500


def test_pandas_indices_are_imbalanced_learns():
    table = pd.DataFrame(X, index=np.arange(260) * 7).assign(day=pd.Timestamp("2024-01-01"))
    labels = pd.Series(y, table.index)
    sampler = RandomUnderSampler()
    X_new, y_new = sampler.fit_resample(table, labels)
    pd.testing.assert_frame_equal(X_new, table.iloc[sampler.sample_indices_])
    assert y_new.index.equals(X_new.index)
    X_new, y_new = SMOTE().fit_resample(table.drop(columns="day"), labels)
    assert X_new.index.equals(pd.RangeIndex(600))
    assert y_new.index.equals(X_new.index)
    with pytest.raises(ValueError, match="'day' must hold numbers"):
        SMOTE().fit_resample(table, labels)


def test_a_grid_search_over_a_pipeline():
    pipeline = make_pipeline(SMOTE(random_state=0), LogisticRegression())
    grid = {"smote__sampling_strategy": [0.11, 1.0]}
    search = GridSearchCV(pipeline, grid, scoring="recall", n_jobs=2, error_score="raise")
    assert search.fit(*blobs((500, 50), columns=1)).best_params_ == {"smote__sampling_strategy": 1}


def test_a_subclass_may_write_its_own_constructor():
    class Timid(SMOTE):
        def __init__(self, seed=0):
            self.seed = seed
            super().__init__(k_neighbors=1, random_state=seed)

    wanted = SMOTE(k_neighbors=1, random_state=4).fit_resample(X, y)
    assert same(clone(Timid(4)).fit_resample(X, y), wanted)


@pytest.mark.parametrize(
    ("sampler", "message"),
    [
        (SMOTE(k_neighbors=NearestNeighbors()), "k_neighbors cannot be a NearestNeighbors"),
        (SMOTE(k_neighbors=0), "k_neighbors"),
        (BorderlineSMOTE(kind="svm"), "'borderline-1' or 'borderline-2'"),
        (SMOTENC([0], categorical_encoder=object()), "categorical_encoder must be None"),
        (SMOTENC([9]), "categorical_features does not match"),
        (SMOTENC(["y"]), "categorical_features does not match"),
        (SMOTEENN(smote=imblearn.over_sampling.SMOTE()), "must be a isoclass.over_sampling.SMOTE"),
        (SMOTEENN(random_state=1, smote=SMOTE(random_state=2)), "set it once"),
        (SMOTETomek(tomek=TomekLinks(scale="standard")), "set scale on SMOTETomek"),
        (TomekLinks(n_jobs=2, server="127.0.0.1:1"), "a server sets its own number of threads"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_an_argument_that_cannot_be_honoured_is_an_error(sampler, message):
    with pytest.raises(isoclass.InvalidArgumentError, match=message):
        sampler.fit_resample(X, y)


def test_every_method_has_a_class():
    listing = subprocess.check_output([BIN / "isoclass", "methods"], text=True)
    methods = {line.split()[0] for line in listing.splitlines() if line.startswith("  ")}
    by_parts = {"smote_enn", "smote_tomek"}
    assert {getattr(kind, "_method", None) for kind in CLASSES} - {None} == methods - by_parts


@pytest.mark.parametrize("kind", [kind for kind in CLASSES if kind not in PEERS])
def test_the_other_classes_have_the_defaults_of_their_methods(kind):
    wanted = isoclass.resample(X, y, steps=kind._method, scale="none").data
    assert same(example(kind).fit_resample(X, y), wanted)
