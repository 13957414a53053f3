import pytest

from tests.support.servers import Server
from tests.support.spark import session, settings

# These jobs are too short to repay the second compiler, or the compiling of each query.
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@pytest.fixture(scope="package")
def spark(tmp_path_factory):
    options = settings(tmp_path_factory.mktemp("spark")) | {
        "spark.driver.extraJavaOptions": QUICK_START,
        "spark.executor.extraJavaOptions": QUICK_START,
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.locality.wait": "0",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "170",
    }
    with session(options) as running:
        yield running


@pytest.fixture(scope="package")
def pool():
    with Server() as first, Server() as second:
        yield [first.address, second.address]
