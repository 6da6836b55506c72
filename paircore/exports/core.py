"""The core as a folder: RTL, ROMs, constraints, benches and the driver."""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from paircore.compiler.room import is_enlarged
from paircore.exports.counts import constant_counts
from paircore.exports.driver import write_driver
from paircore.exports.entries import entries_text
from paircore.exports.fusesoc import core_file
from paircore.exports.known_answer import OWN_IMAGE
from paircore.exports.launcher import write_launcher
from paircore.exports.protocols import write_protocols
from paircore.formats.image_file import ImageFile
from paircore.jobs import tables
from paircore.jobs.descriptor import Descriptor
from paircore.jobs.layout import Layout
from paircore.machine import Machine, Profile
from paircore.machine.isa import IO_WORD_BITS
from paircore.microcode.design import Design
from paircore.microcode.options import Option
from paircore.synthesis.core import target_mhz
from paircore.synthesis.timing import constraints
from paircore.targets.core import wipe_cycles
from paircore.targets.testbench import AXI_BENCH_FILE, Bench, ClusterBench
from paircore.toolchain.roms import Rom
from paircore.toolchain.sources import (
    REGISTER_MAP,
    TOP,
    axi_files,
    cluster_files,
    copy_rtl,
    copy_sources,
    write_rtl,
)
from paircore.toolchain.templates import filled
from paircore.toolchain.tools import SOURCE_ROOT

LITEX_WRAPPER = SOURCE_ROOT / "boards/litex/paircore_litex.py"


@dataclass(frozen=True)
class CoreExport:
    rom: Rom
    layouts: Sequence[Layout]
    file: ImageFile
    image_name: str
    listing: str
    bench: Bench | None  # None where no job is known that the program accepts
    dealt: ClusterBench | None  # None where no such job is known that a cluster can deal
    shared: Mapping[str, tuple[Rom, ClusterBench]]  # for a cluster, by pairing

    def write(self, draft: Path) -> None:
        rom, machine, bench = self.rom, self.rom.machine, self.bench
        words, entries = machine.arithmetic.integer_words, rom.image.entries
        jobs = Descriptor("PCAXI", machine.curve, words, entries, self.layouts)
        roms = {"": rom} | {job.roms: each for each, job in self.shared.values()}
        for place, each in roms.items():
            (draft / place).mkdir(parents=True, exist_ok=True)
            for image in each.folder.glob("*.hex"):
                shutil.copyfile(image, draft / place / image.name)
        (draft / self.image_name).write_bytes(self.file.to_bytes())
        copy_sources([REGISTER_MAP], draft)
        counts, has_cluster = constant_counts(rom, self.layouts), not machine.profile.hardened
        write_driver(machine, jobs, counts, bench, draft)
        protocols = write_protocols(
            draft,
            Design.of(machine),
            words,
            entries,
            self.layouts,
            machine,
            example=bool(bench),
            counts=counts,
        )
        write_launcher(draft)
        shutil.copyfile(LITEX_WRAPPER, draft / LITEX_WRAPPER.name)
        lists = {
            "core": write_rtl(machine, draft),
            "axi": copy_rtl(axi_files(), machine, draft),
            "cluster": copy_sources(cluster_files(), draft) if has_cluster else [],
            "cluster_bench": self.dealt.write(machine, draft) if self.dealt else [],
            "bench": bench.write(machine, draft) if bench else [],
            "axi_bench": bench.write(machine, draft, AXI_BENCH_FILE) if bench else [],
        }
        shared = {job.roms: job.write(machine, draft) for _, job in self.shared.values()}
        texts = {
            "rtl.f": "\n".join(lists["core"]),
            "axi.f": "\n".join(["-F rtl.f", *lists["axi"]]),
            "paircore.core": core_file(machine, lists, shared, self.image_name, draft),
            "constraints.sdc": _constraints(machine),
            "listing.txt": self.listing,
            "README.md": self._readme(jobs, protocols) + _enlargement(machine.profile),
        }
        if has_cluster:
            texts["cluster.f"] = "\n".join(["-F rtl.f", *lists["cluster"]])
        if bench:
            texts["bench.f"] = "\n".join(["-F rtl.f", *lists["bench"]])
            texts["axi_bench.f"] = "\n".join(["-F axi.f", *lists["axi_bench"]])
        if self.dealt:
            texts["cluster_bench.f"] = "\n".join(["-F cluster.f", *lists["cluster_bench"]])
        for place, files in shared.items():
            texts[f"{Path(place).name}_bench.f"] = "\n".join(["-F cluster.f", *files])
        for name, text in texts.items():
            (draft / name).write_text(text.rstrip() + "\n", encoding="utf-8", errors="replace")

    def _readme(self, jobs: Descriptor, protocols: Mapping[str, object]) -> str:
        machine, bench, is_own = self.rom.machine, self.bench, self.image_name == OWN_IMAGE
        sample = bench and (
            f"runs entry {bench.job.entry} with options {bench.job.options:#04x} and "
            f"{bench.job.items} items, on the input in `sim/pc_job_pkg.sv`"
        )
        known = "known values" if machine.curve.gt else "the C model's"
        return filled(
            SOURCE_ROOT / "sim/README.md.in",
            machine=machine,
            multiplier=f"`{machine.multiplier}`",
            hardened=machine.profile.hardened,
            cluster=not machine.profile.hardened,
            random=bench and bench.is_random,
            own=is_own,
            image=self.image_name,
            bench=bench is not None,
            job=sample
            if is_own
            else "computes the optimal ate pairing of the generators, with validation",
            cycles=f"{bench.cycles:,}" if bench else "",
            answer="the C model's" if is_own else known,
            wipe_cycles=bench.wipe_cycles if bench else wipe_cycles(self.rom),
            mhz=f"{target_mhz(machine):g}",
            dealt=self.dealt and _described(self.dealt, is_own),
            shared=bool(self.shared),
            layouts=bool(jobs.layouts),
            jobs=tables.jobs_text(jobs.layouts, jobs.entries)
            if jobs.layouts
            else entries_text(self.file.program, jobs.prefix),
            options=tables.options_text(
                x for x in Option if jobs.layouts or x is not Option.IS_ONE
            ),
            words=jobs.integer_words,
            word_bits=IO_WORD_BITS,
            **protocols,
        )


def _described(dealt: ClusterBench, is_own: bool) -> str:
    job = dealt.job
    what = f"copies of a job of entry {job.entry}" if is_own else "different pairings"
    return f"deals {job.items} {what} to {dealt.cores} cores, in {dealt.cycles:,} cycles"


def _enlargement(profile: Profile) -> str:
    if not is_enlarged(profile):
        return ""
    return f"""
## Enlarged memories

The program outgrew the profile that you named, so this core has the sizes below. Its program RAM
loads only images for these sizes, so put them in your profile file.

```toml
program_words = {profile.program_words}
constant_words = {profile.constant_words}
```
"""


def _constraints(machine: Machine) -> str:
    top = (SOURCE_ROOT / "rtl" / f"{TOP}.sv").read_text(encoding="utf-8")
    if not machine.profile.hardened:
        top = re.sub(r"(?s)`ifdef.*?`endif", "", top)
    inputs = re.findall(r"^ *input .* (\w+_n?i)\b", top, re.M)
    return constraints(TOP, inputs, round(1000 / target_mhz(machine), 3))
