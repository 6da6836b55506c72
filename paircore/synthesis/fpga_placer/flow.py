"""The order of work: spread the pieces, fix the blocks, the chains and all the rest, and refine."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from paircore.synthesis.fpga_placer.design import Design, is_chain
from paircore.synthesis.fpga_placer.device import BLOCK_SITES, FF, LUT, Site
from paircore.synthesis.fpga_placer.flip_flops import add_copies, detach_late
from paircore.synthesis.fpga_placer.legalising import Fabric, nearest_sites
from paircore.synthesis.fpga_placer.refining import refine
from paircore.synthesis.fpga_placer.spreading import Spreading, heap

_SEED = 2
_STEPS, _SETTLING_STEPS = 1000, 80
# Each of these goes from its first value to its last in equal ratios.
_REPULSION = 1e-4, 0.4
_SOFTNESS = 8.0, 0.6  # tiles
_HOLD = 0.1, 10.0  # of a block to its site
_SCHEDULE = np.array([np.geomspace(*ends, _STEPS) for ends in (_REPULSION, _SOFTNESS, _HOLD)]).T
# Before these steps, the heap is too tight to judge.
_TIMED_FROM, _COPIED_AT, _RELIEVED_FROM = 300, 500, 600
_OFTEN, _SELDOM = 5, 20  # steps
_CHAINS_IN_A_STEP = 8


def place(module: dict[str, Any]) -> None:
    """Rewrites the module that `nextpnr --pack-only` wrote, for `nextpnr --no-pack` to read."""
    design = Design(module)
    rough = Spreading(design, *heap(design, _SEED))
    _spread(rough, range(_COPIED_AT))
    points = design.cells_at(rough.places)
    detach_late(design, rough.timing, points)
    places = {cell.name: point for cell, point in zip(design.cells, points.T, strict=True)}
    places |= add_copies(module, design, points)
    design = Design(module)
    firsts = np.transpose([places[piece[0][1].name] for piece in design.pieces])
    fine = Spreading(design, firsts, rough.fillers)
    _spread(fine, range(_COPIED_AT, _STEPS))
    fabric = _legalise(fine)
    refine(design, fine.timing, fabric)
    for cell, site in fabric.sites.items():
        cell.packed["attributes"]["BEL"] = str(site)


def _spread(spreading: Spreading, steps: range) -> None:
    """The pieces repel each other ever more strongly."""
    for step in steps:
        repulsion, softness, hold = _SCHEDULE[step]
        if step % _SELDOM == 0:
            for block, site in _block_sites(spreading):
                spreading.tether(block, site.x, site.y, hold)
            if step > _RELIEVED_FROM:
                spreading.relieve()
        if step % _OFTEN == 0 and step > _TIMED_FROM:
            spreading.retime()
        spreading.step(repulsion, softness)


def _legalise(spreading: Spreading) -> Fabric:
    design, fabric = spreading.design, Fabric()
    for block, site in list(_block_sites(spreading)):
        spreading.fix(block, site.x, site.y)
        fabric.sites[design.pieces[block][0][1]] = site

    logic = design.of_kind(LUT) + design.of_kind(FF)
    chains = [n for n in logic if is_chain(design.pieces[n])]
    chains.sort(key=lambda n: -len(design.pieces[n]))
    for step in range(len(chains) // _CHAINS_IN_A_STEP + _SETTLING_STEPS):
        for n in chains[step * _CHAINS_IN_A_STEP :][:_CHAINS_IN_A_STEP]:
            spreading.fix(n, *fabric.add_chain(design.pieces[n], *spreading.places[:, n]))
        if step % _OFTEN == 0:
            spreading.retime()
        spreading.step(_REPULSION[-1], _SOFTNESS[-1])

    timing = spreading.timing
    ends = design.piece_of[np.append(timing.drivers, timing.readers)]
    urgency = np.bincount(ends, np.tile(timing.weights, 2), len(design.pieces))

    def turn(n: int) -> tuple[bool, bool, int, float]:
        """The late first, and then those that few tiles will take."""
        piece = design.pieces[n]
        return urgency[n] < 1, "LSR" not in piece[-1][1].inputs, -len(piece), -urgency[n]

    for n in sorted(set(logic) - set(chains), key=turn):
        spreading.fix(n, *fabric.add(design.pieces[n], *spreading.places[:, n]))
    return fabric


def _block_sites(spreading: Spreading) -> Iterator[tuple[int, Site]]:
    for kind, sites in BLOCK_SITES.items():
        blocks = spreading.design.of_kind(kind)
        yield from zip(blocks, nearest_sites(spreading.places[:, blocks], sites), strict=True)
