"""The bits that a fault can flip, in strata, so that the program RAM does not swamp the rest."""

import re
from bisect import bisect_right
from itertools import accumulate
from random import Random
from typing import NamedTuple

from verification.simulator.layout import CONTROLLER, Layout, Place, block_of

CONTROL, DATA, REGISTERS = "control flip-flops", "data flip-flops", "register file"
_CONSTANTS = "constant RAM"
_MEMORIES = {
    "call stack": r"stack",
    _CONSTANTS: r"u_constants",
    REGISTERS: r"u_regfile",
    "program RAM": r"u_program",
}
SHARES = {CONTROL: 4, DATA: 4} | dict.fromkeys(reversed(_MEMORIES), 1)
"""Of the faults: a third for each kind of flip-flop, and a third for the memories."""

CHECKS = "checks_q"  # the flip-flops of pc_parity
_NARROWEST_DATA = 16  # bits
_RESULTS = {"sum_q": "u_parity", "lower_q": "u_lower_parity", "upper_lane_q": "u_upper_parity"}
"""The registers of a sum and of a product, and the pc_parity beside each."""


class Site(NamedTuple):
    name: str
    row: int
    bit: int


class Stratum:
    def __init__(self, places: dict[str, Place]) -> None:
        self.places = places
        self._names = list(places)
        self._starts = [0, *accumulate(place.width * place.rows for place in places.values())]
        self.bits = self._starts[-1]

    def draw(self, rng: Random) -> Site:
        """Each bit is as likely as any other."""
        bit = rng.randrange(self.bits)
        index = bisect_right(self._starts, bit) - 1
        name = self._names[index]
        return Site(name, *divmod(bit - self._starts[index], self.places[name].width))


def strata(layout: Layout) -> dict[str, Stratum]:
    """Every flip-flop and memory cell is in just one."""
    places: dict[str, dict[str, Place]] = {name: {} for name in SHARES}
    for name, place in layout.flip_flops.items():
        is_narrow = place.width < _NARROWEST_DATA and not name.endswith(CHECKS)
        steers = block_of(name) == CONTROLLER or is_narrow
        places[CONTROL if steers else DATA][name] = place
    for name, place in layout.memories.items():
        kind = next(kind for kind, pattern in _MEMORIES.items() if re.search(pattern, name))
        places[kind][name] = place
    return {name: Stratum(each) for name, each in places.items()}


def results(layout: Layout) -> Stratum:
    """The flip-flops in which the adder and the multiplier leave their results."""
    ends = tuple(f"].{register}" for register in _RESULTS)
    return Stratum({name: p for name, p in layout.flip_flops.items() if name.endswith(ends)})


def check_bits(layout: Layout, site: Site) -> tuple[Site, ...]:
    """Those that cover a bit in `results`. Only a hardened core has any."""
    if not any(name.endswith(CHECKS) for name in layout.flip_flops):
        return ()
    scope, _, register = site.name.rpartition(".")
    name = f"{scope}.{_RESULTS[register]}.g_checked.g_register[0].{CHECKS}"
    last = layout.flip_flops[name].width - 1  # covers the lowest bit and the sign
    is_outer = site.bit in (0, layout.flip_flops[site.name].width - 1)
    return tuple(Site(name, 0, bit) for bit in (site.bit % last, *[last] * is_outer))


def datapath_words(layout: Layout) -> list[int]:
    """Of all that can hold a job's data: the register file, and every unit's flip-flops.

    The controllers and the constants' read register show at most where the job ended.
    """
    places = [
        place
        for name, place in layout.flip_flops.items()
        if block_of(name) != CONTROLLER and not re.search(_MEMORIES[_CONSTANTS], name)
    ]
    places += strata(layout)[REGISTERS].places.values()
    return [word for place in places for word in range(layout.words)[place.words]]
