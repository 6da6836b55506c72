"""Puts a design's sums on the ECP5's carry chains.

Yosys adds many operands with full adders, at two look-up tables a bit. A chain takes one, inverts
its inputs for nothing, and is as quick, since it starts on the low bits of the chain before it.
"""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from itertools import count, islice
from typing import Any, NamedTuple

from paircore.synthesis import sums
from paircore.synthesis.arithmetic import columns_of
from paircore.synthesis.gates import FALSE, TRUE
from paircore.synthesis.netlist import ONE, ZERO
from paircore.synthesis.sums import Sum

Cell = dict[str, Any]
Columns = list[list[int]]  # the literals to add at each position: twice a net, and 1 to invert it

_NARROWEST = 9  # shorter sums are counters and addresses, which Yosys maps well


class _Link(NamedTuple):
    """One position of a chain."""

    a: int
    b: int
    total: int


def map_sums(module: dict[str, Any]) -> None:
    """Rewrites a flat module of Yosys's JSON."""
    cells = module["cells"]
    found = [sums.from_cell(cells.pop(name), "") for name in list(cells) if _is_sum(cells[name])]
    writers = {net: total for total in found for net in total.outputs}
    graph = {it: [writers[net] for net in sorted(it.inputs()) if net in writers] for it in found}
    buses = [port["bits"] for port in module["ports"].values()]
    buses += (bits for cell in cells.values() for bits in cell["connections"].values())
    read = {net for bits in buses for net in sums.nets(bits)}
    last = max(net for wire in module["netnames"].values() for net in sums.nets(wire["bits"]))
    fresh = count(last + 1)
    for total in sums.merge(list(TopologicalSorter(graph).static_order()), read):
        cells |= {f"$sum{total.outputs[0]}_{n}": it for n, it in enumerate(_cells(total, fresh))}


def _is_sum(cell: Cell) -> bool:
    return cell["type"] in ("$add", "$sub", "$neg") and len(cell["connections"]["Y"]) >= _NARROWEST


def _cells(total: Sum, fresh: Iterator[int]) -> Iterator[Cell]:
    terms = [(TRUE if net == ONE else 2 * net, weight) for net, weight in total.weights.items()]
    columns = columns_of(terms, total.width())
    while max(map(len, columns)) > 1:
        chains, columns = next(filter(None, (_level(columns, 1 << n, fresh) for n in count())))
        for chain in chains:
            yield from _slices(chain, fresh)
    bits = [column[0] if column else FALSE for column in columns]
    bits += [bits[-1] if total.bounds()[0] < 0 else FALSE] * (len(total.outputs) - len(bits))
    yield {
        "type": "$xor",
        "parameters": {f"{pin}_WIDTH": len(bits) for pin in "ABY"} | {"A_SIGNED": 0, "B_SIGNED": 0},
        "connections": {
            "A": [bit >> 1 or "0" for bit in bits],
            "B": [str(bit & 1) for bit in bits],
            "Y": total.outputs,
        },
    }


def _level(
    columns: Columns, rows: int, fresh: Iterator[int]
) -> tuple[list[list[_Link]], Columns] | None:
    """Chains side by side, and no more than it takes to leave so many rows, if any can."""
    chains: list[list[_Link]] = []
    running: list[list[_Link]] = []
    reduced = []
    for position, column in enumerate(columns):
        room = rows if position else 2 * rows - 1  # later chains will each take a carry in
        excess = len(running) + len(column) - room
        bits, going, totals = iter(column), [], []
        while running or excess > 0:
            taken = list(islice(bits, 0 if excess <= 0 else 2 if running else 3))
            if running:
                chain = running.pop(0)
                excess -= len(taken)
            elif len(taken) > 1:
                excess -= len(taken) - 1
                chain = [_Link(carry, TRUE, next(fresh)) for carry in taken[2:]]
                chains.append(chain)
            else:
                return None
            a, b, *_ = *taken, FALSE, FALSE
            chain.append(_Link(a, b, next(fresh)))
            totals.append(2 * chain[-1].total)
            if taken:  # or else it has ended, with its carry
                going.append(chain)
        running = going
        reduced.append([*bits, *totals])
    return chains, reduced


def _slices(chain: list[_Link], fresh: Iterator[int]) -> Iterator[Cell]:
    """A CCU2C holds two links. Its tables pass a carry on, or with C and D low, make one."""
    carry: int | str = "0"
    links = [*chain, _Link(FALSE, FALSE, next(fresh))]
    for pair in zip(links[::2], links[1::2], strict=False):
        pins: dict[str, int | str] = {"CIN": carry, "COUT": (carry := next(fresh))}
        parameters: dict[str, str] = {}
        for half, link in enumerate(pair):
            (a, of_a), (b, of_b) = _input(link.a, 0xAAAA), _input(link.b, 0xCCCC)
            table = (of_a ^ of_b) & 0xFFF0 | of_a & 0xF
            parameters |= {f"INIT{half}": f"{table:016b}", f"INJECT1_{half}": "NO"}
            wired = {"A": a, "B": b, "C": "1", "D": "1", "S": link.total}
            pins |= {f"{pin}{half}": net for pin, net in wired.items()}
        connections = {pin: [net] for pin, net in pins.items()}
        yield {"type": "CCU2C", "parameters": parameters, "connections": connections}


def _input(literal: int, table: int) -> tuple[int | str, int]:
    """What a pin is wired to, and the literal's truth table. A pin that is high needs no wire."""
    net, inverted = divmod(literal, 2)
    return "1" if net == ZERO else net, (0 if net == ZERO else table) ^ -inverted
