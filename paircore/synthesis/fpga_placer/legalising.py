"""Gives each piece a site near its place, within the rules of the device."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import product

import numpy as np

from paircore.errors import InputError
from paircore.synthesis.fpga_placer.design import Cell, Piece
from paircore.synthesis.fpga_placer.device import (
    FF,
    HAS_LOGIC,
    HEIGHT,
    LUT,
    SLOTS,
    WIDTH,
    Floats,
    Site,
    logic_site,
)

_OUTWARDS = sorted(
    product(range(-WIDTH, WIDTH), range(-HEIGHT, HEIGHT)), key=lambda to: to[0] ** 2 + to[1] ** 2
)
_FULL = "the design does not fit the FPGA: no tile is left for some of its logic"


def nearest_sites(places: Floats, sites: list[Site]) -> list[Site]:
    """One each, with the least sum of squared distances, by the Hungarian method."""
    costs = ((places.T[:, None] - np.array([site[:2] for site in sites])) ** 2).sum(axis=2)
    holders, prices = np.full(len(sites), -1), np.zeros(len(sites))
    for block, own in enumerate(costs):
        detours, before = own + prices, np.full(len(sites), -1)
        seen = np.zeros(len(sites), bool)
        while holders[site := np.where(seen, np.inf, detours).argmin()] >= 0:
            seen[site] = True
            onward = costs[holders[site]] + prices
            onward += detours[site] - onward[site]
            shorter = ~seen & (onward < detours)
            detours[shorter], before[shorter] = onward[shorter], site
        prices[seen] += detours[site] - detours[seen]
        while before[site] >= 0:
            holders[site], site = holders[before[site]], before[site]
        holders[site] = block
    return [sites[n] for n in np.argsort(holders)[len(sites) - len(costs) :]]


class Fabric:
    """The logic tiles. Chains must come first, as each begins a tile that is still empty."""

    def __init__(self) -> None:
        self.sites: dict[Cell, Site] = {}
        self.room = dict.fromkeys((LUT, FF), SLOTS * HAS_LOGIC)
        self._unchained = HAS_LOGIC.copy()
        self._tiles = {(x, y): _Tile() for x, y in np.argwhere(HAS_LOGIC).tolist()}

    def add_chain(self, chain: Piece, x: float, y: float) -> tuple[int, int]:
        length = max(slot for slot, _ in chain) // SLOTS + 1
        clear = np.lib.stride_tricks.sliding_window_view(self._unchained, length, 0).all(axis=2)
        starts = np.argwhere(clear)
        if not len(starts):
            raise InputError(_FULL)
        left, row = starts[((starts - (x, y)) ** 2).sum(axis=1).argmin()].tolist()
        self._unchained[left : left + length, row] = False
        for slot, cell in chain:
            self._take(cell, left + slot // SLOTS, row, slot % SLOTS)
        return left, row

    def add(self, piece: Piece, x: float, y: float) -> tuple[int, int]:
        return self.add_first(piece, self._around(round(x), round(y)))

    def add_first(self, piece: Piece, tiles: Iterable[tuple[int, int]]) -> tuple[int, int]:
        """Puts a piece that is no chain in the first of these tiles that will take it."""
        for at in tiles:
            if slots := self._tiles[at].open_to(piece):
                for _, cell in piece:
                    self._take(cell, *at, slots[0])
                return at
        raise InputError(_FULL)

    def remove(self, piece: Piece) -> None:
        for _, cell in piece:
            x, y, _ = self.sites.pop(cell)
            self._tiles[x, y].release(cell)
            self.room[cell.kind][x, y] += 1

    def _around(self, x: int, y: int) -> Iterator[tuple[int, int]]:
        return (at for across, up in _OUTWARDS if (at := (x + across, y + up)) in self._tiles)

    def _take(self, cell: Cell, x: int, y: int, slot: int) -> None:
        self._tiles[x, y].take(cell, slot)
        self.room[cell.kind][x, y] -= 1
        self.sites[cell] = logic_site(cell.kind, x, y, slot)


class _Tile:
    """Its flip-flops share a clock and a reset, and those of a slice share an enable."""

    def __init__(self) -> None:
        self._taken: dict[tuple[str, int], Cell] = {}
        self._reset: Hashable = None
        self._enables: list[Hashable] = [None] * (SLOTS // 2)

    def open_to(self, piece: Piece) -> list[int]:
        """Slots for a piece that is no chain. The best is first."""
        slots = list(range(SLOTS))
        for _, cell in piece:
            slots = [slot for slot in slots if (cell.kind, slot) not in self._taken]
            if cell.kind == FF and slots:
                if self._reset not in (None, _reset(cell)):
                    return []
                wanted = _enable(cell), None
                slots = [n for enable in wanted for n in slots if self._enables[n // 2] == enable]
        return slots

    def take(self, cell: Cell, slot: int) -> None:
        self._taken[cell.kind, slot] = cell
        if cell.kind == FF:
            self._reset, self._enables[slot // 2] = _reset(cell), _enable(cell)

    def release(self, leaving: Cell) -> None:
        staying = [(cell, slot) for (_, slot), cell in self._taken.items() if cell is not leaving]
        self._taken, self._reset, self._enables = {}, None, [None] * (SLOTS // 2)
        for cell, slot in staying:
            self.take(cell, slot)


def _reset(ff: Cell) -> Hashable:
    modes = ff.parameters.get("CLKMUX"), ff.parameters.get("LSRMUX")
    return ff.inputs.get("CLK"), ff.inputs.get("LSR"), ff.parameters.get("SRMODE") == "ASYNC", modes


def _enable(ff: Cell) -> Hashable:
    return ff.inputs.get("CE"), ff.parameters.get("CEMUX"), ff.parameters.get("GSR")
