"""Where the LFE5U-85F has logic, DSP blocks and block RAM. nextpnr checks each site that we use."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]  # of points, the first axis is x and y, in tiles
Ints = NDArray[np.int64]


class Site(NamedTuple):
    x: int
    y: int
    name: str

    def __str__(self) -> str:
        return f"X{self.x}/Y{self.y}/{self.name}"


LUT, FF, DSP, RAM = "TRELLIS_COMB", "TRELLIS_FF", "MULT18X18D", "DP16KD"
WIDTH, HEIGHT = 128, 96
SLOTS = 8  # in a tile. Each has a look-up table and a flip-flop, and two make a slice

_DSP_ROWS, _RAM_ROWS = (10, 34, 58), (22, 46, 70, 82)
_BAYS = (*range(4, 59, 9), *range(69, 115, 9))  # where each four blocks of a row begin

BLOCK_SITES = {
    DSP: [Site(x + n, y, f"MULT18_{n}") for y in _DSP_ROWS for x in _BAYS for n in (0, 1, 4, 5)],
    RAM: [Site(x + 2 * n, y, f"EBR{n}") for y in _RAM_ROWS for x in _BAYS for n in range(4)],
}

HAS_LOGIC = np.zeros((WIDTH, HEIGHT), bool)
HAS_LOGIC[2:125, 2:94] = True
HAS_LOGIC[:, [*_DSP_ROWS, *_RAM_ROWS]] = False


def logic_site(kind: str, x: int, y: int, slot: int) -> Site:
    return Site(x, y, f"SLICE{'ABCD'[slot // 2]}.{'K' if kind == LUT else 'FF'}{slot % 2}")
