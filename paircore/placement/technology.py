"""What placement needs beyond Liberty: the cells' outlines, and IHP's figures for wires."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from paircore.errors import ToolError
from paircore.synthesis import pdk
from paircore.synthesis.liberty import Cell

Point = tuple[float, float]
"""In micrometres, like every length in this package."""

SITE, ROW = 0.48, 3.78
SITE_NAME = "CoreSite"
LAYERS, TRACK = 5, 0.42  # the thin metals. Odd ones run across at this pitch, and even ones at SITE

# From IHP's own flow, libs.tech/librelane in the PDK. Wires are the mean of Metal2 to Metal4.
PF_PER_UM, OHM_PER_UM = 1.728e-4, 1.57
UNCERTAINTY_NS, DERATE = 0.25, 0.05
OUTPUT_PF = 0.006
FAN_OUT = 10  # of a tie cell and of a clock buffer

_MACRO = re.compile(r"^MACRO (\S+)(.*?)^END \1\s", re.S | re.M)
_SIZE = re.compile(r"SIZE\s+(\S+) BY (\S+)")
_PIN = re.compile(r"^\s*PIN (\S+).*?RECT\s+(\S+)\s+(\S+)\s+(\S+)\s+(\S+)", re.S | re.M)


@dataclass(frozen=True)
class Outline:
    width: float
    height: float
    pins: dict[str, Point]  # the middle of each, from the lower left corner


@dataclass(frozen=True)
class Outlines:
    files: tuple[Path, ...]
    by_name: Mapping[str, Outline]

    def __getitem__(self, cell: Cell) -> Outline:
        if cell.name not in self.by_name:
            raise ToolError(f"the PDK has no LEF outline of {cell.name}")
        return self.by_name[cell.name]


def read_outlines(files: Sequence[Path]) -> Outlines:
    outlines = {}
    for path in files:
        for name, body in _MACRO.findall(path.read_text(encoding="utf-8")):
            pins = {
                pin: ((float(left) + float(right)) / 2, (float(bottom) + float(top)) / 2)
                for pin, left, bottom, right, top in _PIN.findall(body)
            }
            for width, height in _SIZE.findall(body):
                outlines[name] = Outline(float(width), float(height), pins)
    return Outlines(tuple(files), outlines)


def sg13g2_outlines() -> Outlines:
    cells, macros = pdk.files(Path(__file__).with_name("sg13g2.sha256"))
    return read_outlines([*cells, *macros])
