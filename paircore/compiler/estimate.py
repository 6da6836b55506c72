"""Cycle counts from the compiler's own timing rules, with no simulator."""

from collections import Counter
from collections.abc import Iterable, Iterator

from paircore.compiler.image import Image
from paircore.compiler.pipeline import ALWAYS_READY, Pipeline
from paircore.compiler.replay import Flag, Step, replay
from paircore.machine import Machine
from paircore.machine.isa import Bank, Opcode, Repeat


def estimate(
    image: Image, machine: Machine, entry: int, items: int = 1, options: int = 0, flag: Flag = bool
) -> Counter[int]:
    """The cycles spent at each program address."""
    cycles: Counter[int] = Counter()
    for step, spent, _ in timed(replay(image, machine, entry, items, options, flag), machine):
        cycles[step.pc] += spent
    return cycles


def timed(steps: Iterable[Step], machine: Machine) -> Iterator[tuple[Step, int, int]]:
    """Each with the cycles spent on it, and the cycles of work that the multiplier has left."""
    pipeline = Pipeline(machine, machine.profile.registers)
    for step in steps:
        opcode, before = step.instruction.opcode, pipeline.now
        sources = [s.offset if s.bank is Bank.ABSOLUTE else ALWAYS_READY for s in step.sources]
        if opcode is Opcode.CALL and step.instruction.mode == Repeat.FLAG:
            pipeline.wait_for_io()
        if opcode is Opcode.HALT:
            pipeline.wait_for_writes()
        limb = any(source.bank is Bank.LIMB for source in step.sources)
        pipeline.issue(opcode, sources, step.dst.offset if step.instruction.writes else None, limb)
        backlog = max(pipeline.free(Opcode.MUL) - pipeline.now, 0)
        yield step, (pipeline.now - before) * machine.beats, backlog * machine.beats
