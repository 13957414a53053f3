"""Retries, tokens, TLS and broken replies, against a mock in front of a real server."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest
from google.rpc import error_details_pb2, status_pb2
from grpc_status import rpc_status

import isoclass
from isoclass._backends import connection
from isoclass.v1.service_pb2 import ResampleResponse
from tests.python.tables import blobs
from tests.support.certificates import Authority
from tests.support.servers import Server

SERVICE = "isoclass.v1.IsoclassService"
# Larger than the 256 KiB that gRPC itself would replay.
X, y = blobs((20_000, 100))


def status(name, retry_seconds=None):
    message = status_pb2.Status(code=grpc.StatusCode[name].value[0], message="as arranged")
    if retry_seconds is not None:
        message.details.add().Pack(
            error_details_pb2.RetryInfo(retry_delay={"seconds": retry_seconds})
        )
    return rpc_status.to_status(message)


class Mock:
    """Ends a call with the next of `failures`, after all of the real reply but the report."""

    def __init__(self, real):
        self.failures = []
        self.drop = None
        self.calls = []
        self._real = real
        handlers = {
            "Resample": grpc.stream_stream_rpc_method_handler(self._resample),
            "ChooseRoles": grpc.unary_unary_rpc_method_handler(
                lambda request, _: real.unary_unary(f"/{SERVICE}/ChooseRoles")(request)
            ),
        }
        self.server = grpc.server(
            ThreadPoolExecutor(2), [grpc.method_handlers_generic_handler(SERVICE, handlers)]
        )
        self.address = f"127.0.0.1:{self.server.add_insecure_port('127.0.0.1:0')}"

    def _resample(self, requests, context):
        self.calls.append(dict(context.invocation_metadata()))
        for response in self._real.stream_stream(f"/{SERVICE}/Resample")(iter(list(requests))):
            part = ResampleResponse.FromString(response).WhichOneof("part")
            if part == "report" and self.failures:
                context.abort_with_status(self.failures.pop(0))
            if part != self.drop:
                yield response


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """A key, its certificate, and their authority's."""
    authority = Authority(tmp_path_factory.mktemp("tls") / "authority")
    chain, key = authority.issue("test")
    return key.read_bytes(), chain.read_bytes(), authority.certificate.read_bytes()


@pytest.fixture
def mock(server, certificate, monkeypatch):
    monkeypatch.setattr(connection, "FIRST_BACKOFF_SECONDS", 0.001)
    with grpc.insecure_channel(server.address) as real:
        mock = Mock(real)
        credentials = grpc.ssl_server_credentials([certificate[:2]], certificate[2], True)
        mock.tls_address = f"127.0.0.1:{mock.server.add_secure_port('127.0.0.1:0', credentials)}"
        mock.server.start()
        yield mock
        mock.server.stop(0).wait()


def test_a_call_starts_over_when_the_server_is_away_or_busy(mock):
    mock.failures = [status("UNAVAILABLE"), status("RESOURCE_EXHAUSTED", 0)] * 2
    X_new, _ = isoclass.resample(X, y, server=mock.address).data
    assert np.array_equal(X_new, isoclass.resample(X, y).data[0])
    assert len(mock.calls) == 5


@pytest.mark.parametrize(
    ("failure", "error", "calls"),
    [
        (status("UNAVAILABLE"), isoclass.UnavailableError, 5),
        (status("RESOURCE_EXHAUSTED", 0), isoclass.BusyError, 5),
        (status("RESOURCE_EXHAUSTED", 7200), isoclass.BusyError, 1),
        (status("RESOURCE_EXHAUSTED"), isoclass.TooLargeError, 1),
        (status("UNAUTHENTICATED"), isoclass.AuthenticationError, 1),
        (status("ABORTED", 0), isoclass.IsoclassError, 1),
    ],
)
def test_attempts_are_few_and_within_the_deadline(mock, failure, error, calls):
    mock.failures = [failure] * 9
    with pytest.raises(error, match="as arranged") as caught:
        isoclass.resample(X, y, server=mock.address, timeout=3600)
    assert caught.value.code == failure.code.name
    assert len(mock.calls) == calls


@pytest.mark.parametrize("part", ["sizes", "kept", "rows", "report"])
def test_a_reply_with_a_part_missing_is_an_error(mock, part):
    mock.drop = part
    with pytest.raises(isoclass.IsoclassError, match="malformed"):
        isoclass.resample(X, y, steps="tomek_links,smote", server=mock.address)


def test_mutual_tls_with_a_token(mock, certificate):
    key, chain, roots = certificate
    pem = {"root_certificates": roots, "certificate_chain": chain, "private_key": key}
    server = isoclass.Server(mock.tls_address, token="sesame", **pem)
    assert isoclass.resample(X, y, server=server).report.added_rows == 19_900
    assert mock.calls[0]["authorization"] == "Bearer sesame"
    assert "sesame" not in repr(server)
    with pytest.raises(isoclass.UnavailableError, match=mock.tls_address):
        isoclass.resample(X, y, server=isoclass.Server(mock.tls_address, tls=True))


def test_a_token_never_travels_in_the_clear():
    with pytest.raises(isoclass.InvalidArgumentError, match="needs TLS"):
        isoclass.Server("example.invalid:50051", token="sesame")
    with pytest.raises(isoclass.InvalidArgumentError, match="line ends"):
        isoclass.Server("127.0.0.1:50051", token="sesame\n")


def test_a_table_beyond_the_limit_of_a_real_server_is_refused():
    with Server("--memory-limit", "1MiB") as small, pytest.raises(isoclass.TooLargeError):
        isoclass.resample(*blobs((200_000, 100)), server=small.address)
