"""Rebalances class-imbalanced tables, in this process or on a server.

result = isoclass.resample(table, label="label", steps="smote,enn")
result.data, result.lineage, result.report

best = isoclass.tune(table, label="label", metric="f1", model="logistic")
best.steps, best.threshold, best.leaderboard
"""

import importlib
from types import ModuleType

from isoclass._backends.server import Server
from isoclass._evaluate import Evaluation, evaluate
from isoclass._neighbors import Neighbors, neighbors
from isoclass._progress import Progress
from isoclass._resample import Result, resample
from isoclass._subsets import subsets
from isoclass._tune import Entry, Tuning, tune
from isoclass._weights import class_weights, correct_priors, row_weights, scale_pos_weight
from isoclass.errors import (
    AuthenticationError,
    BusyError,
    DeadlineExceededError,
    InvalidArgumentError,
    IsoclassError,
    IsoclassWarning,
    NativeMissingError,
    StrictWarningError,
    TooLargeError,
    UnavailableError,
)
from isoclass.report import Report

__version__ = "0.1.0"

__all__ = [
    "AuthenticationError",
    "BusyError",
    "DeadlineExceededError",
    "Entry",
    "Evaluation",
    "InvalidArgumentError",
    "IsoclassError",
    "IsoclassWarning",
    "NativeMissingError",
    "Neighbors",
    "Progress",
    "Report",
    "Result",
    "Server",
    "StrictWarningError",
    "TooLargeError",
    "Tuning",
    "UnavailableError",
    "class_weights",
    "correct_priors",
    "evaluate",
    "neighbors",
    "resample",
    "row_weights",
    "scale_pos_weight",
    "subsets",
    "tune",
]


def __getattr__(name: str) -> ModuleType:
    # On demand, as it needs PySpark.
    if name == "spark":
        return importlib.import_module("isoclass.spark")
    raise AttributeError(f"module 'isoclass' has no attribute {name!r}")
