"""A program's blocks and kernels for RV32IM, as calls of the routines in rv32_accumulator.py.

A kernel may overwrite any register. The bottom of its caller's frame has a word for those routines,
then the kernel's return address, its pointers and its scratch.
"""

from collections.abc import Iterable, Iterator

from paircore.cpu import horner
from paircore.cpu.assembly.frames import riscv_frame, riscv_offset
from paircore.cpu.assembly.rv32_accumulator import (
    FACTOR,
    FACTOR_POINTER,
    OUT_POINTER,
    POINTER,
    TOP,
    Accumulator,
)
from paircore.cpu.assembly.writer import RV32, Writer
from paircore.cpu.lower import MAX_OPERANDS, Effect
from paircore.cpu.montgomery import MontgomeryProgram
from paircore.cpu.plan import BLOCK_ARGUMENTS, Address, Base, Plan
from paircore.cpu.prime import Prime
from paircore.cpu.steps import OUT, SCRATCH, Kernel, Montgomery, Multiply, Part, Sum, Terms

_ARGUMENTS = tuple(f"a{n}" for n in range(MAX_OPERANDS + 1))
_RETURN_ADDRESS, _POINTERS = 4, 8  # in bytes, like every place in a frame
_SCRATCH = _POINTERS + 4 * len(_ARGUMENTS)
_COSTS = horner.Costs(doubling=0.6, scaling=0.9)


def source(prime: Prime) -> str:
    """Only the kernels that C calls."""
    return _File(prime).text()


def program_source(program: MontgomeryProgram) -> str:
    file = _File(program.prime)
    for kernel, number in program.kernels.items():
        file.kernel(f"kernel_{number}", kernel)
    for plan, number in program.plans.items():
        file.block(f"block_{number}", plan, program.kernels)
    return file.text()


