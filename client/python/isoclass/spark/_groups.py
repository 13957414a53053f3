"""Any steps on a table with a group column: one call a group."""

import pickle
from collections import Counter
from collections.abc import Iterable

import pyarrow as pa
from pyspark.sql import functions as F
from pyspark.sql import types as T

from isoclass.errors import IsoclassWarning
from isoclass.report import Report, StepReport
from isoclass.spark._blocks import in_order
from isoclass.spark._calls import Calls
from isoclass.spark._rows import FIRST_ADDED_ROW, ROW, Rows, is_added, stored
from isoclass.spark._survey import comparable

# As in any report.
_MOST_WARNINGS_PER_CODE = 50


def resample_groups(rows: Rows, group: str, calls: Calls) -> tuple[Rows, Report]:
    def resample(table: pa.Table) -> pa.Table:
        table = in_order(table.drop_columns("group"))
        result, report = calls.resample(table, FIRST_ADDED_ROW)
        # The report travels in a row of its own, whose other cells do not count.
        reports = pa.chunked_array([pa.nulls(result.num_rows, pa.binary()), [pickle.dumps(report)]])
        return pa.concat_tables([result, table[:1]]).append_column("report", reports)

    schema = T.StructType([*rows.frame.schema, T.StructField("report", T.BinaryType())])
    value = comparable(rows.frame, group)
    results = stored(
        rows.frame.withColumn("group", value).groupBy("group").applyInArrow(resample, schema)
    )

    is_report, by_group = F.col("report").isNotNull(), value.asc_nulls_last()
    reports = results.where(is_report).orderBy(by_group).select("report").toLocalIterator()
    order = (is_added(), F.when(is_added(), value).asc_nulls_last(), F.col(ROW))
    frame = results.where(~is_report).drop("report").orderBy(*order)
    return Rows(frame, rows.most_broadcast), _merged(pickle.loads(row[0]) for row in reports)


def _merged(reports: Iterable[Report]) -> Report:
    steps: list[StepReport] = []
    warnings: dict[IsoclassWarning, None] = {}
    codes: Counter[str] = Counter()
    unlisted = kept = added = 0
    for report in reports:
        steps = list(map(_sum, steps, report.steps)) or report.steps
        unlisted += report.unlisted_warnings
        kept += report.kept_rows
        added += report.added_rows
        for warning in (warning for warning in report.warnings if warning not in warnings):
            codes[warning.code] += 1
            if codes[warning.code] > _MOST_WARNINGS_PER_CODE:
                unlisted += 1
            else:
                warnings[warning] = None
    return Report(steps, list(warnings), unlisted, kept, added, sum(s.seconds for s in steps))


def _sum(one: StepReport, other: StepReport) -> StepReport:
    return StepReport(
        one.method,
        {label: count + other.counts_before[label] for label, count in one.counts_before.items()},
        {label: count + other.counts_after[label] for label, count in one.counts_after.items()},
        one.seconds + other.seconds,
    )
