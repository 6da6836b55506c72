"""Holds a program from a file to what tracing guarantees, since it is about to become C."""

from paircore.compiler import ir
from paircore.compiler.frames import lay_out, require_fit
from paircore.compiler.inversion import lower_inversions
from paircore.compiler.values import SMALL
from paircore.errors import InputError
from paircore.machine import Machine
from paircore.machine.isa import ENTRY_BITS, MAX_COUNT, OPTION_BITS, POINTERS, Fault, Repeat

_COUNTS = {
    Repeat.TIMES: range(1, MAX_COUNT + 1),
    Repeat.EACH: range(MAX_COUNT + 1),
    Repeat.WHILE: range(1),
    Repeat.IF: range(OPTION_BITS),
    Repeat.UNLESS: range(OPTION_BITS),
    Repeat.FLAG: range(2),
}
_RESULTS = (
    ir.Load | ir.Constant | ir.Linear | ir.Product | ir.Receive | ir.Random | ir.Barrier | ir.Select
)


def require_wellformed(program: ir.Program, machine: Machine) -> None:
    earlier: dict[str, ir.Routine] = {}
    for routine in program.routines:
        require_printable(routine.name, *(v.name for v in (*routine.parameters, *routine.locals)))
        if routine.name in earlier or not _Rules(program, routine, earlier).hold():
            raise InputError(f"the routine {routine.name[:40]!a} is malformed")
        earlier[routine.name] = routine
    entries = {name for name in program.entries if name in earlier and not earlier[name].parameters}
    require_fit("the program", len(entries), 1 << ENTRY_BITS, "entry points")
    if not 0 < len(program.entries) == len(entries):
        raise InputError("the entries are malformed")
    lay_out(lower_inversions(program, machine), machine)  # which also bounds a CPU's stack


def require_printable(*names: str) -> None:
    """Names go into listings, messages and comments, where each must stay on its line."""
    for name in names:
        if not name.isprintable():
            raise InputError(f"the name {name[:40]!a} has a character that cannot be printed")


class _Rules:
    def __init__(
        self, program: ir.Program, routine: ir.Routine, earlier: dict[str, ir.Routine]
    ) -> None:
        self._curve, self._routine, self._earlier = program.curve, routine, earlier
        self._variables = {*routine.parameters, *routine.locals}

    def hold(self) -> bool:
        routine = self._routine
        positions = [variable.parameter for variable in (*routine.parameters, *routine.locals)]
        return (
            positions
            == [*range(POINTERS)][: len(routine.parameters)] + [None] * len(routine.locals)
            and len(self._variables) == len(positions)
            and all(0 < variable.words <= ir.MAX_LENGTH for variable in self._variables)
            and len(routine.body) <= ir.MAX_LENGTH + 1
            and all(map(self._statement, routine.body))
        )

    def _inside(self, place: ir.Location, words: int = 1) -> bool:
        variable = place.variable
        return variable in self._variables and 0 <= place.offset <= variable.words - words

    def _statement(self, statement: ir.Statement) -> bool:
        match statement:
            case ir.Invert(place):
                return self._inside(place)
            case ir.Take(most):
                return 0 < most <= MAX_COUNT
            case ir.Call():
                return statement.routine in self._earlier and self._call(statement)
        return self._block(statement.operations)

    def _call(self, call: ir.Call) -> bool:
        sizes = [parameter.words for parameter in self._earlier[call.routine].parameters]
        return (
            len(call.arguments) == len(sizes) >= (call.repeat is Repeat.EACH)
            and all(map(self._inside, call.arguments, sizes))
            and call.count in _COUNTS[call.repeat]
            and (self._routine.public or call.repeat is not Repeat.FLAG)
        )

    def _block(self, operations: tuple[ir.Operation, ...]) -> bool:
        is_store = [isinstance(operation, ir.Store) for operation in operations]
        return (
            is_store.count(False) <= ir.MAX_LENGTH
            and is_store == sorted(is_store)
            and all(map(self._operation, operations))
            and all(
                0 <= value < index and isinstance(operations[value], _RESULTS)
                for index, operation in enumerate(operations)
                for value in ir.operands(operation)
            )
        )

    def _operation(self, operation: ir.Operation) -> bool:
        match operation:
            case ir.Load(place) | ir.Store(place):
                return self._inside(place)
            case ir.Constant(lanes):
                return all(0 <= lane < self._curve.p for lane in lanes)
            case ir.Linear(terms):
                gains = (sum(abs(m[at]) + abs(m[at + 1]) for m, _ in terms) for at in (0, 2))
                return len(terms) in (1, 2) and max(gains) <= SMALL * (1 + abs(self._curve.beta))
            case ir.Require(fault=fault):
                return self._routine.public and fault > Fault.OUT_OF_RANGE
        return True
