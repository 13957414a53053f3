"""Times each client beside the C++ one, from memory to memory on loopback."""

import itertools
import shutil
import tempfile
from pathlib import Path

import numpy as np

from tests.bench import checks, inputs
from tests.bench.table import parse_options, print_row, print_titles, ratio_cells
from tests.conformance.exchange import Request, differing_columns, drive
from tests.conformance.packages import INSTALLERS
from tests.support.servers import Server

TABLE = "generated 1,000,000 x 32"
# The clients take turns, so that a busy spell on the machine does not fall on one alone.
ROUNDS = 3
REPEATS = 5
# The greatest ratio to the C++ client's time that the project aims for.
TARGET = 2


def measure(request: Request, server: Server, folder: Path) -> dict[str, list[float]]:
    """Each language's seconds, after checking that its result is the C++ client's."""
    request.write(folder)
    drivers = {}
    for language, install in INSTALLERS.items():
        (folder / language).mkdir()
        drivers[language] = install(folder / language, server.address).driver
    times: dict[str, list[float]] = {language: [] for language in drivers}
    reference, output = None, folder / "result"
    for turn, (language, driver) in itertools.product(range(ROUNDS), drivers.items()):
        times[language] += drive(driver, server.address, folder, output, REPEATS)
        if turn == 0:
            result = request.read_result(output)
            reference = reference or result
            checks.require(not differing_columns(reference, result), f"{language}'s result differs")
        shutil.rmtree(output)
    return times


def main() -> None:
    options = parse_options(__doc__, "clients")
    if not options.wants("clients"):
        return

    frame = inputs.load(TABLE, options.seed)
    table = {name: np.ma.MaskedArray(frame[name].to_numpy()) for name in frame}
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        times = measure(Request(table, "smote", {"unscaled": True}), server, Path(folder))

    titles = [
        "Client",
        "Work",
        "First call",
        f"Best of {ROUNDS * REPEATS}",
        "Ratio to C++",
        "Target",
    ]
    print_titles(titles)
    for language, seconds in times.items():
        ratio = min(seconds) / min(times["cpp"])
        timings = [f"{seconds[0]:.3g} s", f"{min(seconds):.3g} s"]
        print_row(
            [language, f"`smote`, {TABLE}", *timings, *ratio_cells(ratio, TARGET, at_most=True)]
        )


if __name__ == "__main__":
    main()
