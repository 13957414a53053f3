"""The wheels, installed by pip in virtual environments of the system's Python."""

import os
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from client.python.native.build_wheels import ROOT, default_python
from tests.support import spark

pytestmark = pytest.mark.timeout(600)

# These steps use every bundled library.
RESAMPLE = """
import numpy, isoclass
X = numpy.random.default_rng(0).normal(size=(3000, 8))
def rows(server=None):
    steps = "instance_hardness(sampling_strategy=0.5),svm_smote,enn"
    return isoclass.resample(X, X[:, 0] > 1, steps=steps, server=server).data[0].tobytes()
"""
# Formatting numbers goes through the locale of each library's C++ runtime.
NEIGHBOURS = """
import grpc, pyarrow.compute, pyarrow.csv, sklearn.svm
assert "1.5" in str(pyarrow.array([1.5]))
sklearn.svm.SVC().fit([[0], [1]], [0, 1])
"""


@dataclass
class Environment:
    folder: Path

    def run(self, *arguments):
        variables = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        command = [self.folder / "bin/python", *arguments]
        return subprocess.check_output(command, cwd=self.folder, env=variables, text=True)

    def install(self, *requirements):
        subprocess.run([default_python(), "-m", "venv", self.folder], check=True)
        self.run("-m", "pip", "install", "--quiet", "--no-compile", *requirements)
        return self


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    script = ROOT / "client/python/native/build_wheels.py"
    subprocess.run([sys.executable, script, "--out", folder], check=True)
    return sorted(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def full(wheels, tmp_path_factory):
    others = ["feast==0.69.*", "scikit-learn==1.9.*"]
    return Environment(tmp_path_factory.mktemp("full")).install(*wheels, *others)


def test_the_pure_client_installs_from_git_and_says_what_it_lacks(tmp_path, server):
    pure = Environment(tmp_path).install(f"git+file://{ROOT}#subdirectory=client/python")
    script = f"""{RESAMPLE}
assert rows({server.address!r})
try:
    rows()
except isoclass.NativeMissingError as error:
    print(error)
"""
    assert re.search("install the isoclass-native wheel.*ISOCLASS_SERVER", pure.run("-c", script))


def test_the_native_wheel_stands_alone(wheels, tmp_path):
    assert "manylinux" in wheels[1].name
    zipfile.ZipFile(wheels[1]).extractall(tmp_path)
    (module,) = tmp_path.glob("*.so")
    exported = subprocess.check_output(["nm", "-D", "--defined-only", "-j", module], text=True)
    assert exported.split() == ["PyInit_isoclass_native"]
    loaded = subprocess.check_output(["ldd", module], text=True)
    for unwanted in ("not found", "libstdc++", ".envs"):
        assert unwanted not in loaded


@pytest.mark.parametrize(
    "imports",
    ["import isoclass_native" + NEIGHBOURS, NEIGHBOURS + "import isoclass_native"],
    ids=["first", "last"],
)
def test_it_lives_beside_other_libraries(full, server, imports):
    script = f"{imports}\n{RESAMPLE}\nprint(rows() == rows({server.address!r}))\n{NEIGHBOURS}"
    assert full.run("-c", script) == "True\n"


@pytest.mark.parametrize("backend", ["in process", "remote"])
def test_it_works_after_a_fork(full, server, backend):
    address = server.address if backend == "remote" else None
    script = f"""{NEIGHBOURS}{RESAMPLE}
import multiprocessing
wanted = rows({address!r})
with multiprocessing.get_context("fork").Pool(2) as pool:
    forked = pool.map_async(rows, [{address!r}] * 4).get(timeout=120)
print(forked == [wanted] * 4, rows({address!r}) == wanted)
"""
    assert full.run("-c", script) == "True True\n"


@pytest.mark.parametrize("page", ["python.md", "imbalanced-learn.md"])
def test_the_documented_example(full, page):
    text = (ROOT / "docs" / page).read_text()
    script, printed = (
        re.findall(f"```{kind}\n(.*?)```", text, re.S)[0] for kind in ("python", "text")
    )
    timing = re.compile(r"in \d+\.\d+ s")
    assert timing.sub("", full.run("-c", script)) == timing.sub("", printed)


def test_the_feast_example(full):
    printed = full.run(ROOT / "examples/feast_training.py")
    (carried,) = re.findall(r"carried(.*?)\nRows", printed, re.S)
    assert "customer_id" in carried
    assert "event_timestamp" in carried
    assert "Kept 4,000 real rows, removed 0" in printed
    before, after = map(float, re.findall(r"recall (\S+), .* on 2,000 later rows", printed))
    assert after > before + 0.2


FEAST_STORE = f"""
import pathlib, sys
sys.path.append({str(ROOT / "examples")!r})
from feast_training import *
folder = pathlib.Path(sys.argv[1])
history = make_history()
# Some customers have no fresh features.
store = make_store(folder, history.drop(columns="fraud").sample(frac=0.97, random_state=0))
events = history[["customer_id", "fraud"]].assign(
    event_timestamp=history["event_timestamp"] + timedelta(hours=12)
)
events.to_parquet(folder / "events.parquet")
joined = store.get_historical_features(events, ["activity:spend", "activity:countries"])
joined.to_df().to_parquet(folder / "joined.parquet")
"""


def test_a_feast_store_becomes_a_training_set_through_spark_submit(full, cli, tmp_path):
    full.run("-c", FEAST_STORE, tmp_path)
    options = spark.settings(tmp_path) | {
        "spark.pyspark.python": str(full.folder / "bin/python"),
        "spark.executorEnv.PYTHONPATH": "",
    }
    command = [
        "spark-submit",
        *(f"--conf={name}={value}" for name, value in options.items()),
        ROOT / "examples/spark_training_set.py",
        *("activity.parquet", "events.parquet", "training"),
    ]
    variables = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PYSPARK"))}
    subprocess.run(command, cwd=tmp_path, env=variables | spark.ENVIRONMENT, check=True)

    # Through the command line, which has to read a folder as Spark writes it.
    cli.report("training", "whole.parquet", "--steps", "none", label="fraud")
    rows = pq.read_table(tmp_path / "whole.parquet").to_pandas()
    assert rows["fraud"].sum() == (~rows["fraud"]).sum() // 2
    real = rows[~rows["_synthetic"]]
    assert len(real) == 6000
    assert real["spend"].isna().any()
    order, values = ["event_timestamp", "customer_id"], ["customer_id", "spend", "countries"]
    by_feast = pq.read_table(tmp_path / "joined.parquet").to_pandas().dropna().sort_values(order)
    assert (real.dropna(subset="spend")[values].to_numpy() == by_feast[values].to_numpy()).all()
