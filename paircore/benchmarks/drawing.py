"""What the commands' plots share: the formats, and the mark by which a later run knows one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from paircore.errors import ToolError
from paircore.formats.output import Kind, Output, starts_with, writing
from paircore.formats.place import Place
from paircore.formats.text import source_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARKED_IN = {".svg": "Creator", ".png": "Software", ".pdf": "Creator"}


def plot_kind(command: str) -> Kind:
    """Our mark, where Matplotlib puts it. An editor may keep the mark, but moves it or appends."""
    marked = (
        rb"<\?xml [^>]*>\s<!DOCTYPE svg .{,1000}<dc:title>%(mark)b</dc:title>"
        rb"|\x89PNG.{8}IHDR.{21}tEXtSoftware\0%(mark)b"
        rb"|%%PDF(?!.*%%%%EOF.*%%%%EOF).*/Creator \(%(mark)b\)\s/Producer \(Matplotlib"
    )
    pattern = marked % {b"mark": f"paircore {command}".encode()}
    return Kind(f"a plot from `{command}`", starts_with(pattern))


def require_plottable(path: str | Path) -> None:
    if Path(path).suffix.lower() not in _MARKED_IN:
        endings = " or ".join(_MARKED_IN)
        raise Place(source_name(path)).refusal(f"a plot's name must end in {endings}")
    if find_spec("matplotlib") is None:
        raise ToolError("matplotlib is missing: install paircore with its `plot` extra")


@contextmanager
def drawing(path: str | Path, command: str, height: float) -> Iterator[Figure]:
    require_plottable(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    suffix, picture = Path(path).suffix.lower(), BytesIO()
    metadata = {_MARKED_IN[suffix]: f"paircore {command}"}
    undated = {"Date": None} if suffix == ".svg" else {}
    style = {"svg.hashsalt": "paircore", "text.parse_math": False, "font.size": 10}
    with writing(Output(path, plot_kind(command))) as (draft,), rc_context(style):  # type: ignore[arg-type]
        figure = Figure(figsize=(7.5, height), layout="constrained")
        yield figure
        figure.savefig(picture, format=suffix[1:], metadata=metadata | undated)
        draft.write(picture.getvalue())
