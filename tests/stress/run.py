"""Tries to knock real servers over, on loopback and for a bounded time. Prints what it measured."""

import argparse
import contextlib
import signal
import subprocess
import sys
import threading
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import isoclass
from tests.bench import inputs
from tests.support.servers import BIN, Server, eventually

# What was measured, and whether it meets its target.
Findings = Iterator[tuple[str, bool]]

GIB = 1 << 30
IN_FLIGHT = 'isoclass_calls_in_flight{rpc="Resample"}'


def start(*words: object, folder: Path = BIN) -> subprocess.Popen[str]:
    command = [str(word) for word in (folder / "isoclass-stress", *words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def figures(process: subprocess.Popen[str]) -> dict[str, float]:
    lines = process.communicate()[0].splitlines()
    if process.returncode != 0:
        raise RuntimeError(f"{process.args!r} ended with status {process.returncode}")
    return defaultdict(float, {name: float(n) for name, n in (line.split("\t") for line in lines)})


def overload(scale: float) -> Findings:
    clients = 64
    with Server("--memory-limit", str(GIB)) as server:
        seen = figures(start("hostile", 300 * scale, server.address, clients))
        eventually(lambda: server.metrics()[IN_FLIGHT] == 0)
        offered = clients * seen.pop("mean_table_bytes") / GIB
        yield f"{clients} clients, whose tables add up to {offered:.1f} GiB", offered >= 4
        outcomes = ", ".join(f"{count:.0f} {name}" for name, count in seen.items())
        yield outcomes, seen["right and large"] > 0 and seen["wrong"] + seen["unexpected"] == 0
        yield f"peak resident {server.peak_bytes() >> 20} MiB of 1024", server.peak_bytes() < GIB
        yield f"{server.reserved_bytes():.0f} bytes reserved after", server.reserved_bytes() == 0


def failover(scale: float) -> Findings:
    for stop in (signal.SIGTERM, signal.SIGKILL):
        with Server() as survivor, Server() as victim:
            both = f"ipv4:{survivor.address},{victim.address}"
            clients = start("steady", 20 * scale + 2, both, 8, 100_000)
            eventually(lambda: len(victim.log()) > 10)
            interrupted = eventually(lambda: victim.metrics()[IN_FLIGHT])
            victim.process.send_signal(stop)
            code = victim.wait()
            seen = figures(clients)
            yield (
                f"{stop.name} with {interrupted:.0f} calls open: exit status {code}, "
                f"{seen['failed']:.0f} failures in {seen['right']:.0f} calls",
                seen["failed"] == 0 and (code == 0 or stop == signal.SIGKILL),
            )


def resample_for(seconds: float, table: pd.DataFrame, steps: str, server: Server) -> bool:
    """Whether the job was still running when the time ran out."""
    try:
        isoclass.resample(
            table,
            label="label",
            steps=steps,
            server=server.address,
            timeout=seconds,
            progress=False,
        )
    except isoclass.DeadlineExceededError:
        return True
    return False


def small_calls(scale: float) -> Findings:
    noise = pd.DataFrame(np.random.default_rng(0).random((700_000, 96), np.float32))
    noise = noise.add_prefix("x").assign(label=np.arange(len(noise)) % 3 == 0)
    with Server() as server:
        seen = figures(start("steady", 20 * scale, server.address, 8, 1000))
        text = f"{seen['per_second']:.0f} calls a second from 8 clients (1,500)"
        yield text, seen["per_second"] >= 1500 and seen["failed"] == 0

        seconds = 60 * scale
        long_job = threading.Thread(target=resample_for, args=[seconds + 6, noise, "enn", server])
        long_job.start()
        time.sleep(3)
        seen = figures(start("steady", seconds, server.address, 8, 1000))
        beside = long_job.is_alive()
        long_job.join()
        yield (
            f"beside a long job: {seen['per_second']:.0f} a second, median "
            f"{seen['p50'] * 1000:.1f} ms, p99 {seen['p99'] * 1000:.1f} ms (50)",
            beside and seen["p99"] < 0.05 and seen["failed"] == 0,
        )


def cancellation(scale: float) -> Findings:
    """Times a deadline to the moment when the server has stopped and given the memory back."""
    table = inputs.generated(200_000, 32, [], seed=0)
    table["label"] |= np.arange(len(table)) % 30 == 0
    listing = subprocess.check_output([BIN / "isoclass", "methods", "--markdown"], text=True)
    names = [line.split("`")[1] for line in listing.splitlines() if line.startswith("## `")]
    delays: dict[str, float] = {}
    with Server() as server:
        for name in names:
            for seconds in (0.15, 0.3, 0.6, 1.3, 2.9)[: max(2, round(5 * scale))]:
                with contextlib.suppress(isoclass.InvalidArgumentError):
                    if not resample_for(seconds, table, name, server):
                        break
                    began = time.perf_counter()
                    eventually(lambda: server.reserved_bytes() == 0, 600, pause=0.003)
                    delays[name] = max(delays.get(name, 0), time.perf_counter() - began)
    slowest = sorted(delays, key=delays.__getitem__, reverse=True)[:6]
    text = ", ".join(f"{name} {delays[name] * 1000:.0f} ms" for name in slowest)
    yield f"the slowest of {len(delays)} methods: {text} (200)", delays[slowest[0]] < 0.2


def fuzz(scale: float) -> Findings:
    """Needs `./dev sanitize` to have built the fuzzers."""
    seed, folder = int(time.time()), BIN.parent / "address/bin"
    running = {name: start(name, 600 * scale, seed, folder=folder) for name in ("streams", "steps")}
    for name, process in running.items():
        seen = figures(process)
        yield (
            f"{name}, seed {seed}: {seen['inputs']:,.0f} inputs, {seen['accepted']:,.0f} accepted, "
            f"{seen['kinds_of_error']:.0f} kinds of error, no fault",
            seen["accepted"] > 0,
        )


PARTS: dict[str, Callable[[float], Findings]] = {
    part.__name__: part for part in (overload, failover, small_calls, cancellation, fuzz)
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev stress", description=__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="all but fuzz by default")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every duration")
    options = parser.parse_args()
    warnings.simplefilter("ignore", isoclass.IsoclassWarning)
    missed = False
    for name in options.parts or [name for name in PARTS if name != "fuzz"]:
        for text, met in PARTS[name](options.scale):
            print(f"{name}: {text}{'' if met else '  MISSED'}", flush=True)
            missed |= not met
    sys.exit(missed)


if __name__ == "__main__":
    main()
