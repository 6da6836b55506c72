"""Jobs for the pairing ROM, for tests that look below `pair`."""

from paircore.formats import Pair
from paircore.formats.place import Place
from paircore.jobs.stream import Stream
from paircore.machine import Machine
from paircore.microcode.design import Design
from paircore.microcode.options import Option
from paircore.microcode.pairing.pair import PAIR_WORDS
from paircore.microcode.pairing.products import chunk_size
from paircore.targets.core import Core, Job
from paircore.toolchain.roms import pairing_rom


def pairs_in_a_chunk(machine: Machine) -> int:
    return chunk_size(Design.of(machine), PAIR_WORDS)


def generators(machine: Machine) -> Pair:
    return Pair(machine.curve.g1, machine.curve.g2)


def pairing_job(
    machine: Machine, pairs: list[Pair], pairing: str = "optimal-ate", validate: bool = True
) -> Job:
    stream = Stream(Core(machine, "model", Design.of(machine)))
    stream.pairs(pairs, Place("test"))
    entry = pairing_rom(machine).image.entries.index(pairing)
    return Job(entry, stream.words, len(pairs), (not validate) << Option.NO_VALIDATE)
