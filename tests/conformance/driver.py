"""Runs one request through the Python client. exchange.py describes the arguments and files."""

import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pyarrow as pa
from grpc import StatusCode

import isoclass
from tests.conformance.exchange import read_column, read_json, write_column


def read_array(path: Path, kind: str) -> pa.Array:
    column = read_column(path, kind)
    return pa.array(column.data, mask=column.mask if column.mask.any() else None)


def write_array(path: Path, array: pa.ChunkedArray) -> None:
    filler = "" if array.type == pa.string() else pa.scalar(0).cast(array.type)
    values = array.fill_null(filler).to_numpy()
    write_column(path, np.ma.MaskedArray(values, array.is_null().to_numpy()))


def write_result(folder: Path, result: isoclass.Result) -> None:
    for name in result.data.column_names:
        write_array(folder / name, result.data[name])
    write_array(folder / "_synthetic", result.lineage["_synthetic"])
    for name in ("_parent", "_partner"):
        write_array(folder / name, result.lineage[name].fill_null(-1).cast(pa.int32()))
    report = {
        "classes": result.report.classes,
        "counts": list(result.report.counts_after.values()),
        "warnings": [warning.code for warning in result.report.warnings],
    }
    (folder / "report.json").write_text(json.dumps(report))


def with_access(address: str, folder: Path) -> isoclass.Server:
    if not (folder / "token").exists():
        return isoclass.Server(address)
    return isoclass.Server(
        address,
        token=(folder / "token").read_text(),
        root_certificates=(folder / "ca.pem").read_bytes(),
        certificate_chain=(folder / "cert.pem").read_bytes(),
        private_key=(folder / "key.pem").read_bytes(),
    )


def main(server: str, source: Path, output: Path, repeats: int) -> None:
    warnings.simplefilter("ignore", isoclass.IsoclassWarning)
    request = read_json(source / "request.json")
    columns = request["columns"]
    table = pa.table({c["name"]: read_array(source / c["name"], c["type"]) for c in columns})
    # Naming the features turns off this client's guessing of roles, which the others lack.
    others = (request["label"], request.get("group"))
    for left in range(repeats, 0, -1):
        start = time.perf_counter()
        try:
            result = isoclass.resample(
                table,
                label=request["label"],
                group=request.get("group"),
                features=[name for name in table.column_names if name not in others],
                categorical=[column["name"] for column in columns if column["categorical"]],
                steps=request["steps"],
                seed=request["seed"],
                scale="none" if request["unscaled"] else "standard",
                strict=request["strict"],
                server=with_access(server, source),
                progress=False,
            )
        except isoclass.IsoclassError as error:
            failure = {"code": StatusCode[error.code].value[0], "message": str(error)}
            (output / "error.json").write_text(json.dumps(failure))
            return
        print(time.perf_counter() - start)
        if left == 1:
            write_result(output, result)
        del result


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
