"""The calls to the core, on the driver or in a task. Rows go in and out as Arrow tables."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from pyspark import TaskContext

from isoclass import _engine
from isoclass._backends import in_process, plain_backend
from isoclass._backends.base import Backend, Job, NeighborsJob, RoleChoice, Watch
from isoclass._backends.parts import Part, RowRange, StepPlan, Whole
from isoclass._backends.server import Server
from isoclass._column import Array, Column, RowIds
from isoclass._tables.arrow import TableFrame
from isoclass.errors import InvalidArgumentError
from isoclass.report import Report
from isoclass.spark._rows import CLASS, PARENT, PARTNER, ROW

_CARRIED = RoleChoice("carried")


@dataclass(frozen=True)
class Calls:
    """Travels to the executors. Each table that it is given must be in the order of its ROW."""

    server: Server | None
    job: Job
    # From our name for each column that is not carried to the user's, and its role.
    roles: dict[str, tuple[str, RoleChoice]]
    whole: Whole

    @property
    def measured(self) -> list[str]:
        """The columns that every call but `resample` needs."""
        return [*self.roles, ROW, CLASS]

    def plan(self, table: pa.Table, losses: Sequence[int] = ()) -> StepPlan:
        with _rows_numbered(table):
            return self._backend().plan_step(self._columns(table), self.job, self.whole, losses)

    def score(self, table: pa.Table) -> tuple[RowIds, Array]:
        return self._backend().score_rows(self._columns(table), self.job, self.whole)

    def nearest(self, queries: pa.Table, references: pa.Table, k: int) -> tuple[RowIds, Array]:
        job = NeighborsJob(k, queries.num_rows, self.job.scale, self.whole.summaries)
        return self._backend().neighbors(self._columns(stack(references, queries)), job)

    def resample(
        self, table: pa.Table, first_row: int, added: RowRange | None = None
    ) -> tuple[pa.Table, Report]:
        """The rows that stay, and then the added ones with their ROW from `first_row` on."""
        with _rows_numbered(table):
            part = Part(self.whole, added)
            result, output = _engine.run(self._prepared(table), self.job, self._backend(), part)
        result = result.rename_columns(table.column_names)
        numbers = table[ROW].to_numpy()[output.parents]
        numbers[output.report.kept_rows :] = first_row + np.arange(output.report.added_rows)
        # A row that moved towards no other has its parent's partner.
        origins = pa.chunked_array([*table[PARENT].chunks, *table[PARTNER].chunks])
        partners = np.where(output.partners < 0, table.num_rows + output.parents, output.partners)
        for name, cells in ((ROW, pa.array(numbers)), (PARTNER, origins.take(partners))):
            at = result.schema.get_field_index(name)
            result = result.set_column(at, result.field(at), cells)
        return result, replace(output.report, columns=())

    def _backend(self) -> Backend:
        if self.server is not None:
            return plain_backend(self.server)
        task = TaskContext.get()
        return in_process(Watch(lambda _: None, None), task.cpus() if task else None)

    def _prepared(self, table: pa.Table) -> _engine.Prepared:
        named = [self.roles.get(name, (name, _CARRIED)) for name in table.column_names]
        frame = TableFrame(table.rename_columns([name for name, _ in named]))
        return _engine.with_roles(frame, [role for _, role in named])

    def _columns(self, table: pa.Table) -> list[Column]:
        return list(self._prepared(table).columns.values())


def stack(first: pa.Table, second: pa.Table) -> pa.Table:
    """With the schema of the first: the driver and a task spell some types differently."""
    return pa.concat_tables([first, pa.table(second.columns, schema=first.schema)])


@contextmanager
def _rows_numbered(table: pa.Table) -> Iterator[None]:
    """The core counts the rows that it was given. This makes an error say "row #ROW" instead."""
    try:
        yield
    except InvalidArgumentError as error:
        message = re.sub(
            r"\brow (\d+) of", lambda m: f"row #{table[ROW][int(m[1])]} of", str(error)
        )
        raise InvalidArgumentError(message) from None
