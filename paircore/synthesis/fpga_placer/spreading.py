"""Global placement: gradient descent on the length of wires, on lateness and on crowding."""

import numpy as np

from paircore.synthesis.fpga_placer.design import Design
from paircore.synthesis.fpga_placer.device import HAS_LOGIC, HEIGHT, LUT, SLOTS, WIDTH, Floats
from paircore.synthesis.fpga_placer.forces import Crowding, Wires
from paircore.synthesis.fpga_placer.timing import Timing

_DENSITY = 0.66 * SLOTS  # look-up tables in a tile, which each have a charge of 1
_ROOM = _DENSITY * HAS_LOGIC.sum()
_FF_CHARGE = 0.25
_FILLER_CHARGE = 4  # fillers have no wires, and take up the room that the design leaves
_TRAFFIC = 38  # wires across a tile, past which the router struggles
_SWELLING, _MOST_SWELLING = 0.3, 2.5
_MOMENTUM, _STEP = 0.96, 0.5
_SLIGHT = 0.02  # an arc with less weight is not worth the time
_MARGIN = 2  # tiles without logic at the die's edge


def heap(design: Design, seed: int) -> tuple[Floats, Floats]:
    """The pieces, all near the middle, and the fillers, all over the die."""
    random = np.random.default_rng(seed)
    limits = _limits(design, max(1, int((_ROOM - _bare_charges(design).sum()) / _FILLER_CHARGE)))
    pieces, fillers = np.hsplit(limits, [len(design.pieces)])
    return random.normal(pieces / 2), random.uniform(_MARGIN, fillers)


def _bare_charges(design: Design) -> Floats:
    return np.array([1 if cell.kind == LUT else _FF_CHARGE for cell in design.cells], float)


def _limits(design: Design, fillers: int) -> Floats:
    limits = np.tile([[WIDTH - 4.0], [HEIGHT - 3.0]], len(design.pieces) + fillers)
    np.minimum.at(limits[0], design.piece_of, WIDTH - 4.0 - design.offsets)
    return limits


class Spreading:
    def __init__(self, design: Design, places: Floats, fillers: Floats) -> None:
        self.design, self.timing, self._wires = design, Timing(design), Wires(design.nets())
        self._bare, self._wiring = _bare_charges(design), self._wires.stiffness(len(design.cells))
        self._fillers = fillers.shape[1]
        self._swell(np.ones(len(design.cells)))
        self._places, self._limits = np.hstack([places, fillers]), _limits(design, self._fillers)
        self._speeds, self._anchors = np.zeros((2, *self._places.shape))
        self._holds, self._free = np.zeros(len(self._charges)), np.ones(len(self._charges))

    @property
    def fillers(self) -> Floats:
        return self._places[:, len(self.design.pieces) :]

    @property
    def places(self) -> Floats:
        return self._places[:, : len(self.design.pieces)]

    def tether(self, piece: int, x: int, y: int, hold: float) -> None:
        self._anchors[:, piece], self._holds[piece] = (x, y), hold

    def fix(self, piece: int, x: int, y: int) -> None:
        self._places[:, piece], self._speeds[:, piece], self._free[piece] = (x, y), 0, 0

    def retime(self) -> float:
        return self.timing.update(self.design.cells_at(self.places))

    def relieve(self) -> None:
        """Cells swell where too many wires cross, and take the room from the fillers."""
        points = self.design.cells_at(self.places)
        traffic = self._wires.traffic(points)[*points.round().astype(int)]
        self._swell((self._swelling * (traffic / _TRAFFIC) ** _SWELLING).clip(1, _MOST_SWELLING))

    def step(self, repulsion: float, softness: float) -> None:
        """Nesterov's, in which a piece moves less if the forces on it change quickly."""
        design, cells, pieces = self.design, len(self.design.cells), len(self.design.pieces)
        ahead = (self._places + _MOMENTUM * self._speeds).clip(_MARGIN, self._limits)
        points = design.cells_at(ahead)
        pushes = repulsion * self._crowding.gradient(np.hstack([points, ahead[:, pieces:]]))
        urges, urgency = self._lateness(points, softness)
        pulls = pushes[:, :cells] + self._wires.gradient(points, softness) + urges
        gradient = np.hstack([[np.bincount(design.piece_of, p) for p in pulls], pushes[:, cells:]])
        gradient += self._holds * (ahead - self._anchors)
        stiffness = self._holds + 2 * repulsion * _DENSITY * self._charges
        stiffness[:pieces] += np.bincount(design.piece_of, self._wiring + urgency) / softness
        moves = (_STEP * self._free * gradient / stiffness).clip(-1, 1)
        moved = (ahead - moves).clip(_MARGIN, self._limits)
        self._places, self._speeds = moved, moved - self._places

    def _lateness(self, points: Floats, softness: float) -> tuple[Floats, Floats]:
        """The gradient and the stiffness of the late arcs, which pull their two cells together."""
        timing, cells = self.timing, len(self.design.cells)
        late = np.flatnonzero(timing.weights > _SLIGHT)
        ends = np.append(timing.drivers[late], timing.readers[late])
        spans = points[:, ends] - points[:, np.roll(ends, len(late))]
        weights = np.tile(timing.weights[late], 2)
        tensions = weights * spans / np.hypot(spans, softness)
        gradient = np.array([np.bincount(ends, tension, cells) for tension in tensions], float)
        return gradient, 2 * np.asarray(np.bincount(ends, weights, cells), float)

    def _swell(self, swelling: Floats) -> None:
        self._swelling, charges = swelling, self._bare * swelling
        fillers = np.full(self._fillers, max(_SLIGHT, (_ROOM - charges.sum()) / self._fillers))
        self._crowding = Crowding(np.append(charges, fillers))
        self._charges = np.append(np.bincount(self.design.piece_of, charges), fillers)
