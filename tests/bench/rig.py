"""What the parts of the matrix share: the workers, the tables on disk, and earlier results."""

import pickle
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from tests.bench import inputs
from tests.bench.cases import Case
from tests.bench.worker import Flavour, Timed, Worker, sampler_work

T = TypeVar("T")

# No work of ours in the matrix should come near this.
OWN_SECONDS = 120


class Rig:
    def __init__(self, folder: Path, seed: int, patience: float) -> None:
        self.folder = folder
        self.seed = seed
        self._patience = patience
        flavours: tuple[Flavour, ...] = ("isoclass", "plain", "intelex")
        self.workers = {flavour: Worker(flavour) for flavour in flavours}

    def close(self) -> None:
        for worker in self.workers.values():
            worker.close()

    def _path(self, kind: str, name: str) -> Path:
        (self.folder / kind).mkdir(parents=True, exist_ok=True)
        return self.folder / kind / re.sub(r"\W+", "_", f"{name} {self.seed}")

    def once(self, kind: str, name: str, measure: Callable[[], T]) -> T:
        """Measures what the folder does not hold yet, so that a run can be resumed."""
        path = self._path(kind, name)
        if not path.exists():
            path.write_bytes(pickle.dumps(measure()))
        result: T = pickle.loads(path.read_bytes())
        return result

    def table_file(self, name: str) -> Path:
        path = self._path("tables", name).with_suffix(".arrow")
        if not path.exists():
            inputs.save(inputs.load(name, self.seed), path.with_suffix(".part")).rename(path)
        return path

    def table(self, name: str) -> pd.DataFrame:
        return pd.read_feather(self.table_file(name))

    def _time(self, flavour: Flavour, limit: float | None, sampler: Any, case: Case) -> Timed:
        table = self.table_file(case.table)
        worker = self.workers[flavour]
        return worker.time(limit, sampler_work, sampler, case.method.arguments, table)

    def time_ours(self, case: Case) -> Timed:
        sampler, name = f"isoclass.{case.method.sampler}", f"{case.method.steps} {case.table}"
        return self.once("ours", name, lambda: self._time("isoclass", OWN_SECONDS, sampler, case))

    def time_peers(self, case: Case, ours: float) -> tuple[Timed, Timed]:
        """Alone, and with intelex. A peer is stopped only when it has lost by twice the target."""

        def measure() -> tuple[Timed, Timed]:
            peer = case.method.peer_class
            limit = None if case.is_headline else max(self._patience, 2 * case.target * ours)
            patched = self._time("intelex", limit, peer, case)
            # Only the faster one counts, but the plain one is the judge of which rows stay.
            if not (case.is_headline and case.method.same == "kept") and not patched.error:
                limit = patched.seconds + (1 if patched.answer else 0)
            return self._time("plain", limit, peer, case), patched

        return self.once("peers", f"{case.method.steps} {case.table}", measure)
