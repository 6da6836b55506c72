"""The job that proves an exported or a synthesised core."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from paircore.errors import MismatchError
from paircore.formats import Pair
from paircore.formats.image_file import ImageFile
from paircore.formats.place import Place
from paircore.jobs.listed import ListedJob
from paircore.jobs.pairings import pair_rows, pairing_layout
from paircore.jobs.session import Job, Session
from paircore.machine import Machine
from paircore.microcode.design import Design
from paircore.targets.core import Core, numbers_of, simulate, wipe_cycles, words_of
from paircore.targets.testbench import Bench, entropy_words
from paircore.toolchain.roms import Compiled, Rom

OWN_IMAGE = "program.img"
_SEEDS = [1 + 0x1F123BB5 * n for n in range(8)]  # fixed, so that an export is always the same
_WIPE_WORDS = 2  # of entropy, which seed the next wipe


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
    job = replace(core.job(session.done[0], rom), entropy_seed=_SEEDS[0])
    return Bench(job, words_of(gt, machine), session.cycles, wipe_cycles(rom))


def image_bench(file: ImageFile, job: ListedJob) -> Bench:
    """The traced program gives the answer. The model must match it, and gives the cycles.

    Both get the same entropy. A hardened core tries several seeds, to see whether they matter.
    """
    machine, source = file.machine, Compiled(file.program, file.image)
    core = Core(machine, "model", Design.of(machine))
    rom, seeds = core.rom(source), _SEEDS if machine.profile.hardened else _SEEDS[:1]
    jobs = [replace(core.job(job.task(source, core), rom), entropy_seed=seed) for seed in seeds]
    outcomes = simulate(rom, jobs, "model")
    chosen, outcome = min(zip(jobs, outcomes, strict=True), key=lambda run: run[1].fault)
    results = words_of(job.interpreted(file.program, _draws(chosen.entropy_seed, machine)), machine)
    if (outcome.fault, outcome.words_taken, outcome.words) != (0, len(chosen.words), results):
        raise MismatchError("the image's words and its traced program give different answers")
    is_random = any(other.words != results for other in outcomes)
    return Bench(chosen, results, outcome.cycles, wipe_cycles(rom), "answer", OWN_IMAGE, is_random)


def _draws(seed: int, machine: Machine) -> Iterator[int]:
    """The numbers of `random`, in the first job after a wipe."""
    words = islice(entropy_words(seed), _WIPE_WORDS, None)
    while True:
        (number,) = numbers_of([*islice(words, machine.arithmetic.integer_words)], machine)
        yield number % (1 << machine.curve.p.bit_length() - 1)
