"""Times a sampler class in a process of its own, since patching scikit-learn cannot be undone.

python -m tests.bench.peer plain|intelex MODULE.CLASS ARGUMENTS.json array|frame TABLE RESULT.npz
"""

import inspect
import json
import logging
import os
import pkgutil
import signal
import subprocess
import sys
import time
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tests.support.servers import BIN

PEERS_PYTHON = BIN.parents[1] / ".envs/peers/bin/python"

# A sampler is repeated until it has had this long, and its best time counts.
BUDGET_SECONDS = 3
MAX_REPEATS = 50


def time_class(
    sampler: str,
    arguments: Mapping[str, Any],
    layout: str,
    table: Path,
    flavour: str = "plain",
    timeout: float | None = None,
) -> dict[str, Any]:
    """Runs this module, in the environment that has `sampler`."""
    python = sys.executable if sampler.startswith("isoclass.") else PEERS_PYTHON
    result = table.with_name("timed.npz")
    options = [flavour, sampler, json.dumps(arguments), layout]
    command = [python, "-m", "tests.bench.peer", *options, table, result]
    with subprocess.Popen(list(map(str, command)), process_group=0) as process:
        try:
            process.wait(timeout)
        finally:
            # With its workers, which would otherwise take the cores from the next timing.
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return dict(np.load(result))


def make(sampler: str, arguments: dict[str, Any], features: pd.DataFrame) -> Any:
    if sampler.endswith(".SMOTENC"):
        text = [j for j, dtype in enumerate(features.dtypes) if dtype.kind not in "if"]
        arguments = {"categorical_features": text, **arguments}
    kind = pkgutil.resolve_name(sampler)
    known = inspect.signature(kind).parameters
    # smote-variants refuses -1.
    jobs = os.cpu_count() if sampler.startswith("smote_variants.") else -1
    wanted = {"random_state": 0, "n_jobs": jobs}
    usual = {name: value for name, value in wanted.items() if name in known}
    return kind(**usual | arguments)


def main(flavour: str, sampler: str, arguments: str, layout: str, table: str, result: str) -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.INFO)
    if flavour == "intelex":
        from sklearnex import patch_sklearn

        patch_sklearn(verbose=False)
    # The copy is consolidated and writable, as a frame that has been worked on is.
    features = pd.read_feather(table).copy()
    y = features.pop("label")
    X, y = (features, y) if layout == "frame" else (np.ascontiguousarray(features), y.to_numpy())

    times: list[float] = []
    while sum(times) < BUDGET_SECONDS and len(times) < MAX_REPEATS:
        timed = make(sampler, json.loads(arguments), features)
        start = time.perf_counter()
        rows, labels = timed.fit_resample(X, y)
        times.append(time.perf_counter() - start)
        del rows
    danger = getattr(timed, "in_danger_indices", {})
    np.savez(
        result,
        seconds=min(times),
        counts=np.unique(labels, return_counts=True)[1],
        kept=np.sort(getattr(timed, "sample_indices_", [])),
        danger=[row for rows in danger.values() for row in rows],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
