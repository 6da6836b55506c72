"""Changes to flip-flops that let them lie near the logic which reads them."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from itertools import count
from typing import Any

import numpy as np

from paircore.synthesis.fpga_placer.design import Design
from paircore.synthesis.fpga_placer.device import FF, LUT, Floats, Ints
from paircore.synthesis.fpga_placer.timing import Timing

_MOST_READERS = 128
_LATE = 0.8  # of the longest path
_EARLIER = 2.0  # nanoseconds


def add_copies(module: dict[str, Any], design: Design, points: Floats) -> dict[str, Floats]:
    """Copies each that steers much logic, and gives the copies' places. It outdates `design`."""
    readers = defaultdict(list)
    for n, cell in enumerate(design.cells):
        for net in set(cell.inputs.values()) if cell.kind == LUT else ():
            readers[net].append(n)
    fresh = count(1 + max(net for wire in module["netnames"].values() for net in wire["bits"]))
    places = {}
    for original in design.cells:
        if original.kind != FF or "Q" not in original.outputs:
            continue
        net = original.outputs["Q"]
        _, *others = _groups(np.array(readers[net], int), points)
        for group, copied in zip(others, fresh, strict=False):
            name = f"$copy{copied}"
            module["cells"][name] = _copy(original.packed, copied)
            places[name] = points[:, group].mean(axis=1)
            for n in group:
                pins = design.cells[n].packed["connections"]
                pins |= {pin: [copied] for pin, bits in pins.items() if bits == [net]}
    return places


def detach_late(design: Design, timing: Timing, points: Floats) -> None:
    """Parts each from the table that feeds it, if it starts a late path and ends an early one. It
    can then move along its wire, and leave the table's many wires short. It outdates `design`."""
    paths = timing.paths(points) * (timing.drivers != timing.readers)
    started, ended = np.zeros((2, len(design.cells)))
    np.maximum.at(started, timing.drivers, paths)
    np.maximum.at(ended, timing.readers, paths)
    for n in np.flatnonzero((started > _LATE * paths.max()) & (ended < started - _EARLIER)):
        if design.cells[n].kind == FF:
            _detach(design.cells[n].packed)


def _groups(cells: Ints, points: Floats) -> Iterator[Ints]:
    """Halves them across their longer side, until they are few enough."""
    if len(cells) <= _MOST_READERS:
        yield cells
        return
    along = max(points[:, cells], key=np.std)
    for half in np.array_split(cells[np.argsort(along)], 2):
        yield from _groups(half, points)


def _copy(ff: dict[str, Any], output: int) -> dict[str, Any]:
    copy = deepcopy(ff)
    _detach(copy)
    copy["connections"]["Q"] = [output]
    return copy


def _detach(ff: dict[str, Any]) -> None:
    """One that lies apart from the table that feeds it takes its data on the pin M."""
    for pins in (ff["connections"], ff["port_directions"]):
        if "DI" in pins:
            pins["M"] = pins.pop("DI")
    ff["parameters"]["SD"] = "0 "  # the space marks a string
