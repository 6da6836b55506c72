"""The jobs that prove an exported or a synthesised cluster."""

from collections.abc import Sequence
from dataclasses import replace

from paircore.compiler import ir
from paircore.compiler.rehearse import Rehearsal
from paircore.curves.groups import multiple
from paircore.errors import MismatchError, SourceError
from paircore.exports.known_answer import image_bench, pairing_bench
from paircore.formats import Pair
from paircore.formats.image_file import ImageFile
from paircore.jobs.listed import ListedJob
from paircore.jobs.sample import sample_job
from paircore.machine.isa import Fault
from paircore.microcode.programs.pairings import PAIRINGS
from paircore.targets.core import Job, simulate
from paircore.targets.testbench import Bench, ClusterBench
from paircore.toolchain.roms import Rom


def dealt_pairings(rom: Rom, cores: int) -> ClusterBench:
    """Each pair is different, so that their order shows, and the turn comes round again."""
    curve = rom.machine.curve
    generator = curve.field(curve.g1[0]), curve.field(curve.g1[1])
    points = filter(None, (multiple(generator, k) for k in range(1, cores + 2)))
    pairs = (Pair((x.re, y.re), curve.g2) for x, y in points)
    return dealt(rom, cores, [pairing_bench(rom, pair) for pair in pairs])


def dealt_sample(
    file: ImageFile, rom: Rom, cores: int, job: ListedJob | None = None
) -> ClusterBench | None:
    """Copies of `job` if a cluster can deal it, and else of a made-up one, if there is any."""
    if job is None or not _can_be_dealt(job, file.program):
        job = sample_job(file.program, most_items=1)
    if job is None or not _can_be_dealt(job, file.program):
        return None
    return dealt(rom, cores, [image_bench(file, job)] * (cores + 1))


def _can_be_dealt(job: ListedJob, program: ir.Program) -> bool:
    """A dealt job is told that it has one item, and its packet cannot be empty."""
    try:
        _, left = Rehearsal(program, job.given.options).run(job.entry, 1)
    except SourceError:
        return False
    return bool(job.given.inputs) and job.given.items == 1 - left


def dealt(rom: Rom, cores: int, singles: Sequence[Bench]) -> ClusterBench:
    """Jobs of one shape, round-robin. They keep their answers, and the model gives the cycles."""
    first, words = singles[0], [word for single in singles for word in single.job.words]
    job = replace(first.job, words=words, items=len(singles), dealt_words=len(first.job.words))
    results = [word for single in singles for word in single.results]
    return _timed(rom, cores, job, results, first.wipe_cycles)


def shared_pairing(rom: Rom, cores: int, pairing: str, single: Bench, roms: str) -> ClusterBench:
    """The pair of `single` on the split ROM that an export keeps in the folder `roms`.

    No curve has a known beta Weil pairing, so there the cluster's model gives the answer too.
    """
    known = single.results if pairing == PAIRINGS[0] else None
    bench = _timed(rom, cores, replace(single.job, entry=0), known, single.wipe_cycles)
    return replace(bench, roms=roms)


def _timed(
    rom: Rom, cores: int, job: Job, results: Sequence[int] | None, wipe_cycles: int
) -> ClusterBench:
    (outcome,) = simulate(rom, [job], "model", cores=cores)
    if outcome.fault:
        raise MismatchError(f"only the cluster stopped, with {Fault(outcome.fault).name.lower()}")
    if results is not None and outcome.words != list(results):
        raise MismatchError(f"the models of {cores} cores and of one give different answers")
    return ClusterBench(job, outcome.words, outcome.cycles, wipe_cycles, cores=cores)
