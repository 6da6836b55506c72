"""Compiles a machine's RTL and the host into a shared library, in the cache."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from paircore.machine import Machine
from paircore.machine.headers import systemverilog_package
from paircore.machine.isa import Fault
from paircore.toolchain.cache import cached
from paircore.toolchain.estimates import llvm_tool
from paircore.toolchain.sources import rtl_files, write_rtl
from paircore.toolchain.tools import find_tool
from verification.simulator.layout import BLOCKS, Access, Layout, block_of, lay_out
from verification.simulator.netlist import read_netlist
from verification.simulator.step import step_function
from verification.simulator.vectors import LANES

LIBRARY, LAYOUT = "core.so", "layout.json"
KEPT_WORDS = 64  # of a job's output
QUIET_CYCLES = 32  # after these, the wipe has ended for good
_PASSES = "-passes=instcombine<no-verify-fixpoint>,early-cse,simplifycfg"  # -O2 gains nothing
_CODE = ("-O1", "-mcpu=native", "-relocation-model=pic", "-filetype=obj")
_HERE = Path(__file__).parent
_SOURCES = ("netlist.py", "layout.py", "vectors.py", "logic.py", "step.py", "build.py", "host.c")


def built(machine: Machine) -> Path:
    opt, llc, cc = llvm_tool("opt"), llvm_tool("llc"), find_tool("cc")

    def build(folder: Path) -> None:
        netlist = read_netlist(write_rtl(machine, folder), folder)
        layout = lay_out(netlist)
        (folder / LAYOUT).write_bytes(msgspec.json.encode(layout))
        (folder / "layout.h").write_text(_header(layout), "utf-8")
        (folder / "step.ll").write_text(step_function(netlist, layout), "utf-8")
        opt.run(_PASSES, "step.ll", "-o", "step.bc", cwd=folder)
        llc.run(*_CODE, "step.bc", cwd=folder)
        flags = ("-std=c11", "-O3", "-march=native", "-shared", "-fPIC", "-I.")
        cc.run(*flags, _HERE / "host.c", "step.o", "-o", LIBRARY, cwd=folder)

    tools = [tool.identity for tool in (find_tool("yosys"), opt, llc, cc)]
    processor = llc.run("--version")  # names the one that `native` stands for
    design: list[str | Path] = [systemverilog_package(machine), *rtl_files(machine)]
    return cached("step", [*tools, processor, *design, *(_HERE / n for n in _SOURCES)], build)


def _header(layout: Layout) -> str:
    def table(accesses: Iterable[Access]) -> str:
        rows = (
            (a.address, a.data or 0, m.offset, m.row_words, m.rows, block_of(a.memory))
            for a in accesses
            for m in [layout.memories[a.memory]]
        )
        return ", ".join(f"{{{', '.join(map(str, row))}}}" for row in rows)

    macros = {
        **{name: place.offset for name, place in layout.ports.items()},
        "FLIP_FLOP_WORDS": layout.block_ends[-1],
        "LANE_WORDS": layout.lane_words,
        "LANES": LANES,
        "BLOCKS": len(BLOCKS),
        "BLOCK_ENDS": ", ".join(map(str, layout.block_ends)),
        "READS": table(access for access in layout.accesses if access.data is None),
        "WRITES": table(access for access in layout.accesses if access.data is not None),
        "KEPT_WORDS": KEPT_WORDS,
        "QUIET_CYCLES": QUIET_CYCLES,
        "ALERT": int(Fault.ALERT),
    }
    return "".join(f"#define {name} {value}\n" for name, value in macros.items())
