"""Inversion on the core. Its inverter, if it has one, runs beside the work that follows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from paircore.compiler import ir
from paircore.compiler.fermat import invert_by_powers
from paircore.machine import Machine

_USES_IO_BUFFER = (
    ir.Receive | ir.Random | ir.Send | ir.TestZero | ir.TestOdd | ir.Require | ir.Invert
)


@dataclass(frozen=True)
class Inverse(ir.Load):
    """The inverse of the word's lower lane. One block may start it, and a later one end it."""

    starts: bool = True
    ends: bool = True


def lower_inversions(program: ir.Program, machine: Machine) -> ir.Program:
    """The same program, without Invert statements."""
    if not machine.inverter:
        return invert_by_powers(program)
    io_users: set[str] = set()
    routines = []
    for routine in program.routines:
        routines.append(replace(routine, body=tuple(_overlapped(routine.body, io_users))))
        if any(_uses_io(statement, io_users) for statement in routine.body):
            io_users.add(routine.name)
    return replace(program, routines=tuple(routines))


def _overlapped(body: tuple[ir.Statement, ...], io_users: set[str]) -> Iterator[ir.Statement]:
    """An inversion ends as late as it can: before a statement needs its word, or the IO buffer."""
    rest = list(reversed(body))
    while rest:
        statement = rest.pop()
        if not isinstance(statement, ir.Invert):
            yield statement
            continue
        place, beside = statement.place, []
        while rest and not (_uses_io(rest[-1], io_users) or _aliases(rest[-1], place)):
            beside.append(rest.pop())
        if beside:
            yield ir.Block((Inverse(place, ends=False),))
            yield from beside
            yield ir.Block((Inverse(place, starts=False), ir.Store(place, 0)))
        elif rest and isinstance(block := rest[-1], ir.Block) and _can_absorb(block, place):
            rest.pop()
            yield _absorbing(block, place)
        else:
            yield ir.Block((Inverse(place), ir.Store(place, 0)))


def _uses_io(statement: ir.Statement, io_users: set[str]) -> bool:
    if isinstance(statement, ir.Call):
        return statement.routine in io_users
    parts = statement.operations if isinstance(statement, ir.Block) else (statement,)
    return any(isinstance(part, _USES_IO_BUFFER) for part in parts)


def _aliases(statement: ir.Statement, place: ir.Location) -> set[ir.Location]:
    """The places that a statement names, and through which it may reach this one."""

    def may_share(other: ir.Location) -> bool:
        a, b = place.variable, other.variable
        return a == b or None not in (a.parameter, b.parameter)

    if isinstance(statement, ir.Block):
        places = (op.place for op in statement.operations if isinstance(op, ir.Load | ir.Store))
        return {other for other in places if may_share(other) and other.offset == place.offset}
    return set(filter(may_share, statement.arguments if isinstance(statement, ir.Call) else ()))


def _can_absorb(block: ir.Block, place: ir.Location) -> bool:
    return ir.Load(place) in block.operations and _aliases(block, place) == {place}


def _absorbing(block: ir.Block, place: ir.Location) -> ir.Block:
    """The block inverts the word as it loads it, so that the scheduler can fill the wait."""
    operations = [Inverse(place) if op == ir.Load(place) else op for op in block.operations]
    if not any(isinstance(op, ir.Store) and op.place == place for op in operations):
        operations.append(ir.Store(place, operations.index(Inverse(place))))
    return ir.Block(tuple(operations))
