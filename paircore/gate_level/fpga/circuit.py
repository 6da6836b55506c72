"""Builds logic from truth tables and registers. Each method returns the nets that it makes.

Bit n of a truth table is its value where the inputs, lowest first, spell the number n.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from random import Random

from paircore.gate_level.logic import WIRE, Logic, Step
from paircore.synthesis.netlist import ONE, ZERO

NOT, AND, OR, XOR = 0b01, 0b1000, 0b1110, 0b0110
_MUX, _PARITY, _MAJORITY = 0xCA, 0x96, 0xE8
_GATE_INPUTS = 3  # so few that the simulator has at most some hundred formulas to compile
_BUFFER = f"({WIRE})"  # a gate, where a wire would share its source's place

Bus = Sequence[int]  # lowest bit first


class Circuit(Logic):
    def __init__(
        self,
        inputs: Mapping[str, list[int]],
        outputs: Mapping[str, list[int]],
        unused: Iterator[int],
    ) -> None:
        super().__init__(inputs, outputs, unused)
        self.looked_up: list[int] = []  # the outputs of the FPGA's own look-up tables

    def connect(self, nets: Iterable[int], sources: Iterable[int]) -> None:
        for net, source in zip(nets, sources, strict=False):
            self.drive(net, Step(WIRE, [source]))

    def table(self, table: int, *inputs: int) -> int:
        nets = list(dict.fromkeys((ZERO, ONE, *inputs)))
        table, live = _reduced(table, tuple(map(nets.index, inputs)))
        nets = [nets[n] for n in live]
        if not nets:
            return ONE if table else ZERO
        if len(nets) == 1 and table != NOT:
            return nets[0]
        if len(nets) <= _GATE_INPUTS:
            return self.drive(next(self.unused), Step(_formula(table, len(nets)), nets))
        *rest, last = nets
        high, low = divmod(table, 1 << (1 << len(rest)))
        return self.mux(last, self.table(low, *rest), self.table(high, *rest))

    def look_up(self, table: int, *inputs: int) -> int:
        """A table that `plant` may make wrong."""
        net = self.table(table, *inputs)
        self.looked_up.append(net)
        return net

    def mux(self, select: int, low: int, high: int) -> int:
        return self.table(_MUX, low, high, select)

    def choose(self, address: Bus, bits: Bus) -> int:
        for select in address:
            bits = [self.mux(select, *pair) for pair in zip(bits[::2], bits[1::2], strict=True)]
        return bits[0]

    def register(
        self, data: int, enable: int, reset: int = ZERO, value: int = 0, initial: int | None = 0
    ) -> int:
        """At an edge, `reset` loads `value` whether or not it is enabled."""
        held = next(self.unused)
        after = self.mux(reset, self.mux(enable, held, data), ONE if value else ZERO)
        if after not in self.steps or self.steps[after].formula == WIRE:
            after = self.drive(next(self.unused), Step(_BUFFER, [after]))
        self.registers[held] = after
        if initial is not None:
            self.initial[held] = initial
        return held

    def add(self, a: Bus, b: Bus, subtract: int = ZERO) -> list[int]:
        carry, total = subtract, []
        for x, y in zip(a, (self.table(XOR, bit, subtract) for bit in b), strict=True):
            total.append(self.table(_PARITY, x, y, carry))
            carry = self.table(_MAJORITY, x, y, carry)
        return total

    def multiply(self, a: Bus, b: Bus) -> list[int]:
        """In two's complement, where the top bit of `b` has a negative weight."""
        low, high = [], [ZERO] * len(a)
        for n, bit in enumerate(b, start=1):
            row = [self.table(AND, x, bit) for x in a]
            lowest, *high = self.add([*high, high[-1]], [*row, row[-1]], ONE * (n == len(b)))
            low.append(lowest)
        return low + high

    def sweep(self) -> None:
        """Drops the gates that nothing reads."""
        ports = ((it.read, it.write, *it.address, *chain(*it.bits)) for it in self.ports)
        pending, live = [*chain(*self.outputs.values(), *ports, self.registers.values())], {}
        while pending:
            if (net := pending.pop()) in self.steps and net not in live:
                live[net] = self.steps[net]
                pending += live[net].inputs
        self.steps = live

    def plant(self, lanes: int) -> int:
        """Gives a random look-up table another function in each lane but 0, and says how many."""
        steps = self.steps
        gates = sorted({net for net in self.looked_up if net in steps and steps[net].inputs[1:]})
        random = Random(len(gates))
        chosen = random.sample(gates, min(lanes - 1, len(gates)))
        for lane, net in enumerate(chosen, start=1):
            right, inputs = steps[net]
            errors = _formula(random.randrange(1, 1 << (1 << len(inputs))), len(inputs))
            steps[net] = Step(f"{right} ^ ({errors} & {1 << lane})", inputs)
        return len(chosen)


@cache
def _reduced(table: int, inputs: tuple[int, ...]) -> tuple[int, list[int]]:
    """The same function of only the inputs that matter, each once. 0 and 1 are the constants."""

    def over(live: list[int]) -> list[int]:
        rows = (
            {1: 1} | {x: row >> n & 1 for n, x in enumerate(live)} for row in range(1 << len(live))
        )
        return [table >> sum(row.get(x, 0) << n for n, x in enumerate(inputs)) & 1 for row in rows]

    distinct = sorted(set(inputs) - {0, 1})
    values = over(distinct)
    live = [
        x
        for n, x in enumerate(distinct)
        if any(value != values[row ^ 1 << n] for row, value in enumerate(values))
    ]
    return sum(value << row for row, value in enumerate(over(live))), live


@cache
def _formula(table: int, inputs: int) -> str:
    if not inputs:
        return "~0" if table else "0"
    high, low = (_formula(half, inputs - 1) for half in divmod(table, 1 << (1 << inputs - 1)))
    last = f"IN({inputs - 1})"
    return low if low == high else f"(({last} & {high}) | (~{last} & {low}))"
