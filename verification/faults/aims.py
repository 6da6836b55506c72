"""Where a scenario's flips fall. A flip at a random cycle seldom meets a decision or the wipe."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from random import Random

import numpy as np

from verification.faults.bench import Bench, Flip
from verification.faults.sites import DATA, SHARES, Site
from verification.simulator.core import Script

_LEAD = 256  # cycles before the first word leaves, in which it is formed
_CHOOSING_ROOTS, _SHARED = "settle", ("negate_if_odd", "require_no_fault")  # routines
LONE_BITS = "lone-bits"


def _roots(bench: Bench) -> list[int]:
    """The cycles that choose which of its two roots a compressed point has."""
    cycles, inside = [], False
    for at, routine in enumerate(bench.routines):
        if not routine.startswith(_SHARED):
            inside = routine.startswith(_CHOOSING_ROOTS)
        cycles += [at] * inside
    return cycles


WINDOWS: dict[str, Callable[[Bench], Sequence[int]]] = {
    "all": lambda bench: range(1, bench.wiped),
    "input": lambda bench: range(1, bench.clean.last_taken),
    "roots": _roots,
    "result": lambda bench: range(bench.clean.first_sent - _LEAD, bench.clean.done),
    "wipe": lambda bench: range(bench.clean.done, bench.wiped),
}


def flips(bench: Bench, aim: str, count: int, rng: Random) -> list[tuple[str, Flip]]:
    """Each with its stratum. `aim` is one of WINDOWS, or LONE_BITS, of which there may be fewer."""
    cases = range(len(bench.references))
    if aim == LONE_BITS:
        found = bench.simulator.play(lone_bits(bench, case) for case in cases)
        every = [(DATA, flip) for each in found for flip in each]
        return rng.sample(every, min(count, len(every)))
    cycles = WINDOWS[aim](bench)
    return [
        (stratum, Flip(rng.choice(cases), rng.choice(cycles), bench.strata[stratum].draw(rng)))
        for stratum in islice(cycle(Counter(SHARES).elements()), count)
    ]


def lone_bits(bench: Bench, case: int) -> Script[list[Flip]]:
    """Each flip that makes a data register zero, just after that has taken a single set bit.

    The number 1 is such a value, and a zero in its place can take a pair out of a product.
    """
    places = bench.strata[DATA].places
    names, run = list(places), bench.references[case].checkpoints[0].copy()
    words = np.concatenate([np.arange(p.words.start, p.words.stop) for p in places.values()])
    starts = np.cumsum([0, *(place.row_words for place in places.values())])[:-1]
    found, now = [], run.state[words]
    while run.host.cycle < bench.clean.done:
        yield from run.advance(run.host.cycle + 1)
        before, now = now, run.state[words]
        lone = np.add.reduceat(np.bitwise_count(now), starts, dtype=int) == 1
        for index in np.flatnonzero(lone & np.logical_or.reduceat(now != before, starts)):
            value = int.from_bytes(run.state[places[names[index]].words].tobytes(), "little")
            found.append(Flip(case, run.host.cycle, Site(names[index], 0, value.bit_length() - 1)))
    return found
