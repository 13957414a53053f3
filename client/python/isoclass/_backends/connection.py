"""Channels to servers, and when a failed call is started again."""

import functools
import itertools
import os
import random
import time
from collections.abc import Callable
from typing import TypeVar

import grpc
from google.rpc import error_details_pb2
from grpc_status import rpc_status

from isoclass._backends.base import Watch
from isoclass._backends.server import Server
from isoclass.errors import BusyError, IsoclassError, UnavailableError, error_for

T = TypeVar("T")

ATTEMPTS = 5
FIRST_BACKOFF_SECONDS = 0.2

_SETTINGS = [
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.max_frame_size", 1 << 20),
    # It would keep a copy of what is sent, and `retrying` does its job.
    ("grpc.enable_retries", 0),
    # An attempt fails at once unless the channel has reconnected, so it must do that sooner.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # A forked child must not be handed its parent's connection.
    ("grpc.use_local_subchannel_pool", 1),
]


def channel_to(server: Server) -> grpc.Channel:
    """Calls of one process share a connection."""
    return _channel(server, os.getpid())


@functools.lru_cache(maxsize=32)
def _channel(server: Server, process: int) -> grpc.Channel:
    # A proxy would take a clear token off this machine.
    settings = [*_SETTINGS, ("grpc.enable_http_proxy", int(not server.is_loopback))]
    if not server.uses_tls:
        return grpc.insecure_channel(server.address, settings)
    pem = (server.root_certificates, server.private_key, server.certificate_chain)
    return grpc.secure_channel(server.address, grpc.ssl_channel_credentials(*pem), settings)


def retrying(server: Server, watch: Watch, attempt: Callable[[], T]) -> T:
    """Starts over on UNAVAILABLE and "busy", since gRPC's own retry stops at 256 KiB."""
    for number in itertools.count(1):
        try:
            return attempt()
        except grpc.RpcError as failure:
            error, asked = _interpret(failure, server)
        backoff = max(FIRST_BACKOFF_SECONDS * 2 ** (number - 1), asked)
        # Not the global generator, which a user may have seeded.
        delay = backoff * random.SystemRandom().uniform(1, 1.5)
        if number == ATTEMPTS or not isinstance(error, BusyError | UnavailableError):
            break
        if (left := watch.seconds_left()) is not None and delay >= left:
            break
        time.sleep(delay)
    raise error


def _interpret(failure: grpc.RpcError, server: Server) -> tuple[IsoclassError, float]:
    """The typed error, and the seconds that the server asked its client to wait."""
    code, message = failure.code(), failure.details()
    if code == grpc.StatusCode.UNAVAILABLE:
        message = f"cannot reach the server at {server.address}: {message}"
    error = error_for(code.name, message)
    retry = error_details_pb2.RetryInfo()
    status = rpc_status.from_call(failure)
    has_delay = status is not None and any(detail.Unpack(retry) for detail in status.details)
    if has_delay and code == grpc.StatusCode.RESOURCE_EXHAUSTED:
        error = BusyError(message)
    return error, retry.retry_delay.ToTimedelta().total_seconds()
