"""The requests that every client sends."""

from dataclasses import replace

import numpy as np
from grpc import StatusCode

from tests.conformance.exchange import Request

RANDOM = np.random.default_rng(0)
# Above 2^53, where a float64 would lose the last digits.
BIG = 2**62


def table(**columns):
    return {name: np.ma.MaskedArray(values) for name, values in columns.items()}


def texts(choices, rows, shares=None):
    return RANDOM.choice(np.array(choices, object), rows, p=shares)


def gappy(values):
    return np.ma.MaskedArray(values, RANDOM.random(len(values)) < 0.1)


def mixed(rows):
    return table(
        amount=gappy(RANDOM.normal(size=rows)),
        score=RANDOM.normal(size=rows).astype(np.float32),
        big=gappy(BIG + RANDOM.integers(0, 1000, rows)),
        visits=gappy(RANDOM.integers(-50, 50, rows, np.int32)),
        district=RANDOM.integers(1, 6, rows, np.int32),
        member=gappy(RANDOM.random(rows) < 0.5),
        channel=gappy(texts(["web", "", "café", "店", "🛒"], rows)),
        label=texts(["ok", "fraud", "disputé"], rows, [0.85, 0.1, 0.05]),
    )


def wide(rows, columns):
    features = {f"x{j}": RANDOM.normal(size=rows) for j in range(columns)}
    return table(**features, label=(RANDOM.random(rows) < 0.01).astype(np.int64))


def long_dictionary(rows):
    """Its strings take over 4 MiB, which gRPC refuses in one message."""
    notes = np.array([f"{row:€>100}" for row in range(rows)], object)
    return table(note=notes, label=RANDOM.random(rows) < 0.2)


MIXED = Request(mixed(1003), "smote,enn", {"seed": 2**40 + 7}, categorical=["district"])
LONELY = Request(table(x=np.arange(5.0), label=np.array([0, 0, 0, 0, 1])))

GOOD = {
    "20 MB": Request(wide(80_000, 32)),
    "mixed with nulls": MIXED,
    "unscaled": replace(MIXED, options={"unscaled": True}),
    "groups": replace(MIXED, steps="smote", options={"group": "channel"}),
    "rows removed from many chunks": Request(mixed(70_001), "random_under"),
    "long dictionary": Request(long_dictionary(20_000), "random_over"),
    "warning": LONELY,
}


def lonely_with(**columns):
    return Request({**LONELY.table, **table(**columns)})


INVALID = StatusCode.INVALID_ARGUMENT
# Each with its code, and some words of its message.
BAD = {
    # The server refuses this one while the client is still sending.
    "unknown method": (replace(GOOD["20 MB"], steps="smoet"), INVALID, "smote"),
    "bad parameter": (replace(MIXED, steps="smote(k_neighbors=0)"), INVALID, "k_neighbors"),
    "null label": (
        lonely_with(label=np.ma.MaskedArray([0, 0, 0, 1, 1], [0, 0, 1, 0, 0])),
        INVALID,
        "row 2",
    ),
    "infinity": (lonely_with(x=np.array([0, np.inf, 2, 3, 4])), INVALID, "row 1"),
    "no rows": (Request(wide(0, 1)), INVALID, "no rows"),
    "strict": (replace(LONELY, options={"strict": True}), StatusCode.FAILED_PRECONDITION, "row"),
}
