"""Rebalances class-imbalanced tables, in this process or on a server.

result = isoclass.resample(table, label="label", steps="smote,enn")
result.data, result.lineage, result.report

best = isoclass.tune(table, label="label", metric="f1", model="logistic")
best.steps, best.threshold, best.leaderboard
"""

from isoclass._backends.server import Server
from isoclass._evaluate import Evaluation, evaluate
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
    "resample",
    "row_weights",
    "scale_pos_weight",
    "subsets",
    "tune",
]
