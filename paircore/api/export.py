"""The core, or a CPU's library, as a folder that needs no Python."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from paircore.api.compilation import built_in_image
from paircore.api.listing import listing
from paircore.errors import InputError
from paircore.exports.core import CoreExport
from paircore.exports.driver import write_recoder
from paircore.exports.known_answer import pairing_bench
from paircore.exports.publish import publish, require_publishable
from paircore.jobs.catalog import layouts_of
from paircore.machine import DEFAULT_PROFILE, load_profile
from paircore.machine.profile import profile_file
from paircore.microcode.design import Source
from paircore.microcode.programs.catalog import DEFAULT_PROGRAM, held_by
from paircore.microcode.programs.pairings import pairing_program
from paircore.targets.choice import Where, choose_target
from paircore.targets.cpu import Cpu
from paircore.targets.spread import SHARED, require_cores, sharing
from paircore.toolchain.library import write_package
from paircore.toolchain.roms import pairing_rom


@dataclass(frozen=True)
class ExportResult:
    folder: Path
    files: tuple[str, ...]  # relative to the folder
    curve: str
    profile: str | None = None  # these three are a core's
    multiplier: str | None = None
    cycles: int | None = None  # of the test bench's pairing, with validation
    kernel: str | None = None  # a CPU's


def export(
    folder: str | Path,
    *,
    curve: str | None = None,
    cores: int = 1,
    **where: Unpack[Where],
) -> ExportResult:
    """Writes the RTL with its program, constraints, benches and driver, or a CPU's static library.

    `folder` is new, empty, or holds an earlier export whose files have not been edited.
    With several `cores`, it also gets the ROMs with which such a cluster shares a pairing.
    """
    target, profile = choose_target(curve, **where), where.get("profile", DEFAULT_PROFILE)
    require_cores(cores)
    require_publishable(folder, inputs=[curve, profile_file(profile)])
    if isinstance(target, Cpu):
        if cores > 1:
            raise InputError("a CPU's library starts no threads; leave out --cores")
        source = held_by(load_profile(profile), pairing_program)
        return _export_library(target, source, Path(folder))
    shared = {name: sharing(target, cores).rom(x) for name, x in SHARED.items() if cores > 1}
    machine = target.machine
    rom, source = pairing_rom(machine), held_by(machine.profile, pairing_program)
    core = CoreExport(
        rom,
        layouts_of(source, target.design, rom.image.entries),
        built_in_image(machine, DEFAULT_PROGRAM).to_bytes(),
        listing(curve=machine.curve, profile=profile, multiplier=machine.multiplier),
        pairing_bench(rom),
        shared,
    )
    files = tuple(publish(Path(folder), lambda draft: core.write(draft, Path(folder))))
    names = machine.curve.name, machine.profile.name, machine.multiplier
    return ExportResult(Path(folder), files, *names, core.bench.cycles)


def _export_library(cpu: Cpu, source: Source, folder: Path) -> ExportResult:
    curve, built = cpu.design.curve, cpu.built(source)

    def write(draft: Path) -> None:
        write_package(built, cpu.architecture, cpu.kernel, curve, draft)
        if "multiply" in cpu.entries(source):
            write_recoder(cpu.design, draft)

    return ExportResult(folder, tuple(publish(folder, write)), curve.name, kernel=cpu.kernel)
