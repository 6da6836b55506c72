"""The core, or a CPU's library, as a folder that needs no Python."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from paircore.api.compilation import built_in_image
from paircore.api.inputs import JobFile, image_target, take_job
from paircore.api.listing import assembly
from paircore.compiler.room import holding
from paircore.curves import Curve
from paircore.errors import InputError
from paircore.exports.cluster_answer import dealt_pairings, dealt_sample, shared_pairing
from paircore.exports.core import CoreExport
from paircore.exports.known_answer import OWN_IMAGE, image_bench, pairing_bench
from paircore.exports.library import LibraryExport
from paircore.exports.publish import publish, require_publishable
from paircore.formats.image_file import ImageFile
from paircore.jobs.catalog import layouts_of, traced_layouts
from paircore.jobs.sample import sample_job
from paircore.machine import DEFAULT_PROFILE, load_profile
from paircore.machine.profile import profile_file
from paircore.microcode.design import Design
from paircore.microcode.programs.catalog import DEFAULT_PROGRAM, held_by
from paircore.microcode.programs.pairings import pairing_program
from paircore.targets.choice import Where, choose_target
from paircore.targets.cluster import require_cores
from paircore.targets.core import Core
from paircore.targets.cpu import Cpu
from paircore.targets.spread import SHARED, sharing
from paircore.toolchain.roms import Compiled, built_in_code, pairing_rom, saved
from paircore.toolchain.sources import CLUSTER_SIZES, require_cluster


@dataclass(frozen=True)
class ExportResult:
    folder: Path
    files: tuple[str, ...]  # relative to the folder
    curve: str
    profile: str | None = None  # these three are a core's
    multiplier: str | None = None
    cycles: int | None = None  # of the test bench's job, if there is a bench
    kernel: str | None = None  # a CPU's


def export(
    folder: str | Path,
    *,
    curve: str | Path | Curve | None = None,
    cores: int = 1,
    image: str | Path | None = None,
    job: JobFile | None = None,
    **where: Unpack[Where],
) -> ExportResult:
    """Writes the RTL with its program, constraints, benches and driver, or a CPU's static library.

    `folder` is new, empty, or holds an earlier export whose files have not been edited.
    With several `cores`, it also gets the ROMs with which such a cluster shares a pairing,
    and the cluster's benches have that many cores in place of two.
    An `image` brings its own program and machine, and `job` is what its bench and example run.
    """
    require_cores(cores)
    profile = where.get("profile") or DEFAULT_PROFILE
    files = [name for name in (image, job) if isinstance(name, str | Path)]
    require_publishable(folder, inputs=[curve, profile_file(profile), *files])
    if image is not None:
        if cores > 1:
            raise InputError("an image is not split among cores; leave out --image or --cores")
        file, target = image_target(image, curve, **where)
        return _published(Path(folder), _of_image(file, job, target))
    if job is not None:
        raise InputError("--job is for the bench of an image; add --image, or leave it out")
    target = choose_target(curve, **where)
    if isinstance(target, Cpu):
        if cores > 1:
            raise InputError("a CPU's library starts no threads; leave out --cores")
        source = held_by(load_profile(profile), pairing_program)
        return _published(Path(folder), LibraryExport(target, source))
    return _published(Path(folder), _of_pairing(target, cores))


def _of_pairing(core: Core, cores: int) -> CoreExport:
    if cores > 1:
        require_cluster(core.machine)
    split = {
        name: built_in_code(source, core.machine, sharing(core, cores).design)
        for name, source in SHARED.items()
        if cores > 1
    }
    machine = holding(core.machine, built_in_code(pairing_program, core.machine), *split.values())
    rom, source = pairing_rom(machine), held_by(machine.profile, pairing_program)
    layouts, bench = layouts_of(source, core.design, rom.image.entries), pairing_bench(rom)
    file = built_in_image(machine, DEFAULT_PROGRAM)
    dealt = None if machine.profile.hardened else dealt_pairings(rom, max(cores, CLUSTER_SIZES[0]))
    shared = {}
    for name, image in split.items():
        own = saved(image, machine)
        shared[name] = own, shared_pairing(own, cores, name, bench, f"cluster/{name}")
    text = assembly(rom.image, machine)
    return CoreExport(rom, layouts, file, bench.image, text, bench, dealt, shared)


def _of_image(
    file: ImageFile, job: JobFile | None, target: Core | Cpu
) -> CoreExport | LibraryExport:
    listed = sample_job(file.program) if job is None else take_job(job, file.program)
    layouts = traced_layouts(file.program, Design.of(file.machine))
    source = Compiled(file.program, file.image, layouts)
    if isinstance(target, Cpu):
        return LibraryExport(target, source, file, listed)
    bench = image_bench(file, listed) if listed else None
    rom, text = target.rom(source), assembly(file.image, file.machine)
    can_deal = listed and not file.machine.profile.hardened
    dealt = dealt_sample(file, rom, CLUSTER_SIZES[0], listed) if can_deal else None
    return CoreExport(rom, layouts, file, OWN_IMAGE, text, bench, dealt, {})


def _published(folder: Path, made: CoreExport | LibraryExport) -> ExportResult:
    files = tuple(publish(folder, made.write))
    if isinstance(made, LibraryExport):
        return ExportResult(folder, files, made.cpu.design.curve.name, kernel=made.cpu.kernel)
    machine = made.rom.machine
    names = machine.curve.name, machine.profile.name, machine.multiplier
    return ExportResult(folder, files, *names, made.bench.cycles if made.bench else None)
