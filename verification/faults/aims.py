"""Where a scenario's flips fall. A flip at a random cycle seldom meets a decision or the wipe."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from random import Random

import numpy as np

from verification.faults.bench import Bench, Flip
from verification.faults.sites import CHECKS, DATA, SHARES, Site, check_bits, results
from verification.simulator.core import Run, Script

_LEAD = 256  # cycles before the first word leaves, in which it is formed
_CHOOSING_ROOTS, _SHARED = "settle", ("negate_if_odd", "require_no_fault")  # routines
LONE_BITS, MENDS, LOGIC = "lone-bits", "mends", "logic"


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
    """Each with its stratum. `aim` is LOGIC, one of WINDOWS, or one of SEARCHES.

    A search may find fewer than `count`.
    """
    cases, cycles = range(len(bench.cases)), window(bench, aim)
    if aim in SEARCHES:
        found = bench.simulator.play(SEARCHES[aim](bench, case) for case in cases)
        every = [(DATA, flip) for each in found for flip in each]
        return rng.sample(every, min(count, len(every)))
    if aim == LOGIC:
        return [(DATA, flip) for flip in logic_faults(bench, cycles, count, rng)]
    return [
        (stratum, Flip(rng.choice(cases), rng.choice(cycles), bench.strata[stratum].draw(rng)))
        for stratum in islice(cycle(Counter(SHARES).elements()), count)
    ]


def window(bench: Bench, aim: str) -> Sequence[int]:
    return WINDOWS.get(aim, WINDOWS["all"])(bench)


def logic_faults(bench: Bench, cycles: Sequence[int], count: int, rng: Random) -> list[Flip]:
    """Each is a wrong bit in a sum or a product, with check bits to match."""
    layout, cases = bench.simulator.layout, range(len(bench.cases))
    stratum = results(layout)
    sites = [stratum.draw(rng) for _ in range(count)]
    return [Flip(rng.choice(cases), rng.choice(cycles), at, check_bits(layout, at)) for at in sites]


def lone_bits(bench: Bench, case: int) -> Script[list[Flip]]:
    """Each flip that makes a data register zero.

    The number 1 is a single bit, and a zero in its place can take a pair out of a product.
    """
    return (yield from _last_differences(bench, case, None))


def mends(bench: Bench, case: int) -> Script[list[Flip]]:
    """Each flip that gives a data register the value that it has in the case's true twin."""
    job = bench.cases[case].twin
    assert job
    twin = yield from bench.simulator.start(job, bench.entropy)
    return (yield from _last_differences(bench, case, twin))


SEARCHES = {LONE_BITS: lone_bits, MENDS: mends}


def _last_differences(bench: Bench, case: int, other: Run | None) -> Script[list[Flip]]:
    """Where a register has just come within one bit of its value in `other`, or else of zero."""
    places = {n: p for n, p in bench.strata[DATA].places.items() if not n.endswith(CHECKS)}
    names, run = list(places), bench.references[case].checkpoints[0].copy()
    words = np.concatenate([np.arange(p.words.start, p.words.stop) for p in places.values()])
    bounds = np.cumsum([0, *(place.row_words for place in places.values())])
    found, starts, now = [], bounds[:-1], np.zeros(len(words), np.uint64)
    while run.host.cycle < bench.clean.done:
        yield from run.advance(run.host.cycle + 1)
        before, now = now, run.state[words]
        if other:
            yield from other.advance(run.host.cycle)
            now ^= other.state[words]
        lone = np.add.reduceat(np.bitwise_count(now), starts, dtype=int) == 1
        for index in np.flatnonzero(lone & np.logical_or.reduceat(now != before, starts)):
            value = int.from_bytes(now[bounds[index] : bounds[index + 1]].tobytes(), "little")
            found.append(Flip(case, run.host.cycle, Site(names[index], 0, value.bit_length() - 1)))
    return found
