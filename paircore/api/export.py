"""The core, or a CPU's library, as a folder that needs no Python."""

from __future__ import annotations

import re
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from string import Template

from paircore.api.compilation import built_in_image
from paircore.api.listing import listing
from paircore.errors import InputError
from paircore.exports.driver import write_driver
from paircore.exports.fusesoc import core_file
from paircore.exports.known_answer import pairing_bench
from paircore.exports.launcher import write_launcher
from paircore.exports.publish import publish, require_publishable
from paircore.machine import DEFAULT_PROFILE, Machine, load_profile
from paircore.machine.isa import IO_WORD_BITS
from paircore.microcode.design import Source
from paircore.microcode.options import Option
from paircore.microcode.programs.catalog import DEFAULT_PROGRAM, held_by
from paircore.microcode.programs.pairings import pairing_program
from paircore.synthesis.core import target_mhz
from paircore.synthesis.timing import constraints
from paircore.targets.choice import choose_target
from paircore.targets.cpu import Cpu
from paircore.targets.spread import SHARED, require_cores, sharing
from paircore.targets.testbench import AXI_BENCH_FILE, Bench
from paircore.toolchain.library import write_package
from paircore.toolchain.roms import Rom, pairing_rom
from paircore.toolchain.sources import (
    REGISTER_MAP,
    TOP,
    axi_files,
    cluster_files,
    copy_sources,
    write_rtl,
)
from paircore.toolchain.tools import SOURCE_ROOT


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
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
    on: str = "rtl",
    kernel: str | None = None,
    cores: int = 1,
) -> ExportResult:
    """Writes the RTL with its program, constraints, benches and driver, or a CPU's static library.

    `folder` is new, empty, or holds an earlier export whose files have not been edited.
    With several `cores`, it also gets the ROMs with which such a cluster shares a pairing.
    """
    if folder == "":
        raise InputError("the folder's name is empty")
    target = choose_target(curve, on, profile, multiplier, kernel)
    require_cores(cores)
    require_publishable(Path(folder))
    if isinstance(target, Cpu):
        if cores > 1:
            raise InputError("a CPU's library starts no threads; leave out --cores")
        source = held_by(load_profile(profile), pairing_program)
        return _export_library(target, source, Path(folder))
    shared = {name: sharing(target, cores).rom(x) for name, x in SHARED.items() if cores > 1}
    machine = target.machine
    rom = pairing_rom(machine)
    bench = pairing_bench(rom)
    assembly = listing(curve=machine.curve, profile=profile, multiplier=multiplier)
    image_file = built_in_image(machine, DEFAULT_PROGRAM).to_bytes()

    def write(draft: Path) -> None:
        for place, each in ({"": rom} | {f"cluster/{k}": v for k, v in shared.items()}).items():
            (draft / place).mkdir(parents=True, exist_ok=True)
            for image in each.folder.glob("*.hex"):
                shutil.copyfile(image, draft / place / image.name)
        (draft / f"{DEFAULT_PROGRAM}.img").write_bytes(image_file)
        copy_sources([REGISTER_MAP], draft)
        write_driver(machine, bench, draft)
        write_launcher(draft, Path(folder))
        lists = {
            "core": write_rtl(machine, draft),
            "axi": copy_sources(axi_files(), draft),
            "bench": bench.write(draft),
            "axi_bench": bench.write(draft, AXI_BENCH_FILE),
        }
        texts = {
            "rtl.f": "\n".join(lists["core"]),
            "axi.f": "\n".join(["-F rtl.f", *lists["axi"]]),
            "cluster.f": "\n".join(["-F rtl.f", *copy_sources(cluster_files(), draft)]),
            "bench.f": "\n".join(["-F rtl.f", *lists["bench"]]),
            "axi_bench.f": "\n".join(["-F axi.f", *lists["axi_bench"]]),
            "paircore.core": core_file(machine, lists, draft),
            "constraints.sdc": _constraints(machine),
            "listing.txt": assembly,
            "README.md": _readme(rom, bench),
        }
        for name, text in texts.items():
            (draft / name).write_text(text.rstrip() + "\n", encoding="utf-8", errors="replace")

    return ExportResult(
        folder=Path(folder),
        files=tuple(publish(Path(folder), write)),
        curve=machine.curve.name,
        profile=machine.profile.name,
        multiplier=machine.multiplier,
        cycles=bench.cycles,
    )


def _export_library(cpu: Cpu, source: Source, folder: Path) -> ExportResult:
    curve, built = cpu.design.curve, cpu.built(source)
    write = partial(write_package, built, cpu.architecture, cpu.kernel, curve)
    return ExportResult(folder, tuple(publish(folder, write)), curve.name, kernel=cpu.kernel)


def _constraints(machine: Machine) -> str:
    top = (SOURCE_ROOT / "rtl" / f"{TOP}.sv").read_text(encoding="utf-8")
    inputs = re.findall(r"^ *input .* (\w+_n?i)\b", top, re.M)
    return constraints(TOP, inputs, round(1000 / target_mhz(machine), 3))


def _template(name: str) -> Template:
    return Template((SOURCE_ROOT / "sim" / f"{name}.in").read_text(encoding="utf-8"))


def _readme(rom: Rom, bench: Bench) -> str:
    machine = rom.machine
    words = machine.arithmetic.integer_words
    return _template("README.md").substitute(
        machine=machine,
        multiplier=f"`{machine.multiplier}`",
        cycles=f"{bench.cycles:,}",
        answer="known values" if machine.curve.gt else "the C model's",
        wipe_cycles=bench.wipe_cycles,
        mhz=f"{target_mhz(machine):g}",
        entries=", ".join(f"{entry} for `{name}`" for entry, name in enumerate(rom.image.entries)),
        options=", ".join(f"{bit.value} for `{bit.name.lower()}`" for bit in Option),
        words=words,
        word_bits=IO_WORD_BITS,
        results=len(bench.results) // words,
    )
