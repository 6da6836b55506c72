"""A program's blocks for x86-64 with MULX and ADX. Each has a twin in C, for other processors."""

from collections.abc import Iterator

from paircore.cpu.assembly.frames import x86_frame
from paircore.cpu.assembly.writer import X86_64, Writer
from paircore.cpu.assembly.x86_64_kernels import KernelWriter, pointer_registers
from paircore.cpu.lower import Effect
from paircore.cpu.montgomery import MontgomeryProgram
from paircore.cpu.plan import BLOCK_ARGUMENTS, Address, Base, Plan

_ARGUMENTS = ("%rdi", "%rsi", "%rdx", "%rcx", "%r8")
_SAVED = ("%rbx", "%rbp", "%r12", "%r13", "%r14", "%r15")


def program_source(program: MontgomeryProgram) -> str:
    emit = Writer(X86_64)
    kernels = KernelWriter(emit, program.prime)
    scratch = 8 * max(map(kernels.frame_limbs, program.kernels), default=0)
    for plan, number in program.plans.items():
        used = scratch + 8 * (len(_ARGUMENTS) + plan.temporary_limbs)
        size = used // 16 * 16 + 24  # aligned for calls into C
        with emit.kernel(f"block_{number}"), x86_frame(emit, _SAVED, size):
            emit(*_block(program, plan, scratch))
    for kernel, number in program.kernels.items():
        kernels.kernel(f"kernel_{number}", kernel)
    kernels.finish()
    return emit.text()


def _block(program: MontgomeryProgram, plan: Plan, scratch: int) -> Iterator[str]:
    """The frame holds the kernels' scratch, the block's arguments, and then its temporaries."""
    temporaries = scratch + 8 * len(_ARGUMENTS)

    def point(register: str, address: Address) -> Iterator[str]:
        offset = 8 * address.offset
        if address.base is Base.TEMPORARIES:
            yield f"lea {temporaries + offset}(%rsp), {register}"
        elif address.base is Base.CONSTANTS:
            yield f"lea {address.base.value}+{offset}(%rip), {register}"
        else:
            slot = scratch + 8 * (1 + BLOCK_ARGUMENTS.index(address.base))
            yield f"mov {slot}(%rsp), {register}"
            yield from [f"add ${offset}, {register}"] * bool(offset)

    yield from ("cmp (%rdi), %rsp", "jae 1f", "mov %rsp, (%rdi)", "1:")  # as pc_descend does
    yield from (f"mov {r}, {scratch + 8 * i}(%rsp)" for i, r in enumerate(_ARGUMENTS))
    for call in plan.calls:
        if isinstance(call.function, Effect):
            job, *others = _ARGUMENTS
            yield f"mov {scratch}(%rsp), {job}"
            for register, address in zip(others, call.arguments, strict=False):
                yield from point(register, address)
            numbers = zip(others[len(call.arguments) :], call.function.numbers, strict=False)
            yield from (f"mov ${value}, {register}" for register, value in numbers)
            yield f"call {call.function.name}"
            continue
        registers = pointer_registers(call.function, program.prime)
        for argument, address in enumerate(call.arguments):
            yield from point(registers.get(argument, "%rax"), address)
            if argument not in registers:
                yield f"mov %rax, {8 * argument}(%rsp)"
        yield f"call kernel_{program.kernels[call.function]}"
