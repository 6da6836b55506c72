"""The job that proves an exported or a synthesised core."""

from __future__ import annotations

from paircore.errors import MismatchError
from paircore.formats import Pair
from paircore.formats.place import Place
from paircore.jobs.stream import Stream
from paircore.microcode.design import Design
from paircore.microcode.programs.pairings import PAIRINGS, pairing_program
from paircore.targets.core import Core, Job, wipe_cycles, words_of
from paircore.targets.testbench import Bench
from paircore.toolchain.roms import Rom


def pairing_bench(rom: Rom) -> Bench:
    """The optimal ate pairing of the generators, with validation.

    The model gives the cycles, and the answer too where the curve has no known one.
    """
    machine, curve = rom.machine, rom.machine.curve
    stream = Stream(Core(machine, "model", Design.of(machine)))
    stream.pairs([Pair(curve.g1, curve.g2)], Place(curve.name)["generators"])
    answer = stream.run(stream.task(pairing_program, PAIRINGS[0], 1, ()))
    if curve.gt and tuple(answer.numbers) != curve.gt:
        raise MismatchError(f"the model of {machine} does not give the curve's known pairing")
    job = Job(rom.image.entries.index(PAIRINGS[0]), stream.words, 1)
    assert answer.cycles is not None
    return Bench(job, words_of(answer.numbers, machine), answer.cycles, wipe_cycles(rom))
