"""Runs a real isoclass-server on free loopback ports."""

import json
import os
import re
import subprocess
import threading
import time
import urllib.request
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypeVar

T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / "build" / "bin"

# No proxy stands between a test and what it started.
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def eventually(attempt: Callable[[], T], seconds: float = 60, pause: float = 0.02) -> T:
    """The first true result of `attempt`, which may fail to connect until then."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except OSError:
            pass
        time.sleep(pause)
    raise TimeoutError(f"it did not happen in {seconds} s")


class Server:
    def __init__(
        self,
        *flags: str | Path,
        program: Sequence[str | Path] = (BIN / "isoclass-server",),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        anywhere = {"ISOCLASS_LISTEN": "127.0.0.1:0", "ISOCLASS_METRICS_LISTEN": "127.0.0.1:0"}
        self.process = subprocess.Popen(
            [*program, *flags],
            env={**os.environ, **anywhere, **(environment or {})},
            stderr=subprocess.PIPE,
            text=True,
        )
        assert self.process.stderr is not None
        greeting = self.process.stderr.readline()
        found = re.search(
            r"listening on (\S+), metrics on (\S+)(?: and health on (\S+))?", greeting
        )
        if found is None:
            self.process.kill()
            raise RuntimeError(f"the server did not start: {greeting}")
        self.address, self.metrics_url, self.health_address = found.groups()
        self.lines: list[str] = []
        self._reader = threading.Thread(target=self._read, args=[self.process.stderr])
        self._reader.start()

    def _read(self, stream: Any) -> None:
        with stream:
            for line in stream:
                self.lines.append(line)

    def log(self) -> list[dict[str, Any]]:
        """The server's own lines so far, which leaves out any of gRPC's."""
        return [json.loads(line) for line in self.lines if line.startswith("{")]

    def metrics(self) -> dict[str, float]:
        """Each series, as it is written, with its value."""
        with DIRECT.open(self.metrics_url, timeout=10) as page:
            lines = page.read().decode().splitlines()
        pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {series: float(value) for series, value in pairs}

    def reserved_bytes(self) -> float:
        return self.metrics()["isoclass_memory_reserved_bytes"]

    def peak_bytes(self) -> int:
        """The most memory that has been resident."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(status.split("VmHWM:")[1].split()[0])

    def wait(self) -> int:
        """For the process to end. Returns its exit status."""
        code = self.process.wait(timeout=60)
        self._reader.join()
        return code

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        # Whoever has waited for it has judged its end.
        judged = self.process.returncode is not None
        self.process.terminate()
        if self.wait() != 0 and error is None and not judged:
            raise RuntimeError(f"the server ended with status {self.process.returncode}")
