"""Runs jobs on a server, over gRPC."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, get_args

import numpy as np

from isoclass._backends.base import (
    Allocator,
    Fields,
    Job,
    Output,
    PriorShift,
    Profile,
    RoleChoice,
    RoleOptions,
    TuneJob,
    Watch,
)
from isoclass._backends.connection import channel_to, retrying
from isoclass._backends.reply import Reply, decode_warning
from isoclass._backends.server import Server
from isoclass._backends.upload import CHUNK_BYTES, job_fields, requests_for
from isoclass._column import Array, Column, RowIds
from isoclass._progress import Progress
from isoclass.errors import IsoclassError, IsoclassWarning
from isoclass.report import Role
from isoclass.v1 import roles_pb2, service_pb2, tune_pb2, weights_pb2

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
        response = self._ask("ChooseRoles", request, service_pb2.ChooseRolesResponse)
        choices = [RoleChoice(_ROLES[c.usage], c.reason, c.guessed) for c in response.choices]
        return choices, [decode_warning(warning) for warning in response.warnings]

    def resample(self, columns: list[Column], job: Job, allocate: Allocator) -> Output:
        def attempt() -> Output:
            reply = Reply(columns, allocate, self._watch.listener)
            header = {"job": job_fields(job), "changes_only": True}
            self._exchange("Resample", header, columns, reply.add)
            return reply.finish()

        return retrying(self._server, self._watch, attempt)

    def tune(self, columns: list[Column], job: TuneJob, page: bool) -> Fields:
        tuning = self._results("Tune", {"job": job_fields(job), "page": page}, columns, "tuning")[0]
        finding = tune_pb2.Finding.Name(tuning.finding).removeprefix("FINDING_").lower()
        leaderboard = [_fields(entry) for entry in tuning.leaderboard]
        return _fields(tuning) | {"finding": finding, "leaderboard": leaderboard}

    def subsets(self, columns: list[Column], job: Job) -> tuple[list[int], RowIds]:
        parts = self._results("DrawSubsets", {"job": job_fields(job)}, columns, "subsets")
        rows = np.concatenate([np.array(part.rows, np.int32) for part in parts])
        return [size for part in parts for size in part.sizes], rows

    def evaluate(self, columns: list[Column], threshold: float, positive: str | None) -> Fields:
        header = {"threshold": threshold, "positive": positive}
        return _fields(self._results("Evaluate", header, columns, "evaluation")[0])

    def weigh(self, sizes: list[int]) -> tuple[list[float], float | None]:
        request = weights_pb2.WeighClassesRequest(sizes=sizes)
        answer = _fields(self._ask("WeighClasses", request, weights_pb2.WeighClassesResponse))
        return answer["weights"], answer["scale_pos_weight"]

    def correct_priors(self, shift: PriorShift, probabilities: Array) -> None:
        rows, width = probabilities.shape
        step = max(1, CHUNK_BYTES // (8 * width))
        for first in range(0, max(rows, 1), step):
            part = probabilities[first : first + step].reshape(-1)
            request = weights_pb2.CorrectPriorsRequest(
                **shift._asdict(), probabilities=part.tolist(), width=width, first_row=first
            )
            answer = self._ask("CorrectPriors", request, weights_pb2.CorrectPriorsResponse)
            part[:] = answer.probabilities

    def _ask(self, name: str, request: Any, answer: Any) -> Any:
        rpc = self._channel.unary_unary(
            _SERVICE + name, type(request).SerializeToString, answer.FromString
        )
        return retrying(self._server, self._watch, lambda: rpc(request, **self._options()))

    def _results(self, name: str, header: Fields, columns: list[Column], part: str) -> list[Any]:
        """That part of each response that has it, of which there is at least one."""
        results: list[Any] = []

        def take(response: Any) -> None:
            if response.HasField("progress"):
                self._watch.listener(Progress(**_fields(response.progress)))
            elif response.HasField(part):
                results.append(getattr(response, part))

        def attempt() -> None:
            results.clear()
            self._exchange(name, header, columns, take)

        retrying(self._server, self._watch, attempt)
        if not results:
            raise IsoclassError(f"the server's reply is malformed: it has no {part}")
        return results

    def _exchange(
        self, name: str, header: Fields, columns: list[Column], take: Callable[[Any], None]
    ) -> None:
        """Uploads the table, and gives each response to `take`."""
        request_kind = getattr(service_pb2, f"{name}Request")
        response_kind = getattr(service_pb2, f"{name}Response")
        listener_errors: list[Exception] = []

        def upload() -> Iterator[Any]:
            # gRPC draws from this on a thread of its own, and would swallow an exception.
            rows, sent = len(columns[0].values), 0
            for request in requests_for(request_kind, header, columns):
                yield request
                sent += request.chunk.row_count
                try:
                    self._watch.listener(Progress("sending", sent, rows))
                except Exception as error:
                    listener_errors.append(error)
                    return

        rpc = self._channel.stream_stream(
            _SERVICE + name, request_kind.SerializeToString, response_kind.FromString
        )
        call = rpc(upload(), **self._options())
        try:
            for response in call:
                if listener_errors:
                    break
                take(response)
        finally:
            call.cancel()
            if listener_errors:
                raise listener_errors[0]

    def _options(self) -> dict[str, Any]:
        token = self._server.token
        metadata = [("authorization", f"Bearer {token}")] if token else []
        return {"timeout": self._watch.seconds_left(), "metadata": metadata}


def _fields(message: Any) -> Fields:
    fields: Fields = {}
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.name == "warnings":
            value = [decode_warning(warning) for warning in value]
        elif field.is_repeated:
            value = dict(value) if isinstance(value, Mapping) else list(value)
        elif field.has_presence and not message.HasField(field.name):
            value = None
        fields[field.name] = value
    return fields
