"""The gradients of what a placement should keep low: the length of its nets, and crowding."""

from itertools import product

import numpy as np

from paircore.synthesis.fpga_placer.device import HAS_LOGIC, HEIGHT, WIDTH, Floats

_REACH = 2  # tiles by which a route strays from its box


class Wires:
    """A net is as long as half the edge of its box, whose sides are soft maxima of its cells."""

    def __init__(self, nets: list[list[int]]) -> None:
        self._cells = np.array([cell for net in nets for cell in net], int)
        self._sizes = np.array([len(net) for net in nets], int)
        self._nets = np.repeat(np.arange(len(nets)), self._sizes)
        # A tree over many cells is longer than their box.
        self._detours = np.maximum(1, 0.4 * np.sqrt(self._sizes))
        self._weights = self._detours[self._nets]

    def stiffness(self, cells: int) -> Floats:
        shares = self._weights * 2 / self._sizes[self._nets]
        return np.asarray(np.bincount(self._cells, shares, cells), float)

    def gradient(self, points: Floats, softness: float) -> Floats:
        """`softness` is in tiles, and must be large enough for the powers not to overflow."""
        gradient = np.empty_like(points)
        for axis, along in enumerate(points):
            high = np.exp(along / softness)[self._cells]
            low = 1 / high
            high /= np.bincount(self._nets, high)[self._nets]
            low /= np.bincount(self._nets, low)[self._nets]
            gradient[axis] = np.bincount(self._cells, self._weights * (high - low), len(along))
        return gradient

    def traffic(self, points: Floats) -> Floats:
        """The wires that cross each tile along its busier axis, if nets fill their boxes evenly."""
        tiles, starts = points[:, self._cells].round(), np.cumsum(self._sizes) - self._sizes
        low, high = (side.reduceat(tiles, starts, axis=1) for side in (np.minimum, np.maximum))
        spans = high - low
        low, high = (low - _REACH).clip(0).astype(int), (high + _REACH + 1).astype(int)
        wires = self._detours * spans / (high - low).prod(axis=0)
        edges = np.zeros((2, WIDTH + _REACH, HEIGHT + _REACH))
        for (x, right), (y, top) in product(
            ((low[0], -1), (high[0], 1)), ((low[1], -1), (high[1], 1))
        ):
            np.add.at(edges, (slice(None), x, y), right * top * wires)  # type: ignore[arg-type]
        traffic: Floats = edges.cumsum(axis=1).cumsum(axis=2).max(axis=0)
        return traffic.clip(0)  # rounding can leave an empty tile below zero


class Crowding:
    """Cells repel each other like charges, and the logic tiles hold the opposite charge."""

    def __init__(self, charges: Floats) -> None:
        self._charges = charges
        self._room = HAS_LOGIC * charges.sum() / HAS_LOGIC.sum()
        across, up = np.fft.fftfreq(2 * WIDTH)[:, None], np.fft.rfftfreq(2 * HEIGHT)
        self._laplacian = 4 * (np.sin(np.pi * across) ** 2 + np.sin(np.pi * up) ** 2)
        self._laplacian[0, 0] = np.inf

    def gradient(self, points: Floats) -> Floats:
        corners = points.astype(int)
        (right, above), tiles = points - corners, corners[0] * HEIGHT + corners[1]
        shares = [
            (tiles + step + rise, part * height)
            for step, part in ((0, self._charges * (1 - right)), (HEIGHT, self._charges * right))
            for rise, height in ((0, 1 - above), (1, above))
        ]
        held = sum(np.bincount(tile, share, WIDTH * HEIGHT) for tile, share in shares)
        excess = np.reshape(held, (WIDTH, HEIGHT)) - self._room
        # With mirror images beside it, no field leaves the die.
        mirrored = np.pad(excess, ((0, WIDTH), (0, HEIGHT)), "symmetric")
        potential = np.fft.irfft2(np.fft.rfft2(mirrored) / self._laplacian)[:WIDTH, :HEIGHT]
        slopes = [slope.ravel() for slope in np.gradient(potential)]
        return np.array([sum(slope[tile] * share for tile, share in shares) for slope in slopes])
