"""Writes the register block, C header, manual page and Python table from the SystemRDL file.

The one argument is the folder to write under; by default, the checkout.
"""

import json
import re
import sys
from pathlib import Path

from peakrdl_cheader.exporter import CHeaderExporter
from peakrdl_markdown import MarkdownExporter
from peakrdl_regblock import RegblockExporter
from peakrdl_regblock.cpuif.passthrough import PassthroughCpuif
from peakrdl_regblock.udps import ALL_UDPS
from systemrdl import AddrmapNode, RDLCompiler

from paircore.machine.isa import Fault
from paircore.machine.loading import IMAGE_MAGIC
from paircore.microcode.options import Option

ROOT = Path(__file__).resolve().parents[1]
SOURCE = "rtl/axi/paircore.rdl"
NOTICE = f"`make registers` writes this file from {SOURCE}."
ADDRESS_BITS = 12
_WAIVED = ("UNUSEDPARAM", "UNUSEDSIGNAL", "MULTIDRIVEN", "SYMRSVDWORD")


def write_block(top: AddrmapNode, folder: Path) -> None:
    """Without a bus: PeakRDL's AXI4-Lite port would keep a copy of the last operand word."""
    RegblockExporter().export(
        top,
        str(folder),
        cpuif_cls=PassthroughCpuif,
        module_name="pc_registers",
        package_name="pc_registers_pkg",
        address_width=ADDRESS_BITS,
        default_reset_activelow=True,
        default_reset_async=True,
        err_if_bad_addr=True,
        err_if_bad_rw=True,
    )
    for path in folder.glob("pc_registers*.sv"):
        off, on = (
            "".join(f"// verilator lint_{to} {w}\n" for w in _WAIVED) for to in ("off", "on")
        )
        path.write_text(f"// {NOTICE}\n{off}{path.read_text()}{on}")


def write_header(top: AddrmapNode, path: Path) -> None:
    """Offsets replace PeakRDL's struct, which needs <assert.h> and, being packed, invites byte
    accesses."""
    CHeaderExporter().export(top, str(path))
    values = {"FAULT": Fault, "CAUSE": _causes(top), "OPTION_BIT": Option}
    enums = "".join(
        f"#define PAIRCORE__{kind}__{member.name.upper()} {member.value}\n"
        for kind, members in values.items()
        for member in members
    )
    offsets = "".join(
        f"#define PAIRCORE__{register.inst_name.upper()}_offset {register.address_offset:#04x}\n"
        for register in top.registers()
    )
    text = path.read_text().replace("#include <assert.h>\n", "")
    head, tail = text[: text.index("// addrmap")], text[text.rindex("#ifdef __cplusplus") :]
    path.write_text(
        f"// {NOTICE}\n// clang-format off\n{head}"
        f"// the first word of an image\n#define PAIRCORE__IMAGE_MAGIC {IMAGE_MAGIC:#x}\n\n"
        f"// values of error\n{enums}\n// offsets\n{offsets}\n{tail}"
    )


def write_page(top: AddrmapNode, path: Path) -> None:
    MarkdownExporter().export(top, str(path))
    body = path.read_text().partition("address map\n")[2]
    body = re.sub(r"(?m)^- (Absolute Address|Base Offset|Size):.*\n", "", body)
    body = re.sub(r"(?m)^### (\w+) register", r"## \1", body)
    causes = "".join(f"| {c.value} | `{c.name}` | {c.rdl_desc} |\n" for c in _causes(top))
    page = f"<!-- {NOTICE} -->\n# Registers\n{body}\n## Causes\n\n| code | cause | meaning |\n"
    path.write_text(
        re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)^ +", "", page)) + "|---|---|---|\n" + causes
    )


def write_table(top: AddrmapNode, path: Path) -> None:
    registers = {
        register.inst_name: {
            "offset": register.address_offset,
            "fields": {field.inst_name: [field.low, field.width] for field in register.fields()},
        }
        for register in top.registers()
    }
    rows = ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in registers.items())
    causes = json.dumps({cause.name: cause.value for cause in _causes(top)})
    path.write_text(f'{{"registers": {{\n{rows}\n}}, "causes": {causes}}}\n')


def _causes(top: AddrmapNode) -> list:
    return list(top.find_by_path("error.cause").get_property("encode"))


def main(root: Path) -> None:
    compiler = RDLCompiler()
    for udp in ALL_UDPS:
        compiler.register_udp(udp)
    compiler.compile_file(str(ROOT / SOURCE))
    top = compiler.elaborate().top
    for folder in ("rtl/axi", "firmware/driver", "docs", "paircore/machine"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    write_block(top, root / "rtl/axi")
    write_header(top, root / "firmware/driver/paircore_registers.h")
    write_page(top, root / "docs/registers.md")
    write_table(top, root / "paircore/machine/registers.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT)
