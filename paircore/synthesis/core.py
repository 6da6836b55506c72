"""The core through the ASIC flow, with the real program in its ROM."""

import tempfile
from pathlib import Path

from paircore.machine import Machine
from paircore.machine.headers import systemverilog_package
from paircore.synthesis import asic
from paircore.synthesis.library import Library
from paircore.toolchain.cache import cached
from paircore.toolchain.progress import activity
from paircore.toolchain.roms import Rom
from paircore.toolchain.sources import DEFAULT_TOP, TOPS, Top
from paircore.toolchain.tools import find_tool
from paircore.toolchain.usage import metered


def target_mhz(machine: Machine) -> float:
    """The clock that the flow aims for unless told otherwise; area is spent only to reach it."""
    if machine.profile.is_wide:
        return 151 if machine.arithmetic.name == "hmm" else 101
    if machine.arithmetic.name == "hmm":
        if machine.profile.hardened:
            return 210  # check bits follow every sum
        return 208 if machine.profile.serial_words else 230
    return 101 if machine.profile.unrolled else 151


def mapped_core(rom: Rom, library: Library, mhz: float, top: Top = TOPS[DEFAULT_TOP]) -> Path:
    """The folder that holds the netlist, its constraints and the report."""
    machine = rom.machine
    roms = sorted(rom.folder.glob("*.hex"))

    def build(folder: Path) -> None:
        title = f"Synthesising {machine}"
        with activity(title), metered(folder), tempfile.TemporaryDirectory() as scratch:
            sources = [Path(scratch, name) for name in top.write(machine, Path(scratch))]
            period, share = round(1000 / mhz, 3), top.shares_modules(machine)
            sources += roms
            asic.synthesise(sources, top.name, folder, library, period, top.switches, share)

    tools = (find_tool(name).identity for name in ("yosys", "sta"))
    files = (*top.files(machine), *roms, *library.files, Path(asic.__file__).parent)
    settings = (str(mhz), str(library.gates_clocks), *top.switches, systemverilog_package(machine))
    return cached("asic", [*tools, *settings, str(top.cores), *files], build)
