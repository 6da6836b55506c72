"""What the call graph says about each routine: where its locals go, and how it is used."""

from collections import Counter
from dataclasses import dataclass, field

from paircore.compiler import ir
from paircore.errors import SourceError
from paircore.machine import Machine
from paircore.machine.isa import Bank, Operand, Repeat


@dataclass
class Frame:
    """Locals sit at fixed addresses above those of every caller; temporaries sit above them."""

    routine: ir.Routine
    base: int = 0
    depth: int = 1
    runs: Counter[str] = field(default_factory=Counter)  # in a typical job, by entry point
    targets: dict[ir.Variable, set[tuple[str, str]]] = field(default_factory=dict)

    @property
    def end(self) -> int:
        return self.base + sum(variable.words for variable in self.routine.locals)

    def operand(self, place: ir.Location) -> Operand:
        variable = place.variable
        if variable.parameter is not None:
            return Operand(Bank(Bank.POINTER0 + variable.parameter), place.offset)
        before = self.routine.locals[: self.routine.locals.index(variable)]
        return Operand(Bank.ABSOLUTE, self.base + sum(v.words for v in before) + place.offset)

    def storage(self, variable: ir.Variable) -> set[tuple[str, str]]:
        """The locals, as (routine, name), that a variable can stand for."""
        return self.targets.get(variable) or {(self.routine.name, variable.name)}

    def may_alias(self, a: ir.Location, b: ir.Location) -> bool:
        return a.offset == b.offset and bool(self.storage(a.variable) & self.storage(b.variable))


def lay_out(program: ir.Program, machine: Machine) -> dict[str, Frame]:
    frames = {routine.name: Frame(routine) for routine in program.routines}
    for entry in program.entries:
        frames[entry].runs[entry] = 1
    for name, caller in reversed(frames.items()):
        line = caller.routine.line
        require_fit(name, caller.end, machine.profile.registers, "registers", line)
        require_fit(name, caller.depth, machine.profile.call_depth, "levels of call stack", line)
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
    return frames


def require_fit(who: str, needed: int, available: int, what: str, line: int = 0) -> None:
    if needed > available:
        raise SourceError(f"{who} needs {needed} {what}; this configuration has {available}", line)
