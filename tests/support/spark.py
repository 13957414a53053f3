"""Starts a real Spark, with two executor processes, on loopback."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from pyspark.sql import SparkSession

# What Spark's launcher needs where it has no source tree to look at.
ENVIRONMENT = {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_SCALA_VERSION": "2.13"}


def settings(folder: Path, executor_mebibytes: int = 1024) -> dict[str, str]:
    return {
        "spark.master": f"local-cluster[2,1,{executor_mebibytes}]",
        "spark.executor.memory": f"{executor_mebibytes}m",
        "spark.executorEnv.PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        "spark.local.dir": str(folder),
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.sql.shuffle.partitions": "4",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }


@contextmanager
def session(options: Mapping[str, str]) -> Iterator[SparkSession]:
    os.environ.update(ENVIRONMENT)
    with SparkSession.builder.config(map=dict(options)).getOrCreate() as spark:
        yield spark
