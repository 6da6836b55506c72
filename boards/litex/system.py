"""The system that `paircore soc` simulates. `system.py [core]` writes it to the current folder.

With `core`, that folder holds an export. Beside the Verilog go its list of sources, and the
addresses that the firmware needs.
"""

import shutil
import sys
from pathlib import Path

from litex.build.generic_platform import Pins
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.gen import LiteXModule
from litex.soc.integration.export import get_linker_regions
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect.csr import CSR, CSRStatus
from paircore_litex import add_paircore

ROM_BYTES, RAM_BYTES = 4 << 20, 256 << 10
NOMINAL_HZ = 100e6  # nothing here depends on it
PINS = {"sys_clk": 1, "given": 32, "taking": 1, "said": 32, "saying": 1, "stopping": 1}


class Host(LiteXModule):
    """Words from and to the simulator, a count of cycles, and a register that ends the run."""

    def __init__(self, platform):
        self.word, self.stop = CSR(32, name="word"), CSR(name="stop")
        self.cycles = CSRStatus(32, name="cycles")
        self.sync += self.cycles.status.eq(self.cycles.status + 1)
        self.comb += [
            self.word.w.eq(platform.request("given")),
            platform.request("taking").eq(self.word.we),
            platform.request("said").eq(self.word.r),
            platform.request("saying").eq(self.word.re),
            platform.request("stopping").eq(self.stop.re),
        ]


def main(has_core):
    platform = SimPlatform("SIM", [(name, 0, Pins(bits)) for name, bits in PINS.items()])
    soc = SoCCore(
        platform,
        NOMINAL_HZ,
        cpu_type="vexriscv",
        cpu_variant="standard",
        bus_bursting=True,  # with the crossbar, the quickest memory that LiteX has
        bus_interconnect="crossbar",
        integrated_rom_size=ROM_BYTES,
        integrated_rom_init=[0],  # so that the Verilog reads a file, which each run supplies
        integrated_sram_size=RAM_BYTES,
        with_uart=False,
        with_ctrl=False,
    )
    soc.add_module("crg", CRG(platform.request("sys_clk")))
    soc.add_module("host", Host(platform))
    if has_core:
        add_paircore(soc, folder=Path())
    soc.finalize()
    platform.get_verilog(soc.get_fragment(), name="system").write("system.v")

    sources = [Path(path) for path, *_ in platform.sources]
    for path in sources:  # LiteX may lie under a path that make cannot take
        shutil.copy(path, path.name)

    host = soc.csr.regions["host"]
    places = {f"HOST_{csr.name}": host.origin + 4 * i for i, csr in enumerate(host.obj)}
    places |= {f"{name}_BASE": region.origin for name, region in soc.bus.regions.items()}
    for name, lines in {
        "system.f": [*(path.name for path in sources), "system.v"],
        "system.h": [f"#define {name.upper()} {at:#x}" for name, at in places.items()],
        "regions.ld": [get_linker_regions(soc.bus.regions)],
    }.items():
        Path(name).write_text("\n".join([*lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main("core" in sys.argv[1:])
