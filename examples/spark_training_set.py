"""Makes a rebalanced training set from a Feast offline store in Parquet.

spark-submit examples/spark_training_set.py FEATURES EVENTS OUT [SERVER]

FEATURES is the path of a feature view's FileSource. EVENTS has the entity key, the time and the
label. examples/feast_training.py defines the view.
"""

import sys

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

import isoclass.spark

ENTITY, TIME, LABEL = "customer_id", "event_timestamp", "fraud"
TTL = "INTERVAL 1 DAY"


def read(spark: SparkSession, path: str) -> DataFrame:
    """pandas may store times in nanoseconds, which Spark reads only as integers."""
    spark.conf.set("spark.sql.legacy.parquet.nanosAsLong", "true")
    frame = spark.read.parquet(path)
    if dict(frame.dtypes)[TIME] != "bigint":
        return frame
    return frame.withColumn(TIME, F.timestamp_micros(F.expr(f"{TIME} div 1000")))


def as_of_each_event(events: DataFrame, features: DataFrame) -> DataFrame:
    """Feast's point-in-time join: the latest features within the TTL, or else nulls."""
    features = features.withColumnsRenamed({ENTITY: "of", TIME: "known_at"})
    is_fresh = F.col("known_at").between(F.col(TIME) - F.expr(TTL), F.col(TIME))
    joined = events.join(features, (F.col("of") == F.col(ENTITY)) & is_fresh, "left")
    age = F.row_number().over(Window.partitionBy(ENTITY, TIME).orderBy(F.desc("known_at")))
    return joined.withColumn("age", age).where("age = 1").drop("age", "of", "known_at")


def main(features: str, events: str, out: str, server: str | None = None) -> None:
    spark = SparkSession.builder.appName("training set").getOrCreate()
    table = as_of_each_event(read(spark, events), read(spark, features))
    # A join leaves rows in any order. With a key, every run gives the same result.
    table = table.withColumn("event", F.struct(TIME, ENTITY))
    balanced = isoclass.spark.resample(
        table,
        label=LABEL,
        steps="smote(sampling_strategy=0.5)",
        key="event",
        lineage=True,
        server=server,
        on_report=print,
    )
    balanced.drop("event").write.parquet(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
