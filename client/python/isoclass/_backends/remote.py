"""Runs jobs on a server, over gRPC."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any, get_args

import numpy as np

from isoclass._backends.base import (
    Allocator,
    Fields,
    Job,
    NeighborsJob,
    Output,
    PriorShift,
    Profile,
    RoleChoice,
    RoleOptions,
    TuneJob,
    Watch,
)
from isoclass._backends.connection import channel_to, retrying
from isoclass._backends.parts import Draws, Part, StepPlan, Whole
from isoclass._backends.reply import Reply, decode_warning
from isoclass._backends.server import Server
from isoclass._backends.upload import CHUNK_BYTES, job_fields, requests_for
from isoclass._column import Array, Column, RowIds
from isoclass._progress import Progress
from isoclass.errors import IsoclassError, IsoclassWarning
from isoclass.report import Role
from isoclass.v1 import roles_pb2, service_pb2, tune_pb2, weights_pb2, whole_pb2

_SERVICE = "/isoclass.v1.IsoclassService/"
_ROLES = {roles_pb2.Usage.Value(f"USAGE_{role.upper()}"): role for role in get_args(Role)}


class RemoteBackend:
    takes_matrices = False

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

    def resample(self, columns: list[Column], job: Job, part: Part, allocate: Allocator) -> Output:
        def attempt() -> Output:
            reply = Reply(columns, allocate, self._watch.listener)
            header = {"job": job_fields(job), "changes_only": True, **asdict(part)}
            self._exchange("Resample", header, columns, reply.add)
            return reply.finish()

        return retrying(self._server, self._watch, attempt)

    def neighbors(self, columns: list[Column], job: NeighborsJob) -> tuple[RowIds, Array]:
        parts = self._results("Neighbors", job_fields(job), columns, "lists")
        rows = np.concatenate([np.frombuffer(part.rows, "<i4") for part in parts])
        distances = np.concatenate([np.frombuffer(part.distances, "<f8") for part in parts])
        return rows.reshape(-1, parts[0].k), distances.reshape(-1, parts[0].k)

    def plan_step(
        self, columns: list[Column], job: Job, whole: Whole, losses: Sequence[int]
    ) -> StepPlan:
        header = {"job": job_fields(job), "whole": asdict(whole), "losses": losses}
        plan, *pages = self._results("PlanStep", header, columns, "plan", "draws")
        by_class = ((label, list(own)) for label, own in groupby(pages, lambda page: page.label))
        draws = [
            Draws(label, _joined(own, "kept", np.int32), _joined(own, "repeats", np.int32))
            for label, own in by_class
        ]
        way: Any = whole_pb2.Way.Name(plan.way).removeprefix("WAY_").lower()
        return StepPlan(**_fields(plan), draws=draws)._replace(way=way)

    def score_rows(self, columns: list[Column], job: Job, whole: Whole) -> tuple[RowIds, Array]:
        header = {"job": job_fields(job), "whole": asdict(whole)}
        parts = self._results("ScoreRows", header, columns, "scores")
        return _joined(parts, "rows", np.int32), _joined(parts, "values", np.float64)

    def tune(self, columns: list[Column], job: TuneJob, page: bool) -> Fields:
        tuning = self._results("Tune", {"job": job_fields(job), "page": page}, columns, "tuning")[0]
        finding = tune_pb2.Finding.Name(tuning.finding).removeprefix("FINDING_").lower()
        leaderboard = [_fields(entry) for entry in tuning.leaderboard]
        return _fields(tuning) | {"finding": finding, "leaderboard": leaderboard}

    def subsets(self, columns: list[Column], job: Job) -> tuple[list[int], RowIds]:
        parts = self._results("DrawSubsets", {"job": job_fields(job)}, columns, "subsets")
        return _joined(parts, "sizes", np.int64).tolist(), _joined(parts, "rows", np.int32)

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

    def _results(self, name: str, header: Fields, columns: list[Column], *parts: str) -> list[Any]:
        """What each response holds that is one of `parts`, of which there is at least one."""
        results: list[Any] = []

        def take(response: Any) -> None:
            if response.HasField("progress"):
                self._watch.listener(Progress(**_fields(response.progress)))
            elif (part := response.WhichOneof("part")) in parts:
                results.append(getattr(response, part))

        def attempt() -> None:
            results.clear()
            self._exchange(name, header, columns, take)

        retrying(self._server, self._watch, attempt)
        if not results:
            raise IsoclassError(f"the server's reply is malformed: it has no {parts[0]}")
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


def _joined(messages: list[Any], field: str, dtype: type) -> Array:
    return np.concatenate([np.array(getattr(message, field), dtype) for message in messages])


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
