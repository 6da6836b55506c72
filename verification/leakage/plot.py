"""Draws each experiment's |t| over the job."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from paircore.benchmarks.drawing import drawing
from verification.leakage.result import HIGHEST, Result

_STRETCHES = 400  # each is drawn at its largest |t|, so that no peak is lost


def plot(results: Mapping[str, Result], path: Path) -> None:
    with drawing(path, "leakage", 0.4 + 1.5 * len(results)) as figure:
        panels = figure.subplots(len(results), squeeze=False)[:, 0]
        for axes, (name, result) in zip(panels, results.items(), strict=True):
            cycles = len(result.scores)
            edges = np.union1d(np.linspace(0, cycles, _STRETCHES + 1, dtype=int), result.judged)
            peaks = np.maximum.reduceat(result.scores.max(axis=1), edges[:-1])
            axes.stairs(peaks.clip(1, HIGHEST), edges, baseline=1, fill=True, color="tab:blue")
            axes.axhline(result.threshold, color="tab:red", linewidth=1, label="threshold")
            if result.judged < cycles:
                public = "the public signature: not judged"
                axes.axvspan(result.judged, cycles, color="0.85", zorder=0, label=public)
            axes.set(xlim=(0, cycles), yscale="log", ylim=(1, HIGHEST), ylabel="|t|")
            axes.set_yticks([1, 10, 100, 1000], ["1", "10", "100", "1000"])
            axes.minorticks_off()
            axes.set_title(f"{name}, {result.traces:,} traces", loc="left", fontsize=10)
        panels[-1].set_xlabel("cycle (simulated switching activity, with no noise)")
        legends = (axes.get_legend_handles_labels() for axes in panels)
        figure.legend(
            *max(legends, key=lambda both: len(both[0])), loc="outside upper right", ncols=2
        )
