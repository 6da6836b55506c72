"""Copies each flip-flop that steers much logic, so that every part of that logic has one near."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from itertools import count
from typing import Any

import numpy as np

from paircore.synthesis.fpga_placer.design import Design
from paircore.synthesis.fpga_placer.device import FF, LUT, Floats, Ints

_MOST_READERS = 128


def add_copies(module: dict[str, Any], design: Design, points: Floats) -> Floats:
    """Appends them to the module's cells, which outdates `design`, and gives their places."""
    readers = defaultdict(list)
    for n, cell in enumerate(design.cells):
        for net in set(cell.inputs.values()) if cell.kind == LUT else ():
            readers[net].append(n)
    fresh = count(1 + max(net for wire in module["netnames"].values() for net in wire["bits"]))
    places = []
    for original in design.cells:
        if original.kind != FF or "Q" not in original.outputs:
            continue
        net = original.outputs["Q"]
        _, *others = _groups(np.array(readers[net], int), points)
        for group, copied in zip(others, fresh, strict=False):
            module["cells"][f"$copy{copied}"] = _copy(original.packed, copied)
            places.append(points[:, group].mean(axis=1))
            for n in group:
                pins = design.cells[n].packed["connections"]
                pins |= {pin: [copied] for pin, bits in pins.items() if bits == [net]}
    return np.reshape(places, (-1, 2)).T


def _groups(cells: Ints, points: Floats) -> Iterator[Ints]:
    """Halves them across their longer side, until they are few enough."""
    if len(cells) <= _MOST_READERS:
        yield cells
        return
    along = max(points[:, cells], key=np.std)
    for half in np.array_split(cells[np.argsort(along)], 2):
        yield from _groups(half, points)


def _copy(ff: dict[str, Any], output: int) -> dict[str, Any]:
    """It lies apart from the table that feeds it, so it takes its data on the pin M."""
    copy = deepcopy(ff)
    for pins in (copy["connections"], copy["port_directions"]):
        if "DI" in pins:
            pins["M"] = pins.pop("DI")
    copy["connections"]["Q"] = [output]
    copy["parameters"]["SD"] = "0 "  # the space marks a string
    return copy
