"""One call of isoclass.spark.resample: from a schema and options to roles, classes and steps."""

from dataclasses import replace

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from isoclass._backends import plain_backend
from isoclass._backends.base import Job, Profile, RoleChoice, RoleOptions
from isoclass._backends.parts import Whole
from isoclass._backends.server import Server
from isoclass._tables.arrow_bridge import kind_of
from isoclass.errors import InvalidArgumentError
from isoclass.report import Report
from isoclass.spark._calls import Calls
from isoclass.spark._chain import run_steps
from isoclass.spark._groups import resample_groups
from isoclass.spark._rows import CLASS, ROW, Rows, cell
from isoclass.spark._survey import classes_of, comparable, counted, summaries_of

# With a search's working copies, two blocks fit a server that has 512 MiB.
_BLOCK_BYTES = 96 << 20
_BLOCKS_PER_BROADCAST = 20


class SparkJob:
    def __init__(
        self,
        server: Server | None,
        job: Job,
        schema: pa.Schema,
        options: RoleOptions,
        key: str | None,
    ) -> None:
        """Refuses whatever the schema shows to be wrong, before any row is read."""
        self._server, self._job, self._schema = server, job, schema
        self.key = None if key is None else _position_of(key, schema.names)
        keys = [] if self.key is None else [schema.names[self.key]]
        self._options = options._replace(carry=[*options.carry, *keys])
        self._profiles = [Profile(field.name, kind_of(field.type)) for field in schema]
        self._choose_roles()
        self._label = self._with_role("label")[0]
        self._methods = self._calls().plan(self._without_values(pa.array([0, 1]))).methods

    def run(self, frame: DataFrame, block_rows: int | None) -> tuple[Rows, Report]:
        """`frame` is that of an Input."""
        found = classes_of(frame, self._label)
        classes = self._without_values(found[self._label]).append_column(ROW, found[ROW])
        labels, sizes = self._calls().plan(classes).classes, found["size"].to_pylist()
        self._profiles = counted(frame, self._profiles, self._roles)
        self._choose_roles()
        features = self._with_role("numeric", "categorical")
        block_rows = block_rows or max(100, _BLOCK_BYTES // (24 * len(features) + 320))

        values = F.lit(found[self._label].to_pylist())
        place = F.array_position(values, comparable(frame, self._label))
        frame = frame.withColumn(CLASS, place.cast("int") - 1)
        rows = Rows(frame, most_broadcast=_BLOCKS_PER_BROADCAST * block_rows)
        if groups := self._with_role("group"):
            rows, report = resample_groups(rows, groups[0], self._calls(Whole(labels)))
        else:
            summaries = summaries_of(frame, sum(sizes), self._roles)
            calls = self._calls(Whole(labels, original_sizes=sizes, summaries=summaries))
            rows, report = run_steps(rows, calls, classes, self._methods, block_rows)
        named = zip(self._schema.names, self._roles, strict=True)
        columns = tuple(choice.report(name) for name, choice in named)
        return rows, replace(report, warnings=report.warnings + self._warnings, columns=columns)

    def _choose_roles(self) -> None:
        backend = plain_backend(self._server)
        self._roles, self._warnings = backend.choose_roles(
            self._profiles, self._options, self._job.strict
        )

    def _with_role(self, *roles: str) -> list[str]:
        return [cell(j) for j, choice in enumerate(self._roles) if choice.role in roles]

    def _in_use(self) -> list[tuple[str, pa.Field, RoleChoice]]:
        columns = enumerate(zip(self._schema, self._roles, strict=True))
        return [(cell(j), field, role) for j, (field, role) in columns if role.role != "carried"]

    def _calls(self, whole: Whole | None = None) -> Calls:
        roles = {name: (field.name, role) for name, field, role in self._in_use()}
        return Calls(self._server, self._job, roles, whole or Whole(labels=()))

    def _without_values(self, labels: pa.Array | pa.ChunkedArray) -> pa.Table:
        """A row for each label, which is all that planning needs."""
        nulls = {name: pa.nulls(len(labels), field.type) for name, field, _ in self._in_use()}
        return pa.table(nulls | {self._label: labels})


def _position_of(key: str, names: list[str]) -> int:
    for matches in ([n == key for n in names], [n.lower() == str(key).lower() for n in names]):
        if sum(matches) == 1:
            return matches.index(True)
    raise InvalidArgumentError(f"key: not exactly one column is named {key!r}")
