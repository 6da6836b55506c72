"""A sweep as CSV, and as a picture."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING

from paircore.benchmarks.drawing import drawing, plot_kind
from paircore.benchmarks.grid import spelled
from paircore.benchmarks.sheet import write_sheet
from paircore.benchmarks.sweep import SweepResult, SweepRow
from paircore.formats.output import Kind, Output, starts_with

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PLOT = plot_kind("sweep")
SHEET = Kind(
    "a table from `sweep`",
    starts_with(rb'(\xef\xbb\xbf)?"?curve"?,"?digit_bits"?,[^\n]*,"?multiplier"?,"?cycles"?,'),
)


def write_csv(result: SweepResult, path: str | Path) -> None:
    lines = []
    for row in result.rows:
        figures = asdict(row)
        lines.append({"curve": result.curve, **figures.pop("settings"), **figures})
    cells = ([spelled(x) if isinstance(x, bool) else x for x in line.values()] for line in lines)
    write_sheet(Output(path, SHEET), [lines[0], *cells])


def plot(result: SweepResult, path: str | Path) -> None:
    """Area against time. Without synthesis there is no area, and so a bar for each row's cycles."""
    has_area = result.rows[0].kge is not None
    with drawing(path, "sweep", 4.8 if has_area else 1.4 + 0.22 * len(result.rows)) as figure:
        axes = figure.subplots()
        title = f"{result.curve}, from {result.profile}, by {', '.join(result.varied)}"
        figure.suptitle(fill(title, 72))  # Matplotlib's own wrapping reads "$" as mathematics
        axes.spines[["top", "right"]].set_visible(False)
        (_front if has_area else _bars)(axes, result)


def _name(row: SweepRow, result: SweepResult) -> str:
    return ", ".join(map(spelled, row.values_of(result.varied).values()))


def _front(axes: Axes, result: SweepResult) -> None:
    points = sorted(
        (r.microseconds or 0, r.kge or 0, r.pareto, _name(r, result)) for r in result.rows
    )
    front = [(time, area) for time, area, is_best, _ in points if is_best]
    axes.step(*zip(*front, strict=True), "o-", where="post", label="Pareto front", zorder=3)
    if others := [(time, area) for time, area, is_best, _ in points if not is_best]:
        axes.plot(*zip(*others, strict=True), "o", color="0.7", label="other settings")
    # Settings that change no gate share a point, and so a label.
    for point in dict.fromkeys(front):
        first, *rest = (name for time, area, _, name in points if (time, area) == point)
        text = first + f" and {len(rest)} more" * bool(rest)
        axes.annotate(text, point, xytext=(6, 5), textcoords="offset points", size=9)
    axes.set(xlabel="One pairing (microseconds, pre-layout)", ylabel="Area (kGE on SG13G2)")
    axes.margins(0.15)
    axes.legend(frameon=False)


def _bars(axes: Axes, result: SweepResult) -> None:
    rows = sorted(result.rows, key=lambda row: -row.cycles)
    bars = axes.barh([_name(row, result) for row in rows], [row.cycles for row in rows])
    axes.bar_label(bars, fmt="{:,.0f}", padding=3, size=8)
    axes.set(xlabel="Simulated cycles for one pairing (--synth adds area and clock)", xticks=[])
    axes.set_ylim(-0.7, len(rows) - 0.3)
    axes.margins(x=0.12)
