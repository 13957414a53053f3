"""Draws docs/gallery.png: what every method does to one small table.

It needs Matplotlib, which the environment of `./dev bench` has:

    .envs/peers/bin/python examples/gallery.py
"""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[1]
CLI = ROOT / "build/bin/isoclass"
COLOURS = {"common": "#3b6fb6", "rare": "#d1372e"}
COLUMNS = 6


def sample() -> pd.DataFrame:
    """A broad class, and a rare one in two parts with a few strays."""
    rng = np.random.default_rng(3)
    angles = rng.uniform(0.2, 2.2, 26)
    arc = 2.3 * np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 0.22, (26, 2))
    rare = np.vstack([arc, rng.normal([2.9, -1.9], 0.3, (11, 2)), rng.normal(0, 0.7, (3, 2))])
    points = np.vstack([rng.normal(0, [1.25, 1], (260, 2)), rare])
    table = pd.DataFrame(points, columns=["x", "y"])
    # smote_nc needs a category.
    return table.assign(kind="a", label=["common"] * 260 + ["rare"] * 40)


def draw(axes: Any, table: pd.DataFrame, result: pd.DataFrame, title: str) -> None:
    added = result["_synthetic"]
    removed = table.drop(index=result.loc[~added, "_parent"])
    axes.scatter(removed["x"], removed["y"], c="#b9b9b9", marker="x", s=9, linewidths=0.7)
    for rows, size, alpha in ((result[added], 26, 0.22), (result[~added], 6, 1)):
        colours = rows["label"].map(COLOURS)
        axes.scatter(rows["x"], rows["y"], c=colours, s=size, alpha=alpha, linewidths=0)
    counts = result["label"].value_counts()
    axes.set_title(f"{title}  {counts['common']}:{counts['rare']}", fontsize=10)
    axes.set(xlim=(-4, 4.4), ylim=(-3.4, 3.6), xticks=[], yticks=[])


def main() -> None:
    listing = subprocess.check_output([CLI, "methods"], text=True)
    methods = [line.split()[0] for line in listing.splitlines() if line.startswith("  ")]
    table = sample()
    rows = len(methods) // COLUMNS + 1
    figure, grid = plt.subplots(rows, COLUMNS, figsize=(15, 2.2 * rows), layout="constrained")
    draw(grid.flat[0], table, table.assign(_synthetic=False, _parent=table.index), "input")
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder) / "in.parquet", Path(folder) / "out.parquet"
        table.to_parquet(source)
        for axes, method in zip(grid.flat[1:], methods, strict=False):
            options = ["--label", "label", "--steps", method, "--lineage"]
            subprocess.run([CLI, "resample", source, "-o", output, *options], check=True)
            draw(axes, table, pd.read_parquet(output), method)
    for axes in grid.flat[len(methods) + 1 :]:
        axes.remove()
    figure.savefig(ROOT / "docs/gallery.png", dpi=80)


if __name__ == "__main__":
    main()
