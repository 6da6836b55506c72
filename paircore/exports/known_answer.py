"""The job that proves an exported or a synthesised core."""

from __future__ import annotations

from paircore.errors import MismatchError
from paircore.formats import Pair
from paircore.formats.place import Place
from paircore.jobs.pairings import pair_rows, pairing_layout
from paircore.jobs.session import Job, Session
from paircore.microcode.design import Design
from paircore.targets.core import Core, wipe_cycles, words_of
from paircore.targets.testbench import Bench
from paircore.toolchain.roms import Rom


def pairing_bench(rom: Rom) -> Bench:
    """The optimal ate pairing of the generators, with validation.

    The model gives the cycles, and the answer too where the curve has no known one.
    """
    machine, curve = rom.machine, rom.machine.curve
    core = Core(machine, "model", Design.of(machine))
    rows = pair_rows([Pair(curve.g1, curve.g2)], Place(curve.name)["generators"])
    session = Session(core)
    (gt,) = session.run(Job(pairing_layout(core.design), rows))
    if curve.gt and gt != curve.gt:
        raise MismatchError(f"the model of {machine} does not give the curve's known pairing")
    assert session.cycles is not None
    job = core.job(session.done[0], rom)
    return Bench(job, words_of(gt, machine), session.cycles, wipe_cycles(rom))
