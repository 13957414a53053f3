"""Times the Python classes beside their peers in process, and beside the C++ client remotely."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from tests.bench import checks, inputs
from tests.bench.peer import time_class
from tests.bench.run import time_client, write_table
from tests.bench.table import parse_options, print_row, print_titles, ratio_cells, seconds
from tests.support.servers import Server

LAYOUTS = ("array", "frame")
LARGE = "generated 1,000,000 x 32"
MEDIUM = "generated 100,000 x 32"
# The greatest ratio of a remote call's time to the C++ client's that the project aims for.
REMOTE_TARGET = 2


@dataclass(frozen=True)
class Case:
    # A class of the isoclass package, such as "over_sampling.SMOTE".
    sampler: str
    table: str
    # The least ratio to the faster peer that the project aims for; or some steps, to aim for the
    # ratio that the C++ client reaches with them.
    target: float | str
    # What must equal the peer's: the rows that stay, the size of each class, or nothing.
    same: Literal["kept", "counts"] | None = "counts"


CASES = [
    Case("over_sampling.SMOTE", LARGE, 3),
    Case("over_sampling.SMOTE", "mammography", 2),
    Case("over_sampling.RandomOverSampler", LARGE, 2),
    Case("under_sampling.RandomUnderSampler", LARGE, 2),
    Case("under_sampling.TomekLinks", MEDIUM, "tomek_links", "kept"),
    Case("under_sampling.TomekLinks", "covertype", "tomek_links", "kept"),
    Case("under_sampling.EditedNearestNeighbours", MEDIUM, "enn", "kept"),
    Case("under_sampling.EditedNearestNeighbours", "covertype", "enn", "kept"),
]


def time_cpp(steps: str, table: Path) -> float:
    with Server() as server:
        return time_client(server, steps, table)[0]


def in_process(case: Case, table: Path) -> Iterator[list[str]]:
    peer = f"imblearn.{case.sampler}"
    for layout in LAYOUTS:
        plain = time_class(peer, {}, layout, table)
        patched = time_class(peer, {}, layout, table, "intelex")
        ours = time_class(f"isoclass.{case.sampler}", {}, layout, table)
        if case.same:
            same = np.array_equal(ours[case.same], plain[case.same])
            checks.require(same, f"{case.sampler} and its peer differ in {case.same}")
        best = min(plain["seconds"], patched["seconds"])
        ratio, target = best / ours["seconds"], case.target
        if isinstance(target, str):
            target = best / time_cpp(target, table)
        yield [
            f"`{case.sampler.split('.')[-1]}`",
            f"{case.table}, {layout}",
            *(seconds(timed["seconds"]) for timed in (plain, patched, ours)),
            *ratio_cells(ratio, target),
            {"kept": "same rows", "counts": "counts", None: ""}[case.same],
        ]


def remote(table: Path) -> Iterator[list[str]]:
    with Server() as server:
        cpp, wanted = time_client(server, "smote", table)
        for layout in LAYOUTS:
            arguments = {"server": server.address}
            ours = time_class("isoclass.over_sampling.SMOTE", arguments, layout, table)
            checks.check_counts(wanted, ours["counts"])
            ratio = ratio_cells(ours["seconds"] / cpp, REMOTE_TARGET, at_most=True)
            times = [seconds(cpp), seconds(ours["seconds"])]
            yield ["`SMOTE`", f"{LARGE}, {layout}", *times, *ratio]


def main() -> None:
    options = parse_options(__doc__, "python CLASS TABLE")

    def is_wanted(work: str, table: str) -> bool:
        return options.wants("python", work.split(".")[-1], table)

    cases = [case for case in CASES if is_wanted(case.sampler, case.table)]
    if cases:
        titles = "In process,Table,Peer,with intelex,isoclass,Ratio,Target,Checked"
        print_titles(titles.split(","))
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            try:
                table = write_table(inputs.load(case.table, options.seed), Path(folder))
            except inputs.MissingDataError as error:
                print_row([case.sampler, case.table, f"skipped: {error}"])
                continue
            for row in in_process(case, table):
                print_row(row)
        if is_wanted("remote", LARGE):
            print_titles(["Remote", "Table", "C++ client", "Python", "Ratio", "Target"])
            for row in remote(write_table(inputs.load(LARGE, options.seed), Path(folder))):
                print_row(row)


if __name__ == "__main__":
    main()
