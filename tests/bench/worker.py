"""Times work in a process of its own: peers have their own environment, patching scikit-learn
cannot be undone, and one that takes too long has to be stopped."""

import inspect
import logging
import multiprocessing
import os
import pkgutil
import signal
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np
import pandas as pd

from tests.support.servers import ROOT

Flavour = Literal["isoclass", "plain", "intelex"]
# Does the work once, and returns a function that describes its answer.
Work = Callable[[], Callable[[], dict[str, Any]]]

PEERS_PYTHON = ROOT / ".envs/peers/bin/python"


class Timed(NamedTuple):
    seconds: float
    # None if it was stopped after `seconds`, or failed.
    answer: dict[str, Any] | None = None
    error: str = ""


def sampler_work(sampler: str, arguments: Mapping[str, Any], table: Path) -> Work:
    X = pd.read_feather(table)
    y = X.pop("label").to_numpy()
    text = list(X.select_dtypes(exclude="number"))
    if not text:
        X = np.ascontiguousarray(X)
    elif not sampler.startswith("isoclass."):
        # Peers take no nulls, and mostly no text. Preparing the table for them is not timed.
        X = X.fillna(X.mean(numeric_only=True)).fillna(dict.fromkeys(text, "?"))
        if not sampler.endswith((".SMOTENC", ".SMOTEN")):
            X = np.ascontiguousarray(pd.get_dummies(X), float)

    kind = pkgutil.resolve_name(sampler)
    # smote-variants refuses -1.
    jobs = os.cpu_count() if sampler.startswith("smote_variants.") else -1
    wanted = {"random_state": 0, "n_jobs": jobs, "categorical_features": text}
    usual = {name: wanted[name] for name in inspect.signature(kind).parameters if name in wanted}
    # By itself, a class of smote-variants grows only one class.
    needs_wrapper = sampler.startswith("smote_variants.") and len(np.unique(y)) > 2

    def work() -> Callable[[], dict[str, Any]]:
        fitted = kind(**usual | dict(arguments))
        if needs_wrapper:
            wrapper = pkgutil.resolve_name("smote_variants.MulticlassOversampling")
            fitted = wrapper(kind.__name__, usual | dict(arguments))
        labels = (fitted.sample if needs_wrapper else fitted.fit_resample)(X, y)[1]
        danger = getattr(fitted, "in_danger_indices", {})
        return lambda: {
            "counts": np.unique(labels, return_counts=True)[1],
            "kept": np.sort(getattr(fitted, "sample_indices_", [])),
            "danger": np.sort([row for rows in danger.values() for row in rows]),
        }

    return work


def search_work(library: str, table: Path, queries: int, k: int) -> Work:
    """The last rows of `table` are the queries, and building the index is part of the work."""
    X = np.ascontiguousarray(pd.read_feather(table).drop(columns="label"))
    points, asked = X[:-queries], X[-queries:]
    module = pkgutil.resolve_name(library)

    def work() -> Callable[[], dict[str, Any]]:
        if library == "isoclass":
            rows = module.neighbors(points, asked, k=k, scale="none").rows
        elif library == "faiss":
            index = module.IndexFlatL2(X.shape[1])
            index.add(points)
            rows = index.search(asked, k)[1]
        else:
            search = module.NearestNeighbors(n_neighbors=k, n_jobs=-1)
            rows = search.fit(points).kneighbors(asked)[1]
        return lambda: {"rows": np.asarray(rows)}

    return work


def best_of(work: Callable[[], Any], after_first: Callable[[], None] = lambda: None) -> Timed:
    """Repeats `work` for half a second, and three times unless four seconds have passed."""
    times: list[float] = []
    while (sum(times) < 0.5 and len(times) < 30) or (len(times) < 3 and sum(times) < 4):
        result = None
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if len(times) == 1:
            after_first()
    return Timed(min(times), result() if callable(result) else None)


class Worker:
    """A process that imports the libraries once, and forks the runner that does the work."""

    def __init__(self, flavour: Flavour) -> None:
        self._flavour = flavour
        self._process: subprocess.Popen[bytes] | None = None

    def _start(self) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        python = sys.executable if self._flavour == "isoclass" else PEERS_PYTHON
        code = f"from {__name__} import serve; serve({self._flavour!r}, {theirs.fileno()})"
        with theirs:
            self._process = subprocess.Popen([python, "-c", code], pass_fds=[theirs.fileno()])
        self._await_runner()

    def _await_runner(self) -> None:
        while not isinstance(reply := self._pipe.recv(), int):
            pass
        self._runner = reply

    def _stop_runner(self) -> None:
        # With its own workers, which would otherwise take the cores from the next timing.
        os.killpg(self._runner, signal.SIGKILL)

    def time(self, limit: float | None, prepare: Callable[..., Work], *arguments: Any) -> Timed:
        """Stops the work if its first run takes longer than `limit`."""
        if self._process is None:
            self._start()
        self._pipe.send((prepare, arguments))
        reply = self._pipe.recv()
        if reply == "prepared" and limit is not None and not self._pipe.poll(limit):
            self._stop_runner()
            self._await_runner()
            return Timed(limit)
        while isinstance(reply, str):
            reply = self._pipe.recv()
        if isinstance(reply, Timed):
            return reply
        self._runner = reply
        return Timed(float("inf"), error="its process died")

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()
            self._stop_runner()
            self._process = None


def run_jobs(pipe: Connection) -> NoReturn:
    os.setpgrp()
    pipe.send(os.getpid())
    while True:
        prepare, arguments = pipe.recv()
        try:
            work = prepare(*arguments)
            pipe.send("prepared")
            pipe.send(best_of(work, lambda: pipe.send("ran")))
        except Exception as error:
            pipe.send(Timed(float("inf"), error=f"{type(error).__name__}: {error}"))
        work = None


def serve(flavour: Flavour, descriptor: int) -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    if flavour == "intelex":
        pkgutil.resolve_name("sklearnex.patch_sklearn")(verbose=False)
    for library in ("isoclass",) if flavour == "isoclass" else ("imblearn", "smote_variants"):
        pkgutil.resolve_name(library)
    pipe = Connection(descriptor)
    while os.fork():
        # One that ends by itself has lost the pipe.
        if not os.WIFSIGNALED(os.wait()[1]):
            return
    run_jobs(pipe)