class _File:
    def __init__(self, prime: Prime) -> None:
        self._emit, self._prime = Writer(RV32), prime
        self._accumulator = Accumulator(prime)
        self._offsets: dict[int, str] = {}
        self._accumulator.write(self._emit)
        out, a, b = (Part(base, 0) for base in (OUT, 1, 2))
        for name, kernel in {
            "multiply": Kernel(2, (Multiply(out, a, b),), 0),
            "reduce": Kernel(1, (Sum(out, (), ((1, Part(1, 0, signed=True)),)),), 0),
            "montgomery": Kernel(2, (Montgomery(out, a, b, Part(SCRATCH, 0)),), 2 * prime.limbs),
        }.items():
            with self._emit.kernel(name), riscv_frame(self._emit, self._frame(kernel)):
                self._emit(*_keep(_ARGUMENTS[: kernel.operands + 1]), *self._steps(kernel))

    def text(self) -> str:
        prime, tables = self._prime, self._accumulator.constants()
        tables |= {label: prime.split(x, prime.limbs + 1) for x, label in self._offsets.items()}
        self._emit(".section .rodata")
        for label, limbs in tables.items():
            self._emit.table(label, ".word", limbs)
        return self._emit.text()

    def kernel(self, label: str, kernel: Kernel) -> None:
        emit = self._emit
        with emit.function(label):
            emit(f"sw ra, {_RETURN_ADDRESS}(sp)")
            emit.saved(["ra"], _RETURN_ADDRESS)
            emit(*self._steps(kernel), f"lw ra, {_RETURN_ADDRESS}(sp)", "ret")

    def block(self, name: str, plan: Plan, kernels: dict[Kernel, int]) -> None:
        """Above what the kernels use are the block's arguments, and then its temporaries."""
        emit, arguments = self._emit, _ARGUMENTS[: 1 + len(BLOCK_ARGUMENTS)]
        called = (call.function for call in plan.calls if isinstance(call.function, Kernel))
        job = max(map(self._frame, called), default=_SCRATCH)
        temporaries = job + 4 * len(arguments)

        def point(register: str, address: Address) -> list[str]:
            offset = 4 * address.offset
            if address.base is Base.TEMPORARIES:
                return riscv_offset(register, "sp", temporaries + offset)
            if address.base is Base.CONSTANTS:
                return [f"lla {register}, {address.base.value}+{offset}"]
            slot = job + 4 * (1 + BLOCK_ARGUMENTS.index(address.base))
            return [f"lw {register}, {slot}(sp)", *riscv_offset(register, register, offset)]

        with emit.kernel(name), riscv_frame(emit, temporaries + 4 * plan.temporary_limbs):
            emit("lw t0, 0(a0)", *_keep(arguments, job))
            emit("bgeu sp, t0, 1f", "sw sp, 0(a0)", "1:")  # as pc_descend does
            for call in plan.calls:
                function = call.function
                used = _ARGUMENTS[isinstance(function, Effect) :]
                emit(*_loads_first(map(point, used, call.arguments)))
                if isinstance(function, Effect):
                    numbers = zip(used[len(call.arguments) :], function.numbers, strict=False)
                    emit(*(f"li {register}, {value}" for register, value in numbers))
                    emit(f"lw a0, {job}(sp)", f"call {function.name}")
                else:
                    emit(*_keep(used[: len(call.arguments)]), f"jal kernel_{kernels[function]}")

    def _frame(self, kernel: Kernel) -> int:
        """With room for one sum after the kernel's own scratch."""
        return _SCRATCH + 4 * (kernel.scratch_limbs + self._prime.limbs + 1)

    def _steps(self, kernel: Kernel) -> Iterator[str]:
        spare, reductions = Part(SCRATCH, kernel.scratch_limbs, signed=True), []
        for step in kernel.steps:
            if isinstance(step, Sum):
                yield from self._sum(step, spare)
                continue
            low = step.out if isinstance(step, Multiply) else step.spare
            high = Part(low.base, low.offset + self._prime.limbs)
            pointers = (POINTER, FACTOR_POINTER, OUT_POINTER)
            yield from _loads_first(map(_point, pointers, (step.a, step.b, low)))
            yield from ("jal multiply", *_call("store", high))
            if isinstance(step, Montgomery):
                reductions.append(Sum(step.out, ((1, high),), ((1, low),)))
        for step in reductions:
            yield from self._sum(step, spare)

    def _sum(self, step: Sum, spare: Part) -> Iterator[str]:
        terms, offset = step.terms, step.offset
        if step.low_terms:
            factors = tuple(factor for factor, _ in terms)
            if sum(map(abs, factors)) > horner.cost(horner.stages(factors, _COSTS), _COSTS) + 0.6:
                yield from (*self._accumulate(terms, offset), *_call("store", spare))
                terms, offset = ((1, spare),), 0
            yield from self._accumulate(step.low_terms, 0)
            if step.bias:
                yield from (f"li {FACTOR}, {step.bias}", f"add {TOP}, {TOP}, {FACTOR}")
            yield "jal reduce"
            yield from (*_add(terms), *self._constant("add", offset))
        else:
            yield from self._accumulate(terms, offset)
        yield from ["jal fold"] * step.fold
        yield from _call("store", step.out)

    def _accumulate(self, terms: Terms, offset: int) -> Iterator[str]:
        (_, first), *later = horner.stages(tuple(factor for factor, _ in terms), _COSTS)
        times, parts = list(first), [part for _, part in terms]
        if times and max(times) > 0:
            start = times.index(max(times))
            times[start] -= 1
            yield from _call("load", parts[start], [f"li {TOP}, 0"] * (not parts[start].signed))
        elif later or not offset:
            yield from self._accumulator.clear()
        else:
            yield from self._constant("load", offset)
            offset = 0
        for scale, counts in ((1, tuple(times)), *later):
            if scale > 1:
                yield from ["jal double"] if scale == 2 else [f"li {FACTOR}, {scale}", "jal scale"]
            yield from _add(zip(counts, parts, strict=True))
        yield from self._constant("add", offset)

    def _constant(self, routine: str, number: int) -> list[str]:
        if not number:
            return []
        label = self._offsets.setdefault(number, f".Loffset{len(self._offsets)}")
        return [f"lla {POINTER}, {label}", f"jal {routine}_signed"]


def _add(terms: Iterable[tuple[int, Part]]) -> Iterator[str]:
    for factor, part in terms:
        yield from _call("add" if factor > 0 else "subtract", part) * abs(factor)


def _call(routine: str, part: Part, meanwhile: Iterable[str] = ()) -> list[str]:
    pointing = _loads_first([[*meanwhile], _point(POINTER, part)])
    return [*pointing, f"jal {routine}{'_signed' * part.signed}"]


def _point(register: str, part: Part) -> list[str]:
    if part.base == SCRATCH:
        return riscv_offset(register, "sp", _SCRATCH + 4 * part.offset)
    load = f"lw {register}, {_POINTERS + 4 * part.base}(sp)"
    return [load, *riscv_offset(register, register, 4 * part.offset)]


def _loads_first(groups: Iterable[list[str]]) -> list[str]:
    """Merges sequences that do not depend on each other, so that fewer wait for their load."""
    return sorted((line for group in groups for line in group), key=lambda x: x[:2] != "lw")


def _keep(registers: Iterable[str], start: int = _POINTERS) -> list[str]:
    return [f"sw {register}, {start + 4 * i}(sp)" for i, register in enumerate(registers)]
