"""How many instructions a hardened core counts in a job, where that is a constant."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paircore.compiler.replay import stretches
from paircore.jobs.layout import Layout, bits
from paircore.machine.isa import Opcode, Repeat
from paircore.microcode.options import Option
from paircore.toolchain.roms import Rom


class Count(NamedTuple):
    name: str  # of its constant
    entry: int
    options: int
    instructions: int


def constant_counts(rom: Rom, layouts: Sequence[Layout]) -> list[Count]:
    """Of the jobs without items, with their own options and with NO_VALIDATE too."""
    if not rom.machine.profile.hardened:
        return []
    return [count for job in layouts if job.item is None for count in _counts(rom, job)]


def _counts(rom: Rom, job: Layout) -> Iterator[Count]:
    entry, name = rom.image.entries.index(job.entry), f"{job.name}_INSTRUCTIONS"
    choices = {name: bits(job.options)}
    if Option.NO_VALIDATE in job.allows:
        choices[f"{name}_NO_VALIDATE"] = bits([*job.options, Option.NO_VALIDATE])
    for name, options in choices.items():
        if (instructions := _issued(rom, entry, options)) is not None:
            yield Count(name, entry, options, instructions)


def _issued(rom: Rom, entry: int, options: int) -> int | None:
    """None if the job branches on its input."""
    total = 0
    for stretch in stretches(rom.image, rom.machine, entry, 0, options):
        control = stretch[-1].instruction
        if control.opcode is Opcode.CALL and control.mode == Repeat.FLAG:
            return None
        total += len(stretch) - 1
    return total
