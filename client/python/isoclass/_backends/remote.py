"""Runs jobs on a server, over gRPC."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from isoclass._backends.base import Allocator, Job, Output, Profile, RoleChoice, RoleOptions, Watch
from isoclass._backends.connection import channel_to, retrying
from isoclass._backends.reply import Reply, decode_warning
from isoclass._backends.server import Server
from isoclass._backends.upload import requests_for
from isoclass._column import Column
from isoclass._progress import Progress
from isoclass.errors import IsoclassWarning
from isoclass.report import Role
from isoclass.v1 import roles_pb2, service_pb2

_SERVICE = "/isoclass.v1.IsoclassService/"
_ROLES = {roles_pb2.Usage.Value(f"USAGE_{role.upper()}"): role for role in get_args(Role)}


class RemoteBackend:
    def __init__(self, server: Server, watch: Watch) -> None:
        self._server = server
        self._watch = watch
        self._channel = channel_to(server)

    def choose_roles(
        self, profiles: Sequence[Profile], options: RoleOptions, strict: bool
    ) -> tuple[list[RoleChoice], list[IsoclassWarning]]:
        request = service_pb2.ChooseRolesRequest(
            columns=[p._asdict() | {"kind": f"COLUMN_KIND_{p.kind.upper()}"} for p in profiles],
            options=options._asdict(),
            strict=strict,
        )
        rpc = self._channel.unary_unary(
            _SERVICE + "ChooseRoles",
            service_pb2.ChooseRolesRequest.SerializeToString,
            service_pb2.ChooseRolesResponse.FromString,
        )
        response = retrying(self._server, self._watch, lambda: rpc(request, **self._options()))
        choices = [RoleChoice(_ROLES[c.usage], c.reason, c.guessed) for c in response.choices]
        return choices, [decode_warning(warning) for warning in response.warnings]

    def resample(self, columns: list[Column], job: Job, allocate: Allocator) -> Output:
        return retrying(self._server, self._watch, lambda: self._attempt(columns, job, allocate))

    def _attempt(self, columns: list[Column], job: Job, allocate: Allocator) -> Output:
        listener_errors: list[Exception] = []

        def upload() -> Iterator[service_pb2.ResampleRequest]:
            # gRPC draws from this on a thread of its own, and would swallow an exception.
            rows, sent = len(columns[0].values), 0
            for request in requests_for(columns, job):
                yield request
                sent += request.chunk.row_count
                try:
                    self._watch.listener(Progress("sending", sent, rows))
                except Exception as error:
                    listener_errors.append(error)
                    return

        rpc = self._channel.stream_stream(
            _SERVICE + "Resample",
            service_pb2.ResampleRequest.SerializeToString,
            service_pb2.ResampleResponse.FromString,
        )
        reply = Reply(columns, allocate, self._watch.listener)
        call = rpc(upload(), **self._options())
        try:
            for response in call:
                if listener_errors:
                    break
                reply.add(response)
        finally:
            call.cancel()
            if listener_errors:
                raise listener_errors[0]
        return reply.finish()

    def _options(self) -> dict[str, Any]:
        token = self._server.token
        metadata = [("authorization", f"Bearer {token}")] if token else []
        return {"timeout": self._watch.seconds_left(), "metadata": metadata}
