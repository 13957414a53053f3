"""Rebalances class-imbalanced tables, in this process or on a server.

result = isoclass.resample(table, label="label", steps="smote,enn")
result.data, result.lineage, result.report
"""

from isoclass._backends.server import Server
from isoclass._progress import Progress
from isoclass._resample import Result, resample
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
    "UnavailableError",
    "resample",
]
