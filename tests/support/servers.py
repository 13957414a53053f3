"""Runs a real isoclass-server on free loopback ports."""

import re
import subprocess
import urllib.request
from pathlib import Path
from types import TracebackType
from typing import Self

BIN = Path(__file__).resolve().parents[2] / "build" / "bin"


class Server:
    def __init__(self, *flags: str) -> None:
        anywhere = ["--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0"]
        self.process = subprocess.Popen(
            [BIN / "isoclass-server", *anywhere, *flags], stderr=subprocess.PIPE, text=True
        )
        assert self.process.stderr is not None
        greeting = self.process.stderr.readline()
        found = re.search(r"listening on (\S+), metrics on (\S+)", greeting)
        if found is None:
            self.process.kill()
            raise RuntimeError(f"the server did not start: {greeting}")
        self.address, self.metrics_url = found.groups()

    def metrics(self) -> dict[str, float]:
        """Each series, as it is written, with its value."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self.metrics_url, timeout=10) as page:
            lines = page.read().decode().splitlines()
        pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {series: float(value) for series, value in pairs}

    def peak_bytes(self) -> int:
        """The most memory that has been resident."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(status.split("VmHWM:")[1].split()[0])

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.process.terminate()
        self.process.communicate(timeout=60)
        if error is None and self.process.returncode != 0:
            raise RuntimeError(f"the server ended with status {self.process.returncode}")
