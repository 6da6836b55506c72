"""Find the smallest netlist that meets the clock: slow the adders into their slack, then repair."""

from dataclasses import replace
from math import inf

from paircore.synthesis import buffers
from paircore.synthesis.datapath import Circuit, lower
from paircore.synthesis.netlist import Netlist
from paircore.synthesis.sums import Sum
from paircore.synthesis.timing import CLOCK, Timer

# How much of its slack a sum takes in each round. Sums in a chain all see the same slack, so
# none may take all of it; the last rounds only give back what was too much.
_SHARES = (0.7, 0.7, 0.0, 0.0, 0.0)
_REPAIRS = 3
_HOPELESS = 0.025  # of the period: lateness that a second try at the adder has not cured
_GUARD = 0.01  # of the period: a rebuilt adder's delay is never quite the estimate


def close_timing(circuit: Circuit, timer: Timer) -> Netlist:
    """If no netlist meets the clock, the fastest one found."""
    library = timer.library
    deadlines: dict[Sum, list[float]] = {}
    hasty: set[Sum] = set()
    best: tuple[tuple[float, float], Netlist, dict[int, float]] | None = None

    def measure(netlist: Netlist) -> dict[int, float]:
        nonlocal best
        slacks = timer.net_slacks(netlist)
        # Total lateness, so that one hopeless path does not decide for all the others.
        merit = sum(slack * slack for slack in slacks.values() if slack < 0), netlist.area
        if best is None or merit < best[0]:
            best = merit, netlist, slacks
        return slacks

    def repair(netlist: Netlist, slacks: dict[int, float]) -> tuple[Netlist, dict[int, float]]:
        if min(slacks.values(), default=0) >= 0:
            return netlist, slacks
        copies = [replace(instance, pins=dict(instance.pins)) for instance in netlist.instances]
        netlist = replace(netlist, instances=copies)
        buffers.hurry(netlist, library, CLOCK, slacks)
        return netlist, measure(netlist)

    last_area = None
    for share in _SHARES:
        netlist, outputs = lower(circuit, library, deadlines, hasty)
        if netlist.area == last_area:
            break  # the new deadlines changed nothing
        last_area = netlist.area
        buffers.buffer(netlist, library, CLOCK)
        buffers.tie_constants(netlist, library)
        # A few buffers are cheaper than a faster adder, so they get the first chance.
        netlist, slacks = repair(netlist, measure(netlist))
        if not outputs or (not share and min(slacks.values(), default=0) >= 0):
            break
        for total, bits in outputs.items():
            retried = total in deadlines
            previous = deadlines.get(total, [inf] * len(bits))
            deadlines[total] = []
            for bit, before in zip(bits, previous, strict=True):
                slack = min((slacks.get(net, inf) for net in bit.nets), default=inf)
                if slack < -_HOPELESS * timer.period_ns and retried:
                    hasty.add(total)
                slack -= _GUARD * timer.period_ns
                if slack < 0:
                    deadline = min(before, bit.time + slack)
                elif share and slack < inf:
                    # Plans are cautious, so a bit may well have come before its last deadline.
                    deadline = (max(before, bit.time) if before < inf else bit.time) + share * slack
                else:
                    deadline = before
                deadlines[total].append(deadline)
    assert best is not None
    _, netlist, slacks = best
    for _ in range(_REPAIRS):
        netlist, slacks = repair(netlist, slacks)
    return best[1]
