import json
import subprocess
from collections import Counter
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import isoclass
from tests.support import browser
from tests.support.servers import BIN

SCRIPT = "<script>document.body.remove()</script>"
IMAGE = "\"'><img src=x onerror=alert(1)>"


@pytest.fixture
def frame(tmp_path):
    random = np.random.default_rng(0)
    rare = random.random(600) < 0.1
    made = pd.DataFrame(
        {
            "day": pd.date_range("2024-01-01", periods=600).astype(str),
            "x": random.normal(2 * rare),
            IMAGE: np.where(random.random(600) < 0.1, np.nan, random.integers(5, size=600) + rare),
            "kind": random.choice([SCRIPT, "b", "</svg>"], 600),
            "label": np.where(rare, SCRIPT, "ok"),
        }
    )
    made.to_csv(tmp_path / "in.csv", index=False)
    return pd.read_csv(tmp_path / "in.csv", float_precision="round_trip", parse_dates=["day"])


@pytest.fixture
def run(tmp_path):
    def command(*arguments, status=0):
        done = subprocess.run(
            [BIN / "isoclass", *arguments],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return command


TABLE = ["in.csv", "--label", "label"]


def test_tune_agrees_with_python_and_a_server(run, frame, server):
    flags = ["tune", *TABLE, "--time", "day", "--trials", "6", "--metric", "g_mean", "--json"]
    here, there = (json.loads(run(*flags, *more)) for more in ([], ["--server", server.address]))
    assert here | {"seconds": 0} == there | {"seconds": 0}
    python = isoclass.tune(frame, label="label", time="day", trials=6, metric="g_mean")
    assert (here["steps"], here["threshold"]) == (python.steps, python.threshold)
    assert [e["scores"] for e in here["leaderboard"]] == [e.scores for e in python.leaderboard]
    run("resample", *TABLE, "-o", "out.csv", "--steps", here["steps"])


@pytest.mark.usefixtures("frame")
def test_tune_prints_a_comparison(run):
    text = run("tune", *TABLE, "--steps", "smote,enn", "--steps", "random_under")
    for name in ("no resampling", "class weights", "smote,enn", "random_under"):
        assert f"{name}, tuned threshold" in text
    assert text.count("\n  *") == 1
    assert [line.split()[0] for line in text.splitlines()[-2:]] == ["steps", "threshold"]


@pytest.mark.usefixtures("frame")
def test_what_cannot_work_is_refused(run):
    assert "must end in .html" in run("tune", *TABLE, "--report", "in.csv", status=1)
    assert "cannot write there" in run("tune", *TABLE, "--report", "no/page.html", status=1)
    assert "excludes" in run("tune", *TABLE, "--group", "kind", "--time", "day", status=2)
    assert "holds text" in run("evaluate", *TABLE, "--probabilities", "kind", status=1)
    assert "would replace the input" in run("weights", *TABLE, "-o", "in.csv", status=1)
    correct = ["correct", "in.csv", "-o", "out.csv", "--probabilities", "x"]
    assert "priors_before" in run(*correct, "--priors", "in.csv", status=1)


@pytest.mark.parametrize("method", ["easy_ensemble(n_subsets=3)", "balance_cascade"])
def test_subsets(run, frame, server, tmp_path, method):
    expected = [rows.tolist() for rows in isoclass.subsets(frame, label="label", method=method)]
    for where in ([], ["--server", server.address]):
        run("subsets", *TABLE, "-o", "out.csv", "--method", method, *where)
        written = pd.read_csv(tmp_path / "out.csv")
        assert written.groupby("subset")["row"].agg(list).tolist() == expected


def test_weights_evaluate_and_correct(run, frame, tmp_path):
    y, chances = frame["label"], 1 / (1 + np.exp(1 - frame["x"]))
    frame.assign(p=chances).to_parquet(tmp_path / "scored.parquet")
    scored = ["scored.parquet", "--probabilities", "p"]
    scores = json.loads(run("evaluate", *scored, "--label", "label", "--json"))["scores"]
    assert scores["pr_auc"] == isoclass.evaluate(y, chances).pr_auc
    assert f"{scores['kappa']:.4f}" in run("evaluate", *scored, "--label", "label")

    weights = run("weights", *TABLE, "-o", "weights.parquet", "--json")
    assert json.loads(weights)["class_weights"] == isoclass.class_weights(y)
    assert (
        pd.read_parquet(tmp_path / "weights.parquet")["weight"] == isoclass.row_weights(y)
    ).all()
    for priors in (weights, run("resample", *TABLE, "-o", "out.csv", "--json")):
        (tmp_path / "priors.json").write_text(priors)
        run("correct", *scored, "--priors", "priors.json", "-o", "corrected.csv")
        corrected = pd.read_csv(tmp_path / "corrected.csv")["p"].to_numpy()
        assert corrected == pytest.approx(isoclass.correct_priors(chances, y=y))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), Counter(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes.update(attributes)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(params=["as written", "in Chromium"])
def page(request, tmp_path):
    def read():
        path = tmp_path / "page.html"
        written = request.param == "as written"
        found = Page(path.read_text() if written else browser.browse(path, "--dump-dom"))
        assert SCRIPT in found.text
        assert IMAGE in found.text
        assert found.tags["script"] == found.tags["img"] == 0
        assert not {name for name, _ in found.attributes} & {"src", "href", "onerror"}
        assert not any("nan" in value or "inf" in value for _, value in found.attributes)
        return found

    if request.param == "in Chromium" and browser.PROGRAM is None:
        pytest.skip("Chromium is not on the PATH")
    return read


@pytest.mark.usefixtures("frame")
def test_the_page_of_a_resampling(run, page):
    steps = "random_under(sampling_strategy={ok:200}),smote(k_neighbors=99)"
    flags = ["-o", "out.csv", "--steps", steps, "--json", "--report", "page.html"]
    report = json.loads(run("resample", *TABLE, *flags))
    shown = page()
    assert "fewer_neighbors" in shown.text
    assert "after random_underafter smote" in shown.text
    # The key has a mark of each kind too.
    marks = [shown.attributes["class", fate] for fate in ("kept", "removed", "new")]
    assert marks == [report["kept_rows"] + 2, 601 - report["kept_rows"], report["added_rows"] + 1]
    assert shown.tags["figcaption"] == 3


@pytest.mark.usefixtures("frame")
def test_the_page_of_a_tuning(run, page):
    result = json.loads(run("tune", *TABLE, "--trials", "9", "--json", "--report", "page.html"))
    shown = page()
    assert result["verdict"] in shown.text
    assert all(entry["name"] in shown.text for entry in result["leaderboard"])
    assert shown.tags["polyline"] == 5
    assert shown.attributes["id", "projection"] == 1


@pytest.mark.parametrize("features", [{}, {"x": 1}, {"x": np.inf}, {"x": None}, {"x": range(40)}])
def test_a_page_of_features_that_cannot_be_drawn(run, tmp_path, features):
    table = pd.DataFrame({"label": [*range(12), *[0] * 28], **features})
    table.astype(float).to_parquet(tmp_path / "in.parquet")
    flags = ["--label", "label", "-o", "out.csv", "--steps", "random_over", "--report", "page.html"]
    run("resample", "in.parquet", *flags)
    shown = Page((tmp_path / "page.html").read_text())
    assert "Of 12 classes" in shown.text
    assert not any("nan" in value or "inf" in value for _, value in shown.attributes)
