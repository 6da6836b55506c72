"""What `synth` adds for a cluster: the area of its links, and its rate."""

import re
from dataclasses import replace
from pathlib import Path

from paircore.exports.cluster_answer import dealt
from paircore.exports.known_answer import pairing_bench
from paircore.microcode.options import Option
from paircore.synthesis.library import Library
from paircore.synthesis.netlist import Netlist
from paircore.toolchain.roms import Rom

_PAIRINGS_FOR_EACH_CORE = 8
_IN_A_CORE = re.compile(r"/u_core(/|$)")


def link_figures(folder: Path, library: Library) -> dict[str, float]:
    """The links are every cell of the mapped netlist in `folder` that is in no core."""
    netlist = Netlist.load(folder / "netlist.json", library.cells)
    area = sum(it.cell.area for it in netlist.instances if not _IN_A_CORE.search(it.block))
    return {
        "links_kge": round(area / library.nand.area / 1000, 3),
        "links_share": round(area / netlist.area, 4),
    }


def rate_figures(rom: Rom, cores: int, mhz: float, mm2: float | None) -> dict[str, float | None]:
    """Of a batch on the model, round-robin and without validation, from start to done."""
    count, single = cores * _PAIRINGS_FOR_EACH_CORE, pairing_bench(rom)
    single = replace(single, job=replace(single.job, options=1 << Option.NO_VALIDATE))
    cycles = dealt(rom, cores, [single] * count).cycles
    rate = count * mhz * 1e6 / cycles
    return {
        "batch_pairings": count,
        "batch_cycles": cycles,
        "pairings_per_second": round(rate, 1),
        "pairings_per_second_mm2": mm2 and round(rate / mm2, 1),
    }
