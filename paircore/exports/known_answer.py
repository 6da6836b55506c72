"""The job that proves an exported or a synthesised core."""

from paircore.errors import MismatchError
from paircore.formats import Pair
from paircore.formats.image_file import ImageFile
from paircore.formats.place import Place
from paircore.jobs.listed import ListedJob
from paircore.jobs.pairings import pair_rows, pairing_layout
from paircore.jobs.session import Job, Session
from paircore.microcode.design import Design
from paircore.targets.core import Core, wipe_cycles, words_of
from paircore.targets.testbench import Bench
from paircore.toolchain.roms import Compiled, Rom

OWN_IMAGE = "program.img"


def pairing_bench(rom: Rom, pair: Pair | None = None) -> Bench:
    """The optimal ate pairing of the generators or of `pair`, with validation.

    The model gives the cycles, and the answer too where the curve has no known one.
    """
    machine, curve = rom.machine, rom.machine.curve
    core = Core(machine, "model", Design.of(machine))
    generators = Pair(curve.g1, curve.g2)
    rows = pair_rows([pair or generators], Place(curve.name)["generators"])
    session = Session(core)
    (gt,) = session.run(Job(pairing_layout(core.design), rows))
    if pair in (None, generators) and curve.gt and gt != curve.gt:
        raise MismatchError(f"the model of {machine} does not give the curve's known pairing")
    assert session.cycles is not None
    job = core.job(session.done[0], rom)
    return Bench(job, words_of(gt, machine), session.cycles, wipe_cycles(rom))


def image_bench(file: ImageFile, job: ListedJob) -> Bench:
    """The traced program gives the answer. The model must match it, and gives the cycles."""
    machine, source = file.machine, Compiled(file.program, file.image)
    core = Core(machine, "model", Design.of(machine))
    outputs, answer, rom = job.interpreted(file.program), job.run(source, core), core.rom(source)
    if answer.numbers != outputs:
        raise MismatchError("the image's words and its traced program give different answers")
    assert answer.cycles is not None
    known = core.job(job.task(source, core), rom), words_of(outputs, machine)
    return Bench(*known, answer.cycles, wipe_cycles(rom), "answer", OWN_IMAGE)
