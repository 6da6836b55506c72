"""Pictures of the benchmark: area against latency, and times side by side."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from paircore.benchmarks.drawing import drawing, plot_kind
from paircore.benchmarks.recorded import STALE, STALE_MARK
from paircore.benchmarks.rows import BenchRow
from paircore.errors import InputError
from paircore.microcode.programs.pairings import PAIRINGS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_AREA_TIME_LINES = (50, 100, 200, 500, 1000)  # kGE x ms
_SINGLE_PAIRINGS = ("pairing", *PAIRINGS)
_MOST_GROUPS = 8  # past this, the bars are for `pairing` alone
_COLOURS = {
    "our core: simulated, pre-layout": "tab:blue",
    "our CPU build: measured": "tab:green",
    "peer: measured": "tab:orange",
    "published": "tab:gray",
}
PLOT = plot_kind("bench")


@contextmanager
def _drawing(path: str | Path, height: float, rows: Sequence[BenchRow]) -> Iterator[Figure]:
    with drawing(path, "bench", height) as figure:
        if any(row.stale for row in rows):
            figure.suptitle(f"{STALE_MARK} Area and clock are {STALE}", size=8)
        yield figure


def plot(rows: Sequence[BenchRow], path: str | Path) -> None:
    """Each design's area against its fastest pairing, with our cores on the first curve alone.

    If no pairing has an area, this is `plot_times`.
    """
    timed = [
        (row.microseconds / 1000, row.kge, row)
        for row in rows
        if row.microseconds and row.kge and row.operation in _SINGLE_PAIRINGS
    ]
    if not timed:
        plot_times(rows, path)
        return
    curve = timed[0][2].curve
    points = {
        row.system: (ms, kge, row)
        for ms, kge, row in sorted(timed, key=lambda point: -point[0])
        if row.curve == curve or row.source == "published"
    }.values()
    with _drawing(path, 4.2, rows) as figure:
        axes = figure.subplots()
        _area_axes(axes, [point[0] for point in points], [point[1] for point in points])
        for source, marker, colour, label in (
            ("simulated", "o", "tab:blue", f"paircore on {curve}: SG13G2, pre-layout"),
            ("published", "s", "tab:gray", "published: another 130 nm library"),
        ):
            own = [point for point in points if point[2].source == source]
            x, y = [point[0] for point in own], [point[1] for point in own]
            axes.scatter(x, y, marker=marker, color=colour, label=label, zorder=3)
            for ms, kge, row in own:
                text = f"{_name(row)}\n{ms:.3g} ms, {kge:.0f} kGE"
                axes.annotate(text, (ms, kge), xytext=(7, 2), textcoords="offset points", size=9)
        axes.plot([], [], color="0.85", label="equal kGE x ms")
        axes.legend(loc="upper right", frameon=False)


def _area_axes(axes: Axes, times: Sequence[float], areas: Sequence[float]) -> None:
    left, right, bottom, top = min(times) / 2, max(times) * 4, min(areas) / 1.6, max(areas) * 1.6
    axes.set(xscale="log", yscale="log", xlim=(left, right), ylim=(bottom, top))
    axes.set(xlabel="One pairing (ms)", ylabel="Area (kGE)")
    for product in _AREA_TIME_LINES:
        axes.plot([left, right], [product / left, product / right], color="0.85", lw=0.8)
        if left < product / bottom < right:
            at = (product / bottom, bottom)
            axes.annotate(
                f" {product}", at, xytext=(0, 3), textcoords="offset points", color="0.5", size=8
            )
    for axis, ticks in (
        (axes.xaxis, (0.01, 0.1, 1, 10)),
        (axes.yaxis, (50, 100, 200, 500, 1000, 2000)),
    ):
        low, high = axis.get_view_interval()
        shown = [tick for tick in ticks if low <= tick <= high]
        axis.set_ticks(shown, [f"{tick:g}" for tick in shown])
        axis.set_ticks([], minor=True)


def plot_times(rows: Sequence[BenchRow], path: str | Path) -> None:
    """A bar for each row that has a time, grouped by curve and operation."""
    groups: dict[tuple[str, str], list[tuple[float, BenchRow]]] = {}
    for row in rows:
        if row.microseconds:
            groups.setdefault((row.curve, row.operation), []).append((row.microseconds, row))
    if len(groups) > _MOST_GROUPS:
        groups = {key: bars for key, bars in groups.items() if key[1] == "pairing"} or groups
    if not groups:
        raise InputError("nothing to plot: none of these rows has a time")
    times = [time for bars in groups.values() for time, _ in bars]
    heights = [len(bars) + 0.4 for bars in groups.values()]
    with _drawing(path, 1.1 + 0.22 * sum(heights) + 0.35 * len(groups), rows) as figure:
        from matplotlib.patches import Patch

        panels = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)
        for (axes,), ((curve, operation), bars) in zip(panels, groups.items(), strict=True):
            axes.set(xscale="log", xlim=(min(times) / 3, max(times) * 3))
            axes.set_title(f"{operation} on {curve}", loc="left", size=10, weight="bold")
            _bars(axes, sorted(bars, key=lambda bar: -bar[0]))
        axes.set_xlabel("Microseconds")
        axes.xaxis.set_major_formatter(lambda tick, _: _rounded(tick))
        axes.xaxis.set_minor_formatter("")
        kinds = {_kind(row) for bars in groups.values() for _, row in bars}
        keys = [Patch(color=colour, label=k) for k, colour in _COLOURS.items() if k in kinds]
        figure.legend(handles=keys, loc="outside lower center", ncols=4, frameon=False, fontsize=8)


def _bars(axes: Axes, bars: Sequence[tuple[float, BenchRow]]) -> None:
    places, colours = range(len(bars)), [_COLOURS[_kind(row)] for _, row in bars]
    drawn = axes.barh(places, [time for time, _ in bars], color=colours)
    axes.bar_label(drawn, [_rounded(time) for time, _ in bars], padding=3, size=8)
    axes.set_yticks(places, [_name(row) for _, row in bars], size=9)
    axes.set_ylim(-0.7, len(bars) - 0.3)
    axes.spines[["top", "right"]].set_visible(False)


def _name(row: BenchRow) -> str:
    return row.system + STALE_MARK * bool(row.stale)


def _kind(row: BenchRow) -> str:
    core, cpu, peer, published = _COLOURS
    by_source = {"simulated": core, "published": published}
    return by_source.get(row.source, cpu if row.kernel else peer)


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
