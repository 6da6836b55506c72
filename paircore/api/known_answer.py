"""The job that proves an exported or a synthesised core."""

from __future__ import annotations

from paircore.api.stream import Stream
from paircore.backends.bench import Bench
from paircore.backends.images import Rom
from paircore.backends.simulate import Job, words_of
from paircore.errors import MismatchError
from paircore.formats import Pair
from paircore.formats.place import Place
from paircore.microcode.options import Option
from paircore.microcode.pairings import PAIRINGS


def pairing_bench(rom: Rom) -> Bench:
    """The optimal ate pairing of the generators, with validation.

    The model gives the cycles, and the answer too where the curve has no known one.
    """
    machine, curve = rom.machine, rom.machine.curve
    stream = Stream(machine)
    stream.pairs([Pair(curve.g1, curve.g2)], Place(curve.name)["generators"])
    outcome = stream.run(rom, PAIRINGS[0], 1, [Option.VALIDATE], "model")
    if curve.gt and outcome.words != words_of(curve.gt, machine):
        raise MismatchError(f"the model of {machine} does not give the curve's known pairing")
    job = Job(rom.image.entries.index(PAIRINGS[0]), stream.words, 1, 1 << Option.VALIDATE)
    return Bench(job, outcome.words, outcome.cycles)
