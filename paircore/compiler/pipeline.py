"""When instructions issue: the core's interlocks, as the scheduler and the estimate see them."""

from __future__ import annotations

from collections.abc import Sequence

from paircore.machine import Machine
from paircore.machine.isa import Opcode

ALWAYS_READY = -1  # the location of a constant


class Pipeline:
    """Times are steps. A location is any number below `locations` that names a register."""

    def __init__(self, machine: Machine, locations: int) -> None:
        self._machine = machine
        self._shared = machine.profile.shared_port
        self._serial = machine.profile.read_ports == 1
        self._sum_latency = machine.sum_latency
        self._interval = machine.product_interval
        self._product_latency = machine.product_latency
        self.reset(locations)

    def reset(self, locations: int) -> None:
        self.now = 0
        self.ready = [0] * (locations + 1)
        self.multiplier_free = 0
        self._io_free = 0
        self._writes: set[int] = set()

    def control(self) -> None:
        self.now += 1

    def wait_for_io(self) -> None:
        self.now = max(self.now, self._io_free)

    def halt(self) -> None:
        self.now = max(self.now, self._io_free, *self.ready) + 1

    def io(self, opcode: Opcode, sources: Sequence[int]) -> None:
        self.wait_for_io()
        step = self._last_read(sources) if sources else self.now
        self._io_free = step + self._machine.io_steps(opcode)
        self.now = step + 1

    def add(self, sources: Sequence[int], dst: int | None) -> None:
        step = self._last_read(sources)
        if dst is not None:
            writes, latency = self._writes, self._sum_latency
            step = max(step, self.ready[dst])
            while step + latency in writes or (self._shared and step in writes):
                step += 1
            writes.add(step + latency)
            self.ready[dst] = step + latency + 1
        self.now = step + 1

    def multiply(self, products: int, sources: Sequence[int], dst: int, limb: bool = False) -> None:
        free, interval, writes = self.multiplier_free, self._interval, self._writes
        self.now = max(self.now, free - interval + 1)  # the operand buffer is in use until then
        step = max(self._last_read(sources), self.ready[dst], self._io_free if limb else 0)
        delay = (products - 1) * interval + self._product_latency
        while max(step, free) + delay in writes or (self._shared and step in writes):
            step += 1
        start = max(step, free)
        writes.add(start + delay)
        self.ready[dst] = start + delay + 1
        self.multiplier_free = start + products * interval
        self.now = step + 1

    def _last_read(self, sources: Sequence[int]) -> int:
        step = self.now - self._serial
        for source in sources:
            step += self._serial
            if self.ready[source] > step:
                step = self.ready[source]
            while self._shared and step in self._writes:
                step += 1
        return step
