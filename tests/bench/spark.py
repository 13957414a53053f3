"""Times isoclass.spark as its table grows tenfold, and beside SMOTE on Spark ML's hashing."""

import argparse
import re
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, Observation, SparkSession
from pyspark.sql import functions as F
from sklearn.datasets import make_classification

import isoclass.spark
from tests.bench.spark_baseline import K, hashed_neighbors, hashed_smote
from tests.support.servers import Server
from tests.support.spark import session, settings

METHODS = ("smote", "borderline_smote", "tomek_links")
SMALL, LARGE, MINORITY, COLUMNS = 2_000_000, 20_000_000, 20_000, 16
FEATURES = [f"x{j}" for j in range(COLUMNS)]


def write_tables(folder: Path) -> None:
    """The smaller has the same minority, and a tenth of the rows."""
    X, y = make_classification(
        LARGE,
        COLUMNS,
        n_informative=COLUMNS // 2,
        n_redundant=0,
        n_clusters_per_class=3,
        weights=[1 - MINORITY / LARGE],
        flip_y=0,
        random_state=0,
    )
    table = pa.table([*X.T, y], [*FEATURES, "label"])
    majority = np.random.default_rng(0).choice(np.flatnonzero(y == 0), SMALL - y.sum(), False)
    smaller = table.take(np.sort(np.concatenate([majority, np.flatnonzero(y)])))
    for rows, part in ((LARGE, table), (SMALL, smaller)):
        pq.write_table(part, folder / f"{rows}.parquet", 250_000, use_dictionary=False)


def consume(frame: DataFrame) -> int:
    """Makes every cell, stores none, and counts the rows."""
    seen = Observation()
    frame.observe(seen, F.count("*").alias("rows")).write.format("noop").mode("append").save()
    return int(seen.get["rows"])


def time_ours(spark: SparkSession, path: Path, method: str) -> tuple[float, int]:
    """Seconds from the file to the last row, and the larger server's peak in bytes."""
    limit = ("--memory-limit", "512MiB")
    reports: list[isoclass.Report] = []
    with Server(*limit) as first, Server(*limit) as second:
        start = time.perf_counter()
        result = isoclass.spark.resample(
            spark.read.parquet(str(path)),
            label="label",
            steps=method,
            server=[first.address, second.address],
            on_report=reports.append,
        )
        rows = consume(result)
        seconds = time.perf_counter() - start
        peak = max(first.peak_bytes(), second.peak_bytes())
    assert rows == sum(reports[0].counts_after.values())
    return seconds, peak


def time_baseline(spark: SparkSession, path: Path) -> tuple[float, float]:
    """Seconds, and the share of the true nearest rows that it found."""
    start = time.perf_counter()
    frame = spark.read.parquet(str(path))
    minority = hashed_neighbors(frame, FEATURES)
    rows = consume(hashed_smote(frame, FEATURES, minority))
    seconds = time.perf_counter() - start
    majority = frame.where("label = 0").count()
    assert rows == 2 * majority

    found = minority.select("point", "partners").collect()
    deviations = np.array(frame.agg(*map(F.stddev_pop, FEATURES)).collect()[0])
    points = np.column_stack(frame.where("label = 1").select(FEATURES).toArrow().columns)
    exact = isoclass.neighbors(points / deviations, k=K, scale="none").rows
    true = {
        (*point, *points[row]) for point, rows in zip(points, exact, strict=True) for row in rows
    }
    hits = sum((*point, *partner) in true for point, partners in found for partner in partners)
    return seconds, hits / len(true)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="such as 'spark smote 2000000'")
    parser.add_argument("--tables", type=Path, help="a folder in which to keep the tables")
    arguments = parser.parse_args()
    names = [(work, rows) for rows in (SMALL, LARGE) for work in METHODS] + [("baseline", SMALL)]
    cases = [case for case in names if re.search(arguments.pattern, "spark {} {}".format(*case))]
    if not cases:
        return

    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.tables or Path(scratch)
        if not (folder / f"{SMALL}.parquet").exists():
            write_tables(folder)
        options = settings(Path(scratch), executor_mebibytes=2048) | {"spark.driver.memory": "2g"}
        with session(options) as spark:
            # Starts the executors' Python and warms their JVMs, which favours no case.
            time_ours(spark, folder / f"{SMALL}.parquet", "smote")
            print("| Work | Rows | Time | |\n|---|---|---|---|")
            for work, rows in cases:
                path = folder / f"{rows}.parquet"
                if work == "baseline":
                    seconds, recall = time_baseline(spark, path)
                    remark = f"finds {recall:.0%} of the neighbours"
                else:
                    seconds, peak = time_ours(spark, path, work)
                    remark = f"a server's peak is {peak >> 20} MiB"
                print(f"| {work} | {rows:,} | {seconds:.1f} s | {remark} |", flush=True)


if __name__ == "__main__":
    main()
