"""A traced program's routines as C functions, whatever the format of its numbers."""

import re
from collections.abc import Callable, Iterator, Sequence

from paircore.compiler import ir
from paircore.cpu.plan import POINTERS, Address, address_of
from paircore.machine.isa import Repeat

_SHORT_BLOCK = 3  # calls, which cost little more than a frame of their own would
_BLOCK_PARAMETERS = "pc_job *job, pc_limb *locals, pc_limb *p0, pc_limb *p1, pc_limb *p2"

BlockNamer = Callable[[ir.Block, ir.Routine], str]
"""Gives the name of a C function, from `block_source`, that runs a block of a routine."""


def pointer(address: Address) -> str:
    return address.base.value + f" + {address.offset}" * bool(address.offset)


def noinline_source(signature: str, body: Sequence[str]) -> list[str]:
    return [f"static PC_NOINLINE void {signature} {{", *(f"    {line}" for line in body), "}"]


def block_source(number: int, temporary_limbs: int, calls: Sequence[str]) -> Iterator[str]:
    size = "SHORT" if len(calls) <= _SHORT_BLOCK else "LONG"
    yield f"static PC_{size} void block_{number}({_BLOCK_PARAMETERS}) {{"
    yield f"    PC_{size}_FRAME(t, {temporary_limbs});"
    yield from (f"    {line}" for line in calls)
    yield "}"


def routines_source(program: ir.Program, word_limbs: int, name_block: BlockNamer) -> list[str]:
    """Also defines pc_enter."""
    names = {
        routine.name: f"r{number}_{re.sub('[^A-Za-z0-9]', '_', routine.name)}"
        for number, routine in enumerate(program.routines)
    }
    writer = _Writer(program, names, word_limbs, name_block)
    lines = [line for number in range(len(names)) for line in writer.routine(number)]
    lines += ["void pc_enter(pc_job *job, uint32_t entry) {", "    PC_LONG_FRAME(none, 1);"]
    lines += [
        f"    if (entry == {i}) {names[name]}(job);" for i, name in enumerate(program.entries)
    ]
    return [*lines, "}"]


class _Writer:
    def __init__(
        self, program: ir.Program, names: dict[str, str], word_limbs: int, name_block: BlockNamer
    ) -> None:
        self._routines, self._names = program.routines, names
        self._word_limbs, self._name_block = word_limbs, name_block

    def routine(self, number: int) -> Iterator[str]:
        routine = self._routines[number]
        pointers = [base.value for base in POINTERS[: len(routine.parameters)]]
        parameters = "".join(f", pc_limb *{name}" for name in pointers)
        words = sum(variable.words for variable in routine.locals)
        is_long = words or len(routine.body) > 1
        linkage = "PC_LONG" if is_long else "PC_INLINE"
        yield f"static {linkage} void {self._names[routine.name]}(pc_job *job{parameters}) {{"
        if is_long:
            yield f"    PC_LONG_FRAME(locals, {words * self._word_limbs or 1});"
        padded = [*pointers, *["0"] * len(POINTERS)][: len(POINTERS)]
        arguments = ", ".join(["job", "locals" if words else "0", *padded])
        for statement in routine.body:
            yield f"    {self._statement(statement, routine, arguments)};"
        yield f"    PC_RETURNING({number}, {', '.join(padded)});"
        yield "}"

    def _statement(self, statement: ir.Statement, routine: ir.Routine, arguments: str) -> str:
        def at(place: ir.Location) -> str:
            return pointer(address_of(place, routine, self._word_limbs))

        match statement:
            case ir.Block((ir.ReceiveFlag(),)):  # with no select, only a branch can use it
                return "pc_receive_public_flag(job)"
            case ir.Block():
                return f"{self._name_block(statement, routine)}({arguments})"
            case ir.Invert(place):
                return f"pc_invert(job, {at(place)})"
            case ir.Take(most, fixed):
                return f"job->chunk = {most}" if fixed else f"pc_take(job, {most})"
            case ir.Call(name, places, repeat, count):
                passed = ["job", *map(at, places)]
                if repeat is Repeat.EACH:
                    callee = next(each for each in self._routines if each.name == name)
                    passed[1] += f" + i * {callee.parameters[0].words * self._word_limbs}"
                return f"{_repeating(repeat, count)}{self._names[name]}({', '.join(passed)})"


def _repeating(repeat: Repeat, count: int) -> str:
    return {
        Repeat.TIMES: f"for (int i = 0; i < {count}; i++) " * (count != 1),
        Repeat.EACH: f"for (uint32_t i = 0, n = job->chunk; i + {count} < n; i++) ",
        Repeat.WHILE: "while (job->remaining) ",
        Repeat.IF: f"if (job->options >> {count} & 1) ",
        Repeat.UNLESS: f"if (~job->options >> {count} & 1) ",
        Repeat.FLAG: "if (job->flag) " if count else "if (!job->flag) ",
    }[repeat]
