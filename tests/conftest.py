import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.servers import BIN, Server


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    if "ISOCLASS_DATA" not in os.environ:
        pytest.skip("ISOCLASS_DATA is not set")
    return Path(os.environ["ISOCLASS_DATA"])


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@dataclass
class Cli:
    """Runs `isoclass resample` in a scratch folder."""

    folder: Path

    def run(self, source, output, *flags, label="label"):
        command = [BIN / "isoclass", "resample", source, "-o", output, "--label", label, *flags]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def report(self, source, output, *flags, **options):
        done = self.run(source, output, "--json", *flags, **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def error(self, source, output, *flags, **options):
        done = self.run(source, output, *flags, **options)
        assert done.returncode == 1, done.stderr
        return done.stderr

    def table(self, source, *flags):
        """The result, with lineage, for a table or a file."""
        if isinstance(source, pa.Table):
            pq.write_table(source, self.folder / "in.parquet")
            source = "in.parquet"
        self.report(source, "out.parquet", "--lineage", *flags)
        return pq.read_table(self.folder / "out.parquet")


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)
