"""Detailed placement: moves the cells of the longest paths, one at a time, to better free sites."""

import numpy as np

from paircore.synthesis.fpga_placer.design import Design, Piece, is_chain
from paircore.synthesis.fpga_placer.device import FF, HEIGHT, LUT, WIDTH, Floats
from paircore.synthesis.fpga_placer.legalising import Fabric
from paircore.synthesis.fpga_placer.timing import Timing, travel

_ROUNDS, _MOVES = 20, 1500  # in a round, of the pieces on the longest paths
_SOFTNESS = 0.4  # nanoseconds by which a path must be longer to cost e times as much
_REACH = 8  # tiles
_GAIN = 0.999  # a move must lower the cost to this share


def refine(design: Design, timing: Timing, fabric: Fabric) -> None:
    points = np.array([fabric.sites[cell][:2] for cell in design.cells], float).T
    logic = design.of_kind(LUT) + design.of_kind(FF)
    movable = np.array([n for n in logic if not is_chain(design.pieces[n])], int)
    # Each arc between pieces is listed at both of its ends, in the order of the pieces.
    arcs = np.flatnonzero(design.piece_of[timing.drivers] != design.piece_of[timing.readers])
    ends = timing.drivers[arcs], timing.readers[arcs]
    order = np.argsort(design.piece_of[np.hstack(ends)], kind="stable")
    near, far = design.piece_of[np.hstack(ends)[order]], np.hstack(ends[::-1])[order]
    arcs, pieces = np.tile(arcs, 2)[order], np.arange(len(design.pieces) + 1)
    first_arcs, first_cells = (np.searchsorted(of, pieces) for of in (near, design.piece_of))
    for _ in range(_ROUNDS):
        paths, latest = timing.paths(points)[arcs], np.zeros(len(design.pieces))
        others = paths - timing.distances(points)[arcs]
        np.maximum.at(latest, near, paths)
        for n in movable[np.argsort(-latest[movable], kind="stable")[:_MOVES]]:
            own, cells = slice(*first_arcs[n : n + 2]), slice(*first_cells[n : n + 2])
            at = _move(design.pieces[n], fabric, points[:, far[own]], others[own] - latest[n])
            points[:, cells] = np.reshape(at, (2, 1))


def _move(piece: Piece, fabric: Fabric, neighbours: Floats, others: Floats) -> tuple[int, int]:
    """`others` has the longest path through each neighbour, but for the wire to this piece."""
    x, y, _ = fabric.sites[piece[0][1]]
    xs, ys = (
        np.arange(max(0, at - _REACH), min(end, at + _REACH + 1))
        for at, end in ((x, WIDTH), (y, HEIGHT))
    )
    across, up = (
        np.exp(travel(along[:, None] - ends) / _SOFTNESS)
        for along, ends in zip((xs, ys), neighbours, strict=True)
    )
    costs = (across * np.exp(others / _SOFTNESS)) @ up.T
    better = costs < _GAIN * costs[x - xs[0], y - ys[0]]
    for _, cell in piece:
        better &= fabric.room[cell.kind][np.ix_(xs, ys)] > 0
    if not better.any():
        return x, y
    tiles = np.add(np.argwhere(better), (xs[0], ys[0]))[np.argsort(costs[better], kind="stable")]
    fabric.remove(piece)
    return fabric.add_first(piece, [*map(tuple, tiles.tolist()), (x, y)])
