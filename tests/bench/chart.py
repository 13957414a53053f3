"""Draws docs/benchmarks.svg from the tables under two headings of docs/benchmarks.md.

.envs/peers/bin/python -m tests.bench.chart
"""

import re

import matplotlib.pyplot as plt

from tests.support.servers import ROOT

HEADINGS = ("Headline cases", "The search by itself")


def ratios_under(heading: str, page: str) -> dict[str, float]:
    section = page.split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (.+?) \| (.+?) \|.*?\*\*([\d.,]+)x\*\*", section, re.MULTILINE)
    return {
        f"{work.strip('`').split(' of ')[0]}, {table.removeprefix('generated ')}": float(
            ratio.replace(",", "")
        )
        for work, table, ratio in rows
    }


def main() -> None:
    page = (ROOT / "docs/benchmarks.md").read_text()
    ratios = [pair for heading in HEADINGS for pair in ratios_under(heading, page).items()]
    names, values = zip(*sorted(ratios, key=lambda pair: pair[1]), strict=True)

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "isoclass"})
    figure, axes = plt.subplots(figsize=(8, 1 + 0.28 * len(names)), layout="constrained")
    bars = axes.barh(names, [value - 1 for value in values], left=1, color="#2f6f9f")
    axes.bar_label(bars, [f"{value:.3g}x" for value in values], padding=3)
    axes.set_xscale("log")
    axes.set_xticks([1, 10, 100], ["1x", "10x", "100x"])
    axes.set_xlim(1, 2 * max(values))
    axes.set_xlabel("Times as fast as the fastest peer, in process on 2 cores")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs/benchmarks.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
