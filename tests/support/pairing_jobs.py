"""Jobs for the pairing ROM, for tests that look below `pair`."""

from paircore.formats import Pair
from paircore.formats.place import Place
from paircore.jobs import session
from paircore.jobs.pairings import pair_rows, pairing_layout
from paircore.machine import Machine
from paircore.microcode.design import Design
from paircore.microcode.pairing.pair import PAIR_WORDS
from paircore.microcode.pairing.products import chunk_size
from paircore.targets.core import Core
from paircore.toolchain.roms import pairing_rom


def pairs_in_a_chunk(machine: Machine) -> int:
    return chunk_size(Design.of(machine), PAIR_WORDS)


def generators(machine: Machine) -> Pair:
    return Pair(machine.curve.g1, machine.curve.g2)


def pairing_task(target, pairs, pairing="optimal-ate", validate=True, options=()):
    rows = pair_rows(pairs, Place("test"))
    job = session.Job(pairing_layout(target.design, pairing), rows, options=options)
    return session.Session(target, validate).task(job)


def pairing_job(machine, pairs, pairing="optimal-ate", validate=True):
    core = Core(machine, "model", Design.of(machine))
    return core.job(pairing_task(core, pairs, pairing, validate), pairing_rom(machine))
