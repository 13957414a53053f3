"""The server as an operator and a stranger's client meet it."""

import json
import re
import subprocess

import grpc
import numpy as np
import pyarrow as pa
import pytest

from tests.support.servers import BIN, ROOT, Server, eventually

SERVICE = "isoclass.v1.IsoclassService"


def grpcurl(server, method, request="{}", *flags):
    command = ["grpcurl", "-plaintext", *flags, "-d", "@", server.address, method]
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


def test_every_flag_has_a_variable_and_is_in_the_manual():
    usage = subprocess.check_output([BIN / "isoclass-server", "--help"], text=True)
    flags = set(re.findall(r"--([a-z-]+)", usage)) - {"help", "version"}
    assert {f"ISOCLASS_{flag.upper().replace('-', '_')}" for flag in flags} == set(
        re.findall(r"ISOCLASS_\w+", usage)
    )
    manual = (ROOT / "docs/operations.md").read_text()
    assert [flag for flag in flags if f"`--{flag}" not in manual] == []
    with Server(environment={"ISOCLASS_MEMORY_LIMIT": "1GiB", "ISOCLASS_THREADS": "3"}) as server:
        metrics = server.metrics()
    assert (metrics["isoclass_memory_limit_bytes"], metrics["isoclass_threads"]) == (1 << 30, 3)
    names = {re.sub(r"(_bucket|_sum|_count)?({.*)?$", "", series) for series in metrics}
    assert [name for name in names if "isoclass" in name and f"`{name}`" not in manual] == []


def test_each_call_has_one_log_line_with_its_id_and_none_of_its_data():
    request = documented_request()
    with Server() as server:
        done = grpcurl(server, f"{SERVICE}/Resample", request, "-v", "-H", 'x-request-id: a"b')
        leaky = request.replace("k_neighbors=1", "sampling_strategy={frauds:9}")
        assert "fraud" in grpcurl(server, f"{SERVICE}/Resample", leaky).stderr
    good, bad = server.log()
    assert 'x-request-id: a"b' in done.stdout
    wanted = {"request_id": 'a"b', "code": "OK", "rows_in": 6, "rows_out": 8, "methods": ["smote"]}
    assert {key: good[key] for key in wanted} == wanted
    assert bad["code"] == "INVALID_ARGUMENT"
    assert re.fullmatch("[0-9a-f]{16}", bad["request_id"])
    assert not re.search("fraud|amount|store", "".join(server.lines))


def test_on_sigterm_it_is_not_serving_finishes_its_calls_and_exits():
    header, rest = documented_request().split('{"plain"')
    with Server("--health-listen", "127.0.0.1:0") as server:

        def begin(method):
            command = ["grpcurl", "-plaintext", "-d", "@", server.address, method]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            return subprocess.Popen(command, text=True, **pipes)

        def health(name):
            command = ["grpcurl", "-plaintext", "-d", json.dumps({"service": name})]
            command += [server.health_address, "grpc.health.v1.Health/Check"]
            return json.loads(subprocess.check_output(command))["status"]

        watch = begin("grpc.health.v1.Health/Watch")
        watch.stdin.close()
        assert watch.stdout.readline() == "{\n"
        call = begin(f"{SERVICE}/Resample")
        print(header, file=call.stdin, flush=True)
        eventually(server.reserved_bytes)
        server.process.terminate()
        eventually(lambda: health("") == "NOT_SERVING")
        assert health("liveness") == "SERVING"
        assert '"report"' in call.communicate('{"plain"' + rest)[0]
        assert (call.returncode, server.wait()) == (0, 0)
        with watch:
            assert "NOT_SERVING" in watch.stdout.read()
