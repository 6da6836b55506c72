"""When instructions issue: the core's interlocks, as the scheduler and the estimate see them."""

from collections.abc import Sequence

from paircore.machine import Machine
from paircore.machine.isa import PORTS, Opcode

ALWAYS_READY = -1  # the location of a constant


class Pipeline:
    """Times are steps. A location is any number below `locations` that names a register."""

    def __init__(self, machine: Machine, locations: int) -> None:
        self._shared = machine.profile.shared_port
        self._serial = machine.profile.read_ports == 1
        units = machine.units
        self._units, self._writers = len(units), len(machine.writers)
        self._io = units.index(machine.unit_of[Opcode.RECEIVE])
        self._rows = {
            op: (units.index(u), u.lead, u.occupancy(op), u.delay(op), PORTS[op].waits_for_io)
            for op, u in machine.unit_of.items()
        }
        self.reset(locations)

    def reset(self, locations: int) -> None:
        self.now = 0
        self.ready = [0] * (locations + 1)
        self._free = [0] * self._units
        self._writes: set[int] = set()

    def free(self, opcode: Opcode) -> int:
        """When the opcode's unit could start on it."""
        return self._free[self._rows[opcode][0]]

    @property
    def all_free(self) -> int:
        """When an instruction could issue, and start at once on any unit that writes."""
        return max(self.now, *self._free[: self._writers])

    def wait_for_io(self) -> None:
        self.now = max(self.now, self._free[self._io])

    def wait_for_writes(self) -> None:
        self.now = max(self.now, *self.ready)

    def issue(
        self,
        opcode: Opcode,
        sources: Sequence[int] = (),
        dst: int | None = None,
        limb: bool = False,
    ) -> None:
        """`limb` says that the last source is in the IO buffer."""
        unit, lead, occupancy, delay, waits_for_io = self._rows[opcode]
        free = self._free[unit]
        if waits_for_io:
            self.wait_for_io()
        if free - lead > self.now:
            self.now = free - lead
        step = self._last_read(sources) if sources else self.now
        if dst is not None:
            writes = self._writes
            step = max(step, self.ready[dst], self._free[self._io] if limb else 0)
            while (due := (step if step > free else free) + delay) in writes or (
                self._shared and step in writes
            ):
                step += 1
            writes.add(due)
            self.ready[dst] = due + 1
        self._free[unit] = (step if step > free else free) + occupancy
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
