"""Approximate SMOTE in plain Spark, on BucketedRandomProjectionLSH. The minority's label is 1."""

from pyspark.ml.feature import BucketedRandomProjectionLSH
from pyspark.ml.functions import array_to_vector
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

K = 5
# More tables or longer buckets find more of the neighbours, and take longer in proportion.
HASH_TABLES = 3
BUCKET_LENGTH = 0.1


def hashed_neighbors(frame: DataFrame, features: list[str]) -> DataFrame:
    """Each minority `point` that has any, with the nearest `partners` that share a bucket."""
    deviations = frame.agg(*map(F.stddev_pop, features)).collect()[0]
    scaled = F.array(*(F.col(name) / by for name, by in zip(features, deviations, strict=True)))
    minority = frame.where("label = 1").select(
        F.monotonically_increasing_id().alias("id"),
        F.array(*features).alias("point"),
        array_to_vector(scaled).alias("scaled"),
    )
    minority = minority.localCheckpoint()
    hashing = BucketedRandomProjectionLSH(
        inputCol="scaled", numHashTables=HASH_TABLES, bucketLength=BUCKET_LENGTH, seed=0
    )
    slim = minority.drop("point")
    pairs = hashing.fit(slim).approxSimilarityJoin(slim, slim, float("inf"))
    pairs = pairs.select("datasetA.id", F.col("datasetB.id").alias("other"), "distCol")
    place = F.row_number().over(Window.partitionBy("id").orderBy("distCol"))
    nearest = pairs.where("id != other").withColumn("place", place).where(F.col("place") <= K)
    others = minority.select(F.col("id").alias("other"), "point")
    lists = (
        nearest.join(others, "other").groupBy("id").agg(F.collect_list("point").alias("partners"))
    )
    return minority.join(lists, "id").select("point", "partners").localCheckpoint()


def hashed_smote(frame: DataFrame, features: list[str], minority: DataFrame) -> DataFrame:
    sizes = {row["label"]: row["count"] for row in frame.groupBy("label").count().collect()}
    bases = minority.withColumn("base", F.row_number().over(Window.orderBy(F.lit(0))) - 1)
    draws = frame.sparkSession.range(sizes[0] - sizes[1]).select(
        F.floor(F.rand(0) * minority.count()).alias("base"),
        F.rand(1).alias("pick"),
        F.rand(2).alias("gap"),
    )
    partner = F.get("partners", (F.col("pick") * F.size("partners")).cast("int"))
    drawn = draws.join(F.broadcast(bases), "base").select("point", "gap", partner.alias("partner"))
    start, end = F.col("point"), F.col("partner")
    cells = (start[j] + F.col("gap") * (end[j] - start[j]) for j in range(len(features)))
    return frame.union(drawn.select(*cells, F.lit(1)))
