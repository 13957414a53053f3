"""What the benchmarks share: their options, and the Markdown tables that they print."""

import argparse
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    pattern: str
    seed: int

    def wants(self, *words: str) -> bool:
        return bool(re.search(self.pattern, " ".join(words)))


def parse_options(description: str | None, case_name: str) -> Options:
    parser = argparse.ArgumentParser(prog="./dev bench", description=description)
    parser.add_argument("pattern", nargs="?", default="", help=f"run what matches '{case_name}'")
    parser.add_argument("--seed", type=int, default=0, help="of the generated tables")
    return Options(**vars(parser.parse_args()))


def print_row(cells: Sequence[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_titles(titles: Sequence[str]) -> None:
    print()
    print_row(titles)
    print_row(["---"] * len(titles))


def print_table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    if rows := list(rows):
        print_titles(titles)
    for row in rows:
        print_row([*row, *[""] * (len(titles) - len(row))])


def progress(cells: Sequence[str]) -> None:
    print(*filter(None, cells), sep="; ", file=sys.stderr, flush=True)


def seconds(time: float) -> str:
    return f"{time:.3g} s" if time >= 0.1 else f"{time * 1000:.3g} ms"


def ratio_cells(ratio: float, target: float, at_most: bool = False) -> list[str]:
    met = ratio <= target if at_most else ratio >= target
    aim = ("at most " if at_most else "") + f"{target:.3g}x" + ("" if met else " (missed)")
    return [f"**{ratio:,.0f}x**" if ratio >= 100 else f"**{ratio:.3g}x**", aim]
