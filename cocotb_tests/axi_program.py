"""The machine and the program of the AXI benches, both small, so that a load or a wipe is short."""

from dataclasses import replace

from paircore.compiler.image import Image
from paircore.machine import build_machine, load_profile
from paircore.machine.isa import (
    ENTRY_STRIDE,
    Bank,
    Instruction,
    Opcode,
    Operand,
    ProductMode,
    Repeat,
    Term,
)
from paircore.targets.choice import chosen_curve
from tests.support.random_programs import random_image, to_integer

PROFILE = replace(load_profile("fast"), registers=32, program_words=512, constant_words=4)
MACHINE = build_machine(chosen_curve("bn258"), PROFILE)

RANDOM, ECHO = 0, 1  # entries
ILLEGAL, OVERFLOW, WORK = 1, 2, 4  # options of ECHO, which act after it has received each number


def image(seed: int = 0) -> Image:
    """A random program, and one that sends back each item."""
    random = random_image(MACHINE, seed, size=4)
    words = list(random.words)

    def routine(*body: Instruction) -> int:
        start = len(words)
        words.extend(
            map(MACHINE.encoding.encode, [*body, Instruction(Opcode.RETURN, target=start)])
        )
        return start

    def call(target: int, repeat: Repeat, count: int = 0) -> Instruction:
        return Instruction(Opcode.CALL, repeat, target=target, count=count)

    register = Operand(offset=3)
    illegal = routine(Instruction(Opcode.CALL, mode=len(Repeat)))
    overflow = routine(call(len(words), Repeat.TIMES, 1))
    work = routine(
        Instruction(Opcode.ADD, 0, register, Operand(Bank.LIMB), term_a=Term(1)),
        Instruction(Opcode.MUL, ProductMode.SAME, register, register),
        *to_integer(register, MACHINE),
    )
    echo = routine(
        Instruction(Opcode.TAKE, count=1),
        Instruction(Opcode.RECEIVE),
        *(call(target, Repeat.IF, bit) for bit, target in enumerate((illegal, overflow, work))),
        Instruction(Opcode.SEND),
    )
    words[ECHO * ENTRY_STRIDE] = MACHINE.encoding.encode(call(echo, Repeat.WHILE))
    assert len(words) <= PROFILE.program_words
    return replace(random, words=tuple(words), notes=())
