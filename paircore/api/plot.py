"""Area against latency."""

from __future__ import annotations

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

from paircore.api.bench import BenchRow
from paircore.errors import InputError, ToolError
from paircore.formats.place import Place
from paircore.formats.text import source_name

_KINDS = (".svg", ".png", ".pdf")
_AREA_TIME_LINES = (50, 100, 200, 500, 1000)  # kGE x ms


def require_plottable(path: str | Path) -> None:
    if Path(path).suffix.lower() not in _KINDS:
        raise Place(source_name(path)).refusal(f"a plot's name must end in {' or '.join(_KINDS)}")


def plot(rows: Sequence[BenchRow], path: str | Path) -> None:
    """Each system's fastest pairing, among the rows that have an area."""
    require_plottable(path)
    try:
        from matplotlib import rc_context
        from matplotlib.figure import Figure
    except ImportError:
        raise ToolError("matplotlib is missing: install paircore with its `plot` extra") from None
    timed = [
        (row.microseconds / 1000, row.kge, row) for row in rows if row.microseconds and row.kge
    ]
    points = {row.system: (ms, kge, row) for ms, kge, row in sorted(timed, key=lambda t: -t[0])}
    if not points:
        raise InputError("nothing to plot: no area is recorded for these configurations")

    style = {"svg.hashsalt": "paircore", "text.parse_math": False, "font.size": 10}
    with rc_context(style):  # type: ignore[arg-type]
        figure = Figure(figsize=(7.5, 4.2), layout="constrained")
        axes = figure.subplots()
        left, right = min(p[0] for p in points.values()) / 2, max(p[0] for p in points.values()) * 4
        bottom, top = (
            min(p[1] for p in points.values()) / 1.6,
            max(p[1] for p in points.values()) * 1.6,
        )
        axes.set(xscale="log", yscale="log", xlim=(left, right), ylim=(bottom, top))
        axes.set(xlabel="One pairing (ms)", ylabel="Area (kGE)")
        for product in _AREA_TIME_LINES:
            axes.plot([left, right], [product / left, product / right], color="0.85", lw=0.8)
            if left < product / bottom < right:
                at = (product / bottom, bottom)
                axes.annotate(
                    f" {product}",
                    at,
                    xytext=(0, 3),
                    textcoords="offset points",
                    color="0.5",
                    size=8,
                )
        for source, marker, colour, label in (
            ("simulated", "o", "tab:blue", "paircore: simulated, SG13G2, pre-layout"),
            ("published", "s", "tab:gray", "published: another 130 nm library"),
        ):
            own = [point for point in points.values() if point[2].source == source]
            axes.scatter(
                [p[0] for p in own],
                [p[1] for p in own],
                marker=marker,
                color=colour,
                label=label,
                zorder=3,
            )
            for ms, kge, row in own:
                text = f"{row.system}\n{ms:.3g} ms, {kge:.0f} kGE"
                axes.annotate(text, (ms, kge), xytext=(7, 2), textcoords="offset points", size=9)
        axes.plot([], [], color="0.85", label="equal kGE x ms")
        axes.legend(loc="upper right", frameon=False)
        for axis, ticks in (
            (axes.xaxis, (0.01, 0.1, 1, 10)),
            (axes.yaxis, (50, 100, 200, 500, 1000, 2000)),
        ):
            low, high = axis.get_view_interval()
            shown = [tick for tick in ticks if low <= tick <= high]
            axis.set_ticks(shown, [f"{tick:g}" for tick in shown])
            axis.set_ticks([], minor=True)
        kind, picture = Path(path).suffix.lower()[1:], BytesIO()
        figure.savefig(picture, format=kind, metadata={"Date": None} if kind == "svg" else None)
    try:
        Path(path).write_bytes(picture.getvalue())
    except OSError as error:
        raise Place(source_name(path)).refusal(f"cannot be written: {error.strerror}") from None
