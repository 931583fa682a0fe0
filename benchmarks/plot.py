"""Draws speed against size from Google Benchmark's JSON. Usage: plot.py TIMINGS DIRECTORY"""

import json
import statistics
import sys
from collections import defaultdict
from pathlib import Path

import matplotlib

matplotlib.use("svg")
from matplotlib import pyplot

# For each contender, the nanoseconds of each turn at each size.
Curves = dict[str, dict[int, list[float]]]

STYLES: dict[str, dict[str, str | float]] = {
    "par": {"color": "#c0272d", "linewidth": 2.6, "marker": "o", "zorder": 3},
    "seq": {"color": "#e8913a", "linewidth": 1.8},
    "std::partial_sum": {"color": "black", "linewidth": 1.8},
    "streaming copy": {"color": "grey", "linestyle": "none", "marker": "_", "markersize": 14},
}


def read_panels(timings: Path, group: str) -> dict[str, Curves]:
    panels: dict[str, Curves] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for run in json.loads(timings.read_text())["benchmarks"]:
        own_group, work, size, contender = run["name"].split("/")[:4]
        if own_group == group and contender != "memcpy":
            panels[work][contender][int(size)].append(run["real_time"])
    return panels


def draw(panels: dict[str, Curves], picture: Path) -> None:
    figure, axes = pyplot.subplots(
        1, len(panels), figsize=(11, 3.9), sharey=True, squeeze=False, layout="constrained"
    )
    for panel, (work, curves) in zip(axes[0], panels.items()):
        for contender, turns in curves.items():
            speeds = [size / statistics.median(times) for size, times in turns.items()]
            label = f"parscan::{contender}" if contender in ("par", "seq") else contender
            panel.plot(list(turns), speeds, label=label, **STYLES.get(contender, {"linewidth": 0.9}))
        panel.set(title=f"sum scan of {work}", xlabel="elements", xscale="log")
        panel.grid(alpha=0.25)
    axes[0][0].set(ylabel="elements per nanosecond", ylim=0)
    axes[0][-1].legend(fontsize=8)
    figure.savefig(picture, metadata={"Date": None})
    print(f"The plot is in {picture}.")


def main(timings: Path, directory: Path) -> None:
    matplotlib.rcParams["svg.fonttype"] = "none"
    for group in ("main grid", "sizes"):
        if panels := read_panels(timings, group):
            draw(panels, directory / f"{group.replace(' ', '_')}.svg")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
