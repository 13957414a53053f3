"""What Spark counts about the whole table: its classes, distinct values, means and variances."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from isoclass._backends.base import Profile, RoleChoice
from isoclass._backends.parts import Summary
from isoclass.errors import InvalidArgumentError
from isoclass.spark._rows import ROW, cell

# Ten times what the core takes, so that it is the core that mostly gives the limit.
_MOST_LABELS = 100_000
_MAX_MAGNITUDE = 1e100


def comparable(frame: DataFrame, name: str) -> Column:
    """A column that Spark compares as the core does: NaN is null, and text has no collation."""
    kind = frame.schema[name].dataType
    if isinstance(kind, T.FloatType | T.DoubleType):
        return F.when(~F.isnan(name), F.col(name))
    return F.col(name).cast("string") if isinstance(kind, T.StringType) else F.col(name)


def classes_of(frame: DataFrame, label: str) -> pa.Table:
    """In the order of the labels: each with its `size` and its first ROW."""
    classes = frame.groupBy(comparable(frame, label).alias(label))
    found = classes.agg(F.count("*").alias("size"), F.min(ROW).alias(ROW))
    table = found.limit(_MOST_LABELS + 1).toArrow()
    if table.num_rows > _MOST_LABELS:
        raise InvalidArgumentError(f"the label column has over {_MOST_LABELS:,} classes")
    return table.sort_by(label)


def counted(
    frame: DataFrame, profiles: Sequence[Profile], roles: Sequence[RoleChoice]
) -> list[Profile]:
    """The profiles with the counts that their roles depend on."""
    values = {
        j: comparable(frame, cell(j))
        for j, (profile, role) in enumerate(zip(profiles, roles, strict=True))
        if role.guessed and profile.kind in ("integer", "text")
    }
    hashes = {j: F.when(value.isNotNull(), F.xxhash64(value)) for j, value in values.items()}
    complete = list(profiles)
    for j, (count, distinct) in _each(frame, hashes, F.count, F.approx_count_distinct).items():
        # Only a column that is mostly distinct needs the exact count, which costs a shuffle.
        if distinct > count / 2:
            distinct = frame.agg(F.count_distinct(values[j])).collect()[0][0]
        complete[j] = profiles[j]._replace(values=count, distinct=distinct)
    return complete


def summaries_of(frame: DataFrame, rows: int, roles: Sequence[RoleChoice]) -> list[Summary]:
    """One for each feature."""
    features = [j for j, role in enumerate(roles) if role.role in ("numeric", "categorical")]
    numbers = {j: _number(frame, cell(j)) for j in features if roles[j].role == "numeric"}
    found = _each(frame, numbers, F.count, F.avg, F.var_pop, F.min, F.max)
    return [
        _summary(frame, rows, numbers[j], *found[j]) if j in found else Summary(has_nulls=True)
        for j in features
    ]


def _each(
    frame: DataFrame, columns: Mapping[int, Column], *measures: Callable[[str], Column]
) -> dict[int, Sequence[Any]]:
    """Measures every column that has values, in one pass.

    As one long column, since the code that Spark generates for many at once is slow.
    """
    if not columns:
        return {}
    cells = frame.select(F.posexplode(F.array(*columns.values()))).where("col is not null")
    found = cells.groupBy("pos").agg(*(measure("col") for measure in measures)).collect()
    positions = list(columns)
    return {positions[row[0]]: row[1:] for row in found}


def _number(frame: DataFrame, name: str) -> Column:
    """In the unit that Arrow stores."""
    kind, column = frame.schema[name].dataType, comparable(frame, name)
    if isinstance(kind, T.DateType):
        column = F.unix_date(column)
    elif isinstance(kind, T.TimestampType):
        column = F.unix_micros(column)
    elif isinstance(kind, T.TimestampNTZType):
        column = F.timestamp_diff("MICROSECOND", F.lit("1970-01-01").cast(kind), column)
    elif isinstance(kind, T.DayTimeIntervalType):
        column = column.cast("interval second").cast("decimal(30,6)") * 1_000_000
    return column.cast("double")


def _summary(frame: DataFrame, rows: int, number: Column, *measured: float) -> Summary:
    count, mean, variance, least, greatest = measured
    if max(-least, greatest) > _MAX_MAGNITUDE:
        first = frame.where(F.abs(number) > _MAX_MAGNITUDE).agg(F.min(ROW)).collect()[0][0]
        return Summary(excessive_row=f"#{first}")
    if least == greatest:
        # Rounding may have left a trace of variance, whose inverse would be the weight.
        mean, variance = least, 0
    return Summary(int(count), mean, variance, has_nulls=count < rows)
