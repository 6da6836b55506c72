"""What the call graph says about each routine: where its locals go, and how it is used."""

from collections import Counter
from dataclasses import dataclass, field

from paircore.compiler import ir
from paircore.errors import SourceError
from paircore.machine import Machine
from paircore.machine.isa import Bank, Operand, Repeat

_LEVELS = "levels of call stack (call_depth)"


@dataclass
class Frame:
    """Locals sit at fixed addresses above those of every caller; temporaries sit above them."""

    routine: ir.Routine
    banks: int = 1
    base: int = 0
    depth: int = 1
    runs: Counter[str] = field(default_factory=Counter)  # in a typical job, by entry point
    targets: dict[ir.Variable, set[tuple[str, str]]] = field(default_factory=dict)
    passed: Counter[tuple[ir.Variable, int]] = field(default_factory=Counter)  # runs, by bank

    @property
    def end(self) -> int:
        return self._starts()[-1]

    def _starts(self) -> list[int]:
        """Of each local, and of what follows. Large ones all start in the same bank."""
        starts = [self.base]
        for variable in self.routine.locals:
            starts[-1] += -starts[-1] % self.banks if variable.words >= self.banks else 0
            starts.append(starts[-1] + variable.words)
        return starts

    def operand(self, place: ir.Location) -> Operand:
        variable = place.variable
        if variable.parameter is not None:
            return Operand(Bank(Bank.POINTER0 + variable.parameter), place.offset)
        start = self._starts()[self.routine.locals.index(variable)]
        return Operand(Bank.ABSOLUTE, start + place.offset)

    def bank(self, place: ir.Location) -> int:
        """For a parameter, the one in most runs. In the others the core may have to wait."""
        first = max(range(self.banks), key=lambda bank: self.passed[place.variable, bank])
        return (first + self.operand(place).offset) % self.banks

    def storage(self, variable: ir.Variable) -> set[tuple[str, str]]:
        """The locals, as (routine, name), that a variable can stand for."""
        return self.targets.get(variable) or {(self.routine.name, variable.name)}

    def may_alias(self, a: ir.Location, b: ir.Location) -> bool:
        return a.offset == b.offset and bool(self.storage(a.variable) & self.storage(b.variable))


def lay_out(program: ir.Program, machine: Machine) -> dict[str, Frame]:
    frames = {routine.name: Frame(routine, machine.profile.banks) for routine in program.routines}
    for entry in program.entries:
        frames[entry].runs[entry] = 1
    for name, caller in reversed(frames.items()):
        line = caller.routine.line
        require_fit(name, caller.end, machine.profile.registers, "registers", line)
        require_fit(name, caller.depth, machine.profile.call_depth, _LEVELS, line)
        for call in caller.routine.calls:
            callee = frames[call.routine]
            callee.base = max(callee.base, caller.end)
            callee.depth = max(callee.depth, caller.depth + 1)
            times = call.count if call.repeat is Repeat.TIMES else int(call.repeat != Repeat.WHILE)
            callee.runs.update({entry: runs * times for entry, runs in caller.runs.items()})
            if call.repeat is Repeat.WHILE:  # one run of such a loop counts as a job of its own
                callee.runs[call.routine] = 1
            for parameter, place in zip(callee.routine.parameters, call.arguments, strict=True):
                callee.targets.setdefault(parameter, set()).update(caller.storage(place.variable))
                callee.passed[parameter, caller.bank(place)] += 1 + times * caller.runs.total()
    return frames


def require_fit(who: str, needed: int, available: int, what: str, line: int = 0) -> None:
    if needed > available:
        raise SourceError(f"{who} needs {needed} {what}; this configuration has {available}", line)
