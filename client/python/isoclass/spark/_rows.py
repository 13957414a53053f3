"""A user's frame while it is resampled: numbered, with lineage, and under names of our own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from isoclass.errors import InvalidArgumentError

# Orders the rows, with gaps: a real row's is its partition and then its place there.
ROW = "row"
# An index into the labels.
CLASS = "class"
# The key of a real row or, without a key, its ROW.
PARENT = "parent"
PARTNER = "partner"

_PLACE_BITS = 33
FIRST_ADDED_ROW = 1 << 62
_LINEAGE = ("_synthetic", "_parent", "_partner")


def cell(position: int) -> str:
    """Our name for a user's column, which may have any."""
    return f"c{position}"


def is_added() -> Column:
    return F.col(ROW) >= FIRST_ADDED_ROW


def stored(frame: DataFrame) -> DataFrame:
    """Computes a frame now. Its rows then never change, whatever Spark retries."""
    if frame.sparkSession.sparkContext.getCheckpointDir() is not None:
        return frame.checkpoint()
    return frame.localCheckpoint()


def ranked(frame: DataFrame, bucket: Column, order: Sequence[str]) -> DataFrame:
    """Adds each row's `rank` in its class, from 0.

    `bucket` must rise with `order`. It spares any one task the sorting of a whole class.
    """
    frame = frame.withColumn("bucket", bucket)
    earlier = F.sum("count").over(Window.partitionBy(CLASS).orderBy("bucket")) - F.col("count")
    starts = frame.groupBy(CLASS, "bucket").count().select(CLASS, "bucket", earlier.alias("start"))
    place = F.row_number().over(Window.partitionBy(CLASS, "bucket").orderBy(*order)) - 1
    placed = frame.withColumn("place", place).join(starts, [CLASS, "bucket"])
    return placed.withColumn("rank", F.col("start") + F.col("place"))


@dataclass(frozen=True)
class Rows:
    """The input of a step, or the result."""

    frame: DataFrame
    # The most row numbers that are worth sending to every executor.
    most_broadcast: int
    # Whether partition after partition is in the order of ROW.
    in_order: bool = True

    def of_classes(self, classes: Sequence[int]) -> DataFrame:
        return self.frame.where(F.col(CLASS).isin(list(classes)))

    def joined(self, listed: DataFrame, count: int, how: str = "inner") -> DataFrame:
        """With about `count` rows that have a ROW."""
        hint = "broadcast" if count <= self.most_broadcast else "shuffle_hash"
        return self.frame.join(listed.hint(hint), ROW, how).select(
            *self.frame.columns, *(name for name in listed.columns if name != ROW)
        )

    def without(self, listed: DataFrame, count: int) -> "Rows":
        return self._after_join(self.joined(listed.select(ROW), count, "anti"), count)

    def with_only(self, listed: DataFrame, count: int, among: Sequence[int]) -> "Rows":
        """Of the classes `among`, only the `listed` rows stay."""
        marked = self.joined(listed.select(ROW, F.lit(True).alias("listed")), count, "left")
        stays = F.col("listed").isNotNull() | ~F.col(CLASS).isin(list(among))
        return self._after_join(marked.where(stays).drop("listed"), count)

    def followed_by(self, added: DataFrame) -> "Rows":
        return replace(self, frame=self.frame.unionByName(added))

    def _after_join(self, frame: DataFrame, count: int) -> "Rows":
        return replace(self, frame=frame, in_order=self.in_order and count <= self.most_broadcast)


class Input:
    """Stores a user's frame with its row numbers, and gives a result back in that frame's terms."""

    def __init__(self, frame: DataFrame, key: int | None) -> None:
        self._names = frame.columns
        self._key = key
        cells = frame.toDF(*map(cell, range(len(self._names))))
        if key is not None:
            cells = cells.orderBy(cell(key))
        numbered = stored(cells.withColumn(ROW, F.monotonically_increasing_id()))
        parent = ROW if key is None else cell(key)
        no_partner = F.lit(None).cast(numbered.schema[parent].dataType)
        self.frame = numbered.withColumns({PARENT: F.col(parent), PARTNER: no_partner})
        if key is not None:
            self._check_key(self._names[key])

    def name_of(self, row: int) -> str:
        """What a user calls a real row: its key, or its position."""
        if self._key is None:
            return str(self.frame.where(F.col(ROW) < row).count())
        return repr(self.frame.where(F.col(ROW) == row).select(PARENT).collect()[0][0])

    def result(self, rows: Rows, lineage: bool) -> DataFrame:
        frame = rows.frame if rows.in_order else rows.frame.orderBy(ROW)
        columns = [F.col(cell(j)) for j in range(len(self._names))]
        if not lineage:
            return frame.select(columns).toDF(*self._names)
        origins = [F.col(PARENT), F.col(PARTNER)]
        if self._key is None:
            origins = self._positions(origins)
        return frame.select(*columns, is_added(), *origins).toDF(*self._names, *_LINEAGE)

    def _check_key(self, name: str) -> None:
        is_bad = (F.col("count") > 1) | F.col(PARENT).isNull()
        for value, count in self.frame.groupBy(PARENT).count().where(is_bad).take(1):
            found = "is null" if value is None else f"has the value {value!r}"
            raise InvalidArgumentError(
                f"the key {name!r} must tell rows apart, but {found} in {count:,} of them"
            )

    def _positions(self, numbers: list[Column]) -> list[Column]:
        partition = F.shiftright(ROW, _PLACE_BITS)
        sizes = {row[0]: row[1] for row in self.frame.groupBy(partition).count().collect()}
        starts = accumulate((sizes.get(each, 0) for each in range(max(sizes))), initial=0)
        # As one literal, since there may be very many.
        table = F.from_json(F.lit(str(list(starts))), "array<bigint>")
        return [
            F.get(table, F.shiftright(number, _PLACE_BITS).cast("int"))
            + number % (1 << _PLACE_BITS)
            for number in numbers
        ]


def check_lineage_names(names: Sequence[str]) -> None:
    for name in set(names) & set(_LINEAGE):
        raise InvalidArgumentError(f"lineage would add a column {name!r}, which the table has")
