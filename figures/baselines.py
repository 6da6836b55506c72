"""What a core comes to without the parts of our flow that a standard flow lacks."""

import tempfile
from dataclasses import asdict, replace
from pathlib import Path

from figures.checks import check_values
from paircore.exports.known_answer import pairing_bench
from paircore.gate_level.check import checked
from paircore.placement import technology, trees
from paircore.synthesis import buffers, pdk
from paircore.synthesis.asic import Report
from paircore.synthesis.core import mapped_core, target_mhz
from paircore.synthesis.frontend import map_logic
from paircore.synthesis.library import Library
from paircore.synthesis.timing import Timer
from paircore.targets.choice import configure
from paircore.toolchain.roms import Rom, pairing_rom
from paircore.toolchain.sources import TOP, write_rtl

RECIPE = Path(__file__).with_name("plain.ys")
# Yosys's default for ABC, less `&fraig`, `scorr` and `dretime`: with them it can stall.
_ABC = "strash;dc2;&get -n;&dch;&nf;&put;buffer;upsize -D {ps};dnsize -D {ps}"


def ungated(curve: str, profile: str) -> dict[str, int | float]:
    """Our flow, without the clock gate that IHP marks `dont_use`."""
    rom, library = pairing_rom(configure(curve, profile)), replace(pdk.sg13g2(), gates_clocks=False)
    folder = mapped_core(rom, library, target_mhz(rom.machine))
    report = Report.load(folder)
    return {"kge": report.kge, "mhz": report.mhz, **_checked(folder, library, rom)}


def plain(curve: str, profile: str) -> dict[str, int | float]:
    """Yosys and ABC alone, aiming for our flow's clock. ABC also buffers and sizes the gates."""
    rom, library = pairing_rom(configure(curve, profile)), pdk.sg13g2()
    period = round(1000 / target_mhz(rom.machine), 3)
    with tempfile.TemporaryDirectory() as exported, tempfile.TemporaryDirectory() as scratch:
        folder, rtl = Path(scratch), write_rtl(rom.machine, Path(exported))
        (folder / "abc.constr").write_text(
            f"set_driving_cell {trees.input_driver(library).name}\n"
            f"set_load {1000 * technology.OUTPUT_PF}\n"
        )
        script = _ABC.format(ps=round(1000 * period)).replace(" ", ",")
        (folder / "abc.ys").write_text(
            f"abc -liberty typical.lib -constr abc.constr -script +{script}\n"
        )
        sources = [*(Path(exported, name) for name in rtl), *sorted(rom.folder.glob("*.hex"))]
        netlist = map_logic(sources, TOP, library, folder, (), period, RECIPE).netlist
        buffers.tie_constants(netlist, library)
        slack = Timer(library, period, folder).sign_off(netlist).slack
        kge, mhz = netlist.area / library.nand.area / 1000, 1000 / (period - slack)
        return {"kge": round(kge, 3), "mhz": round(mhz, 1), **_checked(folder, library, rom)}


def _checked(folder: Path, library: Library, rom: Rom) -> dict[str, int]:
    return check_values(asdict(checked(folder / "netlist.v", library, rom, pairing_bench(rom))))
