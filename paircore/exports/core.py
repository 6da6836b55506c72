"""The core as a folder: RTL, ROMs, constraints, benches and the driver."""

from __future__ import annotations

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

from paircore.exports.driver import write_driver
from paircore.exports.fusesoc import core_file
from paircore.exports.launcher import write_launcher
from paircore.jobs import tables
from paircore.jobs.descriptor import Descriptor
from paircore.jobs.layout import Layout
from paircore.machine import Machine
from paircore.machine.isa import IO_WORD_BITS
from paircore.microcode.programs.catalog import DEFAULT_PROGRAM
from paircore.synthesis.core import target_mhz
from paircore.synthesis.timing import constraints
from paircore.targets.testbench import AXI_BENCH_FILE, Bench
from paircore.toolchain.roms import Rom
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
class CoreExport:
    rom: Rom
    layouts: Sequence[Layout]
    image_file: bytes
    listing: str
    bench: Bench
    shared: Mapping[str, Rom]  # for a cluster, by pairing

    def write(self, draft: Path, folder: Path) -> None:
        """Fills `draft`, which will be renamed to `folder`."""
        rom, machine, bench = self.rom, self.rom.machine, self.bench
        words, entries = machine.arithmetic.integer_words, rom.image.entries
        jobs = Descriptor("PCAXI", machine.curve, words, entries, self.layouts)
        for place, each in (
            {"": rom} | {f"cluster/{k}": v for k, v in self.shared.items()}
        ).items():
            (draft / place).mkdir(parents=True, exist_ok=True)
            for image in each.folder.glob("*.hex"):
                shutil.copyfile(image, draft / place / image.name)
        (draft / f"{DEFAULT_PROGRAM}.img").write_bytes(self.image_file)
        copy_sources([REGISTER_MAP], draft)
        write_driver(machine, jobs, bench, draft)
        write_launcher(draft, folder)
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
            "listing.txt": self.listing,
            "README.md": _readme(machine, jobs, bench),
        }
        for name, text in texts.items():
            (draft / name).write_text(text.rstrip() + "\n", encoding="utf-8", errors="replace")


def _constraints(machine: Machine) -> str:
    top = (SOURCE_ROOT / "rtl" / f"{TOP}.sv").read_text(encoding="utf-8")
    inputs = re.findall(r"^ *input .* (\w+_n?i)\b", top, re.M)
    return constraints(TOP, inputs, round(1000 / target_mhz(machine), 3))


def _readme(machine: Machine, jobs: Descriptor, bench: Bench) -> str:
    return Template((SOURCE_ROOT / "sim/README.md.in").read_text(encoding="utf-8")).substitute(
        machine=machine,
        multiplier=f"`{machine.multiplier}`",
        cycles=f"{bench.cycles:,}",
        answer="known values" if machine.curve.gt else "the C model's",
        wipe_cycles=bench.wipe_cycles,
        mhz=f"{target_mhz(machine):g}",
        jobs=tables.jobs_text(jobs.layouts, jobs.entries),
        options=tables.options_text(),
        words=jobs.integer_words,
        word_bits=IO_WORD_BITS,
    )
