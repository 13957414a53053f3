"""The server as an operator and a stranger's client meet it."""

import json
import subprocess
from pathlib import Path

import grpc
import numpy as np
import pyarrow as pa
import pytest

from tests.support.servers import BIN, Server

ROOT = Path(__file__).parents[2]
SERVICE = "isoclass.v1.IsoclassService"


def grpcurl(server, method, request="{}"):
    command = ["grpcurl", "-plaintext", "-d", "@", server.address, method]
    return subprocess.run(command, input=request, capture_output=True, text=True, check=False)


def documented_request():
    return (ROOT / "docs/protocol.md").read_text().split("<<'JSON'\n")[1].split("\nJSON\n")[0]


def test_the_documented_request_works_and_is_counted():
    with Server() as server:
        done = grpcurl(server, f"{SERVICE}/Resample", documented_request())
        refused = grpcurl(server, f"{SERVICE}/Resample", documented_request().replace("smote", "x"))
        metrics = server.metrics()

    sizes, real, added, last = json.loads("[" + done.stdout.replace("}\n{", "},{") + "]")
    assert sizes == {"sizes": {"kept_rows": 6, "added_rows": 2}}
    assert real["rows"]["plain"]["rows"][2] == [None, "store", "ok"]
    assert set(added["rows"]["plain_parents"]) <= {4, 5}
    for amount, *rest in added["rows"]["plain"]["rows"]:
        assert 310 < amount < 450
        assert rest == ["web", "fraud"]
    assert last["report"]["steps"][0]["counts_after"] == [4, 4]

    assert "InvalidArgument" in refused.stderr
    assert '"field": "header.job"' in refused.stderr
    assert metrics['isoclass_calls_total{code="OK",rpc="Resample"}'] == 1
    assert metrics['isoclass_calls_total{code="INVALID_ARGUMENT",rpc="Resample"}'] == 1
    assert metrics['isoclass_call_duration_seconds_count{rpc="Resample"}'] == 2
    assert metrics['isoclass_calls_in_flight{rpc="Resample"}'] == 0
    assert (metrics["isoclass_rows_in_total"], metrics["isoclass_rows_out_total"]) == (6, 8)
    assert metrics['isoclass_method_seconds_total{method="smote"}'] > 0
    assert metrics['isoclass_method_seconds_total{method="enn"}'] == 0
    assert not any("fraud" in series for series in metrics)


@pytest.mark.parametrize("service", ["", SERVICE])
def test_health(server, service):
    done = grpcurl(server, "grpc.health.v1.Health/Check", json.dumps({"service": service}))
    assert json.loads(done.stdout) == {"status": "SERVING"}


def test_bytes_that_do_not_parse_are_not_taken_for_the_end_of_the_stream(server):
    with grpc.insecure_channel(server.address) as channel:
        call = channel.stream_stream(f"/{SERVICE}/Resample")(iter([b"\x0a\xff"]))
        with pytest.raises(grpc.RpcError, match="not a ResampleRequest"):
            list(call)
        assert call.code() == grpc.StatusCode.INVALID_ARGUMENT


def test_memory_does_not_grow_with_the_rows_made(cli):
    columns = {f"x{j}": np.random.default_rng(j).random(1000) for j in range(40)}
    table = pa.table({**columns, "label": np.arange(1000) < 100})
    with Server() as server:
        flags = ["--server", server.address, "--steps", "smote(sampling_strategy={true:600000})"]
        assert cli.table(table, *flags).nbytes > 190e6
        assert server.peak_bytes() < 2 * table.nbytes + 100e6


def test_an_unreachable_server_is_named(cli):
    with Server() as stopped:
        pass
    (cli.folder / "in.csv").write_text("x,label\n1,a\n2,b\n")
    message = cli.error("in.csv", "out.csv", "--server", stopped.address)
    assert f"cannot reach the server at {stopped.address}" in message


def test_it_listens_on_loopback_by_default():
    usage = subprocess.check_output([BIN / "isoclass-server", "--help"], text=True)
    assert "127.0.0.1:50051" in usage
    assert "127.0.0.1:9464" in usage
